"""From a framing, flags and settings to the start of a run. Flags beat the framing, which beats the config."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from plenum.core.engine.workflow import Start
from plenum.core.errors import BadInput, suggestion
from plenum.core.formats.evidence import load_evidence
from plenum.core.formats.framing.model import Framing
from plenum.core.formats.framing.perspectives import perspective_names
from plenum.core.formats.records import place_record
from plenum.core.repository.files import readable_root
from plenum.core.settings.model import Settings
from plenum.core.text.paths import nearest_existing, typed_path
from plenum.core.workflows.debate.seats import seat_for
from plenum.core.workflows.debate.setup import Revisit, Rule, Setup

RULES: dict[str, Rule] = {
    "unanimous": "unanimous",
    "two-thirds": "two-thirds",
    "synthesis": "synthesis",
    "evidence": "evidence",
    "100%": "unanimous",
    "2/3": "two-thirds",
}
_RECORD_NUMBER = re.compile(
    r"(?i)^(?:\[?(?:\w+-)?\w*DR[-_ ]?#?\d+(?:\]|[.:]| [-–—])?|\d{1,4}[.:]|0\d+(?: [-–—])?) +(?=\S)"
)
"""Such as `18.` or `ADR-0002:`. The new record has a number of its own."""


@dataclass(frozen=True)
class DebateFlags:
    perspectives: str | None = None
    """A preset, `3`, `5` or `7`, or names with commas between."""
    rounds: int | None = None
    rule: str | None = None
    evidence: Sequence[str] = ()
    out: Path | str | None = None
    revisits: Revisit | None = None
    repository: str | None = None


def new_debate(framing: Framing, settings: Settings, flags: DebateFlags = DebateFlags()) -> Start:
    if flags.perspectives is not None:
        names = perspective_names(flags.perspectives)
    else:
        names = framing.perspectives or perspective_names(settings.perspectives or "3")
    rounds = settings.rounds if flags.rounds is None else flags.rounds
    if not 2 <= rounds <= 5:
        raise BadInput(f"A debate takes 2 to 5 rounds, not {rounds}.")
    rule, out = _rule(settings.rule if flags.rule is None else flags.rule), _folder(flags.out or settings.out)
    if out is None:
        _folder(place_record(Path.cwd(), framing.title, date.today()).parent)
    title = _RECORD_NUMBER.sub("", framing.title) if framing.record else framing.title
    seatings = [seat_for(name, Path.cwd()) for name in names]
    evidence = load_evidence([*framing.evidence, *flags.evidence])
    setup = Setup(
        framing=framing.model_copy(update={"title": title, "evidence": tuple(each.name for each in evidence.sources)}),
        seats=tuple(seating.seat for seating in seatings),
        rounds=rounds,
        rule=rule,
        evidence=tuple(evidence.sources),
        out=out,
        revisits=flags.revisits,
        repository=None if flags.repository is None else readable_root(flags.repository),
    )
    roles = {seating.seat.name: seating.model for seating in seatings if seating.model}
    notices = [*(notice for seating in seatings for notice in seating.notices), *evidence.notices]
    return Start("debate", title, setup.model_dump(mode="json"), roles, list(dict.fromkeys(notices)))


def _rule(typed: str) -> Rule:
    if rule := RULES.get("-".join(typed.casefold().replace("_", " ").split())):
        return rule
    raise BadInput(f'There is no rule "{typed}". {suggestion(typed, RULES)}')


def _folder(out: Path | str | None) -> str | None:
    """Checked now, so that a debate is not paid for and then has nowhere to go."""
    if out is None:
        return None
    folder = typed_path(out).absolute()
    nearest = nearest_existing(folder)
    if not nearest.is_dir():
        raise BadInput("This is not a folder, so the record cannot go in it. Give --out a folder.", str(nearest))
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise BadInput(
            "This folder cannot be written to, so the record cannot go in it. Give --out another.", str(nearest)
        )
    return str(folder)
