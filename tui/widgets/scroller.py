"""A canvas that scrolls, with a cursor over the spots that open something."""

from collections.abc import Sequence
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType

from plenum.tui.drawing.rows import Row, Spot
from plenum.tui.widgets.canvas import BLANK, Canvas, Shown

WHEEL = 2


class Scroller(Canvas, can_focus=True):
    GUTTER = 1
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("left", "sidestep(-1)", show=False),
        Binding("right", "sidestep(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "first", show=False),
        Binding("end", "last", show=False),
        Binding("enter", "open", show=False),
    ]

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id, classes)
        self.top = 0
        self.following = True
        """The view stays at `resting_top` until the person moves it."""
        self.cursor: Spot | None = None
        self._place: tuple[int, int] | None = None
        """The width of the last view, and the block at its top."""

    def resting_top(self, last: int) -> int:
        """`last` is the top at which the last row is at the bottom."""
        return 0

    def pinned(self) -> Sequence[Row]:
        """Rows that stay above the others."""
        return ()

    def copied(self) -> str:
        return "\n".join(row.text.rstrip() for row in self.rows)

    @property
    def window(self) -> int:
        return max(self.size.height - len(self.pinned()), 1)

    @property
    def last_top(self) -> int:
        last = max(len(self.rows) - self.window, 0)
        return max(last, self.resting_top(last))

    @property
    def home(self) -> int:
        return self.resting_top(max(len(self.rows) - self.window, 0))

    @property
    def shows_cursor(self) -> bool:
        return self.has_focus

    def view(self) -> list[Shown]:
        rows, window, last = self.rows, self.window, self.last_top
        if self.following:
            self.top = self.home
        elif self._place and self._place[0] != self.size.width:
            self.top = next((at for at, row in enumerate(rows) if row.block >= self._place[1]), last)
        self.top = min(max(self.top, 0), last)
        self._place = (self.size.width, rows[self.top].block) if rows else None
        thumb = max(window * window // (last + window), 1) if last else 0
        start = round((window - thumb) * self.top / last) if last else 0
        cursor = self.cursor if self.shows_cursor else None
        shown: list[Shown] = [(row, None, "") for row in self.pinned()]
        for y in range(window):
            row = rows[self.top + y] if self.top + y < len(rows) else BLANK
            lit = next((spot for spot in row.spots if spot == cursor), None) if cursor else None
            shown.append((row, lit, "▕" if start <= y < start + thumb else ""))
        return shown

    def move_to(self, top: int) -> None:
        self.top = min(max(top, 0), self.last_top)
        self.following = self.top == self.home and not self.cursor
        self.repaint()

    def point_at(self, spot: Spot) -> None:
        """Put the cursor there, and bring its rows into view."""
        self.cursor = spot
        found = [at for at, row in enumerate(self.rows) if spot in row.spots]
        self.move_to(min(max(self.top, found[-1] + 1 - self.window), found[0]) if found else self.top)

    def clicked(self, spot: Spot) -> None:
        self.cursor = spot
        self.repaint()
        super().clicked(spot)

    def action_move(self, by: int) -> None:
        """To the next spot if it is in view or nearly so; otherwise on by a row, so that no text is jumped over."""
        near = self._spots_near(by)
        here = next(((at, spot) for at, spot in near if spot == self.cursor), None)
        ahead = [(at, spot) for at, spot in near if not here or ((at - here[0]) * by > 0 and spot != self.cursor)]
        if not here and self.cursor:
            ahead = [(at, spot) for at, spot in ahead if (spot.block - self.cursor.block) * by >= 0]
        if not ahead:
            return self.move_to(self.top + by)
        column = here[1].start if here else 0
        same_row = (spot for at, spot in ahead if at == ahead[0][0])
        self.point_at(min(same_row, key=lambda spot: abs(spot.start - column)))

    def action_sidestep(self, by: int) -> None:
        spots = list(dict.fromkeys(spot for _, spot in self._spots_near(by)))
        ahead = spots[spots.index(self.cursor) + 1 :] if self.cursor in spots else spots
        if ahead:
            self.point_at(ahead[0])

    def action_page(self, by: int) -> None:
        self.cursor = None
        self.move_to(self.top + by * max(self.window - 1, 1))

    def action_first(self) -> None:
        self.cursor = None
        self.move_to(0)

    def action_last(self) -> None:
        self.cursor = None
        self.move_to(self.last_top)

    def action_open(self) -> None:
        if self.cursor:
            self.post_message(self.Opened(self, self.cursor.ref))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "open" or self.cursor is not None

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.move_to(self.top - WHEEL)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.move_to(self.top + WHEEL)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is not None and at.x == self.size.width - 1 and self.last_top:
            event.prevent_default()
            self.move_to(round(self.last_top * (at.y - len(self.pinned())) / max(self.window - 1, 1)))

    def _spots_near(self, by: int) -> list[tuple[int, Spot]]:
        """Those in view and a row or two beyond, in the direction of travel."""
        rows = self.rows
        span = range(max(self.top - 2 * (by < 0), 0), min(self.top + self.window + 2 * (by > 0), len(rows)))
        return [(at, spot) for at in span for spot in rows[at].spots][::by]
