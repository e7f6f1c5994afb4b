"""The input line: which command a line is, and the commands that every workflow has."""

from collections.abc import Sequence

from plenum.core.engine.acts import Command
from plenum.core.engine.log import EVERY_SEAT
from plenum.core.engine.run import Run
from plenum.core.engine.scheduler import unpriced
from plenum.core.errors import BadInput, suggestion
from plenum.core.models.protocol import Models
from plenum.core.text.names import seat_name
from plenum.core.text.plain import printable
from plenum.core.values import Json

MAX_LINE = 20_000


def commands(run: Run) -> list[Command]:
    shared = [
        Command("/model SEAT MODEL", "Give a seat, or all, another model", [*run.workflow.seats(), "all"]),
        Command("/budget USD", "Set the most that this run may cost", live=True),
    ]
    undo = [Command("/undo", "Take back the last step or act")] if run.kind.undoable else []
    return [*run.workflow.commands(), *shared, *undo]


def split(line: str, known: Sequence[Command]) -> tuple[Command, str]:
    """The command that a line starts with, and the rest of the line."""
    line = printable(line).strip()
    by_name = {command.name: command for command in known}
    if len(line) > MAX_LINE:
        raise BadInput(f"That line has {len(line):,} characters, and the limit is {MAX_LINE:,}. Put it in a file.")
    if line.startswith("@") and "@" in by_name:
        return by_name["@"], line[1:].strip()
    word, rest = first_word(line)
    name = word.removeprefix("/").casefold()
    if word.startswith("/") and name in by_name:
        return by_name[name], rest
    names = [f"/{name}" for name in by_name if name != "@"]
    if word.startswith("/") or name in by_name:
        raise BadInput(f"{word} is not a command here. {suggestion(f'/{name}', names)}")
    examples = " or ".join(f'"{command.usage}"' for command in known[:2])
    raise BadInput(f"Start the line with a command, such as {examples}.")


def first_word(text: str) -> tuple[str, str]:
    word, rest, *_ = [*text.split(maxsplit=1), "", ""]
    return word, rest.strip()


def id_and_text(text: str) -> tuple[str, str]:
    id, rest = first_word(text)
    return id.rstrip(":,").casefold(), rest


def known_seat(typed: str, seats: Sequence[str]) -> str:
    """A seat by its name, however that is spelt, or by the number on its pane."""
    typed = typed.strip().removeprefix("@").rstrip(":,")
    if not typed:
        raise BadInput(f"Name a seat. {suggestion('', seats)}")
    by_name = {str(number): seat for number, seat in enumerate(seats, 1)} | {seat: seat for seat in seats}
    if seat := by_name.get(typed) or by_name.get(seat_name(typed)):
        return seat
    raise BadInput(f'There is no seat "{typed}". {suggestion(typed, seats)}')


def model_act(run: Run, models: Models, text: str) -> tuple[Json, str]:
    typed, name = first_word(text.replace("=", " ", 1) if "=" in first_word(text)[0] else text)
    if not name:
        raise BadInput('Name a seat and a model, as in "/model facilitator opus" or "/model all sonnet".')
    seat = EVERY_SEAT if typed.casefold() == "all" else known_seat(typed, run.workflow.seats())
    model = models.resolve(name)
    if run.caps.budget is not None and models.price(model) is None:
        raise BadInput(unpriced(model))
    whom = "every seat" if seat == EVERY_SEAT else seat
    return {"act": "model", "models": {seat: model}}, f"gave {whom} the model {model}"


def budget_of(run: Run, models: Models, text: str) -> float:
    try:
        budget = float(text.removeprefix("$"))
    except ValueError:
        budget = -1
    if not 0 <= budget < 1e9:
        raise BadInput('Give the budget in dollars, as in "/budget 2.50".')
    check_priced(run, models)
    return budget


def check_priced(run: Run, models: Models) -> None:
    for model in sorted({run.model_of(seat) for seat in run.workflow.seats()}):
        if models.price(model) is None:
            raise BadInput(unpriced(model))
