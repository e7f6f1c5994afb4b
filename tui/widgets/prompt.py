"""The input line, and the completions that float above it."""

from collections.abc import Callable, Sequence

from textual import events

from plenum.core.engine.workflow import Command
from plenum.core.plain import one_line
from plenum.tui.completion import Completion, completions
from plenum.tui.drawing.rows import Row, Spot, clipped, padded
from plenum.tui.widgets.field import Field
from plenum.tui.widgets.scroller import Scroller


class Completions(Scroller, can_focus=False):
    def __init__(self, take: Callable[[str], None]) -> None:
        super().__init__(classes="framed")
        self.offered: Sequence[Completion] = ()
        self._typed, self._take = "", take

    @property
    def shows_cursor(self) -> bool:
        return True

    def offer(self, typed: str, offered: Sequence[Completion]) -> None:
        self.offered, self._typed, self.cursor, self.following = offered, typed, None, True
        self.display = bool(offered)
        self.redraw()

    def chosen(self) -> str | None:
        """The marked one, or else the first that adds anything."""
        if self.cursor:
            return self.cursor.ref
        return next((each.line for each in self.offered if each.line != self._typed), None)

    def draw(self, width: int) -> Sequence[Row]:
        column = min(max((len(each.label) for each in self.offered if each.help), default=0), width * 3 // 5)
        rows = []
        for index, each in enumerate(self.offered):
            name, _, rest = one_line(each.label).partition(" ")
            label = [(name, "key"), (f" {rest}", "plain")] if each.help else [(one_line(each.label), "plain")]
            pieces = [*padded(label, column), (f"  {one_line(each.help)}", "dim")] if each.help else label
            rows.append(Row(clipped(pieces, width), () if each.line == self._typed else (Spot(each.line, index),)))
        return rows

    def clicked(self, spot: Spot) -> None:
        self._take(spot.ref)


class Prompt(Field):
    """It handles its keys itself, in the order typed, so that a fast typist's next line never joins this one."""

    def __init__(self, draft: str, commands: Callable[[], Sequence[Command]], submit: Callable[[str], bool]) -> None:
        """`submit` says whether the line was taken."""
        super().__init__(draft)
        self.completions = Completions(self.fill)
        self._commands, self._submit = commands, submit

    def fill(self, line: str) -> None:
        self.put(line)
        self.screen.set_focus(self)

    async def _on_key(self, event: events.Key) -> None:
        menu = self.completions
        match event.key:
            case "enter" if menu.cursor:
                self.put(menu.cursor.ref)
            case "enter":
                line, self.value = self.value, ""
                if line.strip() and not self._submit(line):
                    self.put(line)
                    self.call_later(menu.offer, line, ())
                elif self.screen.focused is self:
                    self.screen.set_focus(None)
            case "tab" if self.value:
                self._complete()
                self.put(menu.chosen() or self.value)
            case "up" | "down":
                menu.action_move(-1 if event.key == "up" else 1)
            case "backspace" if self.selection.is_empty:
                self.action_delete_left()
            case "slash" | "at" if not self.value:
                self.put(event.character or "")
                self.screen.set_focus(self)
            case _:
                return
        event.prevent_default()
        event.stop()

    def on_input_changed(self) -> None:
        self._complete()

    def on_focus(self) -> None:
        self._complete()

    def on_blur(self) -> None:
        self._complete()

    def _complete(self) -> None:
        typed = self.value if self.screen.focused is self else ""
        if (offered := completions(typed, self._commands()) if typed else []) != self.completions.offered:
            self.completions.offer(typed, offered)
