"""Runs one shell command: for a limited time, with capped output and no keys. Nothing of it outlives it."""

import asyncio
import contextlib
import os
import re
import signal
from collections.abc import Collection, Mapping
from pathlib import Path

from plenum.core.errors import CannotRun
from plenum.core.repository.environment import masked, variables_for
from plenum.core.repository.sandbox import Sandbox
from plenum.core.text.plain import printable
from plenum.core.values import Frozen

MAX_SECONDS = 600
MAX_OUTPUT = 1_000_000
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
) -> Ran:
    """`keys` names more variables that hold one. A teammate's `own` command gets only harmless and `added` ones."""
    given = variables_for(keys, added, network, own) | _fixed(temp, bool(sandbox.name))
    own_programs = [str(worktree / folder) for folder in (".venv/bin", "node_modules/.bin")]
    given["PATH"] = os.pathsep.join([*own_programs, given.get("PATH", os.defpath)])
    given.pop("VIRTUAL_ENV", None)
    loop = asyncio.get_running_loop()
    temp.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        (theirs, _), (output, written) = pipes = os.pipe(), os.pipe()
        for end in (*pipes[0], *pipes[1]):
            stack.callback(os.close, end)
        try:
            process = await asyncio.create_subprocess_exec(
                *("sh", "-c", _LIFELINE, "sh", *sandbox.around(worktree, temp, network), "sh", "-c"),
                command.encode(),
                cwd=worktree,
                env=given | dict(variables or {}),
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


def _fixed(temp: Path, confined: bool) -> dict[str, str]:
    caches = {name: str(temp / "cache") for name in ("XDG_CACHE_HOME", "npm_config_cache") if confined}
    # Python trusts bytecode whose source has the same size and second, which a quick edit can have.
    return caches | {"TMPDIR": str(temp), "NO_COLOR": "1", "PAGER": "cat", "PYTHONDONTWRITEBYTECODE": "1"}
