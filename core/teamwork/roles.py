"""Which model suits which work, and why a seat has the model that it has."""

from typing import Literal

from plenum.core.engine.log import EVERY_SEAT, RunLog
from plenum.core.formats.profiles import Profile
from plenum.core.journal.events import Configured
from plenum.core.settings.model import Settings
from plenum.core.values import Frozen

Work = Literal["lead", "design", "root-cause", "security-audit", "cross-cutting-plan", "scanning", "triage"]

_BY_WORK: dict[Work, tuple[str, str]] = {
    "lead": ("opus", "the lead coordinates and judges"),
    "design": ("opus", "design weighs trade-offs"),
    "root-cause": ("opus", "a hard root cause takes long reasoning"),
    "security-audit": ("opus", "a security audit must think like an attacker"),
    "cross-cutting-plan": ("opus", "a cross-cutting plan must hold the whole in view"),
    "scanning": ("haiku", "scanning is much reading at low stakes"),
    "triage": ("haiku", "triage is much sorting at low stakes"),
}


class Role(Frozen):
    """A seat, with the model that suits it."""

    seat: str
    profile: Profile
    model: str
    reason: str


def cast(seat: str, profile: Profile, settings: Settings, work: Work | None = None, model: str | None = None) -> Role:
    """A teammate never inherits the lead's model."""
    if seat in settings.models:
        model, reason = settings.models[seat], "the config names it"
    elif model:
        reason = "the template names it"
    elif profile.model:
        model, reason = profile.model, "its profile names it"
    else:
        model, reason = _BY_WORK[work] if work else ("sonnet", "the default for a teammate")
    return Role(seat=seat, profile=profile, model=model, reason=reason)


def why_model(run: RunLog, seat: str, by_role: str) -> str:
    """A role's model applies only where nobody chose one and Claude is the default."""
    first = next((entry.event for entry in run.standing[:2] if isinstance(entry.event, Configured)), Configured())
    started_with = first.models.get(seat) or first.models.get(EVERY_SEAT)
    if {seat, EVERY_SEAT} & first.chosen.keys() or run.model_of(seat) != started_with:
        return "your choice"
    return by_role if seat in first.models else "the default model"
