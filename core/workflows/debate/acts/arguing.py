"""The acts with which people argue under their own names. The seats weigh these; only a fact is taken as given."""

from collections.abc import Sequence
from typing import ClassVar

from plenum.core.engine.acts import Act, Parsed
from plenum.core.engine.commands import first_word
from plenum.core.errors import BadInput
from plenum.core.formats.framing.perspectives import ADVOCATE, FACILITATOR
from plenum.core.workflows.debate.acts.parts import Reopening, known_claim, known_option, need
from plenum.core.workflows.debate.claims import Challenge, Claim, Kind, Quote
from plenum.core.workflows.debate.progress import add_challenge, add_claim
from plenum.core.workflows.debate.state import Note, State


class For(Reopening, usage="/for OPTION TEXT", help="Argue for an option; the seats answer", form="argument"):
    option: str
    text: str
    kind: ClassVar[Kind] = "argument"

    @classmethod
    def completions(cls, state: State) -> Sequence[str]:
        return list(state.options)

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        example = f"/{cls.tag} B We have run it before"
        typed, said = first_word(need(text, example))
        option = known_option(state, typed.rstrip(":,"))
        return cls(option=option, text=need(said, example)), f"argued {cls.tag} {option}: {said}"

    def change(self, state: State) -> None:
        claim = Claim("", _author(state, self.by), self.kind, self.text, self.option, by_person=True)
        state.minutes.append(Note("claim", add_claim(state, claim)))
        state.agenda.add_ballot(after_positions=True)


class Against(For, usage="/against OPTION TEXT", help="Argue against an option; the seats answer", form="argument"):
    kind = "concern"


class ChallengeClaim(Reopening, usage="/challenge CLAIM TEXT", help="Challenge a claim; its author answers"):
    claim: str
    text: str

    @classmethod
    def completions(cls, state: State) -> Sequence[str]:
        return [claim.id for claim in state.claims.values() if claim.survives and not claim.given]

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        example = "/challenge c6 That test left out refunds"
        typed, said = first_word(need(text, example))
        claim = known_claim(state, typed)
        if claim.given:
            raise BadInput(f'{claim.id} was given as true. If it is not, take it back: "/strike {claim.id} REASON".')
        if not claim.survives:
            raise BadInput(f"{claim.id} is {claim.status}, so it no longer counts.")
        return cls(claim=claim.id, text=need(said, example)), f"challenged {claim.id}: {said}"

    def change(self, state: State) -> None:
        claim = state.claims[self.claim]
        challenge = Challenge("", claim.id, _author(state, self.by), self.text, "", Quote(), "", by_person=True)
        state.minutes.append(Note("challenge", challenges=(add_challenge(state, challenge),)))
        if claim.by_person:
            state.agenda.add_ballot(after_positions=True)
        elif not (state.agenda.expects("respond") or state.agenda.owes("respond", claim.author)):
            state.agenda.interpose("respond", "answer to the room", (claim.author,))


class TakeNote(Act[State], usage="/note TEXT", help="Put something in the minutes; no seat hears it", live=True):
    text: str

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        text = need(text, "/note Legal joined at ten")
        return cls(text=text), f"noted: {text}"

    def apply(self, state: State) -> None:
        state.notes.append((self.by, self.text))


def _author(state: State, name: str) -> str:
    """A person must not pass for a seat."""
    return f"{name} (in the room)" if name in (*state.convened, FACILITATOR, ADVOCATE) else name
