"""Reads a Word document as it would print with every tracked change accepted."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from plenum.core.errors import BadInput
from plenum.core.formats.documents.numbering import Numbering
from plenum.core.formats.documents.package import Package, is_on, value
from plenum.core.formats.documents.reading import STRUCK, Reading
from plenum.core.text.markers import CELLS, cleaned, parted, raised, unmarked
from plenum.core.text.plain import counted

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_NOT_TEXT = {
    "pic": "picture",
    "imagedata": "picture",
    "chart": "chart",
    "relIds": "diagram",
    "object": "embedded object",
    "altChunk": "embedded object",
    "oMath": "equation",
    "sym": "symbol",
    "commentReference": "comment",
}
# A Fallback repeats, for older programs, what stands beside it.
_SKIPPED = ("del", "moveFrom", "Fallback", "pPr", "rPr", "rt")


def read_word(package: Package, main: str, root: Element) -> Reading:
    return _Document(package, main).read(root)


class _Document:
    def __init__(self, package: Package, main: str) -> None:
        def part(kind: str) -> Element:
            return next(map(package.xml, package.related(main, kind)), Element(kind))

        self._reading = Reading("Word document")
        self._styles = {style.get("styleId"): style for style in part("styles").findall("style")}
        self._numbering = Numbering(part("numbering"))
        self._notes = {(note.tag, note.get("id")): note for kind in ("footnotes", "endnotes") for note in part(kind)}
        self._cited: list[Element] = []
        self._noted = 0
        self._boxes: list[Element] = []
        self._styled = False
        for name in package.related(main, "header", "footer"):
            if any(each.text for each in package.xml(name).iter("t")):
                self._reading.remarks = ["Headers and footers are left out."]

    def read(self, root: Element) -> Reading:
        reading = self._reading
        self._styled = any(self._outline(paragraph) for paragraph in root.iter("p") if "".join(paragraph.itertext()))
        for block in _inside(root, "p", "tr", "altChunk"):
            for level, text in self._block(block):
                reading.add(f"{'#' * level} {text}" if level else unmarked(text))
            # A note follows its paragraph, so that it is cited under the same heading.
            while self._noted < len(self._cited):
                self._noted += 1
                reading.add(f"[^{self._noted}]: {self._flat(self._cited[self._noted - 1])}")
        if not reading.lines:
            raise BadInput("This document has no text. If it holds scans, save it as PDF and run that through OCR.")
        reading.read.append(reading.words)
        if changes := sum(each.tag in ("ins", "del", "moveTo") and len(each) > 0 for each in root.iter()):
            reading.remarks.append(f"Read as if its {counted(changes, 'tracked change')} had been accepted.")
        return reading

    def _block(self, block: Element) -> Iterator[tuple[int, str]]:
        """Its lines, each with its level as a heading, or 0."""
        if block.tag == "altChunk":
            self._reading.left_out[_NOT_TEXT[block.tag]] += 1
        elif block.tag == "tr" and block.find("trPr/del") is None:
            cells = list(_inside(block, "tc"))
            if len(cells) == 1:
                yield from (line for inner in _inside(cells[0], "p", "tr") for line in self._block(inner))
            elif any(texts := [self._flat(cell) for cell in cells]):
                # A merged cell keeps all its places, so that the next stays under its heading.
                spans = (min(int(value(cell, "tcPr/gridSpan") or 1), 64) for cell in cells)
                places = [it for text, span in zip(texts, spans, strict=True) for it in (text, *[""] * (span - 1))]
                yield 0, " ".join(CELLS.join(places).split()).rstrip("| ")
        elif block.tag == "p":
            text = cleaned(parted("".join(self._text(block))))
            number = "" if not text and block.find("pPr/rPr/del") is not None else self._number(block)
            if text:
                level = self._outline(block) if self._styled else _looks_like_heading(block, text)
                yield level, cleaned(f"{number} {text}")
            boxes, self._boxes = self._boxes, []
            yield from ((0, words) for box in boxes if (words := self._flat(box)))

    def _flat(self, holder: Element) -> str:
        texts = (text for block in _inside(holder, "p", "tr") for _, text in self._block(block))
        return parted("\t".join(texts)).replace("\t", " ")

    def _text(self, holder: Element) -> Iterator[str]:
        for child in holder:
            if child.tag == "t":
                yield child.text or ""
            elif child.tag in _CHARACTERS:
                yield _CHARACTERS[child.tag]
            elif child.tag in _NOT_TEXT:
                self._reading.left_out[_NOT_TEXT[child.tag]] += 1
            elif child.tag == "txbxContent":
                self._boxes.append(child)
            elif child.tag in ("footnoteReference", "endnoteReference"):
                if (note := self._notes.pop((child.tag.removesuffix("Reference"), child.get("id")), None)) is not None:
                    self._cited.append(note)
                    self._reading.included[note.tag] += 1
                    yield f"[^{len(self._cited)}]"
            elif child.tag == "r" and is_on(self._look(child, "vanish")):
                self._reading.left_out["hidden passage"] += child.find("t") is not None
            elif child.tag == "r" and (is_on(self._look(child, "strike")) or is_on(self._look(child, "dstrike"))):
                self._reading.left_out[STRUCK] += child.find("t") is not None
            elif child.tag not in _SKIPPED:
                text = "".join(self._text(child))
                yield raised(text) if self._look(child, "vertAlign") == "superscript" else text

    def _look(self, run: Element, name: str) -> str | None:
        """The run's own, or else that of its character style."""
        if (own := run.find("rPr")) is None:
            return None
        return value(own, name) or value(self._styles.get(value(own, "rStyle") or ""), f"rPr/{name}")

    def _setting(self, paragraph: Element, path: str) -> str | None:
        """The paragraph's own, or else that of its style, or of the style that that is based on."""
        holder: Element | None = paragraph
        for _ in range(10):
            if holder is None or (found := value(holder, path)) is not None:
                return None if holder is None else found
            holder = self._styles.get(value(holder, "pPr/pStyle" if holder is paragraph else "basedOn"))
        return None

    def _outline(self, paragraph: Element) -> int:
        name = (self._setting(paragraph, "name") or value(paragraph, "pPr/pStyle") or "").lower().replace(" ", "")
        if name == "title" or (name[:-1] == "heading" and name[-1] in "123456789"):
            return 1 if name == "title" else min(int(name[-1]), 6)
        level = int(self._setting(paragraph, "pPr/outlineLvl") or 9)
        return min(level + 1, 6) if level < 9 else 0

    def _number(self, paragraph: Element) -> str:
        list_id = self._setting(paragraph, "pPr/numPr/numId")
        return self._numbering.next(list_id, int(self._setting(paragraph, "pPr/numPr/ilvl") or 0)) if list_id else ""


def _inside(holder: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags."""
    for child in holder:
        if child.tag in tags:
            yield child
        elif child.tag not in _SKIPPED:
            yield from _inside(child, *tags)


def _looks_like_heading(paragraph: Element, text: str) -> int:
    """In a document with no heading styles, a short line in bold stands for one."""
    runs = [run for run in paragraph.iter("r") if (run.findtext("t") or "").strip()]
    return int(len(text) < 80 and all(is_on(value(run, "rPr/b")) for run in runs))
