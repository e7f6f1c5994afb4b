"""Criteria, with weights as people write them."""

import re
from dataclasses import dataclass
from math import isclose

from plenum.core.errors import BadInput
from plenum.core.formats.framing.items import Item
from plenum.core.formats.framing.markup import plain
from plenum.core.formats.framing.model import Criterion

_NUMBER = r"(?P<number>[-−]?(?:\d{1,9}(?:[.,]\d{1,20})?|\.\d{1,20})(?:/\d{1,3})?) ?(?P<percent>[%％]|percent)?"
_WORD = r"(?:weight(?:ed|ing)?|gewicht(?:ung)?|poids|peso|вес|重み|权重|w(?= ?[:=])) ?[:=]? ?(?:of |at )?"
_STAR = r"[*_]{0,2}"
_THEN = r"(?= ?[.;]?$|[:,.] | [-–—] | \()"
# Each form, and whether it can only be a weight. "Uptime: 99.9%" has the shape of one, and is a target.
_FORMS = [
    (re.compile(form, re.IGNORECASE), certain)
    for form, certain in (
        (rf" ?{_STAR}[(\[（]{_WORD}{_NUMBER}[)\]）]{_STAR}", True),
        (rf" ?[(\[]{_NUMBER} ?(?:weight|points?|pts)[)\]]", True),
        (rf"(?: ?[,:;–—-])? {_STAR}{_WORD}{_NUMBER}{_STAR}{_THEN}", True),
        (rf"(?: ?[,:;–—-])? {_NUMBER} (?:weight|points?|pts)$", True),
        (rf"(?: \(?[x×]|×){_NUMBER}(?<!x86)(?<!x64)\)?$", False),
        (rf" ?{_STAR}[(\[（]{_NUMBER}[x×]?[)\]）]{_STAR}{_THEN}", False),
        (rf"(?: ?[:：]{_STAR} ?| ?(?<![<>])= ?| [-–—] | ?[–—] ?|, ){_STAR}{_NUMBER}{_STAR}(?=\.?$| [-–—] | \()", False),
        (rf"^[(\[]?{_NUMBER}(?<=%)[)\]]?(?::| [-–—])? ", None),
        (rf"(?<![<>≥≤=]) {_NUMBER}(?<=%)$", None),
    )
]


@dataclass
class _Weighed:
    item: Item
    name: str
    value: float | None = None
    percent: bool = False
    certain: bool | None = True
    """None for a bare percentage, which counts only if every criterion has a weight."""


def read_criteria(items: list[Item], file: str, links: frozenset[str]) -> tuple[Criterion, ...]:
    entries = [_weighed(item, file) for item in items]
    if any(entry.value is None for entry in entries) or len(entries) == 1:
        entries = [_Weighed(entry.item, entry.item.text) if _is_a_target(entry) else entry for entry in entries]
    lines: dict[str, int] = {}
    for entry in entries:
        entry.name, line = plain(entry.name, links), entry.item.line
        if not entry.name:
            raise BadInput('This weight has no criterion. Write it as "Cost (30%)".', file, line)
        if first := lines.get(entry.name.casefold()):
            raise BadInput(f'The criterion "{entry.name[:60]}" is also on line {first}. Keep one of them.', file, line)
        lines[entry.name.casefold()] = line
        if entry.value is not None and entry.value < 0:
            raise BadInput(f'"{entry.name[:60]}" has a negative weight. Use 0 or more.', file, line)
    weights = _filled_in(entries, file)
    if (total := sum(weights)) == 0 and entries:
        raise BadInput("Every weight is 0. Raise one, or delete them all for equal weights.", file, items[0].line)
    return tuple(
        Criterion(name=entry.name, weight=round(weight / total, 12))
        for entry, weight in zip(entries, weights, strict=True)
    )


def _is_a_target(entry: _Weighed) -> bool:
    return entry.certain is None or (not entry.certain and entry.percent and (entry.value or 0) >= 95)


def _weighed(item: Item, file: str) -> _Weighed:
    text = " ".join(item.text.split())
    if item.weight:
        if not (given := re.fullmatch(rf"[x×]?{_NUMBER}[x×]?", item.weight.strip("*_` "))):
            problem = f'The weight of "{text[:60]}" is "{item.weight[:30]}". Use a number, such as 3, 0.4 or 40%.'
            raise BadInput(problem, file, item.line)
        return _Weighed(item, text, _value(given), bool(given["percent"]))
    if not item.exact and len(text) < 600 and re.search(r"\d", text):
        for form, certain in _FORMS:
            if (found := form.search(text)) and (certain or _could_weigh(found)):
                name = text[: found.start()] + text[found.end() :]
                name = name.replace("**", "") if name.count("**") == 1 else name
                return _Weighed(item, name.strip(), _value(found), bool(found["percent"]), certain)
    if not item.exact and (worded := re.search(r"(?i)[(\[]weight ?[:=] ?([^()\[\]]{1,30})[)\]]", text)):
        return _weighed(Item(text.replace(worded[0], "").strip(), item.line, weight=worded[1]), file)
    return _Weighed(item, text)


def _could_weigh(found: re.Match[str]) -> bool:
    """Not a year, 10,000 or 24/7."""
    number = found["number"]
    return _value(found) <= (1 if "/" in number else 100) and not re.fullmatch(r"[1-9]\d*,\d{3}", number)


def _value(found: re.Match[str]) -> float:
    top, _, bottom = found["number"].replace(",", ".").replace("−", "-").partition("/")
    return float(top) / (float(bottom or 1) or 1)


def _filled_in(entries: list[_Weighed], file: str) -> list[float]:
    """Shares leave the rest to the criteria that have none. Among points, one with none counts 1."""
    given = [(entry, entry.value) for entry in entries if entry.value is not None]
    missing = [entry for entry in entries if entry.value is None]
    plain_values = [value for entry, value in given if not entry.percent]
    total = sum(value for _, value in given)
    if len(plain_values) < len(given):
        scale = 100 if plain_values and isclose(total, 100) else 1
        if odd := next((entry for entry, value in given if not entry.percent and scale == 1 and value >= 1), None):
            raise BadInput("The weights mix percentages and points. Write them all one way.", file, odd.item.line)
    elif any(plain_values) and max(plain_values) < 1:
        scale = 1
    elif plain_values and min(plain_values) >= 10:
        scale = 100
    else:
        return [1 if entry.value is None else entry.value for entry in entries]
    shares = [None if entry.value is None else entry.value / (100 if entry.percent else scale) for entry in entries]
    rest = 1 - sum(share or 0 for share in shares)
    if missing and rest < 1e-9:
        problem = f'The other weights leave nothing for "{missing[0].name[:60]}". Give it a weight, or lower theirs.'
        raise BadInput(problem, file, missing[0].item.line)
    return [rest / len(missing) if share is None else share for share in shares]
