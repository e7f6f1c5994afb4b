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
    """A config that names any command, even an empty one, is taken as it is. Otherwise they are worked out."""
    origin, sandbox = find_origin(Path.cwd()), find_sandbox()
    configured = settings.commands != Commands()
    commands = settings.commands if configured else detect_commands(Path(origin.root))
    workspace = Workspace(
        origin=origin,
        folder=str(worktrees_folder()),
        commands=commands,
        keys=tuple(endpoint.key_env for endpoint in settings.endpoints.values() if endpoint.key_env),
        environment=settings.environment,
        setup_reads=settings.setup_reads,
        no_sandbox=None if sandbox.name else sandbox.detail,
    )
    detected = () if configured else Settings(commands=commands).shell_commands()
    return workspace, untrusted(project, [*detected, *project_commands(project)])


def commands_now(settings: Settings, project: Path) -> tuple[str, ...]:
    """Those that `--trust` accepts, if it is passed at this moment."""
    root = git_line(Path.cwd(), "rev-parse", "--show-toplevel") if settings.commands == Commands() else None
    detected = detect_commands(Path(root)) if root else Commands()
    return (*Settings(commands=detected).shell_commands(), *project_commands(project))


def untrusted(project: Path, commands: Iterable[str]) -> tuple[str, ...]:
    return tuple(command for command in dict.fromkeys(commands) if not is_trusted(project, [command]))
