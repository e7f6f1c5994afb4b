"""People's ballots. A choice is masked as it is typed, and is never shown again until all are revealed."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from plenum.core.engine.board import Choice, Line, Span, line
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

    def __init__(self, choices: Sequence[Choice], say: Callable[[str], str]) -> None:
        super().__init__("People's ballots")
        self._choices, self._say = choices, say
        example = " ".join(f"{choice.id}={count}" for choice, count in zip(choices, (3, 2), strict=False))
        self._voter = Field(placeholder="Who is voting")
        self._choice = Field(placeholder="An option's letter. It is masked", masked=True)
        self._hands = Field(placeholder=f"A count, such as {example}")
        self._note = Note(line(Span("Sealed until revealed together, and never added to the seats' tally.", "dim")))

    def parts(self) -> Sequence[Widget]:
        legend = [
            line(Span(f"{each.id:<3}", "strong", each.colour), Span(each.name, colour=each.colour), hang=3)
            for each in self._choices
        ]
        options = Reading(legend, spare=13)
        options.can_focus = False
        entries = [
            Entry("Name", self._voter),
            Entry("Choice", self._choice),
            Note(Line()),
            Entry("Or hands", self._hands),
        ]
        return [options, Note(Line()), *entries, Note(Line()), self._note]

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
        elif choice.casefold() not in (each.id.casefold() for each in self._choices):
            # The engine's own refusal would quote what was typed.
            letters = ", ".join(each.id for each in self._choices)
            self._note.show(answer(f"That is not an option. Type one of {letters}.", bad=True))
            self._choice.clear()
        elif self._said(f"/vote {name} {choice}"):
            self._voter.clear()
            self._choice.clear()
            self.set_focus(self._voter)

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
