"""One process drives a run."""

from pathlib import Path

from plenum.core.errors import CannotRun


class Locked(CannotRun):
    """Another process drives the run."""


class RunLock:
    """A lock of the operating system's, so it lapses the moment that its process dies."""

    def __init__(self, folder: Path, run: str) -> None:
        from filelock import FileLock, Timeout

        try:
            (folder / "holds").mkdir(exist_ok=True)
            self._lock = FileLock(folder / "holds" / run, thread_local=False)
            self._lock.acquire(timeout=0)
        except Timeout:
            raise Locked(
                f'Run {run} is open in another Plenum. Quit that one first, or only look: "plenum show {run}".'
            ) from None
        except OSError as error:
            raise CannotRun(
                f"Run {run} cannot be locked in {folder}: {error.strerror}. Mend that and resume."
            ) from error

    def release(self) -> None:
        self._lock.release()
