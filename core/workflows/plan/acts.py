"""What a person can do while a plan is drafted."""

from collections.abc import Sequence

from plenum.core.engine.acts import Act, Parsed
from plenum.core.engine.board import Line, Span, line
from plenum.core.errors import BadInput
from plenum.core.workflows.plan.state import State


class Revise(Act[State], usage="/revise TEXT", help="Tell the lead what the plan should do differently"):
    text: str

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        if not text:
            raise BadInput('Say what to change, as in "/revise Leave the admin pages out".')
        return cls(text=text), f"asked for a change: {text}"

    def apply(self, state: State) -> None:
        state.wishes.append(self.text)
        state.since, state.accepted = len(state.drafts), False
        state.lines += [Line(), line(Span(f"{self.by}: ", "strong"), self.text)]


class Accept(Act[State], usage="/accept", help="Accept the conversion, and write it"):
    @classmethod
    def completions(cls, state: State) -> Sequence[str] | None:
        return () if state.settled and state.unaccepted else None

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        return cls(), "accepted the conversion"

    def apply(self, state: State) -> None:
        state.accepted = True


ACTS = (Revise, Accept)
