"""The processes below one that Plenum started, and how much work they have done."""

import contextlib
import os
import signal
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_PROC = Path("/proc")


@dataclass(frozen=True)
class Process:
    id: int
    parent: int
    work: str
    """Changes whenever it has computed, read or written."""
    command: str


def family(id: int) -> list[Process]:
    """It comes first, then its children, then theirs. Empty where that cannot be told."""
    everyone = list(_from_proc() if (_PROC / "self/stat").exists() else _from_ps())
    found = [each for each in everyone if each.id == id]
    for parent in found:
        found += [each for each in everyone if each.parent == parent.id and each not in found]
    return found


def end(process: "subprocess.Popen[bytes]") -> None:
    """With all below it. It gets a moment first, in which git removes its locks."""
    below = family(process.pid)[1:]
    process.terminate()
    time.sleep(0.1)
    for each in below:
        with contextlib.suppress(OSError):
            os.kill(each.id, signal.SIGKILL)
    process.kill()


def _from_proc() -> Iterator[Process]:
    for folder in _PROC.glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):
            fields = (folder / "stat").read_bytes().rpartition(b")")[2].split()
            command = (folder / "cmdline").read_bytes().replace(b"\0", b" ").decode("utf-8", "replace").strip()
            moved = b""
            with contextlib.suppress(OSError):
                moved = (folder / "io").read_bytes()
            yield Process(int(folder.name), int(fields[1]), repr((fields[11:15], moved)), command)


def _from_ps() -> Iterator[Process]:
    words = ["ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "time=", "-o", "args="]
    try:
        listed = subprocess.run(words, capture_output=True, timeout=5, check=False).stdout
    except (OSError, subprocess.TimeoutExpired):
        return
    for row in (line.split(None, 3) for line in listed.decode("utf-8", "replace").splitlines()):
        if len(row) == 4 and row[0].isdigit() and row[1].isdigit():
            yield Process(int(row[0]), int(row[1]), row[2], row[3])
