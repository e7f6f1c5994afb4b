"""The events of a run. Stored journals hold these, so a field is never renamed and a new one has a default."""

from datetime import datetime
from functools import cache
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from plenum.core.frozen import frozen
from plenum.core.models.protocol import Usage
from plenum.core.values import Frozen, Json


class Started(Frozen):
    type: Literal["started"] = "started"
    kind: str
    title: str
    setup: Json
    """All that the workflow starts from, files included: a run never reads its inputs twice."""
    directory: str
    """Where it was started. Its documents go there, wherever it is resumed, until it has `Moved`."""
    inode: str | None = None
    """The directory's device and inode, by which it is known under another name."""
    version: int = 1
    """Of its workflow."""
    labels: Json = Field(default_factory=dict)
    forked_from: str | None = None
    follows: str | None = None
    """The run and the moment that this one is the next run of, so that it is started only once."""


class Configured(Frozen):
    """Flags given at the start or on resuming. What is left out stays as it was."""

    type: Literal["configured"] = "configured"
    models: dict[str, str] = Field(default_factory=dict)
    """By seat. `*` is every seat, and replaces all earlier choices."""
    chosen: dict[str, str] = Field(default_factory=dict)
    """The part of `models` that the person asked for. The next run inherits it."""
    stands_for: dict[str, str] = Field(default_factory=dict)
    """The model that a name such as `local` came to, once it was opened."""
    meeting: bool | None = None
    budget: float | None = None
    max_tokens: int | None = None


class Upgraded(Frozen):
    """The entries from here on were written by a newer version of the workflow."""

    type: Literal["upgraded"] = "upgraded"
    version: int


class StepBegan(Frozen):
    type: Literal["step_began"] = "step_began"
    step: str
    label: str
    unasked: bool = False
    """It follows from the act or step before it, and is undone with that."""


class TurnFinished(Frozen):
    type: Literal["turn_finished"] = "turn_finished"
    key: str
    seat: str
    model: str
    reply: Json
    usage: Usage = Field(default_factory=Usage)
    """Of all its tries. The run's cost is counted from `Spent`, not from this."""
    prepared: str | None = None
    """Its fingerprint, if it was computed ahead."""


Failure = Literal["error", "unusable", "context_full"]


def _failure_of(cause: str) -> Failure:
    """Journals from before `TurnFailed.why` tell it only by these words."""
    if cause.startswith("Its reply could not be used"):
        return "unusable"
    return "context_full" if cause.startswith("The request filled the model's context") else "error"


class TurnFailed(Frozen):
    type: Literal["turn_failed"] = "turn_failed"
    key: str
    seat: str
    model: str
    cause: str
    why: Failure = Field(default_factory=lambda known: _failure_of(known.get("cause", "")))
    usage: Usage = Field(default_factory=Usage)
    prepared: str | None = None


class ChoreDone(Frozen):
    type: Literal["chore_done"] = "chore_done"
    key: str
    result: Json


class Acted(Frozen):
    """A person stepped in."""

    type: Literal["acted"] = "acted"
    by: str
    act: Json
    """Tagged by its field `act`."""
    summary: str
    """What they did, in the past tense, for the timeline and the record."""
    typed: int | None = None
    """The `Typed` event that this carries out."""
    aside: bool = False
    """A guest's arrival or vote. It is not on the timeline, no undo takes it back, and it ends no halt."""


class Typed(Frozen):
    """A line typed during a step. It waits for the step's end."""

    type: Literal["typed"] = "typed"
    by: str
    text: str


class Returned(Frozen):
    """A waiting line that could not be carried out when its time came."""

    type: Literal["returned"] = "returned"
    typed: int
    why: str


class Undone(Frozen):
    """The steps and acts from `since` on no longer count. What they cost still does."""

    type: Literal["undone"] = "undone"
    by: str
    since: int
    typed: int | None = None


class Spent(Frozen):
    """One call to a model, whatever came of it."""

    type: Literal["spent"] = "spent"
    seat: str
    model: str
    usage: Usage
    cost: float | None
    estimated: bool = False
    """It was stopped before the provider reported its usage."""
    prepared: str | None = None


class Held(Frozen):
    """A turn computed ahead. It counts only if the very same request falls due."""

    type: Literal["held"] = "held"
    fingerprint: str
    result: Annotated[TurnFinished | TurnFailed, Field(discriminator="type")]


class Discarded(Frozen):
    type: Literal["discarded"] = "discarded"
    fingerprints: tuple[str, ...]


class Filed(Frozen):
    """A document is about to be written, or has been. The digest tells our file from anyone else's."""

    type: Literal["filed"] = "filed"
    name: str
    path: str
    digest: str
    written: bool


class Unfiled(Frozen):
    """An undo took back all that a document said, so its file was removed."""

    type: Literal["unfiled"] = "unfiled"
    name: str


class Moved(Frozen):
    """The project's folder was renamed or moved. The paths in earlier entries are read as if it had always been."""

    type: Literal["moved"] = "moved"
    was: str
    now: str
    inode: str | None = None


class Halted(Frozen):
    """Why the run cannot go on by itself. The next step clears it."""

    type: Literal["halted"] = "halted"
    why: Literal["failure", "input", "budget"]
    message: str


class Shared(Frozen):
    """The link through which guests join. This and the next five never leave the store."""

    type: Literal["shared"] = "shared"
    token: str
    host: str
    port: int
    public_url: str | None = None
    open: bool = True


class Joined(Frozen):
    type: Literal["joined"] = "joined"
    guest: str
    """The digest of the secret that their browser holds."""
    name: str


class Removed(Frozen):
    type: Literal["removed"] = "removed"
    guest: str


class Sent(Frozen):
    """A guest's line, which waits for the chair."""

    type: Literal["sent"] = "sent"
    guest: str
    nonce: str
    """A request that is repeated after a dropped connection has the same one."""
    label: str
    text: str
    line: str
    anonymous: bool


class Seconded(Frozen):
    type: Literal["seconded"] = "seconded"
    guest: str
    item: int
    """The `Sent` events are numbered from 1."""
    on: bool


class Ruled(Frozen):
    """If it was admitted, the entry before this one is its act."""

    type: Literal["ruled"] = "ruled"
    item: int
    admitted: bool
    note: str = ""


OfGuests = Shared | Joined | Removed | Sent | Seconded | Ruled
Progress = StepBegan | TurnFinished | TurnFailed | ChoreDone | Acted | Upgraded
"""What workflows see, and what undo takes back."""

Event = (
    Progress
    | Started
    | Configured
    | Typed
    | Returned
    | Undone
    | Spent
    | Held
    | Discarded
    | Filed
    | Unfiled
    | Halted
    | Moved
    | OfGuests
)


@frozen
class Entry:
    seq: int
    at: datetime
    """In the time zone of the machine that wrote it."""
    event: Event


@cache
def _adapter() -> TypeAdapter[Event]:
    return TypeAdapter(Annotated[Event, Field(discriminator="type")])


def parse_event(text: str) -> Event:
    return _adapter().validate_json(text)
