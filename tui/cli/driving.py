"""Drives a run from the command line: in the room if there is a terminal, and otherwise to its end."""

import asyncio
import os
import sys
from collections.abc import Coroutine
from typing import Any

import click

from plenum.core.engine.board import OUTCOME
from plenum.core.engine.engine import Engine
from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Start, Viewer
from plenum.core.errors import BadInput
from plenum.core.session.held import held_back
from plenum.core.session.session import Flags, Session
from plenum.core.settings.held import announcement
from plenum.core.settings.load import load_settings
from plenum.tui.cli import interrupted_code
from plenum.tui.cli.options import RunOptions
from plenum.tui.cli.printing import print_details, print_json, remark
from plenum.tui.guests.address import Address
from plenum.tui.terminal import stopping_on_signals


def open_session() -> Session:
    session = Session(load_settings())
    click.get_current_context().call_on_close(session.store.close)
    return session


def flags_of(options: RunOptions) -> Flags:
    if _address(options) and (options.as_json or not has_screen()):
        raise BadInput('--share needs the room\'s screen. With none, start the run, then use "plenum share".')
    return Flags(options.models, options.budget, options.max_tokens, options.meeting or bool(_address(options)))


def _address(options: RunOptions) -> Address | None:
    """Any flag about the address means that the run is to be shared."""
    address = Address(options.host, options.port, options.public_url)
    return address if options.share or address != Address() else None


def start_and_drive(session: Session, start: Start, options: RunOptions) -> int:
    """Start a run, drive it, print its result, and give the exit code."""
    return drive(session, session.start(start, flags_of(options)), options)


def drive(session: Session, engine: Engine, options: RunOptions) -> int:
    engine.notices = [*announcement(held_back()), *engine.notices]
    on_screen = not options.as_json and has_screen()
    if options.auto or options.steps is not None or not on_screen:
        engine.run_on(options.steps)
    try:
        if on_screen:
            from plenum.tui.launch import show_room

            _tell_notices(engine)
            engine = show_room(session, engine, _address(options))
        else:
            engine = settle(session, engine, chain=True)
    except KeyboardInterrupt as interrupt:
        engine = session.engine or engine
        if options.as_json:
            print_json(engine.summary())
        remark(f"Interrupted. Every finished turn is kept. Go on with: plenum resume {engine.run.id}")
        return interrupted_code(interrupt)
    return finish(engine, options.as_json)


def finish(engine: Engine, as_json: bool, report: bool = True) -> int:
    run, halt = engine.run, engine.halt
    if report and as_json:
        print_json(engine.summary())
    elif report:
        print_outcome(run, engine.viewer)
    if halt:
        remark(halt.message)
    if halt and halt.why == "input":
        remark(f"If a flag can mend that, give it to: plenum resume {run.id}")
    elif halt or engine.due():
        remark(f"Go on with: plenum resume {run.id}")
    elif not run.workflow.outcome():
        remark(f"It waits for you. Open it with: plenum resume {run.id}")
    elif next_action := engine.view().board().next_action:
        remark(f"Next: {next_action.label.lower()}. Open the run in a terminal with: plenum resume {run.id}")
    return engine.exit_code


def print_outcome(run: Run, viewer: Viewer = "chair") -> None:
    if details := run.view(viewer).details(OUTCOME):
        print_details(details)


def settle(session: Session, engine: Engine, chain: bool = False) -> Engine:
    """Run what may run, with progress on stderr, and close the engine. Raises `KeyboardInterrupt`."""
    from plenum.tui.cli.progress import Progress

    def watch(watched: Engine) -> Coroutine[Any, Any, None]:
        _tell_notices(watched)
        return Progress(watched).show()

    async def work() -> Engine:
        task = asyncio.current_task()
        assert task
        with stopping_on_signals(task.cancel):
            return await session.drive(engine, chain, watch)

    try:
        return asyncio.run(work())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


def _tell_notices(engine: Engine) -> None:
    for notice in engine.notices:
        remark(notice)


def has_screen() -> bool:
    """A framing may have come down a pipe; the keys then come from the terminal itself."""
    if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        return False
    if not os.isatty(0):
        try:
            os.dup2(os.open("/dev/tty", os.O_RDONLY), 0)
        except OSError:
            return False
    return True


def home(context: click.Context) -> int:
    if not has_screen():
        click.echo(context.get_help())
        return 0
    from plenum.tui.launch import show_home

    engine = show_home(open_session(), announcement(held_back()))
    return finish(engine, as_json=False) if engine else 0
