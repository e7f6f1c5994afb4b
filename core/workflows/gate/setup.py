"""All that a gate starts from. It is stored in the run's first event."""

from plenum.core.formats.plan import Plan, Problem
from plenum.core.values import Frozen

VALIDATOR = "hypothesis-validator"
EVALUATOR = "plan-evaluator"
ADVERSARY = "plan-adversary"
AUDITOR = "sprint-contract-auditor"
INTEGRATOR = "review-integrator"
LEAD = "lead"
ROLES = (VALIDATOR, EVALUATOR, ADVERSARY, AUDITOR, INTEGRATOR)
SEATS = (*ROLES, LEAD)


class Version(Frozen):
    """The plan as it was given, or after a revision."""

    text: str
    plan: Plan
    problems: tuple[Problem, ...]


class Setup(Frozen):
    file: str
    """As the person named it, from the run's directory."""
    version: Version
    profile: str
    reason: str
    overridden: bool = False
    briefs: dict[str, str]
    """Each role's prompt."""
    root: str | None = None
    """The repository that the inspectors may read, from the run's directory."""
    project: str = ""
    """Its conventions and its files."""
