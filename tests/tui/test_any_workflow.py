"""The room knows no workflow by name. This module is one that it has never met: forty chores, and then a sequel."""

import asyncio

import pytest

from plenum.core import workflows as kinds
from plenum.core.engine.board import Bar, Board, Details, Line, Meter, NextAction, Node, Pane, Span, line
from plenum.core.engine.workflow import Chore, Start, Step
from plenum.core.journal.events import ChoreDone
from plenum.core.session.session import Flags
from tests.tui.chair import seated

TASKS = [f"t{number}" for number in range(40)]
STALLS = "t30"


class Chores:
    def __init__(self, run):
        self.title, self.done = run.started.title, []

    def apply(self, entry):
        if isinstance(entry.event, ChoreDone):
            self.done.append(entry.event.key)

    def next(self):
        due = [Chore(id, "builder", f"running {id}", "run", {}) for id in TASKS if id not in self.done][:1]
        return Step("all", "Build", due) if due else None

    def seats(self):
        return ["builder"]

    def board(self, meeting):
        graph = tuple(
            Node(
                id,
                f"task {at}",
                "done" if id in self.done else "pending",
                (TASKS[at // 2],) * (at > 0),
                "builder",
                ref=id,
            )
            for at, id in enumerate(TASKS)
        )
        meter = Meter("Tasks", Line(), rows=(Bar("done", len(self.done), len(TASKS)),))
        notice = line(Span("A task needs you.", "warn")) if len(self.done) == TASKS.index(STALLS) else Line()
        next_action = (
            NextAction("Go on", "more", next_run=True, unasked=self.title == "First") if not self.next() else None
        )
        return Board(
            self.title, "", "Building", (Pane("builder"),), meter, graph, notice=notice, next_action=next_action
        )

    def details(self, ref, meeting):
        return Details(f"The diff of {ref}", ())

    def outcome(self):
        return None

    def commands(self):
        return []

    def documents(self):
        return []


class Kind:
    undoable = False
    begin = Chores

    def __init__(self):
        self.go = asyncio.Event()

    async def perform(self, run, chore):
        if chore.key == STALLS:
            await self.go.wait()
        return {}

    def next_run(self, run, command, session):
        return Start("chores", f"After {run.started.title}", {})


@pytest.fixture
def kind(monkeypatch):
    monkeypatch.setitem(kinds.MODULES, "chores", __name__)
    monkeypatch.setitem(globals(), "KIND", made := Kind())
    return made


async def test_forty_tasks_follow_the_work_scroll_and_open(session, kind):
    async with seated(session, session.start(Start("chores", "Build", {}), Flags(["sonnet"]))) as chair:
        assert "task 0" in chair.text and "task 39" not in chair.text and "Undo" not in chair.text
        await chair.press("space")
        await chair.see("◐ running t30")
        assert any("◐" in row and "task 30" in row for row in chair.rows) and "task 0 " not in chair.text
        assert "30/40" in chair.text and "A task needs you." in chair.text
        await chair.press("g", "home")
        await chair.press(*["down"] * 40)
        await chair.press("enter")
        assert "The diff of t39" in chair.text


async def test_running_on_leads_into_an_unasked_sequel_and_space_into_any_other(session, kind):
    kind.go.set()
    first = session.start(Start("chores", "First", {}), Flags(["sonnet"]))
    first.run_on()
    async with seated(session, first) as chair:
        await chair.until(lambda: "After First" in chair.text and "space  Go on" in chair.text)
        await chair.press("space")
        await chair.see("After After First")
        assert "0/40" in chair.text and not chair.engine.auto
    await session.resume(first.run.id).close()
