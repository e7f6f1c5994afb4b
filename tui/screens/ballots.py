"""People's ballots. A choice is masked as it is typed, and is never shown again until all are revealed."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from plenum.core.engine.board import Board, Line, Span, line
from plenum.core.errors import PlenumError
from plenum.tui import keys
from plenum.tui.screens.dialog import Dialog, Reading, answer
from plenum.tui.widgets.field import Entry, Field
from plenum.tui.widgets.keybar import Hint
from plenum.tui.widgets.page import Note


class BallotsDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings(keys.BALLOTS),
        Binding("enter", "seal", show=False, priority=True),
    ]

    def __init__(self, board: Callable[[], Board], say: Callable[[str], str]) -> None:
        super().__init__("People's ballots")
        self._board, self._say = board, say
        self._choices = choices = board().choices
        self._awaited = Note()
        example = " ".join(f"{choice.id}={count}" for choice, count in zip(choices, (3, 2), strict=False))
        self._voter = Field(placeholder="Who is voting")
        self._choice = Field(placeholder="An option's letter, or - to abstain. It is masked", masked=True)
        self._reason = Field(placeholder="If they wish, and masked too", masked=True)
        self._hands = Field(placeholder=f"A count, such as {example}")
        self._note = Note(line(Span("Sealed until revealed together, and never added to the seats' tally.", "dim")))

    def parts(self) -> Sequence[Widget]:
        legend = [
            line(Span(f"{each.id:<3}", "strong", each.colour), Span(each.name, colour=each.colour), hang=3)
            for each in self._choices
        ]
        options = Reading(legend, spare=15)
        options.can_focus = False
        entries = [
            Entry("Name", self._voter),
            Entry("Choice", self._choice),
            Entry("Reason", self._reason),
            self._awaited,
            Entry("Or hands", self._hands),
        ]
        return [options, Note(Line()), *entries, Note(Line()), self._note]

    def on_mount(self) -> None:
        self.call_later(self._call_next)

    def _call_next(self) -> None:
        """With a roster, nobody types a name."""
        board = self._board()
        waiting = line(Span("Yet to vote    ", "dim"), ", ".join(board.awaited), hang=15)
        everyone = line(Span("Everyone on the roster has voted.", "good")) if board.people else Line()
        self._awaited.show(waiting if board.awaited else everyone)
        self._voter.value = board.awaited[0] if board.awaited else ""
        self.set_focus(self._choice if board.awaited else self._voter)

    def hints(self) -> list[Hint]:
        reveal = ("reveal", self.plenum.key_for("reveal"), "Reveal all")
        return [("seal", "enter", "Seal"), ("app.focus_next", "tab", "Next field"), reveal]

    def action_seal(self) -> None:
        name, choice = self._voter.value.strip(), self._choice.value.strip()
        if self.focused is self._hands:
            if self._said(f"/hands {self._hands.value}"):
                self._hands.clear()
        elif not (name and choice):
            self.set_focus(self._choice if name else self._voter)
        elif choice.casefold() not in ("-", *(each.id.casefold() for each in self._choices)):
            # The engine's own refusal would quote what was typed.
            letters = ", ".join(each.id for each in self._choices)
            self._note.show(answer(f"That is not an option. Type one of {letters}.", bad=True))
            self._choice.clear()
        elif self._said(f"/vote {name} {'abstain' if choice == '-' else choice}: {self._reason.value}"):
            self._choice.clear()
            self._reason.clear()
            self._call_next()

    def action_reveal(self) -> None:
        if self._said("/reveal"):
            self.action_close()

    def _said(self, text: str) -> bool:
        try:
            self._note.show(answer(self._say(text)))
        except PlenumError as error:
            self._note.show(answer(str(error), bad=True))
            return False
        return True
