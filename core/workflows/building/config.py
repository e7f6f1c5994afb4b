"""A config that has changed since the build began takes effect when the build is resumed or retried."""

from pathlib import Path

from plenum.core.engine.acts import Act, Parsed
from plenum.core.repository.project_commands import untrusted
from plenum.core.settings.load import load_settings, project_commands
from plenum.core.settings.model import Commands, Gates
from plenum.core.settings.places import project_folder
from plenum.core.values import Json
from plenum.core.workflows.building.readiness import try_commands
from plenum.core.workflows.building.state import State


class Reconfigure(Act[State], tag="reconfigure"):
    commands: Json
    gates: Json
    environment: list[str]
    detected: bool
    untrusted: list[str]
    setup_reads: tuple[str, ...] = ()

    def apply(self, state: State) -> None:
        setup = state.setup
        checks = setup.plan.commands() if setup.plan else ()
        waiting = () if state.trusted else (each for each in setup.untrusted if each in checks or self.detected)
        state.change_setup(
            commands=Commands(**self.commands),
            gates=Gates(**self.gates),
            environment=tuple(self.environment),
            setup_reads=tuple(self.setup_reads),
            detected=self.detected,
            untrusted=tuple(dict.fromkeys([*self.untrusted, *waiting])),
            unready=False,
            tried={},
        )
        state.trusted = not state.setup.untrusted
        if state.phase != "trust":
            state.test_anew()
            if state.ready:
                state.procedures.start("config", try_commands(state))


class TryAgain(Act[State], tag="again"):
    """What /retry is where no task has failed. A halted run needs only the act itself to go on."""

    def apply(self, state: State) -> None:
        if state.phase == "done":
            state.test_anew()


def changed_config(state: State, directory: Path) -> Parsed | None:
    """Commands that were worked out stand until the config names some."""
    setup, settings = state.setup, load_settings(directory)
    detected = setup.detected and settings.commands == Commands()
    commands = setup.commands if detected else settings.commands
    others = ("gates", "environment", "setup_reads")
    if commands == setup.commands and all(getattr(settings, name) == getattr(setup, name) for name in others):
        return None
    act = Reconfigure(
        commands=commands.model_dump(),
        gates=settings.gates.model_dump(mode="json"),
        environment=list(settings.environment),
        setup_reads=settings.setup_reads,
        detected=detected,
        untrusted=list(untrusted(project_folder(directory), project_commands(directory))),
    )
    changes = [f"{name} is {now or 'gone'}" for name, now in commands if now != getattr(setup.commands, name)]
    return act, f"changed the config{': ' * bool(changes)}{', '.join(changes)}"
