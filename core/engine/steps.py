"""The work that a workflow asks for: turns and chores, in steps."""

from collections.abc import Callable, Sequence

from plenum.core.frozen import frozen
from plenum.core.models.protocol import Capacity, Reply, Request
from plenum.core.values import Json

LOST = "lost"
"""The key under which a checked reply lists what could not be read of it."""


class Unfit(Exception):
    """A reply cannot be used. The message goes back to the model, and to the person if it happens again."""


@frozen
class Turn:
    key: str
    """Made of what the turn is, never of a count of other work. A turn still due after it failed halts the run."""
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


@frozen
class Chore:
    """Carried out by `Workflow.perform`. One that a crash cut short is carried out again."""

    key: str
    seat: str | None
    doing: str
    """For the seat's pane, such as `reading src/app.py`."""
    name: str
    arguments: Json
    background: bool = False
    """A timer: it is not shown, and a step that is halting does not wait for it."""


@frozen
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
