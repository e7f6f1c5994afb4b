"""The Python API. Each function does what the command of that name does with `--json`, and gives the same object."""

import asyncio
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from plenum.core.engine.commands import first_word
from plenum.core.engine.engine import Engine
from plenum.core.errors import BadInput
from plenum.core.formats.framing.read import read_framing
from plenum.core.session.session import Flags, Session
from plenum.core.settings.load import load_settings
from plenum.core.workflows.debate.start import DebateFlags, new_debate

Models = str | Mapping[str, str] | None


def run_debate(
    framing: str | Path,
    *,
    model: Models = None,
    perspectives: int | Sequence[str] | None = None,
    rounds: int | None = None,
    rule: str | None = None,
    evidence: Sequence[str | Path] = (),
    out: str | Path | None = None,
    steps: int | None = None,
    budget: float | None = None,
    max_tokens: int | None = None,
) -> dict[str, Any]:
    """Debate a file or a question. `model` is one name for all, or names by seat, with `*` for the rest.

    Raises `BadInput` before anything is spent. A run that starts and then halts is returned, and `halted` says why.
    """
    _check_amounts(steps=steps, budget=budget, max_tokens=max_tokens)
    seats = perspectives if perspectives is None or isinstance(perspectives, int | str) else ",".join(perspectives)
    paths = [str(evidence)] if isinstance(evidence, str | Path) else [str(path) for path in evidence]
    flags = DebateFlags(None if seats is None else str(seats), rounds, rule, paths, out)

    def start(session: Session) -> Engine:
        start = new_debate(read_framing(str(framing)), session.settings, flags)
        return session.start(start, Flags(_flags(model), budget, max_tokens))

    return _drive(start, lambda engine: engine.run_on(steps))


def resume_run(
    run: str | None = None,
    *,
    model: Models = None,
    steps: int | None = None,
    budget: float | None = None,
    max_tokens: int | None = None,
) -> dict[str, Any]:
    """Go on with a run, by default the latest."""
    _check_amounts(steps=steps, budget=budget, max_tokens=max_tokens)
    flags = Flags(_flags(model), budget, max_tokens)
    return _drive(lambda session: session.resume(run, flags), lambda engine: engine.run_on(steps))


def say_to_run(run: str, line: str) -> dict[str, Any]:
    """Step in to a paused run with a line such as `/fact …` or `/decide accept`.

    `/whatif` leaves the run as it is, and gives the fork, run to its end.
    """
    command, fact = first_word(line)
    if command.casefold() == "/whatif":
        return _drive(lambda session: session.fork(session.read(run), fact), lambda engine: engine.run_on())
    return _drive(lambda session: session.resume(run), lambda engine: engine.say(line))


def show_run(run: str | None = None) -> dict[str, Any]:
    """Where a run stands. No model is called."""
    session = Session(load_settings())
    with closing(session.store):
        return session.read(run).summary()


def _check_amounts(**amounts: float | None) -> None:
    """No cost is ever above a budget of NaN, so it would be no cap at all."""
    for name, amount in amounts.items():
        if amount is not None and not 0 <= amount < math.inf:
            raise BadInput(f"{name} is {amount}. Give 0 or more, or None for no limit.")


def _flags(model: Models) -> list[str]:
    by_seat = {"*": model} if isinstance(model, str) else model or {}
    return [name if seat == "*" else f"{seat}={name}" for seat, name in by_seat.items()]


def _drive(open_engine: Callable[[Session], Engine], command: Callable[[Engine], object]) -> dict[str, Any]:
    async def work() -> dict[str, Any]:
        session = Session(load_settings())
        with closing(session.store):
            engine = open_engine(session)
            try:
                command(engine)
                await engine.settle()
            finally:
                await engine.close()
            return engine.summary()

    return asyncio.run(work())
