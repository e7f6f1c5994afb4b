"""The person's answers to a build. Each takes effect at once, while the other teammates work on."""

from collections.abc import Sequence

from plenum.core.engine.acts import Act, Parsed
from plenum.core.engine.commands import first_word
from plenum.core.errors import BadInput
from plenum.core.settings.model import Commands
from plenum.core.teamwork.model import ENDED
from plenum.core.teamwork.tools.conversation import Call
from plenum.core.text.names import seat_name
from plenum.core.text.plain import one_line
from plenum.core.workflows.building.permissions import change_of, release, wants_network
from plenum.core.workflows.building.readiness import note_trust
from plenum.core.workflows.building.state import State
from plenum.core.workflows.building.tools import PROPOSE_PLAN, RUN


class Trust(Act[State], usage="/trust", help="Accept the project's commands, and any in the sandbox", live=True):
    @classmethod
    def completions(cls, state: State) -> Sequence[str] | None:
        return None if state.trusted and (state.project_trusted or state.setup.no_sandbox) else ()

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        return cls(), "trusted the commands"

    def apply(self, state: State) -> None:
        commands = () if state.trusted else state.setup.untrusted
        state.trusted, state.project_trusted = True, state.is_current
        if state.phase != "trust":
            state.procedures.start("trust", note_trust(state, commands))


class Skip(Act[State], usage="/skip", help="Go on without the commands that were worked out, or that cannot run yet"):
    @classmethod
    def completions(cls, state: State) -> Sequence[str] | None:
        return () if (state.setup.detected and not state.trusted) or (state.trusted and not state.ready) else None

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        return cls(), "went on without the project's commands" if state.setup.detected else "went on, ready or not"

    def apply(self, state: State) -> None:
        if state.setup.detected:
            state.change_setup(commands=Commands(), detected=False)
            state.forget_unused_commands()
        else:
            state.change_setup(unready=True)


class Allow(Act[State], usage="/allow [SEAT]", help="Run the command that waits, this once", live=True):
    call: str

    @classmethod
    def completions(cls, state: State) -> Sequence[str] | None:
        return [call.seat for call in state.asks if call.tool is RUN] or None

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        call, _ = _addressed([call for call in state.asks if call.tool is RUN], cls.tag, text)
        return cls(call=call.key), f"{'always ' * (cls is Always)}allowed {call.seat} {one_line(call.input['command'])}"

    def apply(self, state: State) -> None:
        for call in _asked(state, self.call):
            if isinstance(self, Always):
                state.always.add((call.input["command"], wants_network(state, call)))
            state.show(call.seat, "✓ allowed", "dim")
            release(state, call)


class Always(Allow, usage="/always [SEAT]", help="Run it, and the same command from now on", live=True):
    pass


class Approve(Act[State], usage="/approve [TASK]", help="Approve an owner's plan", live=True):
    tasks: list[str]

    @classmethod
    def completions(cls, state: State) -> Sequence[str] | None:
        jobs = state.team.jobs
        return [id for id, one in state.changes.items() if one.awaits_approval and jobs[id].state not in ENDED] or None

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        """A task may be approved before its owner asks, but only by its id."""
        typed, unapproved = text.removeprefix("#"), cls.completions(state) or ()
        proposed = {call.seat: change_of(state, call).task.id for call in state.asks if call.tool is PROPOSE_PLAN}
        if typed in unapproved or seat_name(typed) in proposed:
            ids = [typed if typed in unapproved else proposed[seat_name(typed)]]
        elif proposed and (typed == "all" or (not typed and len(proposed) == 1)):
            ids = list(proposed.values())
        else:
            raise BadInput(f'Name the task, as in "/approve {unapproved[0]}". Unapproved: {", ".join(unapproved)}.')
        return cls(tasks=ids), f"approved the plan for task {', '.join(ids)}"

    def apply(self, state: State) -> None:
        for id in self.tasks:
            state.changes[id].approved = True
            if seat := state.team.jobs[id].seat:
                state.show(seat, f"✓ the plan for task {id} is approved", "good")


class Refuse(Act[State], usage="/refuse [SEAT] WHY", help="Refuse a command or a plan", live=True):
    call: str
    why: str

    @classmethod
    def completions(cls, state: State) -> Sequence[str] | None:
        return [call.seat for call in state.asks] or None

    @classmethod
    def parse(cls, state: State, text: str) -> Parsed:
        call, why = _addressed(state.asks, cls.tag, text)
        if call.tool is RUN:
            what = one_line(call.input["command"])
        else:
            what = "its plan" if call.tool is PROPOSE_PLAN else "an answer"
        return cls(call=call.key, why=why), f"refused {call.seat} {what}"

    def apply(self, state: State) -> None:
        for call in _asked(state, self.call):
            call.answer(f"The person refused: {self.why or 'they gave no reason.'}", error=True)


def _asked(state: State, key: str) -> list[Call]:
    return [call for call in state.asks if call.key == state.team.migrate_key(key)]


def _addressed(calls: Sequence[Call], command: str, text: str) -> tuple[Call, str]:
    word, rest = first_word(text)
    if call := next((call for call in calls if call.seat == seat_name(word)), None):
        return call, rest
    if len(calls) == 1 and (command == Refuse.tag or not text):
        return calls[0], text
    seats = ", ".join(call.seat for call in calls)
    raise BadInput(f'Name the seat, as in "/{command} {calls[0].seat}". Waiting: {seats}.')


ACTS = (Trust, Skip, Allow, Always, Approve, Refuse)
