"""The marks in a document's text that say which page, slide, row or heading a line belongs to.

Each starts its line. A line of the document's own that looks like one is indented, so that it cannot move a citation.
"""

import re
from collections.abc import Sequence
from unicodedata import normalize

MARGIN = "[margin] "
"""Before a running header or footer."""
FOOTNOTE = "[footnote] "
"""Before each line of one, in a PDF."""
ASIDES = (MARGIN, FOOTNOTE)
NOTES = "[speaker notes]"
CELLS = " | "
MARKER = re.compile(r"\[(?:page|slide|row) \d+\] ?|\[sheet .*\]$|\[(?:margin|footnote)\] |\[speaker notes\]|#{1,6} ")
_CLEANED = {code: normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)} | dict.fromkeys(
    [*range(9), *range(14, 32), 0x7F, 0xAD, 0x200B, 0x2060, 0xFEFF, 0xFFFE, 0xFFFF, *range(0xD800, 0xE000)], ""
)


def cleaned(text: str) -> str:
    """On one line, with ligatures spelt out, and without soft hyphens or other characters that do not show."""
    return " ".join(normalize("NFC", text.translate(_CLEANED)).split())


def parted(text: str) -> str:
    """Two numbers that a tab sets apart would read as one once it is a space."""
    return re.sub(r"(?<=\d) *\t\s*(?=\d)", CELLS, text)


def raised(text: str) -> str:
    """A superscript. Unmarked, 10 to the power of 6 would read as 106."""
    return "^" * bool(re.match(r"[-−+]?\d|[-−]$", text)) + text


def unmarked(text: str) -> str:
    """A line of the document's own."""
    return f" {text}" if MARKER.match(text) else text


def place_of(lines: Sequence[str], first: int, last: int) -> str:
    """Where the lines `first` to `last`, counted from 1, are in the document: `page 3`, or `sheet Costs, rows 4–5`."""
    start, end = _marks(lines, first), _marks(lines, last)
    if "heading" in start:
        title = start["heading"]
        return f'under "{title if len(title) <= 60 else title[:59].rstrip() + "…"}"'
    unit = next((unit for unit in ("page", "slide", "row") if unit in start), None)
    if unit is None:
        return f"paragraph {sum(1 for line in lines[:first] if line and not line.startswith(MARGIN)) or 1}"
    until = end.get(unit, start[unit])
    span = f"{unit} {until}" if until == start[unit] else f"{unit}s {start[unit]}–{until}"
    return f"sheet {start['sheet']}, {span}" if "sheet" in start else span + ", notes" * ("notes" in start)


def _marks(lines: Sequence[str], number: int) -> dict[str, str]:
    marks: dict[str, str] = {}
    for line in reversed(lines[:number]):
        if not (found := MARKER.match(line)) or found[0] in ASIDES:
            continue
        if line.startswith("#"):
            return {"heading": line[found.end() :]}
        unit, _, value = found[0].rstrip()[1:-1].partition(" ")
        marks.setdefault("notes" if found[0] == NOTES else unit, value)
        if unit in ("page", "slide", "sheet"):
            break
    return marks
