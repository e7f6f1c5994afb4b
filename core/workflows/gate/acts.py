"""What a person can do in a gate."""

from plenum.core.engine.commands import first_word, known_seat
from plenum.core.engine.workflow import Act, Command
from plenum.core.errors import BadInput, suggestion
from plenum.core.workflows.gate.decision import points
from plenum.core.workflows.gate.setup import ROLES, SEATS
from plenum.core.workflows.gate.state import State


def commands(state: State) -> list[Command]:
    """All are always listed: one that cannot be used now says why, which teaches more than its absence would."""
    strikable = [claim.id for claim in state.claims.values() if claim.counts and not claim.by_code]
    return [
        Command("answer", "/answer ID TEXT", "Settle a disputed defect or an open question", list(points(state))),
        Command("strike", "/strike ID REASON", "Stop a claim from counting", strikable),
        Command("revise", "/revise [WISH]", "Have the lead apply the proposed edits, and inspect again"),
        Command("retry", "/retry", "Run the missing lanes again"),
        Command("approve", "/approve", "Approve the plan, if every condition is met"),
        Command("@", "@ROLE TEXT", "Ask a role now", [*SEATS, "all"]),
    ]


def interpret(state: State, command: str, text: str) -> Act:
    match command:
        case "@":
            return _ask(text)
        case "answer":
            return _answer(state, text)
        case "strike":
            return _strike(state, text)
        case "revise":
            return _revise(state, text)
        case "retry":
            if not any(round.missing for round in state.rounds):
                raise BadInput("No lane is missing, so there is nothing to retry. /undo takes back the last lane.")
            return Act({"act": "retry"}, "had the missing lanes run again")
    raise BadInput(f"/{command} is not a command of the gate. {suggestion(command, (c.name for c in commands(state)))}")


def _ask(text: str) -> Act:
    typed, question = first_word(text)
    short = {seat.rpartition("-")[2]: seat for seat in SEATS}
    name = typed.rstrip(":,").casefold()
    seats = list(ROLES) if name == "all" else [short.get(name) or known_seat(typed, SEATS)]
    if not question:
        raise BadInput('Add the question, as in "@evaluator Why is c2 a blocker?"')
    whom = "every role" if name == "all" else seats[0]
    return Act({"act": "ask", "seats": seats, "text": question}, f"asked {whom}: {question}")


def _id_and_text(text: str) -> tuple[str, str]:
    id, rest = first_word(text)
    return id.rstrip(":,").casefold(), rest


def _answer(state: State, text: str) -> Act:
    (id, answer), known = _id_and_text(text), points(state)
    if not known:
        raise BadInput("Nothing waits for an answer. An undisputed defect is revised or struck, not answered.")
    if id not in known:
        raise BadInput(f'"{id}" is not a point that waits for you. The points are {", ".join(known)}.')
    if not answer:
        raise BadInput(f'Add your answer, as in "/answer {id} We accept this until the second release".')
    return Act({"act": "answer", "id": id, "text": answer}, f"answered {id}: {answer}")


def _strike(state: State, text: str) -> Act:
    id, reason = _id_and_text(text)
    if (claim := state.claims.get(id)) is None:
        raise BadInput(f'There is no claim "{id}". {suggestion(id, state.claims)}')
    if claim.by_code:
        raise BadInput(f"Code found {id}, so it cannot be struck. Mend the plan, or have /revise do it.")
    if not claim.counts:
        raise BadInput(f"{id} no longer counts: it was {claim.status}.")
    if not reason:
        raise BadInput(f'Give the reason, which is recorded, as in "/strike {id} The vendor handles that".')
    return Act({"act": "strike", "id": id, "text": reason}, f"struck {id}: {reason}")


def _revise(state: State, wish: str) -> Act:
    if state.revising:
        raise BadInput("A revision is already under way. Let it finish, or /undo it.")
    if (lane := state.wanted_lane()) and lane.round in state.rounds:
        raise BadInput(f"Round {lane.round.number} is not finished. Revise once its integrator has proposed the edits.")
    if state.spent_cap() or len(state.rounds) >= state.profile.max_rounds:
        raise BadInput(
            f"The {state.profile.name} profile's caps leave no round to inspect a revision. "
            "Edit the plan and start a new gate."
        )
    if not (state.defects() or state.answers or wish):
        raise BadInput('No defect is open. Say what to change, as in "/revise Split task 3".')
    return Act({"act": "revise", "text": wish}, "asked for a revision" + (f": {wish}" if wish else ""))
