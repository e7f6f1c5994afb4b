"""Runs one shell command: for a limited time, with capped output and no keys. Nothing of it outlives it."""

import asyncio
import contextlib
import os
import re
import shlex
import signal
from collections.abc import Collection, Mapping
from pathlib import Path

from plenum.core.errors import CannotRun
from plenum.core.repository.caches import cache_variables, compiled
from plenum.core.repository.checkout import Checkout
from plenum.core.repository.environment import masked, variables_for
from plenum.core.repository.installed_tools import forget_tools, search_path
from plenum.core.repository.installer_settings import installer_files, ssh_agent
from plenum.core.repository.isolation import follow_corepack, has_a_venv, installs_packages, isolated, venv_step
from plenum.core.repository.keyless_filter import keyless_settings
from plenum.core.repository.sandbox import Sandbox
from plenum.core.repository.visibility import view_for
from plenum.core.repository.worktree_folders import GIT_SETTINGS, support_folder
from plenum.core.text.plain import printable
from plenum.core.values import Frozen

MAX_SECONDS = 600
MAX_OUTPUT = 1_000_000
# Python trusts bytecode whose source has the same size and second, which a quick edit can have.
_FIXED = {"PAGER": "cat", "PYTHONDONTWRITEBYTECODE": "1"}
_COLOURS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
# Plenum holds the other end of this shell's stdin. However Plenum ends, kill -9 included, the read returns.
_LIFELINE = 'exec 3<&0 </dev/null; (read -r _ <&3; kill -9 0) >/dev/null 2>&1 & exec "$@" 3<&-'


