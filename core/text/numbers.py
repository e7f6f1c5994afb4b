"""Tells where a number starts and ends, so that no quote passes off part of one as the whole."""

import re

CURRENCY = "[$£¥฿₠-₿]"
MINUS = "[-‐‑‒–−﹣－]"
_SPACE = r"(?:[ \xa0\u2007-\u200a\u202f]|&(?:nbsp|thinsp|#160|#8239);|\\,|[ \r]*\n[ >]*)"
_SPACED = (
    # A space may as well stand between two numbers. It does after a year, a date, a time, a decimal or a name like Q3.
    r"(?<!\d)(?<!\d[.,:/])(?<!\d{4}-\d\d-)(?<!\d{4}-)(?:(?<![A-Za-z])|(?<=[A-Z]{3})|(?<=kr))"
    rf"(?:[1-9]\d{{0,2}}|0[.,]\d{{3}})(?:{_SPACE}\d{{3}}(?!\d))+"
)
_NUMBER = re.compile(
    rf"(?:{_SPACED}|\d+)(?:[.,·٫٬．/^]\d+|(?:['’ʼ´_，]|\{{,\}})\d{{3}}(?!\d)|:\d\d(?!\d)|[eE][-−+]?\d+|[¼-¾⅐-⅞²³¹⁰-⁹⁻])*"
    r"(?:\s?(?:(?i:thousand|[mb]illion|trillion)|bn|M|Mio|Mrd)\b|[万億亿])?"
)
_SIGN = re.compile(
    rf"(?<![^\W\d])(?<![-)\]])(?:(?:{MINUS}|− |±\s?|[<≤≥] ?|(?<=\S )(?<!> )> ?|(?i:minus)\s)"
    rf"(?:[A-Z]{{0,3}}{CURRENCY}\s?|[A-Z]{{3}}\s?|[*`]{{1,2}})?\.?|(?<!\.)\.)\d"
)
"""Or a decimal point, up to the first digit of what it changes."""
_JOINT = re.compile(r"(?<=\d)(?:\.(?=\d)|,(?=\d{3}(?!\d)))")
_REACH, _SHORTEST_WRAPPED = 60, 30


def starts_inside(text: str, at: int) -> bool:
    signs = (_SIGN.match(text, before) for before in range(max(at - 12, 0), at))
    return is_inside(text, at) or any(sign and sign.end() > at for sign in signs)


def is_inside(text: str, at: int) -> bool:
    for number in _NUMBER.finditer(text, max(at - _REACH, 0), at + _REACH):
        start, end = number.span()
        if start < at < end:
            breaks = (start + each.start() for each in re.finditer("\n", number[0]))
            return not any(not text[min(at, it) : max(at, it)].strip("\r\n >") and _ends_row(text, it) for it in breaks)
    return False


def same_numbers(quote: str, words: str) -> bool:
    """For two texts that differ in white space: `1. 5` is not `1.5`, and a dash that stands alone is no minus sign."""
    dashes = [len(re.findall(rf"(?<=\s){MINUS}{gap}{CURRENCY}?\d", it)) for gap in ("", " +") for it in (quote, words)]
    moved = (dashes[0] - dashes[1]) * (dashes[2] - dashes[3]) < 0
    return not moved and _JOINT.findall(quote) == _JOINT.findall(words)


def _ends_row(text: str, at: int) -> bool:
    """Only prose is wrapped, and its lines are long and have no cells."""
    line = text[max(at - 200, 0) : at].rpartition("\n")[2].strip()
    return len(line) < _SHORTEST_WRAPPED or " " not in line or re.search(r"[|\t]|[^.]  ", line) is not None
