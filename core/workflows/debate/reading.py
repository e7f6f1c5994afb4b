"""With a repository, each seat reads before its blind position. It reads alone, and no other is told what it saw."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from plenum.core.engine.board import Line, Span, line
from plenum.core.engine.shapes import Fields, Words
from plenum.core.engine.steps import Chore, Turn
from plenum.core.journal.events import ChoreDone, Event, TurnFinished
from plenum.core.models.protocol import Capacity
from plenum.core.text.plain import one_line
from plenum.core.text.quotes import Source
from plenum.core.text.templates import Templates
from plenum.core.workflows.debate.state import State

if TYPE_CHECKING:
    from plenum.core.teamwork.tools.conversation import Conversation

_PROMPTS = Templates(Path(__file__).parent / "prompts", {"line": one_line})
MOST_TURNS = 10
MOST_CARRIED = 24_000
"""Characters of what a seat read that go with it into the debate, beside its notes."""


@dataclass
class _Reading:
    conversation: "Conversation"
    shown: list[Line]
    begun: bool = False
    notes: str = ""
    seen: dict[str, dict[int, str]] = field(default_factory=dict)
    """The lines that it was shown, by file and number."""


class Readings:
    def __init__(self, state: State) -> None:
        self._state = state
        self._by_seat: dict[str, _Reading] = {}

    def apply(self, event: Event) -> None:
        for seat, reading in self._by_seat.items():
            if not reading.conversation.apply(event):
                continue
            from plenum.core.teamwork.tools.reading import lines_shown

            reading.begun = True
            if isinstance(event, TurnFinished):
                self._state.models[seat, event.model] = None
            for file, number, text in lines_shown(event.result) if isinstance(event, ChoreDone) else ():
                reading.seen.setdefault(file, {})[number] = text
            if call := reading.conversation.held():
                reading.notes = call.input["summary"]
                call.answer("Kept.", rest=True)
            if why := reading.conversation.state not in ("running", "resting") and reading.conversation.why:
                reading.shown.append(line(Span(f"Its reading ended early: {why}", "warn"), hang=2))

    def prepare(self) -> None:
        """A reading that has not begun is made anew, since the question and the options can change until then."""
        state, stage = self._state, self._state.due()
        if not (state.setup.repository and stage and stage.task == "positions"):
            return
        for seat in filter(state.voters.__contains__, state.roster(stage)):
            if seat not in self._by_seat or not self._by_seat[seat].begun:
                shown: list[Line] = []
                system = [_PROMPTS.render("reading/table", state=state), state.voters[seat]]
                task = _PROMPTS.render("reading/task", seat=seat, options=state.shown_to(seat))
                conversation = _converse(seat, system, task, state.setup.repository, shown)
                self._by_seat[seat] = _Reading(conversation, shown)

    def work(self, seat: str) -> list[Turn | Chore]:
        return self._by_seat[seat].conversation.work() if seat in self._by_seat else []

    def lines(self, seat: str) -> list[Line]:
        return self._by_seat[seat].shown if seat in self._by_seat else []

    def carried(self, seat: str, capacity: Capacity) -> str:
        """What a seat takes into each of its turns. The files that its notes name come first."""
        reading = self._by_seat.get(seat)
        if not (reading and (reading.notes or reading.seen)):
            return ""
        room, passages = min(MOST_CARRIED, capacity.context_tokens // 6), dict[str, list[str]]()
        for file in sorted(reading.seen, key=lambda file: (file not in reading.notes, file)):
            for number, text in sorted(reading.seen[file].items()):
                if (room := room - len(text) - 6) > 0:
                    passages.setdefault(file, []).append(f"{number}\t{text}")
        return _PROMPTS.render("reading/carried", notes=reading.notes, passages=passages)

    def sources(self, seat: str) -> list[Source]:
        """Each line keeps its number. One that it did not read holds a NUL, so that no quote can run across it."""
        files = self._by_seat[seat].seen if seat in self._by_seat else {}
        return [
            Source(name=file, text="\n".join(lines.get(number, "\0") for number in range(1, max(lines) + 1)))
            for file, lines in sorted(files.items())
        ]


def _converse(seat: str, system: list[str], task: str, root: str, shown: list[Line]) -> "Conversation":
    """The tool loop is loaded only here, since most debates have no repository."""
    from plenum.core.teamwork.tools.conversation import Allowance, Conversation
    from plenum.core.teamwork.tools.reading import READ_TOOLS
    from plenum.core.teamwork.tools.spec import ToolSpec

    notes = Fields({"summary": Words("What bears on the decision, with exact quotes and their files.", 4_000)})
    about = "Stop reading, and keep your notes."
    tools = [*READ_TOOLS, ToolSpec("finish_task", about, notes, lambda _: "taking notes", held=True, closing=True)]
    return Conversation(f"read/{seat}", seat, system, task, tools, root, Allowance(MOST_TURNS), show=shown.append)