class Ran(Frozen):
    command: str
    code: int | None
    """None if it ran out of time."""
    output: str

    @property
    def ending(self) -> str:
        return "was stopped at the time limit" if self.code is None else f"ended with exit code {self.code}"

    def brief(self, characters: int = 12_000) -> "Ran":
        """With the start and the end of its output, where the cause of a failure usually is."""
        if (surplus := len(self.output) - characters) <= 0:
            return self
        head, tail = self.output[: characters // 3], self.output[-(characters - characters // 3) :]
        return self.model_copy(update={"output": f"{head}\n… {surplus:,} characters left out …\n{tail}"})


class _Capture:
    def __init__(self, pipe: int) -> None:
        self._pipe, self._head, self._tail, self._dropped = pipe, bytearray(), bytearray(), 0
        os.set_blocking(pipe, False)

    def read(self) -> bool:
        try:
            data = os.read(self._pipe, 1 << 16)
        except BlockingIOError:
            return False
        if not data:
            asyncio.get_running_loop().remove_reader(self._pipe)
        room = MAX_OUTPUT // 2 - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        if (surplus := len(self._tail) - MAX_OUTPUT // 2) > 0:
            del self._tail[:surplus]
            self._dropped += surplus
        return bool(data)

    def text(self) -> str:
        # Bounded, since a process that left the group may still be writing.
        for _ in range(32):
            if not self.read():
                break
        gap = f"\n… {self._dropped:,} bytes left out …\n".encode() if self._dropped else b""
        return _COLOURS.sub("", (self._head + gap + self._tail).decode("utf-8", "replace"))


async def run_command(
    command: str,
    worktree: Path,
    temp: Path,
    sandbox: Sandbox,
    *,
    network: bool = False,
    keys: Collection[str] = (),
    own: bool = False,
    added: Collection[str] = (),
    variables: Mapping[str, str] | None = None,
    seconds: float = MAX_SECONDS,
    checkout: Checkout | None = None,
    shared: Path | None = None,
    setup: bool = False,
    reads: Collection[str] = (),
    script: str | None = None,
) -> Ran:
    """`keys` names more variables that hold one. A teammate's `own` command gets only harmless and `added` ones.

    The project's `setup` alone sees the settings of installers and the paths in `reads`, and fills the `shared` caches.
    A `script` runs in the command's place, with all that the command would get.
    """
    support, opened = support_folder(temp), [Path(path).expanduser() for path in reads if setup]
    installs, caches = setup or installs_packages(command), shared or temp.with_name(f"{temp.name}.caches")

    def prepare() -> tuple[list[str], dict[str, str], str | None]:
        temp.mkdir(parents=True, exist_ok=True)
        given = variables_for(keys, added, network, own) | (agent := ssh_agent(opened))
        # The person opens a path to the sandbox by naming it: in a command, or in a variable that they pass on.
        named = [path for name in added if name in given for path in search_path(name)]
        named += [] if own else _paths_in(command)
        step = None
        if checkout:
            given = isolated(given, command, worktree, temp, support, checkout, installs)
            step = venv_step(command, worktree, temp, support) if installs else None
            if not own:
                follow_corepack(command, support)
        given |= _FIXED | {"TMPDIR": str(temp)}
        given |= _git_variables(checkout, worktree, temp, bool(sandbox.name))
        if not sandbox.name:
            return [], given, step
        given |= cache_variables(temp, caches, setup)
        if not network and has_a_venv(worktree):
            # `uv run` would try to install again, and cannot.
            given["UV_NO_SYNC"] = "1"
        compiled(caches).mkdir(parents=True, exist_ok=True)
        view = view_for(
            worktree,
            checkout,
            writable=[temp, compiled(caches), *[caches] * setup],
            readable=[caches],
            opened=[*opened, *map(Path, agent.values())],
            named=named,
            installers=installer_files(given) if setup else (),
            support=support,
        )
        return sandbox.around(view, network), given, step

    try:
        around, given, step = prepare()
    except OSError as error:
        raise CannotRun(f"A command could not be prepared: {error}. Mend that and resume.") from None
    given |= variables or {}
    if step and (made := await _run(step, around, worktree, given, seconds)).code != 0:
        return made.model_copy(update={"command": command})
    ran = (await _run(script or command, around, worktree, given, seconds)).model_copy(update={"command": command})
    if ran.code != 0:
        # The person may now install what was missing.
        forget_tools()
    return ran


def _git_variables(checkout: Checkout | None, worktree: Path, temp: Path, sandboxed: bool) -> dict[str, str]:
    settings = keyless_settings(support_folder(temp)) if sandboxed else {}
    if (own := support_folder(temp) / GIT_SETTINGS).exists():
        settings[f"includeIf.gitdir:worktrees/{worktree.name}.path"] = str(own)
    if sandboxed and checkout and (checkout.git_dir / "lfs").is_dir():
        # Even `git status` makes LFS write to its store, which is out of reach here.
        settings["lfs.storage"] = f"{temp}/lfs"
    variables = {"GIT_CONFIG_COUNT": str(len(settings))} if settings else {}
    for number, (key, value) in enumerate(settings.items()):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables


async def _run(command: str, around: list[str], worktree: Path, given: dict[str, str], seconds: float) -> Ran:
    loop = asyncio.get_running_loop()
    with contextlib.ExitStack() as stack:
        (theirs, _), (output, written) = pipes = os.pipe(), os.pipe()
        for end in (*pipes[0], *pipes[1]):
            stack.callback(os.close, end)
        try:
            process = await asyncio.create_subprocess_exec(
                *("sh", "-c", _LIFELINE, "sh", *around, "sh", "-c"),
                command.encode(),
                cwd=worktree,
                env=given,
                stdin=theirs,
                stdout=written,
                stderr=written,
                start_new_session=True,
            )
        except OSError as error:
            raise CannotRun(
                f"A command could not be started with sh: {error.strerror}. Mend that and resume."
            ) from None
        capture = _Capture(output)
        loop.add_reader(output, capture.read)
        stack.callback(loop.remove_reader, output)
        try:
            code: int | None = await asyncio.wait_for(process.wait(), seconds)
        except TimeoutError:
            code = None
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.wait()
        return Ran(command=command, code=code, output=printable(masked(_relative(capture.text(), worktree), worktree)))


def _relative(output: str, worktree: Path) -> str:
    """So that a test has one name in every worktree, and a model reads paths that its tools take."""
    return re.sub(
        rf"(?:file://)?{re.escape(str(worktree))}(/(?=[\w.@])|(?![\w-]))", lambda at: "" if at[1] else ".", output
    )


def _paths_in(command: str) -> list[Path]:
    try:
        words = shlex.split(command)
    except ValueError:
        return []
    found = (re.fullmatch(r"(?:[\w-]+=)?(~?/.*?);?", word) for word in words)
    return [Path(each[1]).expanduser() for each in found if each]
