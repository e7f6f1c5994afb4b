"""What a run is found by, and what lists say of it."""

from plenum.core.frozen import frozen

GIST_VERSION = 2
"""Goes up with any change to what a workflow puts in its gist, so that the stored ones are made again."""


@frozen
class Gist:
    lines: tuple[str, ...] = ()
    """What a search matches, and shows when it does."""
    chosen: str | None = None
    hypothetical: bool = False
    """It is a what-if on which no person has decided."""
