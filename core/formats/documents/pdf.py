"""Reads a PDF's text page by page, with PDFium."""

import ctypes
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import groupby
from pathlib import Path

import pypdfium2 as pdfium
from pypdfium2 import raw

from plenum.core.errors import BadInput
from plenum.core.formats.documents.margins import PageLine, mark_footnotes, mark_running
from plenum.core.formats.documents.pdf_lines import page_lines
from plenum.core.formats.documents.reading import Reading, damaged, locked
from plenum.core.text.markers import FOOTNOTE, MARGIN, cleaned, unmarked
from plenum.core.text.plain import counted

_OCR = "Run it through OCR, as with ocrmypdf, or give the file that it was made from."
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_A_STAMP = 60
"""A scanner or a signing service may add this many characters to a page that is otherwise a picture."""
_NOT_COMMENTS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_WIDGET)


def read_pdf(path: Path) -> Reading:
    reading, pages, covered, size = Reading("PDF"), list[list[PageLine]](), list[float](), 0
    with closing(_open(path)) as document:
        document.init_forms()
        reading.left_out["attached file"] = document.count_attachments()
        for number in range(len(document)):
            with closing(document[number]) as page:
                fields = _filled_fields(document, page, reading)
                objects = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]))
                # The bounds of what is nested in a form are not the page's.
                drawn = [it.get_bounds() for it in objects if it.type == raw.FPDF_PAGEOBJ_PATH and not it.level]
                pages.append([*page_lines(page, drawn, reading), *(PageLine(field, 0.5) for field in fields)])
                covered.append(_count_extras(page, objects, reading))
            reading.check(size := size + sum(len(line.text) for line in pages[-1]))
    mark_running(pages)
    mark_footnotes(pages)
    unread: dict[str, list[int]] = {"scanned": [], "unreadable font": [], "blank or drawn": []}
    for number, (lines, cover) in enumerate(zip(pages, covered, strict=True), 1):
        reading.add(f"[page {number}]")
        body = "".join(line.text for line in lines if not line.running)
        if cover > 0.6 and len(body) < _A_STAMP:
            unread["scanned"].append(number)
        elif 3 * len(_UNMAPPED.findall(body)) > len(body):
            unread["unreadable font"].append(number)
            continue
        elif not lines:
            unread["scanned" if cover else "blank or drawn"].append(number)
        texts = ((MARGIN if it.running else FOOTNOTE if it.footnote else "", cleaned(it.text)) for it in lines)
        reading.add(*(mark + text if mark else unmarked(text) for mark, text in texts if text))
    if sum(map(len, unread.values())) == len(pages):
        why = "is a scan, with no text" if unread["scanned"] else "has no text"
        why = "has fonts that do not say which letters they draw" if unread["unreadable font"] else why
        raise BadInput(f"This PDF {why}. {_OCR}")
    reading.read.append(counted(len(pages), "page"))
    reading.remarks += [f"No text on {_ranges(numbers)} ({why})." for why, numbers in unread.items() if numbers]
    reading.remarks += ["OCR, as with ocrmypdf, would read a scanned page."] * bool(unread["scanned"])
    return reading


def _open(path: Path) -> pdfium.PdfDocument:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 65536))
        # PDFium would rebuild what it can of a file that was cut short, and say nothing of the rest.
        _, end, after = file.read().rpartition(b"%%EOF")
    if not end or re.search(rb"\d+ \d+ obj\b", after):
        raise damaged()
    try:
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        raise locked() if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY) else damaged() from None


def _count_extras(page: pdfium.PdfPage, objects: list[pdfium.PdfObject], reading: Reading) -> float:
    """Counts what is not text, and gives the share of the page that pictures cover."""
    area = 0.0
    pictures = [each for each in objects if each.type == raw.FPDF_PAGEOBJ_IMAGE]
    if len(objects) > len(pictures):
        reading.remarks = ["Of anything drawn, such as a chart, only the words are read."]
    for picture in pictures:
        left, bottom, right, top = picture.get_bounds()
        area += (right - left) * (top - bottom)
        reading.left_out["picture"] += 1
    reading.left_out["comment"] += sum(raw.FPDFAnnot_GetSubtype(it) not in _NOT_COMMENTS for it in _annotations(page))
    return float(area / max(page.get_width() * page.get_height(), 1))


def _annotations(page: pdfium.PdfPage) -> Iterator[object]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            yield annotation
            raw.FPDFPage_CloseAnnot(annotation)


def _filled_fields(document: pdfium.PdfDocument, page: pdfium.PdfPage, reading: Reading) -> list[str]:
    """What was typed into a form is not part of its page's text."""

    def asked(getter: Callable[..., int], field: object) -> str:
        size = getter(document.formenv, field, None, 0)
        buffer = (ctypes.c_ushort * (size // 2))()
        getter(document.formenv, field, buffer, size)
        return cleaned(bytes(buffer).decode("utf-16-le", "replace"))

    fields: dict[str, None] = {}
    for field in _annotations(page) if document.formenv else ():
        if (filled := asked(raw.FPDFAnnot_GetFormFieldValue, field)) not in ("", "Off"):
            name = asked(raw.FPDFAnnot_GetFormFieldAlternateName, field) or asked(raw.FPDFAnnot_GetFormFieldName, field)
            if not raw.FPDFAnnot_GetFlags(field) & raw.FPDF_ANNOT_FLAG_HIDDEN:
                fields[f"{name}: {filled}"] = None
    reading.included["filled form field"] += len(fields)
    return list(fields)


def _ranges(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    listed = ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs[:12])
    return f"page{'s' * (len(numbers) > 1)} {listed}{' and more' * (len(runs) > 12)}"
