"""The acts with which people decide, and say what happens next."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any, Literal

from plenum.core.engine.acts import Act, Parsed
from plenum.core.engine.commands import first_word
from plenum.core.errors import BadInput, suggestion
from plenum.core.text.plain import one_line
from plenum.core.workflows.debate.acts.parts import known_person, need
from plenum.core.workflows.debate.people import Action, Decision
from plenum.core.workflows.debate.state import State
from plenum.core.workflows.debate.verdict import final_verdict

_DATE = r"\d{4}-\d\d?-\d\d?"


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
        earlier, deciders = state.decision, tuple(self.deciders or [self.by])
        amendment = earlier.amendment if earlier and earlier.option == self.option else ""
        state.decision = Decision(self.kind, self.option, self.reason, deciders, self.at, amendment)
        if not amendment:
            state.forget_amendment()
        state.dissents = state.dissents if earlier and earlier.option == self.option else []


class Amend(Act[State], usage="/amend TEXT", help="Reword what was decided; the summary follows"):
    text: str

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        if not (state.decision and state.decision.option):
            raise BadInput("Nothing is decided yet. Choose an option with /decide, then reword it.")
        text = need(text, "/amend Slim the outbox now; move to Citus if the January test is under 8,500")
        return cls(text=text), f"amended the decision: {text}"

    def apply(self, state: State) -> None:
        assert state.decision
        state.decision, state.aligned = replace(state.decision, amendment=self.text), None
        if state.said("synthesis") and not state.agenda.expects("align"):
            state.agenda.interpose("align", "updating the summary")


class Dissent(Act[State], usage="/dissent TEXT", help="Have your dissent from the decision recorded", live=True):
    text: str

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        if not (state.decision and state.decision.option):
            raise BadInput("Nothing is decided yet. Argue with /against, or vote with a reason.")
        text = need(text, "/dissent We cannot staff it")
        return cls(text=text), f"dissented: {text}"

    def apply(self, state: State) -> None:
        state.dissents.append((self.by, self.text))


class AddAction(Act[State], usage="/action OWNER 2027-02-01 TEXT", help="Add a next step to the record", live=True):
    owner: str
    due: str
    text: str

    @classmethod
    def completions(cls, state: State) -> Sequence[str]:
        return state.people

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        if not (found := re.fullmatch(rf"(.{{1,80}}?)[:,]? (?:by )?({_DATE})[:,]? (.+)", one_line(text))):
            raise BadInput('Give an owner, a date and the step, as in "/action Platform 2027-02-01 Replay the peak".')
        owner, due = known_person(state, found[1]), _day(found[2])
        return cls(owner=owner, due=due, text=found[3]), f"added an action for {owner}, by {due}: {found[3]}"

    def apply(self, state: State) -> None:
        state.actions.append(Action(self.owner, date.fromisoformat(self.due), self.text))


class SetReview(Act[State], usage="/review 2027-06-01", help="Set the date on which to review the decision", live=True):
    on: str

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        return cls(on=(on := _day(text))), f"set the review date to {on}"

    def apply(self, state: State) -> None:
        state.review_on = date.fromisoformat(self.on)


def _day(typed: str) -> str:
    try:
        if re.fullmatch(_DATE, typed):
            return date(*map(int, typed.split("-"))).isoformat()
    except ValueError:
        pass
    raise BadInput(f'"{typed[:40]}" is not a date. Write year, month and day, as in 2027-02-01.')
