"""All that a build starts from. It is stored in the run's first event."""

from pydantic import Field

from plenum.core.formats.plan import Plan
from plenum.core.formats.profiles import Profile
from plenum.core.repository.workspace import Workspace
from plenum.core.settings.model import Gates, Settings
from plenum.core.values import Json
from plenum.core.workflows.building.beads import Bead
from plenum.core.workflows.review.handover import FixOrder

SINGLE, WORKTREES, TEAM = "single", "worktrees", "team"


class Setup(Workspace):
    version: int = 1
    request: str = ""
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
    gates: Gates
    untrusted: tuple[str, ...] = ()
    trusts: bool = False
    """The person passed --trust for those."""
    allow: tuple[str, ...] = ()
    auto: bool = False
    """Nobody is there to approve a command."""
    prompt: str = ""
    check_in: float = 300
    detected: bool = False
    """The commands were worked out from the repository, since no config names any."""
    tried: Json = Field(default_factory=dict)
    """The result of the `baseline` chore and its commit, if routing has performed it already."""
    project_trusted: bool = False
    """A teammate's own command runs in the sandbox without asking."""
    typed_checks: tuple[str, ...] = ()
    knowledge: str = ""
    """The project's instructions for agents, and a list of its files."""
    findings: tuple[str, ...] = ()
    """What the gate found, beyond its conditions."""
    fix: FixOrder | None = None

    @property
    def given_commands(self) -> tuple[str, ...]:
        """Those of the config and of the person's plan."""
        configured = Settings(commands=self.commands, gates=self.gates).shell_commands()
        return (*configured, *(self.plan.commands() if self.plan else ()))

    @property
    def standing_risk(self) -> str | None:
        """Why every task needs its owner's plan approved, if it does."""
        return f"Every task of a {self.template} team needs approval" if self.always_approve else None

    def names(self, command: str) -> bool:
        """Whether the config or the person's plan holds this command. Any other was written by a model."""
        return command in (*self.given_commands, *self.typed_checks)
