"""The acts with which people cast their own ballots."""

import re
from collections.abc import Sequence

from plenum.core.engine.acts import Act, Parsed
from plenum.core.errors import BadInput
from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.debate.acts.parts import known_option, known_person, need
from plenum.core.workflows.debate.people import Poll
from plenum.core.workflows.debate.state import State


class SetPeople(Act[State], usage="/people NAME, NAME", help="Say who is in the room; +NAME adds one", live=True):
    names: list[str]

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        typed = need(text, "/people Payments, Platform, On-call")
        if typed[0] in "+-" and (name := known_person(state, typed[1:].strip())):
            if typed[0] == "+":
                return AddPerson(name=name), f"added {name} to the roster"
            return DropPerson(name=name), f"took {name} off the roster"
        names = [name.strip() for name in (re.split("[,;]", typed) if re.search("[,;]", typed) else typed.split())]
        # Another spelling of someone who has voted would let them vote twice.
        voted = {name.casefold(): name for name in state.sealed.named}
        if not (names := list({it.casefold(): voted.get(it.casefold(), it) for it in names if it}.values())):
            raise BadInput('Name who is here, as in "/people Payments, Platform, On-call".')
        return cls(names=names), f"set the roster: {', '.join(names)}"

    def apply(self, state: State) -> None:
        state.people = list(self.names)


class AddPerson(Act[State], tag="person_add"):
    name: str

    def apply(self, state: State) -> None:
        state.people = list(dict.fromkeys([*state.people, self.name]))


class DropPerson(Act[State], tag="person_drop"):
    name: str

    def apply(self, state: State) -> None:
        state.people = [name for name in state.people if name != self.name]
        state.sealed.named.pop(self.name, None)
        state.sealed.reasons.pop(self.name, None)


class CastVote(
    Act[State], usage="/vote NAME OPTION[: REASON]", help="Enter a sealed ballot, or abstain", live=True, form="ballots"
):
    name: str
    option: str | None
    reason: str = ""

    @classmethod
    def completions(cls, state: State) -> Sequence[str]:
        return state.sealed.awaited(state.people)

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        choices = "|".join([*state.options, "abstains?"])
        if not (found := re.fullmatch(rf"(?i)([^:]+?) ?:? ({choices})(?: ?:(.*))?", need(text, "/vote NAME B"))):
            raise BadInput(f"Give a name, then an option's id or abstain: {', '.join(state.options)}.")
        name, option = known_person(state, found[1]), found[2].upper()
        # "Payments B since it beats A" would count for A, and show the room its reason as a name.
        if name not in state.people and re.search(rf"(?i) (?:{choices})[,.;]? ", name):
            raise BadInput('Put a colon before the reason, as in "/vote Payments B: We have run it".')
        stranger = ", who is not on the roster" if state.people and name not in state.people else ""
        ballot = cls(name=name, option=option if option in state.options else None, reason=(found[3] or "").strip())
        return ballot, f"entered a sealed ballot for {name}{stranger}"

    def apply(self, state: State) -> None:
        state.unrevealed.add(self.seq)
        # A guest's ballot outlives an undo, which may have taken its option back.
        if self.option and self.option not in state.options:
            return
        state.sealed.named[self.name] = self.option
        state.sealed.reasons.pop(self.name, None)
        state.sealed.reasons |= {self.name: self.reason} if self.reason else {}
        state.sealed.entries[self.name] = self.seq


class Hands(Act[State], usage="/hands A=3 B=2", help="Enter a sealed count of hands", live=True):
    counts: dict[str, int]

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        pair, text = r"([A-Za-z]\d?)(?: ?[=:] ?| )(\d{1,4})", one_line(text)
        if not re.fullmatch(rf"(?:{pair}(?:[\s,;]+|$))+", text):
            raise BadInput('Give the hands for each option, as in "/hands A=3 B=2".')
        pairs = [(known_option(state, id), int(count)) for id, count in re.findall(pair, text)]
        if len(counts := dict(pairs)) < len(pairs):
            raise BadInput("An option is counted twice. Give one count for each.")
        return cls(counts=counts), f"entered a sealed count of {counted(sum(counts.values()), 'hand')}"

    def apply(self, state: State) -> None:
        state.sealed.hands, state.sealed.entries[None] = self.counts, self.seq
        state.unrevealed.add(self.seq)


class Reveal(Act[State], usage="/reveal", help="Open the people's ballots together", live=True):
    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        if state.sealed.size:
            missing = f", with none from {', '.join(names)}" if (names := state.sealed.awaited(state.people)) else ""
            return cls(), f"revealed {counted(state.sealed.size, 'ballot')} from the room{missing}"
        if state.revealed:
            raise BadInput("No ballot is sealed. Enter some with /vote or /hands first.")
        return cls(), "showed the seats' positions without a vote by the people"

    def apply(self, state: State) -> None:
        if state.sealed.size:
            state.sealed.missing = state.sealed.awaited(state.people)
            state.polls.append(state.sealed)
            state.unrevealed -= {state.sealed.entries.get(name) for name in (*state.sealed.named, None)}
            state.polled_on, state.poll_is_old = list(state.options), False
        state.sealed, state.revealed = Poll(), True
