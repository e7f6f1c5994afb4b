"""The meter's bars, with the rule's threshold on them."""

from rich.cells import cell_len

from plenum.core.engine.board import Bar, Meter
from plenum.core.text.plain import one_line
from plenum.tui.drawing.rows import Piece, Row, option_ink, padded
from plenum.tui.drawing.wrapping import block_rows

FULL, FAINT, EMPTY, THRESHOLD = "▇", "▒", "·", "┃"
LABEL_ROOM = 13


def meter_rows(meter: Meter, width: int) -> list[Row]:
    bars = [row for row in meter.rows if isinstance(row, Bar)]
    label = min(
        max((cell_len(one_line(bar.label)) for bar in bars), default=0),
        max(width * 2 // 5, min(LABEL_ROOM, width // 2)),
    )
    figure = max((len(_figure(bar)) for bar in bars), default=0)
    rows = block_rows(meter.headline, width) if meter.headline.spans else []
    for index, row in enumerate(meter.rows, 1):
        if isinstance(row, Bar):
            ink = "dim" if row.faint else "plain" if row.colour is None else option_ink(row.colour)
            name = padded([(one_line(row.label), ink)], label)
            count = (_figure(row).rjust(figure + 1), "dim" if row.faint or not row.value else "strong")
            rows.append(Row([*name, (" ", "plain"), *_bar(row, width - label - figure - 2), count], block=index))
        else:
            rows += block_rows(row, width, index)
    return rows


def _figure(bar: Bar) -> str:
    return f"{bar.value}/{bar.total}"


def _bar(bar: Bar, width: int) -> list[Piece]:
    """The threshold has a cell of its own, so a bar that meets the rule touches it and one that does not never does."""
    room = max(width - (bar.threshold is not None), 1)

    def cells(value: int) -> int:
        return min(max(room * value // bar.total, value > 0), room) if bar.total > 0 else 0

    ink = "accent" if bar.colour is None else option_ink(bar.colour)
    filled = cells(bar.value)

    def stretch(start: int, end: int) -> list[Piece]:
        full = min(max(filled - start, 0), end - start)
        return [((FAINT if bar.faint else FULL) * full, ink), (EMPTY * (end - start - full), "rule")]

    if bar.threshold is None:
        return stretch(0, room)
    mark, met = cells(bar.threshold), bar.value >= bar.threshold
    if not met:
        filled = min(filled, mark - 1)
    return [*stretch(0, mark), (THRESHOLD, "strong" if met else "dim"), *stretch(mark, room)]
