"""Someone in the room makes a point, and the chair takes it down under their name."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from plenum.core.engine.board import Board, Line, Span, line
from plenum.core.errors import PlenumError
from plenum.tui.screens.dialog import Dialog, answer
from plenum.tui.widgets.field import Entry, Field
from plenum.tui.widgets.keybar import Hint
from plenum.tui.widgets.page import Note


class ArgumentDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "send", show=False, priority=True),
        Binding("up", "choose(-1)", show=False, priority=True),
        Binding("down", "choose(1)", show=False, priority=True),
    ]

    def __init__(self, board: Board, commands: Sequence[str], say: Callable[[str, str | None], str]) -> None:
        """`commands` take a choice and a text, as `/for B TEXT` does."""
        super().__init__("A point from the room")
        self._say, self._people, self._chosen = say, board.people, 0
        self._starts = {
            f"/{command} {each.id}": (Span(f"{command:<8}"), Span(f"{each.id} {each.name}", "strong", each.colour))
            for each in board.choices
            for command in commands
        }
        self._who = Field(placeholder=", ".join(board.people) or "Their name; yours if left empty")
        self._text = Field(placeholder="What they said, in a sentence")
        self._side, self._note = Note(), Note(line(Span("The AI seats weigh it and answer at their next vote.", "dim")))
        self.action_choose(0)

    def parts(self) -> Sequence[Widget]:
        return [Entry("Who", self._who), self._side, Entry("Because", self._text), Note(Line()), self._note]

    def hints(self) -> list[Hint]:
        return [("choose(1)", "↑↓", "For or against what"), ("send", "enter", "Next field, then add")]

    def action_choose(self, by: int) -> None:
        self._chosen = (self._chosen + by) % len(self._starts)
        self._side.show(line(Span("Argues ↑↓".ljust(15), "dim"), *list(self._starts.values())[self._chosen], hang=15))

    def action_send(self) -> None:
        if not self._text.value.strip():
            self.set_focus(self._text)
            return
        typed = self._who.value.strip()
        meant = [name for name in self._people if typed and name.casefold().startswith(typed.casefold())]
        try:
            self._say(f"{list(self._starts)[self._chosen]} {self._text.value}", meant[0] if len(meant) == 1 else typed)
        except PlenumError as error:
            self._note.show(answer(str(error), bad=True))
        else:
            self.action_close()
