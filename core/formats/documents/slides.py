"""Reads a PowerPoint file slide by slide, with its speaker notes."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from plenum.core.errors import BadInput
from plenum.core.formats.documents.package import Package, is_on
from plenum.core.formats.documents.reading import STRUCK, Reading
from plenum.core.text.markers import CELLS, MARKER, NOTES, cleaned, parted, raised, unmarked
from plenum.core.text.plain import counted

_NOT_TEXT = {"pic": "picture", "chart": "chart", "oleObj": "embedded object", "oMath": "equation"}
_SHAPES = ("sp", "grpSp", "pic", "graphicFrame")
_REPEATED = ("sldNum", "dt", "ftr", "hdr", "sldImg")


def read_slides(package: Package, main: str, root: Element) -> Reading:
    reading, links, shown = Reading("PowerPoint deck"), package.links(main), 0
    for number, entry in enumerate(root.findall("sldIdLst/sldId"), int(root.get("firstSlideNum", 1))):
        part = links[entry.attrib["r:id"]][1]
        slide = package.xml(part)
        if not is_on(slide.get("show", "1")):
            reading.left_out["hidden slide"] += 1
            continue
        shown += 1
        reading.add(f"[slide {number}]", *_lines(slide, reading))
        for diagram in package.related(part, "diagramData"):
            reading.add(*_lines(package.xml(diagram), reading))
        for notes in package.related(part, "notesSlide"):
            if lines := _lines(package.xml(notes), reading):
                reading.add(NOTES, *lines)
                reading.included["speaker note"] += 1
        reading.left_out["comment"] += sum(len(package.xml(each)) for each in package.related(part, "comments"))
    if all(MARKER.match(line) for line in reading.lines):
        raise BadInput("This deck shows no text. If its slides are pictures, save it as PDF and run that through OCR.")
    reading.read.append(counted(shown, "slide"))
    return reading


def _lines(holder: Element, reading: Reading) -> list[str]:
    return [unmarked(text) for text in _texts(holder, reading) if text.strip(CELLS)]


def _texts(holder: Element, reading: Reading) -> Iterator[str]:
    for child in sorted(holder, key=lambda shape: _placeholder(shape) not in ("title", "ctrTitle")):
        if child.tag in _SHAPES and any(is_on(each.get("hidden")) for each in child.findall("*/cNvPr")):
            reading.left_out["hidden shape"] += 1
        elif child.tag in _NOT_TEXT:
            reading.left_out[_NOT_TEXT[child.tag]] += 1
        elif child.tag == "tr":
            yield CELLS.join(" ".join(_texts(cell, reading)) for cell in child.findall("tc")).strip()
        elif child.tag == "p":
            reading.left_out["equation"] += len(child.findall(".//oMath"))
            yield cleaned(parted("".join(_run(run, reading) for run in child)))
        elif child.tag not in ("Fallback", "spPr", "timing") and _placeholder(child) not in _REPEATED:
            yield from _texts(child, reading)


def _run(run: Element, reading: Reading) -> str:
    text = " " if run.tag == "br" else run.findtext("t") or ""
    if (look := run.find("rPr")) is None:
        return text
    if text.strip() and look.get("strike", "noStrike") != "noStrike":
        reading.left_out[STRUCK] += 1
        return ""
    return text if look.get("baseline", "0")[0] in "0-" else raised(text)


def _placeholder(shape: Element) -> str | None:
    found = shape.find("nvSpPr/nvPr/ph") if shape.tag == "sp" else None
    return None if found is None else found.get("type")
