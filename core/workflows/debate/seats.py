"""From the name of a perspective to a seat."""

from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from plenum.core.errors import BadInput
from plenum.core.formats.framing.perspectives import ADVOCATE, FACILITATOR
from plenum.core.formats.profiles import Profiles
from plenum.core.text.names import seat_name
from plenum.core.workflows.debate.setup import Seat
from plenum.core.workflows.debate.turns import PROMPTS

RESERVED = (FACILITATOR, ADVOCATE, "all")
LONGEST_NAME = 48


@dataclass(frozen=True)
class Seating:
    seat: Seat
    model: str | None
    notices: list[str]


def seat_for(typed: str, project: Path) -> Seating:
    """A profile of that name if there is one; any other name becomes a perspective with that focus."""
    name = seat_name(typed[:200])
    if not name or name.isdigit() or name in RESERVED or len(name) > LONGEST_NAME:
        raise BadInput(f'"{typed[:60]}" cannot name a voting seat. Use a word or two, such as "data privacy".')
    profiles = Profiles(project)
    if profile := profiles.get(name):
        return Seating(Seat(name=name, brief=profile.prompt()), profile.model, profiles.notices)
    brief = PROMPTS.render("perspective", focus=name.replace("-", " "))
    near = get_close_matches(name, profiles.names(), n=1, cutoff=0.8)
    typo = [f'"{name}" is seated as a perspective of its own. Did you mean {near[0]}?'] if near else []
    return Seating(Seat(name=name, brief=brief), None, [*profiles.notices, *typo])
