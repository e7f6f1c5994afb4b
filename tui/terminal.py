"""The terminal under the screen: where paint goes, and the signals that end or suspend Plenum."""

import asyncio
import contextlib
import io
import os
import signal
import sys
from collections.abc import Callable, Iterator
from typing import TextIO


class Signalled(KeyboardInterrupt):
    """Handled as Ctrl+C is, but with the exit code that a shell gives for this signal."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self.exit_code = 128 + number


@contextlib.contextmanager
def stopping_on_signals(stop: Callable[[], object]) -> Iterator[None]:
    """SIGTERM and SIGHUP call `stop`, and the block then ends in `Signalled`. Under nohup, SIGHUP stays ignored."""
    loop, received, handled = asyncio.get_running_loop(), list[int](), []

    def on_signal(number: int) -> None:
        received.append(number)
        # A closing terminal sends two, and the second must not cut the saving short.
        if len(received) == 1:
            stop()

    for number in (each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")):
        if signal.getsignal(number) != signal.SIG_IGN:
            with contextlib.suppress(NotImplementedError, RuntimeError):
                loop.add_signal_handler(number, on_signal, number)
                handled.append(number)
    try:
        yield
    finally:
        for number in handled:
            loop.remove_signal_handler(number)
        if received:
            raise Signalled(received[0])


class _Paint(io.StringIO):
    """Paint for a terminal that has closed is lost. An error would end Textual's writer and leave the app waiting."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self._stream = stream

    def isatty(self) -> bool:
        return self._stream.isatty()

    def fileno(self) -> int:
        return self._stream.fileno()

    def write(self, text: str) -> int:
        with contextlib.suppress(OSError):
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError:
            # Otherwise Python fails again as it flushes the stream at exit, and changes the exit code.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())


@contextlib.contextmanager
def painting_on_stdout() -> Iterator[None]:
    """Textual paints on `sys.__stderr__`, which may be a file. It also leaves its job-control handlers behind."""
    stderr = sys.__stderr__
    handlers = {each: signal.getsignal(each) for each in signal.Signals if each.name in ("SIGTSTP", "SIGCONT")}
    vars(sys)["__stderr__"] = _Paint(sys.stdout)
    try:
        yield
    finally:
        vars(sys)["__stderr__"] = stderr
        for number, handler in handlers.items():
            signal.signal(number, handler)


def suspend_job() -> None:
    """Returns once the job is in the foreground again, or at once where no shell could bring it back."""
    import termios

    handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
    # The whole group, as the terminal would: under `uv run`, the shell waits for Plenum's parent.
    os.killpg(0, signal.SIGTSTP)
    # After `bg`, this stops the job again until `fg`.
    with contextlib.suppress(termios.error):
        termios.tcdrain(0)
    signal.signal(signal.SIGTSTP, handler)
