"""The help: the keys as they are bound now, the commands that the run takes, and what the marks mean."""

from collections.abc import Iterable, Mapping, Sequence

from plenum.core.engine.acts import Command
from plenum.core.engine.board import Details, Line, Span, Table, heading, line
from plenum.tui import keys
from plenum.tui.drawing.graph import CRITICAL, MARKS
from plenum.tui.drawing.meter import FAINT, THRESHOLD

MOVING = (("↑ ↓", "Move through the lines; also PgUp, PgDn, Home, End"), ("enter", "Open the marked line"))
BY_OPTION = (
    ("votes", "● a first choice for this option   ○ one that went elsewhere"),
    ("points", "+ for it   − against it   ✗ it breaks a constraint   • a voter's reason"),
    ("seats", "A → C it voted for A at first, and now for C"),
)


def help_details(screen: str, bound: Mapping[str, str], commands: Sequence[Command]) -> Details:
    listed = [(keys.shown(bound[action.id]), action.help) for action in keys.ACTIONS if screen in action.screens]
    seats = [("1–9", "Go to a seat")] if screen in keys.WATCHING else []
    blocks: list[Line | Table] = [heading("Keys"), _table([*listed, *seats, ("tab", "Go to the next panel"), *MOVING])]
    if commands:
        blocks += [heading("Commands"), _table((command.usage, command.help) for command in commands)]
    if seats:
        states = "   ".join(f"{mark} {state}" for state, (mark, _) in MARKS.items())
        graph = f"{states}   {CRITICAL} on the critical path"
        meter = f"{THRESHOLD} what the rule needs   {FAINT} a figure to compare with"
        blocks += [heading("Marks"), _table([*BY_OPTION, ("graph", graph), ("meter", meter)])]
    return Details("Help", tuple(blocks))


def _table(rows: Iterable[tuple[str, str]]) -> Table:
    return Table((), tuple((line(Span(name, "strong")), line(text)) for name, text in rows))
