"""The person's answers to a build. Each takes effect at once, while the other teammates work on."""

from collections.abc import Sequence

from plenum.core.engine.commands import first_word
from plenum.core.engine.workflow import Act, Command
from plenum.core.errors import BadInput
from plenum.core.teamwork import acts as team_commands
from plenum.core.teamwork.model import ENDED
from plenum.core.teamwork.tools.conversation import Call
from plenum.core.text.names import seat_name
from plenum.core.text.plain import one_line
from plenum.core.values import Json
from plenum.core.workflows.building.permissions import change_of, release
from plenum.core.workflows.building.state import State
from plenum.core.workflows.building.tools import RUN
from plenum.core.workflows.building.view.summary import status


def commands(state: State) -> list[Command]:
    if not state.trusted:
        return [Command("trust", "/trust", "Accept the project's and the plan's commands")]
    offered, waiting = [], [call.seat for call in state.asks if call.tool is RUN]
    if waiting:
        offered += [
            Command("allow", "/allow [SEAT]", "Run the command that waits, this once", waiting, live=True),
            Command("always", "/always [SEAT]", "Run it, and the same command from now on", waiting, live=True),
        ]
    if unapproved := _unapproved(state):
        offered.append(Command("approve", "/approve [TASK]", "Approve an owner's plan", unapproved, live=True))
    if seats := [call.seat for call in state.asks]:
        offered.append(Command("refuse", "/refuse [SEAT] WHY", "Refuse a command or a plan", seats, live=True))
    if not state.closed:
        return offered + team_commands.commands(state.team)
    linting = any(branch.linting for branch in state.branches.values())
    still = (
        "@" if linting else "retry" if state.phase == "done" and status(state) == "incomplete" and state.plan else None
    )
    return offered + [each for each in team_commands.commands(state.team) if each.name == still]


def interpret(state: State, command: str, text: str) -> Act:
    if command in team_commands.NAMES:
        return team_commands.interpret(state.team, command, text)
    if command == "trust":
        return Act({"act": "trust"}, "trusted the commands")
    if command == "approve":
        ids = _approved(state, text.removeprefix("#"))
        return Act({"act": "approve", "tasks": ids}, f"approved the plan for task {', '.join(ids)}")
    call, why = _addressed([call for call in state.asks if command == "refuse" or call.tool is RUN], command, text)
    what = one_line(call.input["command"]) if call.tool is RUN else "its plan"
    if command == "refuse":
        return Act({"act": "refuse", "call": call.key, "why": why}, f"refused {call.seat} {what}")
    return Act({"act": command, "call": call.key}, f"{'always ' * (command == 'always')}allowed {call.seat} {what}")


def apply(state: State, act: Json) -> None:
    call = next((call for call in state.asks if call.key == act.get("call")), None)
    if act["act"] == "trust":
        state.trusted = True
    elif act["act"] == "approve":
        for id in act["tasks"]:
            state.changes[id].approved = True
            if seat := state.team.jobs[id].seat:
                state.show(seat, f"✓ the plan for task {id} is approved", "good")
    elif call and act["act"] == "refuse":
        call.answer(f"The person refused: {act['why'] or 'they gave no reason.'}", error=True)
    elif call:
        if act["act"] == "always":
            state.always.add(call.input["command"])
        state.show(call.seat, "✓ allowed", "dim")
        release(state, call)


def _unapproved(state: State) -> list[str]:
    return [id for id, one in state.changes.items() if one.awaits_approval and state.team.jobs[id].state not in ENDED]


def _approved(state: State, typed: str) -> list[str]:
    """A task may be approved before its owner asks, but only by its id."""
    proposed = {call.seat: change_of(state, call).task.id for call in state.asks if call.tool is not RUN}
    if typed in _unapproved(state):
        return [typed]
    if seat_name(typed) in proposed:
        return [proposed[seat_name(typed)]]
    if proposed and (typed == "all" or (not typed and len(proposed) == 1)):
        return list(proposed.values())
    raise BadInput(
        f'Name the task, as in "/approve {_unapproved(state)[0]}". Unapproved: {", ".join(_unapproved(state))}.'
    )


def _addressed(calls: Sequence[Call], command: str, text: str) -> tuple[Call, str]:
    word, rest = first_word(text)
    if call := next((call for call in calls if call.seat == seat_name(word)), None):
        return call, rest
    if len(calls) == 1 and (command == "refuse" or not text):
        return calls[0], text
    seats = ", ".join(call.seat for call in calls)
    raise BadInput(f'Name the seat, as in "/{command} {calls[0].seat}". Waiting: {seats}.')
