"""Reads a workbook row by row. Only stored cells are visited, so a huge declared range costs nothing."""

import re
from datetime import datetime, timedelta
from functools import lru_cache, reduce
from xml.etree.ElementTree import Element

from plenum.core.errors import BadInput
from plenum.core.formats.documents.cell_formats import BUILT_IN, shown
from plenum.core.formats.documents.package import Package, is_on, value
from plenum.core.formats.documents.reading import STRUCK, Reading
from plenum.core.text.markers import CELLS, cleaned, raised
from plenum.core.text.plain import counted

_NOT_TEXT = {"pic": "picture", "chart": "chart", "txBody": "drawn shape", "comment": "comment"}
_NO_VALUE = "(no saved value)"
_RECALCULATE = "Open the file in a spreadsheet program and save it, which works them out."


def read_workbook(package: Package, main: str, root: Element) -> Reading:
    return _Workbook(package, main, root).read()


class _Workbook:
    def __init__(self, package: Package, main: str, root: Element) -> None:
        self._package, self._main, self._root = package, main, root
        self._reading = Reading("Excel workbook")
        self._from_1904 = any(is_on(each.get("date1904")) for each in root.findall("workbookPr"))
        # A program that cannot calculate saves 0 for every formula, and asks for this.
        self._uncalculated = any(is_on(each.get("fullCalcOnLoad")) for each in root.findall("calcPr"))
        self._unsaved = 0
        self._strings: list[str] = []
        for part in package.related(main, "sharedStrings"):
            for element in package.elements(part):
                if element.tag == "si":
                    self._strings.append(self._string(element))
                    element.clear()
        self._formats: dict[str, str] = {}
        self._struck: set[str] = set()
        for styles in map(package.xml, package.related(main, "styles")):
            struck = {str(at) for at, font in enumerate(styles.findall("fonts/font")) if is_on(value(font, "strike"))}
            own = {int(each.attrib["numFmtId"]): each.get("formatCode", "") for each in styles.findall("numFmts/*")}
            for index, style in enumerate(styles.findall("cellXfs/xf")):
                number = int(style.get("numFmtId", 0))
                self._formats[str(index)] = own.get(number) or BUILT_IN.get(number, "General")
                if style.get("fontId") in struck:
                    self._struck.add(str(index))

    def read(self) -> Reading:
        reading, links, sheets = self._reading, self._package.links(self._main), 0
        for sheet in self._root.findall("sheets/sheet"):
            kind, part = links.get(sheet.get("r:id", ""), ("", ""))
            if sheet.get("state", "visible") != "visible":
                reading.left_out["hidden sheet"] += 1
            elif kind != "worksheet":
                reading.left_out["chart" if kind == "chartsheet" else "macro sheet"] += 1
            else:
                sheets += self._sheet(cleaned(sheet.get("name", "")), part)
                for extra in self._package.related(part, "drawing", "comments"):
                    tags = (each.tag for each in self._package.elements(extra))
                    reading.left_out.update(_NOT_TEXT[tag] for tag in tags if tag in _NOT_TEXT)
        if not sheets:
            raise BadInput("This workbook shows no values. Unhide what you mean to give, or name another file.")
        reading.read += [counted(sheets, "sheet"), counted(len(reading.lines) - sheets, "row")]
        if self._unsaved:
            reading.remarks.append(f"No value is saved for {counted(self._unsaved, 'formula')}. {_RECALCULATE}")
        return reading

    def _sheet(self, name: str, part: str) -> bool:
        """Whether it shows anything. A merged cell's value stands in its first row and column."""
        left_out, number, size = self._reading.left_out, 0, self._reading.size
        hidden: set[int] = set()
        withheld: set[int] = set()
        rows: dict[int, dict[int, str]] = {}
        for element in self._package.elements(part):
            if element.tag == "col" and is_on(element.get("hidden")):
                hidden.update(range(int(element.attrib["min"]), min(int(element.attrib["max"]), 16384) + 1))
            elif element.tag == "row":
                number, column = int(element.get("r", number + 1)), 0
                if is_on(element.get("hidden")):
                    left_out["hidden row"] += any(map(len, element))
                else:
                    for cell in element.findall("c"):
                        column = _column(cell.get("r", "").rstrip("0123456789")) or column + 1
                        if len(cell) and column in hidden:
                            withheld.add(column)
                        elif len(cell) and cell.get("s", "0") in self._struck:
                            left_out["struck-out cell"] += 1
                        elif len(cell) and (text := self._value(cell)):
                            rows.setdefault(number, {})[column] = text
                            self._reading.check(size := size + len(text))
                element.clear()
        left_out["hidden column"] += len(withheld)
        # An empty cell keeps its place, so that values stay under their headings. An empty column needs none.
        places = {column: at for at, column in enumerate(sorted({column for row in rows.values() for column in row}))}
        self._reading.add(*[f"[sheet {name}]"] * bool(rows))
        for number, row in sorted(rows.items()):
            cells = [""] * (places[max(row)] + 1)
            for column, text in row.items():
                cells[places[column]] = text
            self._reading.add(f"[row {number}] " + " ".join(CELLS.join(cells).split()))
        return bool(rows)

    def _value(self, cell: Element) -> str:
        kind, stored = cell.get("t", "n"), cell.findtext("v")
        if (inline := cell.find("is")) is not None:
            return self._string(inline)
        if not stored or (self._uncalculated and stored == "0" and cell.find("f") is not None):
            if (formula := cell.find("f")) is None or (kind == "str" and stored == ""):
                return ""
            self._unsaved += 1
            return cleaned(f"={formula.text} {_NO_VALUE}") if formula.text else _NO_VALUE
        if kind == "s":
            return self._strings[int(stored)]
        if kind == "b":
            return "TRUE" if is_on(stored) else "FALSE"
        try:
            if kind == "d":
                moment = datetime.fromisoformat(stored if "-" in stored else f"1899-12-30T{stored.lstrip('T')}")
                stored = str((moment.replace(tzinfo=None) - datetime(1899, 12, 30)) / timedelta(days=1))
            if kind in ("n", "d"):
                code = self._formats.get(cell.get("s", "0"), "General")
                return cleaned(shown(float(stored), code, self._from_1904 and kind == "n"))
        except (ValueError, ArithmeticError):
            pass  # Such as a date past the year 9999. What is stored is the best there is.
        return cleaned(stored)

    def _string(self, holder: Element) -> str:
        """Without the phonetic guides that East Asian text carries."""
        text = holder.findtext("t") or ""
        for run in holder.findall("r"):
            words = run.findtext("t") or ""
            if is_on(value(run, "rPr/strike")):
                self._reading.left_out[STRUCK] += 1
            else:
                text += raised(words) if value(run, "rPr/vertAlign") == "superscript" else words
        return cleaned(re.sub(r"_x([0-9A-Fa-f]{4})_", lambda found: chr(int(found[1], 16)), text))


@lru_cache(1024)
def _column(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - 64, letters.upper(), 0)
