"""Reads the files and folders named as evidence, whole or not at all."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from importlib import resources
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from plenum.core.errors import BadInput
from plenum.core.formats.documents.kinds import Kind, kind_of, saved_with_page
from plenum.core.repository.folders import files_in
from plenum.core.repository.secrets import holds_private_key, is_secret
from plenum.core.settings.places import lies_in, project_folder
from plenum.core.text.files import MEGABYTE, NotText, decode, read_text, readable_size
from plenum.core.text.paths import typed_path
from plenum.core.text.quotes import Source
from plenum.core.values import Frozen

if TYPE_CHECKING:
    from plenum.core.formats.documents.reader import Reader

LIMIT = 20 * MEGABYTE
_MOST_NOTES = 8


class Evidence(Frozen):
    sources: list[Source]
    notices: list[str]
    """What was left out and why, and what comes from outside the project, for the person."""


@dataclass(frozen=True)
class _File:
    path: Path
    name: str
    size: int
    """Of its text. A document's is 0 until it has been read."""
    named: bool
    """Asked for by name, so a fault in it is an error and not a notice."""
    kind: Kind | None


def load_evidence(paths: Sequence[str], given_up: Callable[[], bool] = lambda: False) -> Evidence:
    """Sizes are added up before anything is read, so too much is refused at once. A document counts as its text."""
    with closing(_Loader()) as loader:
        return loader.read(_within_limit(loader.find(paths)), given_up)


def reading_notes(sources: Sequence[Source]) -> list[str]:
    """How the first few documents were read."""
    notes = [f"{source.name}: {source.note}" for source in sources if source.note]
    more = f"plenum check PATH shows what was left out of each of the {len(notes)} documents."
    return notes if len(notes) <= _MOST_NOTES else [*notes[:_MOST_NOTES], more]


def _within_limit(found: Iterator[_File]) -> list[_File]:
    files, total = [], 0
    for file in found:
        files.append(file)
        total += file.size
        if total > LIMIT:
            # A little more, for a useful figure, without walking a whole disk.
            files += islice(found, 2000)
            about = "over " if next(found, None) else ""
            largest = sorted(files, key=lambda file: -file.size)[:3]
            raise BadInput(
                f"The evidence comes to {about}{readable_size(sum(file.size for file in files))}; "
                f"the limit is {readable_size(LIMIT)}. "
                f"The largest: {', '.join(f'{file.name} ({readable_size(file.size)})' for file in largest)}. "
                "Name fewer or smaller files."
            )
    return files


