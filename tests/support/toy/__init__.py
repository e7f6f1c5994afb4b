"""A workflow that Plenum has never met: forty chores, a command that skips one, and then another such run."""

import asyncio
from dataclasses import dataclass, field

from plenum.core.engine.acts import Act
from plenum.core.engine.board import Bar, Board, Details, Line, Meter, NextAction, Node, Pane, Span, line
from plenum.core.engine.steps import Chore, Step
from plenum.core.engine.workflow import Outcome, Start, Workflow
from plenum.core.errors import BadInput
from plenum.core.journal.events import ChoreDone

TASKS = [f"t{number}" for number in range(40)]


@dataclass
class State:
    stalls: str | None
    done: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)

    @property
    def left(self):
        return [id for id in TASKS if id not in self.done and id not in self.skipped]


class Skip(Act[State], usage="/skip TASK", help="Leave a task out", live=True):
    task: str

    @classmethod
    def completions(cls, state):
        return state.left or None

    @classmethod
    def parse(cls, state, text):
        if text not in state.left:
            raise BadInput(f"{text} is not left to do.")
        return cls(task=text), f"skipped {text}"

    def apply(self, state):
        state.skipped[self.task] = self.by


class Toy(Workflow[State]):
    acts, undoable = (Skip,), False

    def begin(self, setup):
        return State(setup.get("stalls"))

    def take(self, entry):
        if isinstance(entry.event, ChoreDone):
            self.state.done.append(entry.event.key)

    def next(self):
        due = [Chore(id, "builder", f"running {id}", "run", {}) for id in self.state.left[:1]]
        return Step("all", "Build", due) if due else None

    def outcome(self):
        return None if self.state.left else Outcome("done", yes=True)

    def seats(self):
        return ["builder"]

    def board(self):
        state, title = self.state, self.run.started.title
        graph = tuple(
            Node(id, f"task {at}", "done" if id in state.done else "pending", (TASKS[at // 2],) * (at > 0), ref=id)
            for at, id in enumerate(TASKS)
        )
        meter = Meter("Tasks", Line(), rows=(Bar("done", len(state.done), len(TASKS)),))
        notice = line(Span("A task needs you.", "warn")) if state.left[:1] == [state.stalls] else Line()
        action = None if state.left else NextAction("Go on", "more", next_run=True, unasked=title == "First")
        return Board(title, "", "Building", (Pane("builder"),), meter, graph, notice=notice, next_action=action)

    def details(self, ref):
        return Details(f"The diff of {ref}", ())

    def summary(self):
        return {"done": len(self.state.done), "skipped": self.state.skipped}

    async def perform(self, chore):
        if chore.key == self.state.stalls:
            await asyncio.Event().wait()
        return {}

    def next_run(self, command, settings):
        return Start("toy", f"After {self.run.started.title}", {})
