"""What the inspectors read of the repository. A lane asks in place of its verdict, and later lanes see it too."""

import re
from dataclasses import dataclass

from plenum.core.engine.board import Line, Span, line
from plenum.core.engine.shapes import Fields, Items, Maybe, Pick, Shape, Words
from plenum.core.engine.steps import Chore, Unfit
from plenum.core.models.protocol import Capacity
from plenum.core.teamwork.tools.reading import READ_TOOLS, lines_shown
from plenum.core.teamwork.tools.spec import Exact
from plenum.core.text.plain import one_line
from plenum.core.text.quotes import Source
from plenum.core.values import Json

READ = "read"
"""The field of a reply."""
MOST_TURNS, MOST_AT_ONCE = 2, 8
_LONGEST, _MOST_SHOWN = 12_000, 100_000
_TOOLS = {tool.name: tool for tool in READ_TOOLS}
_LINES = re.compile(r"([1-9][0-9]{0,8})(?: *[-–:,] *([1-9][0-9]{0,8})?)?")


class _Pattern(Exact):
    def read(self, value: object, at: object) -> str:
        return value if isinstance(value, str) else ""


_ONE: dict[str, Shape] = {
    "tool": Pick(list(_TOOLS)),
    "path": Words("A file or folder, from the repository's root. Empty for the whole.", 300, needed=False),
    "pattern": _Pattern("For search, a regular expression. Otherwise empty."),
    "lines": Words("Such as 40-120. Empty for all.", 20, needed=False),
}
WANTED = Items(Fields(_ONE), MOST_AT_ONCE, about="What to read before you judge.", needed=True, whole=True)
OFFERED = Maybe(WANTED)


def checked(wanted: list[Json]) -> list[Json]:
    """Each as its tool's input. Raises `Unfit`."""
    if len(wanted) > MOST_AT_ONCE:
        raise Unfit(f'"{READ}" takes {MOST_AT_ONCE} items at most')
    found = []
    for one in wanted:
        if not (lines := _LINES.fullmatch(one["lines"])) and one["lines"]:
            raise Unfit(f'"lines" must be empty or a range such as 40-120, and not "{one["lines"][:20]}"')
        first, last = (int(number) if number else None for number in (lines.groups() if lines else (None, None)))
        given = {"path": one["path"], "pattern": one["pattern"], "line": first, "end_line": last, "ignore_case": False}
        found.append({"tool": one["tool"], "input": given})
    return found


@dataclass(eq=False)
class Lookup:
    key: str
    lane: str
    """The key of the lane that asked."""
    seat: str
    tool: str
    input: Json
    result: Json | None = None

    @property
    def doing(self) -> str:
        return one_line(_TOOLS[self.tool].doing(self.input)[:200])

    def chore(self, root: str) -> Chore:
        return Chore(self.key, self.seat, self.doing, self.tool, {"root": root, "limit": _LONGEST} | self.input)

    def line(self) -> Line:
        if self.result and self.result["error"]:
            return line(Span("✗ ", "bad"), self.doing, Span(f"  {one_line(self.result['text'][:300])}", "warn"), hang=2)
        return line(Span(f"· {self.doing}  {self.result['note'] if self.result else ''}".rstrip(), "dim"), hang=2)


def shown(lookups: list[Lookup], capacity: Capacity) -> list[tuple[str, str]]:
    """What was asked and what came of it, in order. Where not all fit, the latest are kept."""
    room, kept = 0 if capacity.small else min(_MOST_SHOWN, capacity.context_tokens), dict[str, str]()
    for one in reversed(lookups):
        if one.result and one.doing not in kept and room > 200:
            text = one.result["text"]
            kept[one.doing] = text if len(text) <= room else f"{text[:room]}\n[There is no room for the rest.]"
            room -= len(text)
    return list(reversed(kept.items()))


def sources(lookups: list[Lookup]) -> list[Source]:
    """Each line keeps its number. One that nobody read holds a NUL, so that no quote can run across it."""
    files: dict[str, dict[int, str]] = {}
    for file, number, text in (row for one in lookups if one.result for row in lines_shown(one.result)):
        files.setdefault(file, {})[number] = text
    return [
        Source(name=file, text="\n".join(lines.get(number, "\0") for number in range(1, max(lines) + 1)))
        for file, lines in files.items()
    ]