class _Loader:
    def __init__(self) -> None:
        self._reader: Reader | None = None
        self._cwd = Path.cwd().resolve()
        self._seen: set[Path] = set()
        self._names: set[str] = set()
        self._skipped: dict[str, dict[str, None]] = {}

    def find(self, paths: Sequence[str]) -> Iterator[_File]:
        if any(not typed.strip() or "\x00" in typed for typed in paths):
            raise BadInput("An evidence path is empty or malformed. Name a file or a folder.")
        given = [typed_path(typed) for typed in paths]
        named = {os.path.realpath(path) for path in given}
        for path in given:
            real = Path(os.path.realpath(path))
            if os.path.isdir(path):  # noqa: PTH112 (Path's raises for an overlong name)
                yield from self._folder(real, path, named)
            elif real not in self._seen:
                self._seen.add(real)
                if not os.path.isfile(path):  # noqa: PTH113
                    read_text(path)
                if not (kind := kind_of(path)) and _is_binary(path):
                    raise NotText(str(path))
                shown = Path(os.path.realpath(path.parent)) / path.name
                yield _File(path, self._claim(shown, shown), 0 if kind else path.stat().st_size, True, kind)

    def _folder(self, root: Path, typed: Path, named: set[str]) -> Iterator[_File]:
        def skip(path: Path, reason: str) -> None:
            if str(path) not in named or path == root:
                self._skip(self._name(path, root), reason)

        empty, of_page = True, cache(saved_with_page)
        for path in files_in(root, skip):
            if path in self._seen or str(path) in named:
                empty = False
            elif assets := next(
                (it for it in path.parents[: len(path.parts) - len(root.parts) - 1] if of_page(it)), None
            ):
                skip(assets, "the scripts, styles and pictures of a saved page")
            elif not (kind := kind_of(path)) and _is_binary(path):
                skip(path, "not text")
            else:
                empty = False
                self._seen.add(path)
                yield _File(path, self._claim(path, root), 0 if kind else path.stat().st_size, False, kind)
        if empty:
            raise BadInput(
                "This folder has no text file or document to read; ignored files, binaries and secrets are left out. "
                "Name the files that you mean.",
                str(typed),
            )

    def read(self, files: list[_File], given_up: Callable[[], bool]) -> Evidence:
        sources, notices, outside = [], [], []
        homes = (project_folder(), Path(str(resources.files("plenum.sample_decisions"))))
        total, sizes = sum(file.size for file in files), {file.name: file for file in files}
        for file in files:
            if given_up():
                raise BadInput("The reading was stopped.")
            try:
                source = self._source(file)
            except BadInput as error:
                if file.named:
                    raise
                problem = error.problem.removesuffix(".") if file.kind else error.problem.partition(". ")[0]
                self._skip(file.name, problem.replace("This ", "this ", 1))
                continue
            if is_secret(file.path) or holds_private_key(source.text):
                if not file.named:
                    self._skip(file.name, "may hold secrets")
                    continue
                notices.append(f"{file.name} may hold secrets. It is sent to the models because you named it.")
            if file.kind:
                sizes[file.name] = replace(file, size=len(source.text.encode()))
                if (total := total + sizes[file.name].size) > LIMIT:
                    _within_limit(iter(sizes.values()))
            sources.append(source)
            if not any(lies_in(file.path, home) for home in homes):
                outside.append(_printable(os.path.realpath(file.path)))
        if outside:
            notices.append(f"Evidence from outside the project goes to the models: {', '.join(outside)}.")
        for reason, names in self._skipped.items():
            more = f" and {len(names) - 8} more" if len(names) > 8 else ""
            notices.append(f"Skipped {', '.join(islice(names, 8))}{more}: {reason}.")
        if files and not sources and any(file.kind for file in files):
            raise BadInput(" ".join(["None of the evidence can be read.", *notices]))
        return Evidence(sources=sources, notices=[*notices, *reading_notes(sources)])

    def close(self) -> None:
        if self._reader:
            self._reader.close()

    def _source(self, file: _File) -> Source:
        if file.kind:
            from plenum.core.formats.documents.reader import Reader

            self._reader = self._reader or Reader()
            return self._reader.read(file.path, file.kind, file.name)
        return Source(name=file.name, text=read_text(file.path, LIMIT))

    def _skip(self, name: str, reason: str) -> None:
        self._skipped.setdefault(reason, {})[name] = None

    def _name(self, path: Path, root: Path) -> str:
        """Relative, so that a record cites nothing of this machine's layout."""
        inside = root.is_relative_to(self._cwd) and not root.is_relative_to(Path(sys.prefix))
        return _printable(path.relative_to(self._cwd if inside else root.parent).as_posix())

    def _claim(self, path: Path, root: Path) -> str:
        name = self._name(path, root)
        while name in self._names and len(Path(name).parts) < len(path.parts):
            name = _printable(Path(*path.parts[-len(Path(name).parts) - 1 :]).as_posix())
        self._names.add(name)
        return name


def _printable(name: str) -> str:
    return "".join(char if char.isprintable() else "\ufffd" for char in name)


def _is_binary(path: Path) -> bool:
    """Judged by the first block, so that a large image neither is read nor counts toward the limit."""
    try:
        with path.open("rb") as file:
            decode(file.read(8192), path.name)
    except (BadInput, OSError) as error:
        return isinstance(error, NotText)
    return False
