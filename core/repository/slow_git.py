"""Watches a git command that takes long: says what it waits for, and ends it if that hangs or nobody waits any more."""

import subprocess
import threading
import time

from plenum.core.errors import CannotRun
from plenum.core.repository.processes import end, family
from plenum.core.status import listener
from plenum.core.text.plain import one_line

IDLE_SECONDS = 60.0
"""There is no limit on a filter that is at work, however large its files."""


def watch(
    process: "subprocess.Popen[bytes]",
    over: threading.Event,
    unwanted: threading.Event | None,
    every: float,
    limited: bool,
) -> CannotRun | None:
    """Until it is `over`. Gives the reason, if it was ended. One that is `limited` has a time limit of its own."""
    tell, seen, since = listener.get(), None, time.monotonic()
    try:
        while not over.is_set():
            if unwanted and unwanted.is_set():
                end(process)
                return CannotRun("git was interrupted. Resume to try again.")
            if (now := family(process.pid)) != seen or not now[1:]:
                seen, since = now, time.monotonic()
            if now[1:]:
                program = one_line(now[1].command.removeprefix("/bin/sh -c "))[:100]
                tell(f"git is waiting for {program}")
                if not limited and time.monotonic() - since > IDLE_SECONDS:
                    end(process)
                    return _hung(program)
            over.wait(every)
        return None
    finally:
        if seen:
            tell("")


def _hung(program: str) -> CannotRun:
    return CannotRun(
        f'git was stopped: it waited for "{program}", which did nothing for {IDLE_SECONDS:g} seconds. That may be a '
        "filter that wants a password, a lock or a server, and Plenum gives it no way to ask.\n"
        "See the filters with: git config --get-regexp ^filter\n"
        "Unlock or mend it, then resume or start again."
    )
