"""Runs the git program: no shell, no prompt, no hook, and nothing written that was not asked for."""

import contextlib
import os
import signal
import subprocess
import threading
from collections.abc import Iterator, Mapping
from contextvars import ContextVar, copy_context
from pathlib import Path

from plenum.core.errors import CannotRun

# A hook that starts Plenum exports these. They would point every command at the hook's repository and index.
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_DIFF_SETTINGS = ("GIT_EXTERNAL_DIFF", "GIT_DIFF_OPTS")
_FIXED = {"LC_ALL": "C", "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0"}
_NO_ASKING = {"SSH_ASKPASS_REQUIRE": "never", "GCM_INTERACTIVE": "never"}
_CONFIG = ("-c", "core.fsmonitor=false", "-c", f"core.hooksPath={os.devnull}", "-c", "color.ui=false")
SLOW_SECONDS = 1.0

unwanted: ContextVar[threading.Event | None] = ContextVar("unwanted", default=None)
"""Its event is set once the work in this thread has been cancelled."""


class GitFailed(CannotRun):
    def __init__(self, command: str, said: str) -> None:
        self.said = said
        super().__init__(f"git {command} failed: {said or 'it gave no reason'}")


def git(
    folder: Path,
    *arguments: str,
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    ok: tuple[int, ...] = (0,),
    unattended: float | None = None,
) -> bytes:
    """What the command printed. An exit code that is not in `ok` raises `GitFailed`.

    `unattended` is for a command that starts ssh or a signer: it gets no terminal to ask on, and that many seconds.
    """
    inherited = {name: value for name, value in os.environ.items() if name not in (*_REDIRECTS, *_DIFF_SETTINGS)}
    try:
        process = subprocess.Popen(
            ["git", "-C", str(folder), "--no-pager", *_CONFIG, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**inherited, **_FIXED, **(_NO_ASKING if unattended else {}), **(env or {})},
            start_new_session=bool(unattended),
        )
    except FileNotFoundError:
        raise CannotRun("The git program was not found. Install git, and put it on your PATH.") from None
    with process, _watched(process, limited=bool(unattended)):
        try:
            printed, said = process.communicate(stdin, unattended)
        except BaseException as error:
            if unattended and os.name == "posix":
                with contextlib.suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            if isinstance(error, subprocess.TimeoutExpired):
                raise GitFailed(arguments[0], f"there was no answer in {unattended:g} seconds") from None
            raise
    if process.returncode not in ok:
        raise GitFailed(arguments[0], said.decode("utf-8", "replace").strip())
    return printed


@contextlib.contextmanager
def _watched(process: "subprocess.Popen[bytes]", limited: bool) -> Iterator[None]:
    """What it raises is no `GitFailed`, which callers may take for an answer, or try again."""
    over, reasons = threading.Event(), list[CannotRun]()

    def wait() -> None:
        if not over.wait(SLOW_SECONDS):
            from plenum.core.repository.slow_git import watch

            reasons.extend(filter(None, [watch(process, over, unwanted.get(), SLOW_SECONDS, limited)]))

    watcher = threading.Thread(target=copy_context().run, args=(wait,), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        over.set()
        watcher.join()
    if reasons:
        raise reasons[0]


def git_line(folder: Path, *arguments: str) -> str | None:
    """A one-line answer, or None if git has none."""
    try:
        return os.fsdecode(git(folder, *arguments)).removesuffix("\n") or None
    except GitFailed:
        return None


def commit_of(folder: Path, revision: str) -> str | None:
    """The id of the commit that a person named. Whatever they typed, it is never read as an option."""
    if revision.startswith(("-", "^")) or "\0" in revision:
        return None
    # In two steps, because a suffix would become part of a search such as `:/fix`.
    found = git_line(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", revision)
    return found and git_line(folder, "rev-parse", "--verify", "--quiet", f"{found}^{{commit}}")
