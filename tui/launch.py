"""Opens the screen for the command line. Each function raises KeyboardInterrupt after Ctrl+C or a signal."""

import asyncio
import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence

from textual.screen import Screen

from plenum.core.engine.engine import Engine
from plenum.core.engine.run import Run
from plenum.core.errors import CannotRun
from plenum.core.session.session import Session
from plenum.tui.app import Plenum
from plenum.tui.guests.address import Address
from plenum.tui.terminal import painting_on_stdout, stopping_on_signals


def show_room(session: Session, engine: Engine, share: Address | None = None) -> Engine:
    """Gives the engine last shown, which is a fork's if the person went on with one. It is closed."""
    from plenum.tui.screens.live import LiveRoom

    return _show(session, lambda: LiveRoom(engine, share), engine) or engine


def show_home(session: Session, notices: Sequence[str] = ()) -> Engine | None:
    from plenum.tui.screens.home import Home

    return _show(session, Home, notices=notices)


def show_replay(session: Session, run: Run, speed: float) -> None:
    from plenum.tui.screens.replay import ReplayRoom

    _show(session, lambda: ReplayRoom(run, speed))


def show_recording(session: Session, run: Run, speed: float) -> None:
    from plenum.tui.screens.recording import RecordingRoom

    _show(session, lambda: RecordingRoom(run, speed))


def _show(
    session: Session, first: Callable[[], Screen[None]], engine: Engine | None = None, notices: Sequence[str] = ()
) -> Engine | None:
    async def run() -> Plenum:
        app = None
        try:
            app = Plenum(session, first, notices)
            with _responsive(), stopping_on_signals(app.action_interrupt):
                await app.run_async()
            return app
        finally:
            # A room closes its own engine, but this one may never have had a room.
            if engine and not (app and app.engine):
                await engine.close()

    with painting_on_stdout():
        app = asyncio.run(run())
    if app.interrupted:
        raise KeyboardInterrupt
    if app.return_code:
        raise CannotRun('The screen failed, as shown above. Every finished turn is kept: "plenum resume" goes on.')
    return app.engine


@contextlib.contextmanager
def _responsive() -> Iterator[None]:
    """A setting of the whole interpreter, for as long as the screen is up."""
    interval = sys.getswitchinterval()
    # Keys are read and paint is written by other threads, and each would wait this long for its turn.
    sys.setswitchinterval(0.001)
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
