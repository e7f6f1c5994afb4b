"""What a person can do in a gate. All are always listed: one that cannot be used now says why."""

from collections.abc import Sequence

from plenum.core.engine.acts import Act, Parsed
from plenum.core.engine.commands import id_and_text, known_seat
from plenum.core.errors import BadInput, suggestion
from plenum.core.workflows.gate.decision import points, unmet
from plenum.core.workflows.gate.setup import ROLES, SEATS
from plenum.core.workflows.gate.state import Question, Revision, State


class Answer(Act[State], usage="/answer ID TEXT", help="Settle a disputed defect or an open question"):
    id: str
    text: str

    @classmethod
    def completions(cls, state: State) -> Sequence[str]:
        return list(points(state))

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        (id, answer), known = id_and_text(text), points(state)
        if not known:
            raise BadInput("Nothing waits for an answer. An undisputed defect is revised or struck, not answered.")
        if id not in known:
            raise BadInput(f'"{id}" is not a point that waits for you. The points are {", ".join(known)}.')
        if not answer:
            raise BadInput(f'Add your answer, as in "/answer {id} We accept this until the second release".')
        return cls(id=id, text=answer), f"answered {id}: {answer}"

    def apply(self, state: State) -> None:
        answer, state.approved_by = f"{self.text} ({self.by})", None
        if self.id in state.claims:
            state.claims[self.id].answer = answer
        else:
            state.answers[state.open_questions()[self.id]] = answer


class Strike(Act[State], usage="/strike ID REASON", help="Stop a claim from counting"):
    id: str
    text: str

    @classmethod
    def completions(cls, state: State) -> Sequence[str]:
        return [claim.id for claim in state.claims.values() if claim.counts and not claim.by_code]

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        id, reason = id_and_text(text)
        if (claim := state.claims.get(id)) is None:
            raise BadInput(f'There is no claim "{id}". {suggestion(id, state.claims)}')
        if claim.by_code:
            raise BadInput(f"Code found {id}, so it cannot be struck. Mend the plan, or have /revise do it.")
        if not claim.counts:
            raise BadInput(f"{id} no longer counts: it was {claim.status}.")
        if not reason:
            raise BadInput(f'Give the reason, which is recorded, as in "/strike {id} The vendor handles that".')
        return cls(id=id, text=reason), f"struck {id}: {reason}"

    def apply(self, state: State) -> None:
        state.claims[self.id].struck, state.approved_by = f"{self.text} ({self.by})", None


class Revise(Act[State], usage="/revise [WISH]", help="Have the lead apply the proposed edits, and inspect again"):
    text: str

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        if state.revising:
            raise BadInput("A revision is already under way. Let it finish, or /undo it.")
        if (lane := state.wanted_lane()) and lane.round in state.rounds:
            raise BadInput(
                f"Round {lane.round.number} is not finished. Revise once its integrator has proposed the edits."
            )
        if state.spent_cap() or len(state.rounds) >= state.profile.max_rounds:
            caps = f"The {state.profile.name} profile's caps"
            raise BadInput(f"{caps} leave no round to inspect a revision. Edit the plan and start a new gate.")
        if not (state.defects() or state.answers or text):
            raise BadInput('No defect is open. Say what to change, as in "/revise Split task 3".')
        return cls(text=text), "asked for a revision" + (f": {text}" if text else "")

    def apply(self, state: State) -> None:
        state.revising, state.approved_by = Revision(state.new_id("revise-"), self.by, self.text), None
        state.heard.append(state.revising)


class Retry(Act[State], usage="/retry", help="Run the missing lanes again"):
    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        if not any(round.missing for round in state.rounds):
            raise BadInput("No lane is missing, so there is nothing to retry. /undo takes back the last lane.")
        return cls(), "had the missing lanes run again"

    def apply(self, state: State) -> None:
        state.approved_by = None
        for round in state.rounds:
            round.reopen()


class Approve(Act[State], usage="/approve", help="Approve the plan, if every condition is met"):
    hash: str

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        if state.approved_by:
            raise BadInput(f"{state.approved_by} has approved this plan already.")
        return cls(hash=state.hash), "approved the plan"

    def apply(self, state: State) -> None:
        state.approved_by = state.approved_by if unmet(state) else self.by


class Ask(Act[State], tag="ask", usage="@ROLE TEXT", help="Ask a role now"):
    seats: list[str]
    text: str

    @classmethod
    def completions(cls, state: State) -> Sequence[str]:
        return [*SEATS, "all"]

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        (name, question), short = id_and_text(text), {seat.rpartition("-")[2]: seat for seat in SEATS}
        seats = list(ROLES) if name == "all" else [short.get(name) or known_seat(name, SEATS)]
        if not question:
            raise BadInput('Add the question, as in "@evaluator Why is c2 a blocker?"')
        return cls(seats=seats, text=question), f"asked {'every role' if name == 'all' else seats[0]}: {question}"

    def apply(self, state: State) -> None:
        for seat in self.seats:
            question = Question(state.new_id("ask-"), seat, self.by, self.text)
            state.questions[question.key] = question
            state.heard.append(question)


ACTS = (Answer, Strike, Revise, Retry, Approve, Ask)
