"""What the engine asks of a workflow.

Glossary:
    run      one use of a workflow, and its journal
    seat     an agent in a run
    turn     one reply from a seat's model
    chore    work with no model: a tool call, a git command
    step     the turns and chores between two presses of Space
    act      a person stepping in
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from plenum.core.engine.board import Board, Details
from plenum.core.journal.events import Entry
from plenum.core.models.protocol import Capacity, Reply, Request
from plenum.core.values import Json

if TYPE_CHECKING:
    from plenum.core.engine.run import Run
    from plenum.core.session.session import Session


class Unfit(Exception):
    """A reply cannot be used. The message goes back to the model, and to the person if it happens again."""


@dataclass(frozen=True)
class Start:
    """What a workflow needs to start a run."""

    kind: str
    title: str
    setup: Json
    roles: Mapping[str, str] = field(default_factory=dict)
    """The model that suits each seat. It applies when nobody chose one and Claude is the default."""
    notices: Sequence[str] = ()
    labels: Json = field(default_factory=dict)
    """Fields for the run's JSON that its workflow does not know, such as the route that led to it."""


@dataclass(frozen=True)
class Turn:
    key: str
    """Unique in the run. If a turn is still due after it failed, the run halts and `resume` repeats it."""
    seat: str
    request: Callable[[Capacity], Request]
    read: Callable[[Reply], Json]
    """Checks a reply and gives what is journaled. Raises `Unfit`."""
    spoken: frozenset[str] = frozenset()
    """The fields of a structured reply that are prose, shown as they arrive."""
    tries: int = 2
    """How often an unfit reply is asked for in all."""
    bulk: Sequence[tuple[str, int]] = ()
    """The name and length of each source in the request. If any is given, a request that cannot fit is refused."""
    growth: Callable[[Capacity], int] = lambda _: 0
    """Tokens that later turns will add to this request, and that must fit as well."""


@dataclass(frozen=True)
class Chore:
    """Carried out by the workflow's `Kind`. One that a crash cut short is carried out again."""

    key: str
    seat: str | None
    doing: str
    """For the seat's pane, such as `reading src/app.py`."""
    name: str
    arguments: Json
    background: bool = False
    """A timer: it is not shown, and a step that is halting does not wait for it."""


@dataclass(frozen=True)
class Step:
    id: str
    """The step lasts while `next` gives this id. Work that is no longer listed is stopped."""
    label: str
    work: Sequence[Turn | Chore]
    """All that is due now, running or not."""
    then: Sequence[Turn] = ()
    """Turns that are known to follow within this step, so that the budget can allow for them."""
    unasked: bool = False
    """It starts without a key press, as the answer to a question does."""


@dataclass(frozen=True)
class Outcome:
    status: str
    yes: bool
    """Decided, passed or built: exit code 0."""


@dataclass(frozen=True)
class Document:
    """A file that the engine keeps in step with the run, such as the decision record."""

    name: str
    text: str


@dataclass(frozen=True)
class Command:
    """Something that the input line takes."""

    name: str
    """Without its slash. `@` stands for a line that starts with a seat's name."""
    usage: str
    help: str
    arguments: Sequence[str] = ()
    """Completions of what follows the name."""
    live: bool = False
    """It takes effect during a step instead of waiting for the end."""


@dataclass(frozen=True)
class Act:
    data: Json
    """Tagged by its field `act`. A workflow ignores tags that it does not know; `model` is the engine's."""
    summary: str


class Workflow(Protocol):
    """A run's state. It follows from the entries applied and nothing else: no I/O, clock or randomness."""

    def apply(self, entry: Entry) -> None:
        """Take in one event of `Progress`."""

    def next(self) -> Step | None:
        """None when the run is over or waits for the person."""

    def outcome(self) -> Outcome | None:
        """None until there is one."""

    def seats(self) -> Sequence[str]:
        """Every seat that can be given a model."""

    def commands(self) -> Sequence[Command]:
        """Those that make sense now."""

    def board(self, meeting: bool) -> Board: ...

    def details(self, ref: str, meeting: bool) -> Details | None:
        """`board.METER`, `board.OUTCOME`, or the ref of a line or node."""

    def documents(self) -> Sequence[Document]: ...

    def summary(self) -> Json:
        """Its part of the `--json` object."""


@runtime_checkable
class Leading(Protocol):
    """A `Kind` whose runs lead into others, as routing leads into the team that it chose."""

    def next_run(self, run: "Run", command: str, session: "Session") -> Start:
        """The next run, for the board's offer of that command."""


class Kind(Protocol):
    """A workflow's dealings with the world. Only these may touch files or programs."""

    undoable: bool
    """False if steps change things that the journal cannot take back."""

    def begin(self, run: "Run") -> Workflow:
        """The state before any progress, from `run.started.setup`."""

    def interpret(self, run: "Run", command: str, text: str) -> Act:
        """What a line asks for. Raises `BadInput`, and changes nothing."""

    async def perform(self, run: "Run", chore: Chore) -> Json: ...

    def place(self, run: "Run", name: str) -> Path:
        """Where a document goes when it is first written."""
