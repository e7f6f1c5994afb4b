"""What a workflow shows: panes, a meter and a graph. Every workflow has this shape, so there is one room screen.

Every string here is literal text and may hold anything; whoever draws it passes it through `plain.printable`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Literal

from plenum.core.frozen import frozen

Tone = Literal["plain", "dim", "strong", "good", "warn", "bad"]
NodeState = Literal["pending", "due", "done", "failed", "skipped"]

METER = "meter"
"""The ref of the opened meter."""
OUTCOME = "outcome"
"""The ref of where the run stands, which is what `show` prints and what a what-if compares."""


@frozen
class Span:
    text: str
    tone: Tone = "plain"
    colour: int | None = None
    """An option's place in the legend. It keeps that colour everywhere."""


@frozen
class Line:
    """A paragraph, wrapped by whoever draws it."""

    spans: tuple[Span, ...] = ()
    ref: str | None = None
    """What Enter or a click opens: a key for `Workflow.details`."""
    hang: int = 0
    """The indent of its rows after the first."""
    heading: bool = False

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


def line(*parts: str | Span, ref: str | None = None, hang: int = 0) -> Line:
    return Line(tuple(Span(part) if isinstance(part, str) else part for part in parts), ref, hang)


def heading(text: str) -> Line:
    return Line((Span(text, "strong"),), heading=True)


@frozen
class Table:
    header: tuple[Line, ...]
    rows: tuple[tuple[Line, ...], ...]


@frozen
class Details:
    """Something opened: a claim, a node, the meter, the outcome."""

    title: str
    blocks: tuple[Line | Table, ...]


@frozen
class Pane:
    seat: str
    badge: Line = Line()
    """A few characters on where the seat stands, such as `A → C`."""
    headline: str = ""
    """Its latest word in one line. It stays in view when nothing else fits."""
    lines: tuple[Line, ...] = ()
    """All that it has said, oldest first. The reply that is still arriving goes below."""
    absent: str | None = None
    """Why its latest turn failed."""
    aside: bool = False
    """It serves the table and does not vote, as the facilitator does."""
    idle: bool = False
    """It has nothing to do, so those who have get its space."""


@frozen
class Bar:
    label: str
    value: int
    total: int
    colour: int | None = None
    threshold: int | None = None
    """The value that meets the rule."""
    faint: bool = False
    """A figure to compare with, such as the blind vote."""


@frozen
class Meter:
    title: str
    headline: Line
    brief: Line = Line()
    """The whole meter in one line, for a small screen."""
    rows: tuple[Bar | Line, ...] = ()
    """The most important first."""


@frozen
class Node:
    id: str
    """The key of its turn or chore, if it has one, so that it can be drawn as running."""
    label: str
    """Nodes that run side by side under one label, as the turns of a step do, may share a row."""
    state: NodeState
    after: tuple[str, ...] = ()
    owner: str | None = None
    critical: bool = False
    note: Line = Line()
    ref: str | None = None


@frozen
class Choice:
    id: str
    name: str
    colour: int
    votes: str = ""
    """Who backs it now, for the dialog in which people decide."""


@frozen
class Card:
    """One choice, in the view that is arranged by choice."""

    choice: Choice
    tag: str
    """Such as `leads`."""
    lines: tuple[Line, ...]
    """The most important first."""
    backed: bool = True
    """Where room is short, a choice that nobody backs gets less of it."""


@frozen
class Vote:
    label: str
    firsts: dict[str, Choice | None]
    """Each seat's first choice; None if it was absent."""

    def count(self, choice: Choice | None) -> int:
        return sum(first == choice for first in self.firsts.values())


@frozen
class NextAction:
    """A command that the room puts forward once no step is due."""

    label: str
    command: str
    """The command's name, without its slash."""
    typed_only: bool = False
    """Space only types it, so that one press too many cannot carry it out."""
    next_run: bool = False
    """It starts the next run of the chain, through `Workflow.next_run`, and is no act."""
    unasked: bool = False
    """With --auto, or with no screen, that run starts without a key press."""
    before_step: bool = False
    """It is put forward even though a step is due."""


@frozen
class Consent:
    """The lines that one key says to what the notice asks. Each is None if it must be typed, or makes no sense."""

    label: str
    yes: str | None
    no: str | None
    no_label: str = "Refuse"


@frozen
class Board:
    title: str
    question: str
    stage: str
    """Such as `Round 2 of 3 · respond`."""
    panes: tuple[Pane, ...]
    meter: Meter
    graph: tuple[Node, ...]
    """In an order in which every node follows those that it comes after."""
    choices: tuple[Choice, ...] = ()
    round: str = ""
    """The meeting's clock starts again when this changes."""
    notice: Line = Line()
    """What the person should know or do now."""
    next_action: NextAction | None = None
    consent: Consent | None = None
    recommended: str | None = None
    """The id of the choice that accepting would take."""
    hidden: bool = False
    """Positions are hidden from the room, so a reply that is still arriving is hidden too."""
    standing: tuple[Line, ...] = ()
    """Where things stand, for below the panes. The most important first."""
    cards: tuple[Card, ...] = ()
    page: Details | None = None
    """Shown with the cards, or alone if there are none: what the room should read first, or the outcome."""
    finished: bool = False
    """The page is the outcome, and the room turns to it."""
    people: tuple[str, ...] = ()
    """The roster of the room."""
    awaited: tuple[str, ...] = ()
    """Those on it who have yet to cast a ballot."""


@frozen
class GuestForm:
    id: str
    label: str
    prompt: str
    line: str
    """What the chair would type for it, with `{text}`, and `{about}` if it has targets."""
    targets: Mapping[str, str] = field(default_factory=dict)
    """What it can be about, each with its label."""


@frozen
class GuestSide:
    """What a workflow offers guests beside its board's cards."""

    forms: Sequence[GuestForm]
    join: str
    leave: str
    vote: str
    """These three are lines with `{name}`; the last also has `{choice}` and `{text}`. None may start a step."""
    abstain: str
    round: int
    """How many votes have been revealed."""
    voted: frozenset[str]
    """In folded case, since the roster may spell a name otherwise than its guest does."""
    briefing: Sequence[Line | Table]
    standing: Sequence[Line]
    evidence: Sequence[tuple[str, str]]
    refs: frozenset[str]
    """All that a guest may open."""

    def has_voted(self, name: str) -> bool:
        return name.casefold() in self.voted
