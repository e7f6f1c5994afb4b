"""What the debate's acts share: finding what a line names, and saying what it lacks."""

from collections.abc import Mapping

from plenum.core.engine.acts import Act
from plenum.core.errors import BadInput, suggestion
from plenum.core.text.plain import one_line
from plenum.core.workflows.debate.claims import Claim
from plenum.core.workflows.debate.state import State


class Reopening(Act[State]):
    """An act after which a synthesis that was already written is out of date."""

    def apply(self, state: State) -> None:
        state.decision = None
        state.forget_amendment()
        state.agenda.reopen()
        self.change(state)

    def change(self, state: State) -> None:
        raise NotImplementedError


def known_option(state: State, typed: str) -> str:
    if typed.upper() in state.options:
        return typed.upper()
    options = list(state.options.values())
    if len(typed) <= 2:
        raise BadInput(f'There is no option "{typed}". {suggestion("", state.options)}')
    return options[pick(typed, dict(enumerate(option.name for option in options)), "option")].id


def known_claim(state: State, typed: str) -> Claim:
    id = "c" + typed.casefold().rstrip(":,").removeprefix("c")
    if id not in state.claims:
        raise BadInput(f'There is no claim "{typed}". {suggestion(id, state.claims)}')
    return state.claims[id]


def known_person(state: State, typed: str) -> str:
    """As the roster or an earlier ballot spells the name."""
    return next((name for name in (*state.people, *state.sealed.named) if name.casefold() == typed.casefold()), typed)


def pick(typed: str, names: Mapping[int, str], what: str, first: int | None = None) -> int:
    """By whole name, by the one name that holds these words, or by number if the list is numbered from `first`."""
    wanted = typed.strip("\"' ").casefold()
    if first is not None and wanted in (numbered := {str(at + first): at for at in names}):
        return numbered[wanted]
    exact = [at for at, name in names.items() if name.casefold() == wanted]
    found = exact or [at for at, name in names.items() if wanted and wanted in name.casefold()]
    if len(found) > 1:
        raise BadInput(f'"{typed}" could be {" or ".join(names[at] for at in found)}. Type more of it.')
    if not found:
        raise BadInput(f'There is no {what} "{typed}". {suggestion(typed, names.values())}')
    return found[0]


def need(text: str, example: str, problem: str = "Something is missing") -> str:
    if not text.strip():
        raise BadInput(f'{problem}, as in "{example}".')
    return one_line(text)
