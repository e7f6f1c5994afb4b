"""Which perspectives sit at the table: a preset, or names."""

import re
from collections.abc import Iterable

from plenum.core.errors import BadInput
from plenum.core.text.names import seat_name

STOCK = ("security", "performance", "simplicity", "maintainability", "user-experience", "scalability", "cost")
FACILITATOR, ADVOCATE = "facilitator", "advocate"
"""The two seats that do not vote."""
AUTO = "auto"
"""In place of names: the facilitator picks the seats."""
MIN_SEATS, MAX_SEATS = 2, 9
_LONGEST_NAME = 48
_PRESET = re.compile(r"([-+]?\d+(?:\.\d+)?)(?: (?:perspectives?|seats?|- \w+|\([^()]*\)))?\.?", re.IGNORECASE)


def perspective_names(text: str) -> tuple[str, ...]:
    """Seat names from a preset (`5`) or a list (`security, UX`)."""
    words = text.split()
    if len(words) > 1 and all(seat_name(word) in STOCK for word in words) and "," not in text:
        return seats_named(words)
    return seats_named(re.split(r"[,;\n，、；]", text))


def seats_named(typed: Iterable[str]) -> tuple[str, ...]:
    """Two spellings of one perspective are one seat."""
    given = [" ".join(name.split()) for name in typed if name.strip()]
    if len(given) == 1 and seat_name(given[0][:200]) == AUTO:
        return (AUTO,)
    if len(given) == 1 and (preset := _PRESET.fullmatch(given[0])):
        if preset[1] not in ("3", "5", "7"):
            raise BadInput(
                f"There is no preset of {preset[1][:12]} perspectives. "
                "Use 3, 5 or 7, or name 2 to 9 of them, as in security,cost."
            )
        return STOCK[: int(preset[1])]
    names = tuple(dict.fromkeys(_checked(name) for name in given))
    if not MIN_SEATS <= len(names) <= MAX_SEATS:
        raise BadInput(
            f"A debate takes {MIN_SEATS} to {MAX_SEATS} different perspectives, and this names {len(names)}. "
            + ("Drop or merge some." if names[1:] else "Name more, as in security,cost, or use a preset: 3, 5 or 7.")
        )
    return names


def _checked(typed: str) -> str:
    name = seat_name(typed[:200])
    if not name or name.isdigit() or len(name) > _LONGEST_NAME:
        raise BadInput(f'"{typed[:60]}" cannot name a perspective. Use a word or two, such as "data privacy".')
    if name == "facilitator":
        raise BadInput("The facilitator is always there and does not vote. Take it out of the perspectives.")
    if name == AUTO:
        raise BadInput(
            '"auto" has the facilitator pick every seat. Give it alone, or name the perspectives without it.'
        )
    return name
