"""Where a run's commands run: its worktrees, as this process knows them."""

import asyncio
import contextlib
import threading
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, ParamSpec, TypeVar

from plenum.core.errors import CannotRun
from plenum.core.repository.branches import Origin, Repository
from plenum.core.repository.checkout import Checkout
from plenum.core.repository.git import GitFailed, unwanted
from plenum.core.repository.installer_settings import hidden_from_setup
from plenum.core.repository.sandbox import Sandbox, find_sandbox
from plenum.core.repository.shell import Ran, run_command
from plenum.core.repository.worktree import Worktree
from plenum.core.repository.worktree_folders import worktree_name
from plenum.core.settings.model import Commands
from plenum.core.status import saying
from plenum.core.values import Frozen


class Workspace(Frozen):
    """What a run needs in order to run commands on a repository. It is stored in the run's first event."""

    origin: Origin
    folder: str
    """The run's worktrees go in a folder of their own below it."""
    commands: Commands
    keys: tuple[str, ...] = ()
    """The variables that hold the keys of endpoints."""
    environment: tuple[str, ...] = ()
    """The variables that the user's config gives to commands."""
    setup_reads: tuple[str, ...] = ()
    """The hidden paths that the user's config opens to setup."""
    no_sandbox: str | None = None
    """Why there is none."""
    unready: bool = False
    """The person chose to go on though a command cannot run yet."""


@dataclass(frozen=True)
class Place:
    """A worktree, and what it must hold before a chore starts in it."""

    worktree: str
    base: str
    tree: str


P = ParamSpec("P")
T = TypeVar("T")
W = TypeVar("W", bound=Workspace)


async def blocking(work: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
    """In a thread. Cancelling waits for it, so that the next chore never meets it halfway, but ends a slow git."""
    cancelled = threading.Event()

    def in_thread() -> T:
        unwanted.set(cancelled)
        return work(*arguments, **named)

    task = asyncio.ensure_future(asyncio.to_thread(in_thread))
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        cancelled.set()
        await asyncio.gather(task, return_exceptions=True)
        raise


class Worktrees(Generic[W]):
    def __init__(self, setup: W, run: str, directory: Path) -> None:
        self.setup, self.run, self.directory = setup, run, directory
        self.repository, self.folder = Repository(setup.origin), Path(setup.folder, run)
        self._worktrees: dict[str, Worktree] = {}
        self._sandbox: Sandbox | None = None
        self._checkout = Checkout(Path(setup.origin.root), Path(setup.origin.git_dir))
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    @contextlib.asynccontextmanager
    async def at(self, place: Place, afresh: bool = False) -> AsyncIterator[Worktree]:
        """The worktree, holding just that. One that is missing or half made is made again."""
        if not (worktree := self._worktrees.get(place.worktree)):
            name = worktree_name(self.run, place.worktree)
            worktree = self._worktrees[place.worktree] = Worktree(self.repository, self.folder, name)
        async with self._locks[place.worktree]:
            if afresh or not worktree.ready:
                await self._make(worktree, place.base)
            if worktree.holds != (place.base, place.tree):
                try:
                    await blocking(worktree.restore, place.base, place.tree)
                except GitFailed:
                    # A command may have left it in a state that git cannot undo.
                    await self._make(worktree, place.base)
                    await blocking(worktree.restore, place.base, place.tree)
            yield worktree

    async def _find_sandbox(self) -> Sandbox:
        """One that works is looked for only once."""
        if not (self._sandbox and self._sandbox.name):
            self._sandbox = await blocking(find_sandbox)
        return self._sandbox

    async def command(
        self,
        worktree: Worktree,
        command: str,
        variables: Mapping[str, str] | None = None,
        network: bool = False,
        own: bool = False,
        script: str | None = None,
    ) -> Ran:
        sandbox = await self._find_sandbox()
        if not (sandbox.name or self.setup.no_sandbox):
            raise CannotRun(f"This run began with a sandbox, and now {sandbox.detail}. Mend that, then resume.")
        worktree.holds = None
        return await run_command(
            command,
            worktree.path,
            worktree.temp,
            sandbox,
            network=network,
            keys=self.setup.keys,
            own=own,
            added=self.setup.environment,
            variables=variables,
            checkout=self._checkout,
            shared=self.folder / "caches",
            setup=network and command == self.setup.commands.setup,
            reads=self.setup.setup_reads,
            script=script,
        )

    async def _make(self, worktree: Worktree, commit: str) -> None:
        await blocking(worktree.create, commit)
        if command := self.setup.commands.setup:
            with saying("running setup in a new worktree"):
                ran = await self.command(worktree, command, network=True)
            # On the team's own work a failure is theirs, and the checks and tests that follow will show it.
            if ran.code != 0 and commit == self.setup.origin.commit and not self.setup.unready:
                hidden = hidden_from_setup(ran.output) if self._sandbox and self._sandbox.name else None
                raise CannotRun(
                    f'The setup command "{command}" {ran.ending}.\n{ran.brief(1_500).output.strip()}\n'
                    f"{hidden or 'Mend the cause, or set commands.setup in .plenum/config.yaml.'} Then resume."
                )
        await blocking(worktree.mark_ready)
