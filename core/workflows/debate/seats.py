"""From the name of a perspective to a seat."""

import os
import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from plenum.core.errors import BadInput
from plenum.core.formats.evidence import Evidence
from plenum.core.formats.framing.perspectives import ADVOCATE, FACILITATOR
from plenum.core.formats.profiles import Profiles
from plenum.core.frozen import frozen
from plenum.core.text.names import seat_name
from plenum.core.text.quotes import Source
from plenum.core.text.templates import Templates
from plenum.core.workflows.debate.setup import Seat

_PROMPTS = Templates(Path(__file__).parent / "prompts")
RESERVED = (FACILITATOR, ADVOCATE, "all")
LONGEST_NAME = 48


@frozen
class Seating:
    seat: Seat
    model: str | None
    notices: list[str]


def can_vote(name: str) -> bool:
    return bool(name) and not name.isdigit() and name not in RESERVED and len(name) <= LONGEST_NAME


def brief_for(name: str) -> str:
    return _PROMPTS.render("perspective", focus=name.replace("-", " "))


def seat_for(typed: str, project: Path) -> Seating:
    """A profile of that name if there is one; any other name becomes a perspective with that focus."""
    name = seat_name(typed[:200])
    if not can_vote(name):
        raise BadInput(f'"{typed[:60]}" cannot name a voting seat. Use a word or two, such as "data privacy".')
    profiles = Profiles(project)
    if profile := profiles.get(name):
        return Seating(Seat(name=name, brief=profile.prompt()), profile.model, profiles.notices)
    near = get_close_matches(name, profiles.names(), n=1, cutoff=0.8)
    typo = [f'"{name}" is seated as a perspective of its own. Did you mean {near[0]}?'] if near else []
    return Seating(Seat(name=name, brief=brief_for(name)), None, [*profiles.notices, *typo])


def seat_and_path(typed: str) -> tuple[str | None, str]:
    """From `SEAT=PATH`, or a path alone. A file's own name may hold an equals sign."""
    seat, equals, path = typed.partition("=")
    named = equals and re.fullmatch(r"[\w -]+", seat) and not os.path.lexists(typed)
    if named and not path.strip():
        raise BadInput(f'"{typed}" names no file. Write it as {seat}=PATH.')
    return (seat, path.strip()) if named else (None, typed)


def without_dossiers(shared: Evidence, dossiers: Sequence[Source]) -> Evidence:
    private = {source.text for source in dossiers if source.text}
    notices = [f"{it.name} is in a dossier, so it is not shared." for it in shared.sources if it.text in private]
    return Evidence(sources=[it for it in shared.sources if it.text not in private], notices=shared.notices + notices)
