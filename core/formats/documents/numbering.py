"""Works out the numbers that Word puts before clauses, headings and list items. The file stores only the rules."""

import re
from xml.etree.ElementTree import Element

from plenum.core.formats.documents.package import is_on, value

_ROMAN = list(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"),
        strict=True,
    )
)


class Numbering:
    def __init__(self, rules: Element) -> None:
        self._schemes = {each.get("abstractNumId"): each for each in rules.findall("abstractNum")}
        self._lists = {each.get("numId"): each for each in rules.findall("num")}
        self._counts: dict[Element, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def next(self, list_id: str, depth: int) -> str:
        """Such as `4.2` or `(b)`. Lists that share a scheme share its count, unless one says to start again."""
        own = self._lists.get(list_id)
        if own is None or (scheme := self._schemes.get(value(own, "abstractNumId"))) is None:
            return ""
        if link := value(scheme, "numStyleLink"):
            scheme = next((each for each in self._schemes.values() if value(each, "styleLink") == link), scheme)
        levels = {int(each.get("ilvl", 0)): each for each in (*scheme.findall("lvl"), *own.findall("lvlOverride/lvl"))}
        if (level := levels.get(depth)) is None:
            return ""
        counts = self._counts.setdefault(scheme, {})
        for above in range(depth):
            counts.setdefault(above, int(value(levels.get(above), "start") or 0))
        again = value(own, f"lvlOverride[@ilvl='{depth}']/startOverride")
        if depth in counts and (again is None or (list_id, depth) in self._begun):
            counts[depth] += 1
        else:
            counts[depth] = int(again or value(level, "start") or 0)
        self._begun.add((list_id, depth))
        for below in [each for each in counts if each > depth]:
            if depth < int(value(levels.get(below), "lvlRestart") or below):
                del counts[below]
        if value(level, "numFmt") == "bullet":
            return "-"

        def number(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            style = "decimal" if is_on(value(level, "isLgl")) else value(levels.get(at), "numFmt")
            return _written(counts.get(at, 1), style or "decimal")

        return re.sub(r"%(\d)", number, value(level, "lvlText") or "")


def _written(number: int, style: str) -> str:
    if style.endswith("Letter") and 0 < number < 1000:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style.endswith("Roman") and 0 < number < 4000:
        text = ""
        for worth, letters in _ROMAN:
            times, number = divmod(number, worth)
            text += letters * times
    else:
        return "" if style == "none" else f"{number:02}" if style == "decimalZero" else str(number)
    return text.upper() if style.startswith("upper") else text
