"""What a build tells the review that follows it, and what a review tells the build that fixes its findings."""

from typing import Protocol, runtime_checkable

from plenum.core.values import Frozen


class Criterion(Frozen):
    id: str
    text: str
    checks: tuple[str, ...] = ()
    """The commands that passed for it during the build."""


class Intent(Frozen):
    title: str
    request: str = ""
    tasks: tuple[str, ...] = ()
    out_of_scope: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    criteria: tuple[Criterion, ...] = ()


@runtime_checkable
class HasIntent(Protocol):
    """A build, which a review may not import."""

    def intent(self) -> Intent | None: ...


class Proof(Frozen):
    """A test that code saw fail on the version under review."""

    path: str
    """A new file, from the repository's root."""
    content: str
    command: str
    output: str = ""


class Fix(Frozen):
    """A finding, as a builder needs it."""

    id: str
    title: str
    severity: str
    file: str
    line: int
    code: str
    scenario: str
    fix: str | None = None
    proof: Proof | None = None
    category: str = "correctness"
    found_by: tuple[str, ...] = ()


class FixOrder(Frozen):
    review: str
    """The run that found them."""
    base: str | None
    """What that review compared with. The next one does too."""
    commit: str
    """The version that was reviewed, where the fixes start."""
    fixes: tuple[Fix, ...]
    earlier: tuple[Fix, ...] = ()
    """Those of the rounds before. Their tests must go on passing."""
    round: int = 1
    unasked: bool = False
    """The build leads to the next review without a key press."""
    auto: bool = False
    """Nobody is there to answer."""
    template: str | None = None
    intent: Intent | None = None
    left: tuple[Fix, ...] = ()
    """Those that the person did not choose. They are not for the build, and the next review takes them over."""
    keeps_fixing: bool = False
    """What the next review finds is fixed too."""
    numbered: int = 0
    """How many finding ids have been given out."""
    uncommitted: bool = False
    """The branch starts with a commit of the person's uncommitted work."""
    paths: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    """What the first review kept to, and left out."""

    @property
    def findings(self) -> tuple[Fix, ...]:
        return (*self.earlier, *self.fixes, *self.left)
