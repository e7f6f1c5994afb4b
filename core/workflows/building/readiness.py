"""No teammate works until the project's commands are trusted and known to run."""

from plenum.core.text.plain import counted
from plenum.core.workflows.building.procedures import Procedure, chore
from plenum.core.workflows.building.results import Tested
from plenum.core.workflows.building.state import State

CHORES = ("trust", "baseline")


def try_commands(state: State) -> Procedure[None]:
    state.ready = False
    yield lambda: state.trusted
    while state.setup.given_commands:
        # In a worktree that is needed anyway, since setting one up can take minutes.
        first = next(iter(state.team.teammates))
        found = yield chore("baseline", state.voice, "trying the project's commands", worktree=first)
        state.baseline = Tested.model_validate(found["tests"]) if found.get("tests") else None
        if not found or found["commands"] == state.setup.commands.model_dump():
            break
    if not state.setup.commands.test:
        state.baseline = None
    elif before := state.baseline:
        failing = f"{counted(len(before.failed), 'test')} already failing" if before.failed else "it fails already"
        said = "no tests yet" if before.empty else "passes" if before.verdict(before) == "pass" else failing
        state.show(state.voice, f"· before the work, $ {before.command}  {said}", "dim")
    state.ready = True
    state.team.rebrief()


def note_trust(state: State, commands: tuple[str, ...], step: str = "trust") -> Procedure[None]:
    yield chore(step, None, "noting your trust", "trust", commands=commands, project=state.project_trusted)
