"""All that a build starts from. It is stored in the run's first event."""

from pydantic import Field

from plenum.core.formats.plan import Plan
from plenum.core.formats.profiles import Profile
from plenum.core.repository.branches import Origin
from plenum.core.settings.model import Commands, Gates, Settings
from plenum.core.values import Frozen, Json
from plenum.core.workflows.building.beads import Bead

SINGLE, WORKTREES, TEAM = "single", "worktrees", "team"


class Setup(Frozen):
    version: int = 1
    request: str = ""
    origin: Origin
    folder: str
    """The run's worktrees go in a folder of their own below it."""
    route: str
    template: str | None = None
    guidance: str = ""
    """The template's words to the lead."""
    profiles: dict[str, Profile]
    """By seat, the lead's too. With no plan, these are the seats that the lead may give work to."""
    reasons: dict[str, str] = Field(default_factory=dict)
    """Why each seat has its model."""
    plan: Plan | None = None
    """Its owners are seats. With None, the lead drafts it."""
    facts: Json | None = None
    """What the lead found out while routing."""
    gate: str | None = None
    """The run in which the person approved the plan."""
    skipped_gate: bool = False
    conditions: tuple[str, ...] = ()
    always_approve: bool = False
    """Every task needs its owner's plan approved, and not only the risky ones."""
    beads: tuple[Bead, ...] = ()
    beads_sync: bool = False
    commands: Commands
    gates: Gates
    untrusted: tuple[str, ...] = ()
    trusts: bool = False
    """The person passed --trust for those."""
    allow: tuple[str, ...] = ()
    auto: bool = False
    """Nobody is there to approve a command."""
    keys: tuple[str, ...] = ()
    """The variables that hold the keys of endpoints."""
    environment: tuple[str, ...] = ()
    """The variables that the user's config gives to commands."""
    no_sandbox: str | None = None
    """Why there is none."""
    prompt: str = ""
    check_in: float = 300

    def names(self, command: str) -> bool:
        """Whether the config or the person's plan holds this command. Any other was written by a model."""
        configured = Settings(commands=self.commands, gates=self.gates).shell_commands()
        return command in (*configured, *(self.plan.commands() if self.plan else ()))
