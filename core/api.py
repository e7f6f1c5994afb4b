"""The Python API. Each function does what the command of that name does with `--json`, and gives the same object."""

import asyncio
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from plenum.core.engine.engine import Engine
from plenum.core.errors import BadInput
from plenum.core.formats.framing.read import read_framing
from plenum.core.session.held import held_back
from plenum.core.session.session import Flags, Session, model_flags
from plenum.core.settings.held import announcement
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
    include: Sequence[str | int] = (),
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
    parts = [str(include)] if isinstance(include, str | int) else [str(part) for part in include]

    with _session() as session:
        start = new_debate(read_framing(str(framing), parts), session.settings, flags)
        _warn(*announcement(held_back()), *start.notices)
        return _drive(session, session.start(start, _flags(model, budget, max_tokens)), steps)


def resume_run(
    run: str | None = None,
    *,
    model: Models = None,
    steps: int | None = None,
    budget: float | None = None,
    max_tokens: int | None = None,
) -> dict[str, Any]:
    """Go on with a run, by default the latest, and into the run that it leads to without a key press."""
    _check_amounts(steps=steps, budget=budget, max_tokens=max_tokens)
    with _session() as session:
        _warn(*announcement(held_back()))
        return _drive(session, session.resume(run, _flags(model, budget, max_tokens)), steps)


def say_to_run(run: str, line: str, *, by: str | None = None) -> dict[str, Any]:
    """Step in to a run, paused or open elsewhere, with a line such as `/fact …` or `/decide accept`.

    `/whatif` leaves the run as it is, and gives the fork, run to its end.
    """
    with _session() as session:
        _warn(*announcement(held_back()))
        said = session.say(run, line, by)
        if said.engine:
            return asyncio.run(session.drive(said.engine, chain=False)).summary()
        return (found := session.read(said.run)).summary(found.audience)


def show_run(run: str | None = None) -> dict[str, Any]:
    """Where a run stands. No model is called."""
    with _session() as session:
        return session.read(run).summary()


def _check_amounts(**amounts: float | None) -> None:
    """No cost is ever above a budget of NaN, so it would be no cap at all."""
    for name, amount in amounts.items():
        if amount is not None and not 0 <= amount < math.inf:
            raise BadInput(f"{name} is {amount}. Give 0 or more, or None for no limit.")


def _warn(*notices: str) -> None:
    for notice in notices:
        warnings.warn(notice, stacklevel=3)


def _flags(model: Models, budget: float | None, max_tokens: int | None) -> Flags:
    return Flags(model_flags({"*": model} if isinstance(model, str) else model or {}), budget, max_tokens)


@contextmanager
def _session() -> Iterator[Session]:
    session = Session(load_settings())
    with closing(session.store):
        yield session


def _drive(session: Session, engine: Engine, steps: int | None) -> dict[str, Any]:
    engine.run_on(steps)
    return asyncio.run(session.drive(engine, chain=True)).summary()
