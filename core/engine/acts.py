"""What a person can do to a run. Each command is one class, with its help, its parsing and its effect."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, ClassVar, Generic, TypeVar, dataclass_transform

from plenum.core.frozen import frozen
from plenum.core.values import Json

S = TypeVar("S", contravariant=True)


@frozen
class Command:
    """Something that the input line takes."""

    usage: str
    """Such as `/fact TEXT`, or `@SEAT TEXT` for a line that starts with a seat's name."""
    help: str
    arguments: Sequence[str] = ()
    """Completions of what follows the name."""
    live: bool = False
    """It takes effect during a step instead of waiting for the end."""
    forks: bool = False
    """It is done to a copy of the run."""
    form: str | None = None
    """The dialog that a screen may open when nothing follows the name."""
    reads: bool = False
    """It reads files, which may take long. Its act has a `read`."""

    @property
    def name(self) -> str:
        return "@" if self.usage[0] == "@" else self.usage[1:].partition(" ")[0]


@dataclass_transform(kw_only_default=True)
class Act(Generic[S]):
    """A subclass's annotated fields are journaled under its tag, so none is ever renamed and a new one has a default.

    The class's keywords are those of `Command`. With no `usage` it is no command, and another's `parse` makes it.
    """

    tag: ClassVar[str]
    command: ClassVar[Command | None]
    by: str
    at: datetime
    run: str
    seq: int
    """Who did it, when, and its place in which journal. They are set before `apply`."""

    def __init_subclass__(cls, tag: str = "", **command: Any) -> None:
        cls.command = Command(**command) if command else None
        cls.tag = tag or (cls.command.name if cls.command else "")

    def __init__(self, **fields: Any) -> None:
        self.stored: Json = {"act": self.tag, **fields}
        vars(self).update(fields)

    @classmethod
    def completions(cls, state: S) -> Sequence[str] | None:
        """What may follow the command's name. None if the command makes no sense now."""
        return ()

    @classmethod
    def parse(cls, state: S, text: str) -> "Parsed":
        """Reads what follows the command's name. Raises `BadInput`, and changes nothing."""
        raise NotImplementedError

    @classmethod
    def read(cls, text: str, given_up: Callable[[], bool]) -> Callable[[S], "Parsed"]:
        """The slow part of `parse`, which may run in a thread and so has no state. It gives the rest."""
        raise NotImplementedError

    def apply(self, state: S) -> None:
        raise NotImplementedError


Parsed = tuple[Act[Any], str]
"""An act, and what it did in the past tense, for the timeline and the record."""
