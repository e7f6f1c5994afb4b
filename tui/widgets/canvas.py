"""A widget that draws rows itself. A change repaints the rows that differ, and lays nothing out again."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import Self

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from plenum.tui.drawing.rows import Piece, Row, Spot, clipped, width_of
from plenum.tui.themes import DARK, THEMES, ColourTheme

Shown = tuple[Row, Spot | None, str]
"""A row, the spot that the cursor marks on it, and the scroll mark beside it."""
BLANK = Row()


class Canvas(Widget):
    ALLOW_SELECT = False
    GUTTER = 0
    """Columns kept free at the right."""

    class Opened(Message):
        def __init__(self, canvas: "Canvas", ref: str) -> None:
            super().__init__()
            self.canvas, self.ref = canvas, ref

    def __init__(self, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._setting: object = None
        """All that a strip depends on besides its row."""
        self._strips: dict[object, tuple[Strip, list[Shown]]] = {}
        self._drawn: Sequence[Row] = ()
        self._drawn_width: int | None = None
        self._shown: list[Shown] = []
        self._title: tuple[Sequence[Piece], Sequence[Piece]] = ((), ())
        self._title_drawn: object = None
        self._asked_height: tuple[int, int] | None = None

    def draw(self, width: int) -> Sequence[Row]:
        raise NotImplementedError

    def view(self) -> list[Shown]:
        return [(row, None, "") for row in self.rows[: self.size.height]]

    @property
    def size(self) -> Size:
        """Widget's own asks the compositor each time, which is too slow for every row of every frame."""
        return self.outer_size.region.shrink(self.styles.gutter).size

    @property
    def rows(self) -> Sequence[Row]:
        return self.rows_at(self.size.width)

    def rows_at(self, width: int) -> Sequence[Row]:
        if width != self._drawn_width:
            self._drawn, self._drawn_width = self.draw(max(width - self.GUTTER, 4)), width
        return self._drawn

    def redraw(self) -> None:
        """Call this when `draw` would give something else."""
        self._drawn_width = None
        if self._asked_height and len(self.rows_at(self._asked_height[0])) != self._asked_height[1]:
            self.refresh(layout=True)
        self.repaint()

    def repaint(self) -> None:
        if not (self.is_mounted and (size := self.size)):
            self._shown, self._setting = [], None
            return
        old, new = self._shown, self.view()
        self._shown = new
        changed = [y for y in range(max(len(old), len(new))) if old[y : y + 1] != new[y : y + 1]]
        if changed:
            self.refresh(Region(0, changed[0], size.width, changed[-1] - changed[0] + 1))

    def entitle(self, left: Sequence[Piece], right: Sequence[Piece] = ()) -> None:
        """Words for the two ends of the top border."""
        self._title = left, right
        self._draw_title()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._asked_height = width, len(self.rows_at(width))
        return self._asked_height[1]

    def render_lines(self, crop: Region) -> list[Strip]:
        """A row that has only moved keeps its strip, border and all, and with it the codes that paint it."""
        self._draw_title()
        outer, gutter = self.outer_size, self.styles.gutter
        setting = outer, gutter, self.colours.name, self.border_title, self.border_subtitle
        if setting != self._setting:
            self._setting, self._strips = setting, {}
            self._shown, self._paper = self.view(), self.background_colors[1].hex6
        keys: list[object] = list(range(outer.height))
        for y, (row, cursor, mark) in enumerate(self._shown[: outer.height - gutter.height], gutter.top):
            keys[y] = id(row), cursor, mark
        strips = {key: self._strips[key] for key in keys if key in self._strips}
        wanted = range(crop.y, min(crop.bottom, outer.height))
        for known, run in groupby(wanted, lambda y: keys[y] in self._strips):
            if not known:
                ys = list(run)
                fresh = super().render_lines(Region(0, ys[0], outer.width, len(ys)))
                # The view is kept beside each strip, so that no new row can be given the id of an old one.
                strips |= {keys[y]: (strip, self._shown) for y, strip in zip(ys, fresh, strict=True)}
        self._strips = strips
        return [strips[keys[y]][0].crop(crop.x, crop.right) for y in wanted]

    def refresh(self, *regions: Region, repaint: bool = True, layout: bool = False, recompose: bool = False) -> Self:
        if repaint and not regions:
            self._setting = None
        return super().refresh(*regions, repaint=repaint, layout=layout, recompose=recompose)

    def render_line(self, y: int) -> Strip:
        row, cursor, mark = self._shown[y] if y < len(self._shown) else (BLANK, None, "")
        inks = _styles(self.colours.name, self._paper)
        width = self.size.width - len(mark)
        strip = Strip([Segment(text, inks[ink]) for text, ink in row.pieces if text])
        strip = strip.adjust_cell_length(width, inks["plain"])
        if cursor:
            start, end = min(cursor.start, width), min(cursor.end, width)
            small = end - start < 4
            lit = Style(reverse=True) if small or self.app.no_color else Style(bgcolor=self.colours.band, bold=True)
            middle = Strip(Segment.apply_style(strip.crop(start, end), post_style=lit))
            strip = Strip.join([strip.crop(0, start), middle, strip.crop(end, width)])
        return Strip([*strip, Segment(mark, inks["dim"])], width + len(mark)) if mark else strip

    @property
    def colours(self) -> ColourTheme:
        return THEMES.get(self.app.theme, DARK)

    def spot_under(self, event: events.MouseEvent) -> Spot | None:
        at = event.get_content_offset(self)
        if at is None or at.y >= len(self._shown):
            return None
        return next((spot for spot in self._shown[at.y][0].spots if spot.start <= at.x < spot.end), None)

    def clicked(self, spot: Spot) -> None:
        self.post_message(self.Opened(self, spot.ref))

    def on_click(self, event: events.Click) -> None:
        if spot := self.spot_under(event):
            event.stop()
            self.clicked(spot)

    def _draw_title(self) -> None:
        left, right = self._title
        if not (left and self.is_mounted):
            return
        width, rule = self.outer_size.width - 6, "━" if self.styles.border_top[0] == "heavy" else "─"
        if (wanted := (left, right, width, rule, self.colours.name)) == self._title_drawn:
            return
        self._title_drawn = wanted
        # A last piece that is dim is a detail, and goes whole before the name or the other end is cut.
        name = left[:-1] if len(left) > 1 and left[-1][1] == "dim" else left
        right = clipped(right, max(width // 2, width - width_of(name) - 3))
        room = width - (width_of(right) + 3 if right else 0)
        left = clipped(name if width_of(left) > room else left, room)
        inks = self.colours.inks
        between = [f" {rule * (width - width_of(left) - width_of(right) - 2)} "] if right else []
        self.border_title = Content.assemble(
            *((text, inks[ink]) for text, ink in left), *between, *((text, inks[ink]) for text, ink in right)
        )


@cache
def _styles(colours: str, paper: str) -> dict[str, Style]:
    return {name: Style.parse(f"{style} on {paper}") for name, style in THEMES[colours].inks.items()}
