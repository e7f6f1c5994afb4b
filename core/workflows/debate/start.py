"""From a framing, flags and settings to the start of a run. Flags beat the framing, which beats the config."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from plenum.core.engine.commands import known_seat
from plenum.core.engine.workflow import Start
from plenum.core.errors import BadInput, suggestion
from plenum.core.formats.evidence import Evidence, load_evidence, reading_notes
from plenum.core.formats.framing.model import NO_SUBJECT, Framing
from plenum.core.formats.framing.perspectives import AUTO, STOCK, perspective_names
from plenum.core.formats.framing.slant import leading
from plenum.core.formats.records import place_record
from plenum.core.repository.files import readable_root
from plenum.core.repository.overview import about_project
from plenum.core.settings.model import Settings
from plenum.core.text.names import seat_name
from plenum.core.text.paths import nearest_existing, typed_path
from plenum.core.text.quotes import Source
from plenum.core.workflows.debate.seats import seat_and_path, seat_for, without_dossiers
from plenum.core.workflows.debate.setup import Revisit, Rule, Setup

RULES: dict[str, Rule] = {
    "unanimous": "unanimous",
    "two-thirds": "two-thirds",
    "synthesis": "synthesis",
    "evidence": "evidence",
    "100%": "unanimous",
    "2/3": "two-thirds",
}
HOW_TO_PUT_BACK = '"plenum check FILE" lists each part; --include NAME or LINE puts one back.'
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
    """Each is `PATH`, or `SEAT=PATH` for a dossier."""
    out: Path | str | None = None
    revisits: Revisit | None = None
    repository: str | None = None


def new_debate(
    framing: Framing,
    settings: Settings,
    flags: DebateFlags = DebateFlags(),
    given_up: Callable[[], bool] = lambda: False,
) -> Start:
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
    framing, withheld = _without_traces(framing)
    named = [seat_and_path(typed) for typed in flags.evidence]
    if auto := names == (AUTO,):
        holders = [*framing.dossiers, *(seat_name(seat) for seat, _ in named if seat)]
        names = tuple(dict.fromkeys([*holders, *STOCK]))[: max(len(set(holders)), 3)]
    seatings = [seat_for(name, Path.cwd()) for name in names]
    candidates = [seat_for(name, Path.cwd()) for name in STOCK] if auto else []
    evidence = load_evidence([*framing.evidence, *(path for seat, path in named if not seat)], given_up)
    dossiers, evidence = _with_dossiers(framing, named, names, evidence, given_up)
    repository = None if flags.repository is None else readable_root(flags.repository)
    setup = Setup(
        framing=framing.model_copy(update={"title": title, "evidence": tuple(each.name for each in evidence.sources)}),
        seats=tuple(seating.seat for seating in seatings),
        rounds=rounds,
        rule=rule,
        evidence=tuple(evidence.sources),
        dossiers=dossiers,
        leading=bool(leading(framing.question)),
        vetted=True,
        candidates=tuple(seating.seat for seating in candidates),
        out=out,
        revisits=flags.revisits,
        repository=repository,
        project=about_project(Path(repository)) if repository else "",
    )
    roles = {seating.seat.name: seating.model for seating in (*candidates, *seatings) if seating.model}
    notices = [*withheld, *(notice for seating in seatings for notice in seating.notices), *evidence.notices]
    return Start("debate", title, setup.model_dump(mode="json"), roles, list(dict.fromkeys(notices)))


def _without_traces(framing: Framing) -> tuple[Framing, list[str]]:
    """A record's framing as the run keeps it, and a notice of what the seats do not get."""
    if not framing.withheld:
        return framing, []
    from plenum.core.formats.framing.decided.notices import kinds_of
    from plenum.core.formats.framing.decided.titles import neutral_file_name

    known = framing.context or framing.options or framing.constraints or framing.criteria
    if framing.incomplete and not known and framing.question == NO_SUBJECT:
        problem = (
            "Nothing in this record is known to come before its decision, so the seats would have nothing to go on."
        )
        raise BadInput(f"{problem} {HOW_TO_PUT_BACK}", framing.file)
    notices = filter(
        None, [framing.warning, f"Withheld from the seats: {kinds_of(framing.withheld)}. {HOW_TO_PUT_BACK}"]
    )
    return framing.model_copy(update={"withheld": (), "file": neutral_file_name(framing)}), [*notices]


def _with_dossiers(
    framing: Framing,
    named: Sequence[tuple[str | None, str]],
    seats: Sequence[str],
    shared: Evidence,
    given_up: Callable[[], bool],
) -> tuple[dict[str, tuple[Source, ...]], Evidence]:
    """Each seat's own sources, and what is left to share. A dossier inside a shared folder is taken out of it."""
    paths = {seat: list(own) for seat, own in framing.dossiers.items() if seat in seats}
    notices = [
        f"{seat} has no seat at this table, so nobody is shown its dossier."
        for seat in framing.dossiers
        if seat not in seats
    ]
    for seat, path in named:
        if seat:
            paths.setdefault(known_seat(seat, seats), []).append(path)
    loaded = {seat: load_evidence(own, given_up) for seat, own in paths.items()}
    notices += [notice for each in loaded.values() for notice in each.notices]
    # The room shows only the first few lines, and a file that was skipped matters more than how another was read.
    notes = {note for each in (shared, *loaded.values()) for note in reading_notes(each.sources)}
    shared = Evidence(sources=shared.sources, notices=sorted(shared.notices + notices, key=notes.__contains__))
    left = without_dossiers(shared, [source for each in loaded.values() for source in each.sources])
    return {seat: tuple(each.sources) for seat, each in loaded.items()}, left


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
