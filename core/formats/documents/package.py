"""The zip of XML parts that a Word, Excel or PowerPoint file is."""

import posixpath
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import IO, Self
from urllib.parse import unquote
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from plenum.core.formats.documents.reading import MOST_UNPACKED, damaged, locked, too_large


class Package:
    """Names lose their namespaces, in which Strict and ordinary files differ. A relationship's `id` becomes `r:id`."""

    def __init__(self, path: Path) -> None:
        self._zip = ZipFile(path)
        self._parts = {each.filename.replace("\\", "/").lower(): each for each in self._zip.infolist()}
        self._unpacked = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._zip.close()

    def xml(self, part: str) -> Element:
        for element in self.elements(part):
            root = element
        return root

    def elements(self, part: str) -> Iterator[Element]:
        """Each as it ends, so that a long part can be cleared as it is read."""
        with self._open(part) as file:
            for _, element in iterparse(file):
                element.tag = _bare(element.tag)
                if element.attrib:
                    element.attrib = {_bare(key): value for key, value in element.items()}
                yield element

    def links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that this one refers to, by id."""
        folder, name = posixpath.split(part)
        if (listing := posixpath.join(folder, "_rels", f"{name}.rels")).lower() not in self._parts:
            return {}
        return {
            link.attrib["Id"]: (
                link.attrib["Type"].rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, unquote(link.attrib["Target"]))).lstrip("/"),
            )
            for link in self.xml(listing)
            if link.get("TargetMode") != "External"
        }

    def related(self, part: str, *kinds: str) -> list[str]:
        return [name for kind, name in self.links(part).values() if kind in kinds and name.lower() in self._parts]

    def _open(self, part: str) -> IO[bytes]:
        if not (entry := self._parts.get(part.lower())):
            raise damaged()
        if entry.flag_bits & 1:
            raise locked()
        # ZipFile gives no more than the size that an entry declares, so that can be trusted.
        self._unpacked += entry.file_size
        if self._unpacked > MOST_UNPACKED:
            raise too_large(MOST_UNPACKED)
        return self._zip.open(entry)


@cache
def _bare(name: str) -> str:
    space, _, local = name.rpartition("}")
    return f"r:{local}" if local == "id" and space.endswith("relationships") else local


def value(element: Element | None, path: str) -> str | None:
    """The `val` of a child, which is how these formats write a setting. One with no `val` is switched on."""
    for tag in path.split("/"):  # Many times faster than finding the whole path.
        element = None if element is None else element.find(tag)
    return None if element is None else element.get("val", "1")


def is_on(setting: str | None) -> bool:
    return setting in ("1", "true", "on")
