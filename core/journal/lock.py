"""One process drives a run."""

import sys
from collections.abc import Callable
from pathlib import Path

from plenum.core.errors import CannotRun


class Locked(CannotRun):
    """Another process drives the run."""


class RunLock:
    """A lock of the operating system's, so it lapses the moment that its process dies."""

    def __init__(self, folder: Path, run: str) -> None:
        try:
            (folder / "holds").mkdir(exist_ok=True)
            self.release = _locked(folder / "holds" / run)
        except (BlockingIOError, TimeoutError):
            raise Locked(
                f'Run {run} is open in another Plenum. Quit that one first, or only look: "plenum show {run}".'
            ) from None
        except OSError as error:
            raise CannotRun(
                f"Run {run} cannot be locked in {folder}: {error.strerror}. Mend that and resume."
            ) from error


def _locked(path: Path) -> Callable[[], None]:
    """Gives what lets go of it. filelock is slow to import, so it serves only where there is no `flock`."""
    if sys.platform != "win32":
        import fcntl

        file = path.open("ab")
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            file.close()
            if isinstance(error, BlockingIOError):
                raise
        else:
            return file.close
    from filelock import FileLock

    lock = FileLock(path, thread_local=False)
    lock.acquire(timeout=0)
    return lock.release
