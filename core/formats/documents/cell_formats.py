"""Shows a cell's number as its format code does: as a date, a percentage, an amount or a fraction."""

import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

_DATE = "yyyy-mm-dd"
"""For dates that follow the reader's country, which the file does not name. So do the currencies in 5 to 8."""
BUILT_IN = {
    **dict.fromkeys([14, *range(27, 32), 36, *range(50, 59)], _DATE),
    **dict.fromkeys([5, 6, 37, 38, 41, 42], "#,##0;(#,##0)"),
    **dict.fromkeys([7, 8, 39, 40, 43, 44], "#,##0.00;(#,##0.00)"),
    **dict.fromkeys([21, *range(32, 36)], "h:mm:ss"),
    **{1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 48: "##0.0E+0"},
    **{12: "# ?/?", 13: "# ??/??", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM"},
    **{20: "h:mm", 22: f"{_DATE} h:mm", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0"},
}
_TOKEN = re.compile(r'(?is)"[^"]*"|[\\_*].|\[[^]]*\]|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.')
_TIME = re.compile(r"(?i)y+|m+|d+|h+|s+|\[(?:h+|m+|s+)\]|am/pm|a/p")
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?[\d.]+)\]")
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne}
_DIGITS = ("0", "#", "?")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def shown(number: float, code: str, from_1904: bool = False) -> str:
    if code in ("General", "@"):
        return _general(number)
    tokens, signed = _section(number, _sections(code))
    if any(map(_TIME.fullmatch, tokens)):
        if number < 0 and not re.search(r"(?i)\[[hms]+\]", code):
            return _general(number)
        text = _moment(abs(number), tokens, from_1904)
    elif any(token in _DIGITS for token in tokens):
        text = _amount(Decimal(f"{abs(number):.15g}"), list(tokens))
    else:
        text = "".join(_general(abs(number)) if it.lower() in ("general", "@") else _literal(it) for it in tokens)
    return "-" * (signed and number < 0 and re.search("[1-9]", text) is not None) + text.strip()


def _general(number: float) -> str:
    """As a wide column shows it: whole numbers in full, and others to ten figures."""
    return f"{number:.15g}" if abs(number) >= 1e9 else f"{number:.10g}"


@lru_cache(512)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return [each for each in sections[:3] if "@" not in each] or [["General"]]


def _section(number: float, sections: list[list[str]]) -> tuple[list[str], bool]:
    """The one that applies, and whether a minus sign is still to be added. Red alone would not show in text."""
    conditions = [next(filter(None, map(_CONDITION.fullmatch, each)), None) for each in sections]
    if any(conditions):
        met = (it for it, test in zip(sections, conditions, strict=True) if not test or _holds(test, number))
        section = next(met, ["General"])
    else:
        section = sections[1 if number < 0 and sections[1:] else 2 if number == 0 and sections[2:] else 0]
    if section is sections[0]:
        return section, True
    words, usual = (re.sub(r"[\s0#?.,]", "", "".join(map(_literal, each))) for each in (section, sections[0]))
    return section, words == usual or (any(conditions) and not re.search("[-(]", words))


def _holds(condition: re.Match[str], number: float) -> bool:
    return bool(_TESTS[condition[1]](number, float(condition[2])))


def _literal(token: str) -> str:
    if token.startswith("["):
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    return {'"': token[1:-1], "\\": token[1:], "_": "", "*": ""}.get(token[:1], token)


