"""The base class of every workflow."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

from plenum.core.engine.acts import Act, Command, Parsed
from plenum.core.engine.board import OUTCOME, Board, Details, GuestSide, Line, Vote
from plenum.core.engine.log import RunLog
from plenum.core.engine.steps import Chore, Step
from plenum.core.errors import BadInput, CannotRun
from plenum.core.frozen import frozen
from plenum.core.journal.events import Acted, ChoreDone, Entry, TurnFailed, TurnFinished, Upgraded
from plenum.core.journal.gist import Gist
from plenum.core.settings.model import Settings
from plenum.core.values import Json

S = TypeVar("S")
Viewer = Literal["chair", "room"]
"""Whom something is made for: the person at the keyboard, or everyone in a meeting."""
Handout = Literal["page", "minutes", "pre-read"]
"""The result on one page, all that was said, or what to read beforehand."""


@frozen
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


@frozen
class Outcome:
    status: str
    yes: bool
    """Decided, passed or built: exit code 0."""


@frozen
class Document:
    """A file that the engine keeps in step with the run, such as the decision record."""

    name: str
    text: str


class Workflow(ABC, Generic[S]):
    """One kind of run. Its state follows from the journal alone, with no I/O, clock or randomness.

    Only `check`, `refresh`, `perform`, `place`, `next_run` and the parsing of a command may touch files.
    """

    version: ClassVar[int] = 1
    """Goes up with any change under which an older journal would read differently."""
    acts: ClassVar[Sequence[type[Act[Any]]]] = ()
    takes_guests: ClassVar[bool] = False
    """It has `for_guests`."""
    undoable: ClassVar[bool] = True
    """False if steps change things that the journal cannot take back."""

    def __init__(self, run: RunLog) -> None:
        self.run = run
        self.written_in = run.started.version
        """The version that wrote the entries now being applied. A newer step or rule holds only from its own on."""
        self.state = self.begin(run.started.setup)

    @abstractmethod
    def begin(self, setup: Json) -> S:
        """The state before any progress."""

    @abstractmethod
    def take(self, entry: Entry) -> None:
        """Takes in one event of `Progress`. An act has had its own effect by now."""

    @abstractmethod
    def next(self) -> Step | None:
        """None when the run is over or waits for the person."""

    @abstractmethod
    def outcome(self) -> Outcome | None:
        """None until there is one."""

    @abstractmethod
    def seats(self) -> Sequence[str]:
        """Every seat that can be given a model."""

    @abstractmethod
    def board(self) -> Board: ...

    def details(self, ref: str) -> Details | None:
        """What opens for `board.METER`, `board.OUTCOME`, or the ref of a line or node."""
        return None

    def summary(self) -> Json:
        """Its part of the `--json` object."""
        return {}

    def gist(self) -> Gist:
        """What the run is found by: unless overridden, the words of its outcome. A change raises `GIST_VERSION`."""
        details = self.details(OUTCOME) if self.outcome() else None
        blocks = details.blocks if details else ()
        rows = (row for block in blocks for row in ([[block]] if isinstance(block, Line) else block.rows))
        return Gist(tuple(" ".join(cell.text for cell in row) for row in rows))

    def documents(self) -> Sequence[Document]:
        return ()

    def handout(self, kind: Handout) -> str | None:
        """Markdown for an export. None if this run has no such thing, or not yet."""
        return None

    def votes(self) -> Sequence[Vote]:
        """Each time that the seats cast ballots."""
        return ()

    def seen_by(self, viewer: Viewer) -> Self:
        """Itself, without what this viewer may not see. Nothing is shown or exported but through this."""
        return self

    def for_guests(self) -> GuestSide:
        raise NotImplementedError

    def shareable(self) -> Sequence[Entry]:
        """The entries that may leave in an exported journal."""
        return self.run.standing

    def migrate_key(self, key: str) -> str:
        """Today's key for work that an older version journaled under this one."""
        return key

    def check(self, command: str) -> None:
        """Raises `BadInput` if the command is refused whatever follows it."""
        return None

    def refresh(self) -> Parsed | None:
        """An act that takes in what has changed outside the run. It is asked for on resuming and on retrying."""
        return None

    async def perform(self, chore: Chore) -> Json:
        raise CannotRun(f'This run has no chore "{chore.name}". Upgrade Plenum to go on with it.')

    def place(self, document: str) -> Path:
        """Where a document goes when it is first written."""
        return Path(self.run.started.directory, document)

    def next_run(self, command: str, settings: Settings) -> Start:
        """The run that the board's `NextAction` of this command leads to."""
        raise BadInput("No run follows this one.")

    @classmethod
    def start_from(cls, order: Json, settings: Settings) -> Start:
        """A run of this kind, asked for by a workflow that cannot import this one because this one leads to it."""
        raise NotImplementedError

    def apply(self, entry: Entry) -> None:
        event = entry.event
        if isinstance(event, Upgraded):
            self.written_in = event.version
            return
        if isinstance(event, TurnFinished | TurnFailed | ChoreDone) and self.written_in < self.version:
            entry = replace(entry, event=event.model_copy(update={"key": self.migrate_key(event.key)}))
        elif isinstance(event, Acted) and (kind := next((a for a in self.acts if a.tag == event.act["act"]), None)):
            act = kind(**event.act)
            act.by, act.at, act.run, act.seq = event.by, entry.at, self.run.id, entry.seq
            act.apply(self.state)
        self.take(entry)

    def commands(self) -> list[Command]:
        """Those that make sense now."""
        offered = ((act.command, act.completions(self.state)) for act in self.acts if act.command)
        return [replace(command, arguments=arguments) for command, arguments in offered if arguments is not None]

    def parse(self, command: str, text: str) -> Parsed:
        self.check(command)
        return self.act_of(command).parse(self.state, text)

    def act_of(self, command: str) -> type[Act[Any]]:
        return next(act for act in self.acts if act.command and act.command.name == command)
