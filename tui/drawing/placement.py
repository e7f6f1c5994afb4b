"""Where everything goes in the room, for any size of terminal and any number of seats."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Literal

from textual.geometry import Region, Size

from plenum.core.frozen import frozen

METER, GRAPH, ROSTER, PAGE, OTHERS = "/meter", "/graph", "/roster", "/page", "/others"
"""No seat's name holds a slash."""

NARROWEST, LOWEST = 36, 7
"""Of a pane that is worth showing beside others."""
NARROWEST_CARD, LOWEST_CARD = 24, 6
NAME_ONLY = 4
"""The height of a card that shows little but its name."""
LOWEST_METER, LOWEST_GRAPH = 6, 3
WIDE_PAGE = 140
NARROWEST_IDLE, IDLE = 15, 3
"""Of a pane that shows only its name and one line."""


@frozen
class Arrangement:
    voters: Sequence[str]
    asides: Sequence[str]
    opened: str
    """What is shown if only one pane fits."""
    zoomed: str | None = None
    spotlight: str | None = None
    """The one seat that is at work, or has just been. It gets most of the space."""
    cards: Sequence[tuple[str, int]] = ()
    """In the view by choice: each card, and its claim to a place. It is 0 if nobody backs it."""
    page: Literal["first", "needed", "spare"] = "spare"
    """The page goes above the cards, below them, or below them if there is room to spare."""
    idle: Sequence[str] = ()


def side_width(width: int) -> int:
    return 0 if width < 72 else 33 if width < 110 else 40 if width < 170 else 52


def placement(size: Size, arrangement: Arrangement, meter_height: int, roster_height: int = 0) -> dict[str, Region]:
    """By seat, with the meter, the graph and the roster. What is left out is not shown."""
    if arrangement.zoomed:
        return {arrangement.zoomed: size.region}
    left, side = size.region.split_vertical(size.width - side_width(size.width))
    if not (arrangement.voters or arrangement.asides):
        return {GRAPH: left, METER: side}
    places = _panes(left, arrangement)
    if not places:
        lines = min(roster_height or len(arrangement.voters) + len(arrangement.asides), max(size.height - 5, 1))
        roster, below = size.region.split_horizontal(lines)
        left, side = below.split_vertical(left.width)
        places = {ROSTER: roster, arrangement.opened: left}
    return places | _side(side, meter_height)


def page_placement(size: Size, meter_height: int) -> dict[str, Region]:
    """For a board with a page and no cards. The meter and the graph stay only where the page can spare the width."""
    width = side_width(size.width) if size.width >= WIDE_PAGE else 0
    left, side = size.region.split_vertical(size.width - width)
    return {PAGE: left} | _side(side, meter_height)


def _side(side: Region, meter_height: int) -> dict[str, Region]:
    if not side.width:
        return {}
    if side.height < LOWEST_METER + LOWEST_GRAPH:
        return {METER: side}
    height = min(meter_height, side.height - LOWEST_GRAPH, max(side.height * 3 // 5, 9))
    return dict(zip((METER, GRAPH), side.split_horizontal(height), strict=True))


def card_placement(area: Region, arrangement: Arrangement, page_height: int, card_height: int) -> dict[str, Region]:
    """The heights are those that the page and the tallest card would like."""
    rows = ceil(len(arrangement.cards) / _across(area))
    places = {}
    if page_height and arrangement.page == "first":
        places[PAGE], area = area.split_horizontal(max(min(page_height, area.height - LOWEST_CARD - (rows > 1)), 3))
    elif page_height:
        wanted = card_height * rows
        wanted = min(wanted, max(area.height // 2, NAME_ONLY * rows)) if arrangement.page == "needed" else wanted
        if area.height - wanted >= LOWEST_CARD:
            area, places[PAGE] = area.split_horizontal(max(wanted, area.height - page_height))
    return places | _cards(area, dict(arrangement.cards))


def _across(area: Region) -> int:
    return max(area.width // NARROWEST_CARD, 1)


def _cards(area: Region, claims: Mapping[str, int]) -> dict[str, Region]:
    """What is still in play comes first. The cards that find no place are named in a line below."""
    across, names = _across(area), list(claims)
    backed, rest = [name for name in names if claims[name]], [name for name in names if not claims[name]]
    alike = len(set(claims.values())) == 1
    if len(names) > across >= max(len(backed), len(rest)) and area.height >= 2 * LOWEST_CARD:
        top, bottom = area.split_horizontal(area.height - max(area.height // 3, LOWEST_CARD))
        return _grid(top, backed, len(backed)) | _grid(bottom, rest, len(rest))
    room = across * max((area.height - (not alike)) // (NAME_ONLY if alike else LOWEST_CARD + 2), 1)
    places = {}
    if len(names) > room:
        kept = sorted(names, key=lambda name: -claims[name])[:room]
        names = [name for name in names if name in kept]
        area, places[OTHERS] = area.split_horizontal(area.height - 1)
    return _grid(area, names, ceil(len(names) / ceil(len(names) / across))) | places


def _panes(area: Region, arrangement: Arrangement) -> dict[str, Region]:
    """A pane for every seat, or nothing if they would be too small to read."""
    voters, asides = list(arrangement.voters), list(arrangement.asides)
    if (idle := arrangement.idle) and (busy := [seat for seat in voters + asides if seat not in idle]):
        rows = ceil(len(idle) / max(area.width // NARROWEST_IDLE, 1))
        top, bottom = area.split_horizontal(max(area.height - IDLE * rows, 0))
        places = _best([_grid(top, busy, columns) for columns in range(1, 6)], busy, LOWEST)
        return places and places | _grid(bottom, idle, ceil(len(idle) / rows))
    if not (voters and asides):
        return _best([_grid(area, voters + asides, columns) for columns in range(1, 6)], voters + asides, LOWEST)
    if arrangement.spotlight in voters + asides:
        top, bottom = area.split_horizontal(area.height // 2)
        others = [seat for seat in voters + asides if seat != arrangement.spotlight]
        places = _best([_grid(top, others, columns) for columns in range(1, 6)], others, 5)
        return places and places | {arrangement.spotlight: bottom}
    top, bottom = area.split_horizontal(area.height - max(area.height // 6, 4))
    plans = []
    for columns in range(1, 6):
        if -len(voters) % columns >= len(asides):
            plans.append(_grid(area, voters + asides, columns))
        else:
            plans.append(_grid(top, voters, columns) | _grid(bottom, asides, len(asides)))
    return _best(plans, voters, LOWEST)


def _best(plans: Sequence[dict[str, Region]], seats: Sequence[str], lowest: int) -> dict[str, Region]:
    def comfort(plan: dict[str, Region]) -> float:
        if any(plan[seat].width < NARROWEST or plan[seat].height < lowest for seat in seats):
            return 0
        return min((min(plan[seat].width / 4, plan[seat].height) for seat in seats), default=0)

    best = max(plans, key=comfort)
    return best if comfort(best) else {}


def _grid(area: Region, seats: Sequence[str], columns: int) -> dict[str, Region]:
    """A last row that is short is shared out among those in it."""
    places, rows = {}, ceil(len(seats) / columns)
    for row in range(rows):
        here = seats[row * columns : (row + 1) * columns]
        top, bottom = area.height * row // rows, area.height * (row + 1) // rows
        for place, seat in enumerate(here):
            start, end = area.width * place // len(here), area.width * (place + 1) // len(here)
            places[seat] = Region(area.x + start, area.y + top, end - start, bottom - top)
    return places
