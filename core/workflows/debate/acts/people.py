"""The acts with which people cast their own ballots and decide."""

import re
from collections.abc import Sequence
from typing import Any, Literal

from plenum.core.engine.acts import Act, Parsed
from plenum.core.engine.commands import first_word
from plenum.core.errors import BadInput, suggestion
from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.debate.acts.parts import known_option, need
from plenum.core.workflows.debate.state import Decision, Poll, State
from plenum.core.workflows.debate.verdict import final_verdict


class CastVote(Act[State], usage="/vote NAME OPTION", help="Enter a person's sealed ballot", live=True, form="ballots"):
    name: str
    option: str

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        name, _, choice = one_line(text).rpartition(" ")
        need(name, "/vote NAME B")
        if choice.upper() not in state.options:
            raise BadInput(f"End the line with an option's id: {', '.join(state.options)}.")
        name = next((known for known in state.sealed.named if known.casefold() == name.casefold()), name)
        return cls(name=name, option=choice.upper()), f"entered a sealed ballot for {name}"

    def apply(self, state: State) -> None:
        state.sealed.named[self.name] = self.option
        state.sealed.entries.add(self.seq)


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
        state.sealed.hands = self.counts
        state.sealed.entries.add(self.seq)


class Reveal(Act[State], usage="/reveal", help="Open the people's ballots together", live=True):
    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        if state.sealed.size:
            return cls(), f"revealed {counted(state.sealed.size, 'ballot')} from the room"
        if state.revealed:
            raise BadInput("No ballot is sealed. Enter some with /vote or /hands first.")
        return cls(), "showed the seats' positions without a vote by the people"

    def apply(self, state: State) -> None:
        state.polls += [state.sealed] if state.sealed.size else []
        state.sealed, state.revealed = Poll(), True


class Decide(Act[State], usage="/decide accept|defer|OPTION [REASON] [--by NAMES]", help="Decide", form="decision"):
    kind: Literal["accept", "overrule", "defer"]
    option: str | None
    reason: str
    deciders: list[str]

    @classmethod
    def completions(cls, state: State) -> Sequence[str]:
        return ["accept", "defer", *state.options]

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        if (verdict := final_verdict(state)) is None:
            raise BadInput("The debate is not over. Step on to the synthesis, then decide.")
        said, names = [*re.split(r"(?:^|\s)--by(?:\s|=|$)", text, maxsplit=1), ""][:2]
        typed, reason = first_word(need(said, "/decide accept", "Say accept, defer, or an option and a reason"))
        deciders = list(dict.fromkeys(filter(None, map(one_line, names.split(",")))))
        choices = {"accept": verdict.option, "defer": None} | {id.casefold(): id for id in state.options}
        if (word := typed.casefold().rstrip(":,.")) not in choices:
            raise BadInput(f'"{typed}" is not a decision. {suggestion(typed, cls.completions(state))}')
        if not (option := choices[word]) and word == "accept":
            raise BadInput(
                "Nothing is recommended, so there is nothing to accept. Pick an option with a reason, or defer."
            )
        if option and option != verdict.option:
            need(
                reason,
                f"/decide {option} It is what we can staff",
                "The table did not recommend that, so give a reason",
            )
        kind: Any = "defer" if not option else "accept" if option == verdict.option else "overrule"
        did = {"defer": "deferred the decision", "accept": f"accepted {option}", "overrule": f"chose {option}"}[kind]
        return cls(kind=kind, option=option, reason=reason, deciders=deciders), f"{did}: {reason}" if reason else did

    def apply(self, state: State) -> None:
        state.decision = Decision(self.kind, self.option, self.reason, tuple(self.deciders or [self.by]), self.at)
