"""What the notice bar says about the engine."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from plenum.core.engine.board import Line, Span, line
from plenum.core.engine.engine import Engine
from plenum.core.engine.log import Moment
from plenum.core.engine.spend import dollars
from plenum.core.text.plain import counted, one_line

AHEAD = {"preparing": "◐ preparing", "ready": "✓ next step ready"}


def holdups(engine: Engine) -> Iterator[Line]:
    if len(engine.run.timeline) == 1:
        yield from (line(Span(notice, "warn"), hang=2) for notice in engine.notices)
    for text, why in engine.returned:
        yield line(Span(f"✗ {one_line(text)}: ", "bad"), why, hang=2)
    if engine.reading:
        yield line(Span(f"◐ Reading {one_line(', '.join(engine.reading.values()))}…", "warn"), hang=2)
    if engine.halt:
        fix = (
            " Or raise it here, with /budget."
            if engine.halt.why == "budget" and "budget" in engine.halt.message
            else ""
        )
        yield line(Span("! Stopped: ", "bad"), engine.halt.message + fix, hang=2)
    if waiting := [one_line(typed.text) for typed in engine.run.waiting.values()]:
        yield line(Span("Waiting for the step to end: ", "warn"), "  ·  ".join(waiting), hang=2)
    if engine.swapped and (engine.progress or len(engine.run.timeline) <= 2):
        yield line(Span(engine.swapped, "warn"), hang=2)
    if engine.progress:
        yield line(Span(f"◐ {engine.progress}", "warn"))
    elif engine.step and not engine.activities and engine.due():
        yield line(Span("◐ Opening the models…", "dim"))


def at_work(engine: Engine) -> Line:
    seats = list(dict.fromkeys(activity.seat for activity in engine.activities if activity.seat))
    return line(Span("◐ Wait for the AI: ", "warn"), ", ".join(seats), hang=2) if seats else Line()


def with_look_ahead(lines: Sequence[Line], engine: Engine, with_waste: bool) -> list[Line]:
    """It ends the last line, since a row of its own would come and go with every step."""
    *above, last = [each for each in lines if each.spans] or [Line()]
    said = [AHEAD[engine.ahead]] if engine.ahead else []
    if (thrown := engine.run.discarded).calls and with_waste:
        said.append(f"{dollars(thrown.cost) if thrown.cost else counted(thrown.calls, 'call')} discarded")
    gap = "   " if last.spans else ""
    return [*above, replace(last, spans=(*last.spans, Span(gap + " · ".join(said), "dim"))) if said else last]


def looking_back(timeline: Sequence[Moment], moment: int, key: str) -> Line:
    where = Span(f"Looking back at {moment + 1} of {len(timeline)}: ", "warn")
    return line(where, Span(timeline[moment].label, "strong"), Span(f" · {key} returns", "dim"))
