"""The commands that a run may use on a project, and which of them the person has yet to accept."""

from collections.abc import Iterable
from pathlib import Path

from plenum.core.repository.branches import find_origin
from plenum.core.repository.git import git_line
from plenum.core.repository.sandbox import find_sandbox
from plenum.core.repository.toolchains import detect_commands
from plenum.core.repository.workspace import Workspace
from plenum.core.repository.worktree_folders import worktrees_folder
from plenum.core.settings.load import project_commands
from plenum.core.settings.model import Commands, Settings
from plenum.core.settings.trust import is_trusted


def workspace_for(settings: Settings, project: Path) -> tuple[Workspace, tuple[str, ...]]:
    origin, sandbox = find_origin(Path.cwd()), find_sandbox()
    commands, acceptable = _commands(settings, project, origin.root)
    workspace = Workspace(
        origin=origin,
        folder=str(worktrees_folder()),
        commands=commands,
        keys=tuple(endpoint.key_env for endpoint in settings.endpoints.values() if endpoint.key_env),
        environment=settings.environment,
        setup_reads=settings.setup_reads,
        no_sandbox=None if sandbox.name else sandbox.detail,
    )
    return workspace, untrusted(project, acceptable)


def commands_now(settings: Settings, project: Path) -> tuple[str, ...]:
    """Those that `--trust` accepts, if it is passed at this moment."""
    return _commands(settings, project, git_line(Path.cwd(), "rev-parse", "--show-toplevel"))[1]


def _commands(settings: Settings, project: Path, root: str | None) -> tuple[Commands, tuple[str, ...]]:
    """The commands to use, and all that need the person's trust.

    A config that names any command, even an empty one, is taken as it is. Otherwise they are worked out.
    """
    if settings.commands != Commands() or not root:
        return settings.commands, tuple(project_commands(project))
    detected = detect_commands(Path(root))
    return detected, (*Settings(commands=detected).shell_commands(), *project_commands(project))


def untrusted(project: Path, commands: Iterable[str]) -> tuple[str, ...]:
    return tuple(command for command in dict.fromkeys(commands) if not is_trusted(project, [command]))
