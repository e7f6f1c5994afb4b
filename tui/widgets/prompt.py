"""The input line, and the completions that float above it."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from plenum.core.engine.acts import Command
from plenum.core.text.plain import one_line
from plenum.tui.completion import Completion, completions
from plenum.tui.drawing.rows import Row, Spot, clipped, padded, width_of
from plenum.tui.widgets.field import Field
from plenum.tui.widgets.scroller import Scroller

LABEL_ROOM = 26


class Completions(Scroller, can_focus=False):
    def __init__(self, take: Callable[[str], None]) -> None:
        super().__init__(classes="framed")
        self.offered: Sequence[Completion] = ()
        self._take = take

    @property
    def shows_cursor(self) -> bool:
        return True

    def offer(self, offered: Sequence[Completion]) -> None:
        self.offered, self.cursor, self.following = offered, None, True
        self.display = bool(offered)
        self.redraw()

    def chosen(self) -> str | None:
        return self.cursor.ref if self.cursor else self.offered[0].line if self.offered else None

    def draw(self, width: int) -> Sequence[Row]:
        column = min(max((len(each.label) for each in self.offered if each.help), default=0), LABEL_ROOM)
        rows = []
        for index, each in enumerate(self.offered):
            name, _, rest = one_line(each.label).partition(" ")
            label = [(name, "key"), (f" {rest}", "plain")] if each.help else [(one_line(each.label), "plain")]
            pieces = (
                [*padded(label, max(column, width_of(label))), (f"  {one_line(each.help)}", "dim")]
                if each.help
                else label
            )
            rows.append(Row(clipped(pieces, width), (Spot(each.line, index),)))
        return rows

    def clicked(self, spot: Spot) -> None:
        self._take(spot.ref)


class Prompt(Field):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "complete", show=False, priority=True),
        Binding("up", "choose(-1)", show=False, priority=True),
        Binding("down", "choose(1)", show=False, priority=True),
    ]

    def __init__(
        self, draft: str, commands: Callable[[], Sequence[Command]], submit: Callable[[str], Awaitable[bool]]
    ) -> None:
        """`submit` says whether the line was taken."""
        super().__init__(draft)
        self.completions = Completions(self.fill)
        self._commands, self._submit = commands, submit

    def fill(self, line: str) -> None:
        self.put(line)
        self.screen.set_focus(self)

    async def action_submit(self) -> None:
        self._complete()
        if marked := self.completions.cursor:
            return self.put(marked.ref)
        line, self.value = self.value, ""
        if line.strip() and not await self._submit(line):
            self.put(line)
        else:
            self.screen.set_focus(None)

    def action_complete(self) -> None:
        self._complete()
        if self.value:
            self.put(self.completions.chosen() or self.value)
        else:
            self.screen.focus_next()

    def action_choose(self, by: int) -> None:
        self._complete()
        self.completions.action_move(by)

    def on_input_changed(self) -> None:
        self._complete()

    def on_focus(self) -> None:
        self._complete()

    def on_blur(self) -> None:
        self._complete()

    def _complete(self) -> None:
        # The key that opens the line leaves a slash, which a person who then types the whole line does not mean.
        if self.value.startswith(("/@", "//")):
            self.put(self.value[1:])
        typed = self.value if self.screen.focused is self else ""
        if (offered := completions(typed, self._commands()) if typed else []) != self.completions.offered:
            self.completions.offer(offered)