def _amount(number: Decimal, tokens: list[str]) -> str:
    number *= 100 ** tokens.count("%")
    if re.search(r"[0#?] */ *[\d#?]", "".join(tokens)):
        return _fraction(
            number, [it for at, it in enumerate(tokens) if it != " " or "/" not in tokens[at - 1 : at + 2]]
        )
    if "/" in tokens:
        return _general(float(number))
    power = next((at for at, token in enumerate(tokens) if token.lower() in ("e+", "e-")), len(tokens))
    tokens, after = tokens[:power], tokens[power:]
    point = tokens.index(".") if "." in tokens else len(tokens)
    slots = [at for at, token in enumerate(tokens) if token in _DIGITS]
    whole, decimals = [at for at in slots if at < point], [at for at in slots if at > point]
    grouped = False
    for at, token in enumerate(tokens):
        if token == "," and at and tokens[at - 1] in (*_DIGITS, ""):
            tokens[at] = ""
            if whole and at < whole[-1]:
                grouped = True
            elif at < point or at > slots[-1]:
                number /= 1000
    unit, suffix = Decimal(1).scaleb(-len(decimals)), ""
    if after:
        step = max(len(whole), 1)
        exponent = number.adjusted() // step * step if number else 0
        exponent += step * (number.scaleb(-exponent).quantize(unit, context=_EXACT) >= 10**step)
        number, sign = number.scaleb(-exponent), "-" if exponent < 0 else after[0][1].strip("-")
        suffix = after[0][0] + sign + _amount(Decimal(abs(exponent)), after[1:])
    digits, _, rest = f"{number.quantize(unit, context=_EXACT):f}".partition(".")
    digits = digits.lstrip("0").zfill(sum(tokens[at] == "0" for at in whole))
    digits = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", digits) if grouped else digits
    out = [_literal(token) for token in tokens]
    for at in reversed(whole):
        out[at], digits = (digits, "") if at == whole[0] else (digits[-1:], digits[:-1])
    for index, at in enumerate(decimals):
        out[at] = rest[index] if tokens[at] == "0" or rest[index:].strip("0") else ""
    return "".join([*out[:point], digits, *out[point:], suffix])


def _fraction(number: Decimal, tokens: list[str]) -> str:
    bar = tokens.index("/")
    first = next(at for at, token in enumerate(tokens) if token in _DIGITS)
    end = next((at for at in range(bar + 1, len(tokens)) if tokens[at] not in "0123456789#?"), len(tokens))
    below = "".join(tokens[bar + 1 : end])
    whole = int(number) if any(token not in _DIGITS for token in tokens[first:bar]) else 0
    if below.isdigit() and int(below):
        top, bottom = round((number - whole) * int(below)), int(below)
    else:
        top, bottom = Fraction(number - whole).limit_denominator(10 ** len(below) - 1).as_integer_ratio()
    text = str(whole + top // bottom) if top in (0, bottom) else f"{whole or ''} {top}/{bottom}".strip()
    return "".join([*map(_literal, tokens[:first]), text, *map(_literal, tokens[end:])])


def _moment(days: float, tokens: list[str], from_1904: bool) -> str:
    places = len(found[1]) if (found := re.search(r"(?i)s\]?\.(0+)", "".join(tokens))) else 0
    seconds = round(days * 86400, places)
    # Excel counts a 29 February 1900 that never was.
    start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 31 if days < 60 else 30)
    moment = start + timedelta(seconds=seconds)
    fields = [(at, token.lower()) for at, token in enumerate(tokens) if _TIME.fullmatch(token)]
    letters = f" {''.join(field.lstrip('[')[0] for _, field in fields)} "
    out = [_literal(token) for token in tokens]
    for index, (at, field) in enumerate(fields, 1):
        letter, size = letters[index], len(field)
        if field.startswith("["):
            out[at] = str(int(seconds // {"h": 3600, "m": 60, "s": 1}[letter])).zfill(size - 2)
        elif letter == "a":
            out[at] = (field.upper() if size > 3 else tokens[at]).split("/")[moment.hour >= 12]
        elif letter == "y":
            out[at] = str(moment.year)[0 if size > 2 else 2 :]
        elif letter in "md" and size > 2:
            name = moment.strftime("%B" if letter == "m" else "%A")
            out[at] = name[:3] if size == 3 else name[0] if field == "mmmmm" else name
        else:
            minutes = letters[index - 1] in "hs" or letters[index + 1] == "s"
            hour = (moment.hour % 12 or 12) if "a" in letters else moment.hour
            parts = {"d": moment.day, "h": hour, "s": moment.second, "m": moment.minute if minutes else moment.month}
            out[at] = str(parts[letter]).zfill(min(size, 2))
        if letter == "s" and places and tokens[at + 1 : at + 2] == ["."]:
            out[at + 2 : at + 2 + places] = f"{seconds:.{places}f}"[-places:]
    return "".join(out)
