"""What a decided record keeps from the seats. Each part can be put back."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from plenum.core.engine.board import Line, Span, line
from plenum.core.errors import PlenumError
from plenum.core.formats.framing.model import Framing, Withheld
from plenum.core.formats.framing.read import read_framing
from plenum.core.text.plain import one_line, printable
from plenum.tui.drawing.rows import Row, Spot, apart, flat
from plenum.tui.screens.dialog import Dialog, answer
from plenum.tui.widgets.canvas import Canvas
from plenum.tui.widgets.keybar import Hint
from plenum.tui.widgets.page import Note, Page
from plenum.tui.widgets.scroller import Scroller

NAME_ROOM = 36


class PartList(Scroller):
    """A row to a part. `marked` is told when the cursor moves."""

    def __init__(self, marked: Callable[[], None]) -> None:
        super().__init__("parts")
        self.items: Sequence[tuple[Line, Line]] = ()
        self._marked = marked

    @property
    def shows_cursor(self) -> bool:
        return True

    def draw(self, width: int) -> Sequence[Row]:
        return [
            Row(apart(flat(name), flat(why), width), (Spot(str(at), at),), at)
            for at, (name, why) in enumerate(self.items)
        ]

    def point_at(self, spot: Spot) -> None:
        super().point_at(spot)
        self._marked()


class WithheldDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "switch", show=False, priority=True),
        Binding("up", "move(-1)", show=False, priority=True),
        Binding("down", "move(1)", show=False, priority=True),
        Binding("pagedown", "read(1)", show=False, priority=True),
        Binding("pageup", "read(-1)", show=False, priority=True),
    ]

    def __init__(self, record: str, put_back: Sequence[Withheld], changed: Callable[[list[Withheld]], None]) -> None:
        """Raises if the record cannot be read. `changed` is given all that is put back, after each change."""
        super().__init__("Withheld from the seats")
        self._record, self._put_back, self._changed = record, list(put_back), changed
        self._parts: list[Withheld] = []
        self._list, self._text = PartList(self._show_text), Page(id="part-text", classes="framed")
        self._text.can_focus = False
        self._list_parts()
        self._list.cursor = Spot("0", 0)

    def parts(self) -> Sequence[Widget]:
        about = line(
            Span("These parts of the record may show what was decided. Put back any that the seats need.", "dim")
        )
        return [Note(about, Line()), self._list, self._text]

    def hints(self) -> list[Hint]:
        return [("switch", "enter", "Put back, or withhold again"), ("read(1)", "pgdn", "Read on")]

    def on_mount(self) -> None:
        self._show_text()

    def on_canvas_opened(self, event: Canvas.Opened) -> None:
        event.stop()
        self.action_switch()

    def action_move(self, by: int) -> None:
        self._list.action_move(by)

    def action_read(self, by: int) -> None:
        self._text.action_page(by)

    def action_switch(self) -> None:
        if not (part := self._marked()):
            return
        self._put_back = self._without(part) if part in self._put_back else [*self._put_back, part]
        self._changed(self._put_back)
        try:
            self._list_parts()
        except PlenumError as error:
            return self._text.show([answer(str(error), bad=True)])
        self._list.redraw()
        if part in self._parts:
            self._list.point_at(Spot(str(at := self._parts.index(part)), at))

    def _marked(self) -> Withheld | None:
        at = self._list.cursor.block if self._list.cursor else len(self._parts)
        return self._parts[at] if at < len(self._parts) else None

    def _without(self, part: Withheld) -> list[Withheld]:
        return [other for other in self._put_back if other != part]

    def _list_parts(self) -> None:
        withheld = read_framing(self._record, self._put_back).withheld
        self._parts = sorted({*withheld, *self._put_back}, key=lambda part: (part.line, part.name))
        self._list.items = [_listed(part, part in self._put_back) for part in self._parts]

    def _show_text(self) -> None:
        if not (part := self._marked()):
            return
        try:
            others = self._without(part)
            before, after = (_rows(read_framing(self._record, parts)) for parts in (others, [*others, part]))
        except PlenumError as error:
            return self._text.show([answer(str(error), bad=True)])
        known = set(before)
        gained = [line(printable(row)) for row in after if row not in known]
        self._text.entitle([("The seats now get" if part in self._put_back else "The seats would get", "strong")])
        self._text.show(gained or [line(Span("Nothing more, while the other parts are withheld.", "dim"))])
        self._text.move_to(0)


def _listed(part: Withheld, is_back: bool) -> tuple[Line, Line]:
    name = one_line(part.name)
    name = name if len(name) <= NAME_ROOM else name[: NAME_ROOM - 1] + "…"
    mark = Span("✓ ", "good") if is_back else Span("· ", "dim")
    why = Span("put back", "good") if is_back else Span(part.why.partition(":")[0], "dim")
    return line(mark, Span(f"line {part.line:<4}", "dim"), name), line(why)


def _rows(framing: Framing) -> list[str]:
    """All that the seats get, a line at a time. An option's name leads each line of its detail."""
    rows = [framing.title, framing.question, *framing.context.splitlines(), *framing.constraints, *framing.stakeholders]
    rows += [criterion.name for criterion in framing.criteria]
    for option in framing.options:
        rows += [option.name, *(f"{option.name}: {said}" for said in option.detail.splitlines() if said.strip())]
    return [row for row in rows if row.strip()]
