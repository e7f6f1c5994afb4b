"""The decision, and what stands between a plan and its approval. No model has a say in either."""

from dataclasses import dataclass
from typing import Literal

from plenum.core.text.plain import one_line
from plenum.core.workflows.gate.claims import Claim
from plenum.core.workflows.gate.rounds import SEAT_OF
from plenum.core.workflows.gate.state import Question, State

Policy = Literal["block", "human_required", "conditional_pass", "pass"]
WORDS: dict[Policy, str] = {
    "block": "Blocked",
    "human_required": "Needs a person",
    "conditional_pass": "Passed with conditions",
    "pass": "Passed",
}


@dataclass(frozen=True)
class Decision:
    policy: Policy
    reasons: list[str]


def stated(claim: Claim) -> str:
    return f"{claim.id} {claim.check}: {one_line(charge(claim))}"


def charge(claim: Claim) -> str:
    """What is wrong, in the words of the side whose grade stands."""
    comments = [comment for comment in (claim.comment, *claim.replies) if comment.severity == claim.severity]
    return (comments[0] if comments else claim.comment).text


def blocking(state: State) -> list[Claim]:
    return [claim for claim in state.defects() if claim.severity == "blocker" and not claim.disputed]


def _serious(state: State) -> list[Claim]:
    return [claim for claim in state.defects() if claim.severity != "minor"]


def points(state: State) -> dict[str, tuple[str, str | None]]:
    """What only a person can settle, by id: the point, and their answer."""
    disputes = {
        claim.id: (f"{stated(claim)} (a disputed {claim.severity})", claim.answer)
        for claim in _serious(state)
        if claim.disputed
    }
    asked = state.open_questions().items()
    return disputes | {id: (f"{id} is an open question: {one_line(q)}", state.answers.get(q)) for id, q in asked}


def gaps(state: State) -> list[str]:
    """Lanes that failed, and a cap that ran out. No answer makes up for these."""
    found = [
        f"The {SEAT_OF[duty]}'s lane in round {round.number} is missing. {cause} /retry runs it again."
        for round in state.rounds
        for duty, cause in round.missing.items()
    ]
    if cap := state.spent_cap():
        found.append(f"The {state.profile.name} profile's cap of {cap} ran out. Start a new gate to go on.")
    return found


def decide(state: State) -> Decision:
    """From the defects still open in any round, so that a later round cannot overwrite a block."""
    if blockers := blocking(state):
        return Decision("block", [stated(claim) for claim in blockers])
    if reasons := [*(point for point, _ in points(state).values()), *gaps(state)]:
        return Decision("human_required", reasons)
    if majors := _serious(state):
        return Decision("conditional_pass", [stated(claim) for claim in majors])
    return Decision("pass", [])


def finished(state: State) -> bool:
    return state.revising is None and state.next_lane() is None


def standing_blocks(state: State) -> list[str]:
    """A blocker stands once the adversary has had its chance to dispute it, even if the run is left there."""
    over = finished(state)
    return [stated(c) for c in blocking(state) if over or c.by_code or state.rounds[c.round - 1].dialogue_over]


def conditions(state: State) -> list[str]:
    """What the team is given along with the plan."""
    found = map(_for_the_team, _serious(state))
    return [*dict.fromkeys(found), *(f"{one_line(asked)} Answer: {answer}" for asked, answer in state.answers.items())]


def findings(state: State) -> list[str]:
    """What the team is told besides the conditions: the minor defects, and the seats' answers to the chair."""
    minor = [_for_the_team(claim) for claim in state.defects() if claim.severity == "minor"]
    answered = [
        f'Asked "{one_line(one.text)}", the {one.seat} said: {one_line(one.answer)}'
        for one in state.heard
        if isinstance(one, Question) and one.answer
    ]
    binding = set(conditions(state))
    return [one for one in dict.fromkeys([*minor, *answered]) if one not in binding]


def _for_the_team(claim: Claim) -> str:
    tasks = f" (task {', '.join(claim.tasks)})" if claim.tasks else ""
    mend = f" Answer: {claim.answer}" if claim.answer else f" Fix: {one_line(claim.edit)}" if claim.edit else ""
    return f"{claim.check}{tasks}: {one_line(charge(claim))}{mend}"


def unmet(state: State) -> list[str]:
    """Every condition of approval that does not hold."""
    found = [f"It is blocked by {stated(claim)}" for claim in blocking(state)]
    if state.revising:
        found.append("A revision is under way. Resume the run.")
    if lane := state.next_lane():
        found.append(f"The inspection is not finished. Next is {lane.label}. Resume the run.")
    covered = state.covered()
    for focus in (focus for focus in state.profile.focuses if focus not in covered):
        checks = ", ".join(state.uncovered(focus))
        found.append(
            f"The focus {focus} is not covered: {f'nothing settles {checks}' if checks else 'its round is open'}."
        )
    for round in state.rounds:
        if not round.dialogue_over and (contested := round.contested()):
            ids = ", ".join(claim.id for claim in contested)
            found.append(f"The dialogue of round {round.number} on {ids} is not finished.")
    found += gaps(state)
    return found + [
        f"{point} It waits for /answer {id} TEXT." for id, (point, said) in points(state).items() if not said
    ]
