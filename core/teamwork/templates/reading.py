"""A template's file, read as its sort and checked."""

from plenum.core.errors import BadInput, suggestion
from plenum.core.formats.framing.perspectives import ADVOCATE, FACILITATOR
from plenum.core.formats.profiles import Profiles
from plenum.core.settings.load import user_aliases
from plenum.core.settings.untrusted import reaches_provider
from plenum.core.teamwork.model import LEAD, PERSON
from plenum.core.teamwork.templates.model import BY_LEAD, MOST_TEAMMATES, SORTS, StagesTemplate, Template
from plenum.core.text.names import seat_name
from plenum.core.text.yaml import Document

LONGEST_SEAT = 60
"""In bytes: a seat names a folder and a branch."""
_RESERVED = (LEAD, FACILITATOR, PERSON, "all", "nobody")


def read_template(document: Document, name: str, profiles: Profiles, trusted: bool) -> Template:
    template = document.parse(_sort(document))
    teammates = tuple(each.model_copy(update={"seat": seat_name(each.seat)}) for each in template.teammates)
    template = template.model_copy(update={"name": seat_name(template.name or name) or "team", "teammates": teammates})
    _check_teammates(template, document, profiles, trusted)
    if template.runs == "stages":
        stages = [each.model_copy(update={"seats": tuple(map(seat_name, each.seats))}) for each in template.stages]
        template = template.model_copy(update={"stages": tuple(stages)})
        _check_stages(template, document)
    return template


def _sort(document: Document) -> type[Template]:
    keys = document.value if isinstance(document.value, dict) else {}
    if (runs := str(keys.get("runs", "stages"))) not in SORTS:
        problem = f'"runs" cannot be "{str(keys["runs"] or "")[:60]}". {suggestion(runs, SORTS)}'
        raise BadInput(problem, document.name, document.line("runs"))
    for key in keys:
        if (homes := [name for name, sort in SORTS.items() if key in sort.model_fields]) and runs not in homes:
            problem = f'"{key}" is for "runs: {homes[0]}", and this template runs {runs}. Delete it, or set "runs".'
            raise BadInput(problem, document.name, document.line(key))
    return SORTS[runs]


def _check_teammates(template: Template, document: Document, profiles: Profiles, trusted: bool) -> None:
    seats = [each.seat for each in template.teammates]
    if len(seats) > MOST_TEAMMATES:
        problem = f"A team has {MOST_TEAMMATES} teammates at most, and this has {len(seats)}. Merge some roles."
        raise BadInput(problem, document.name, document.line("teammates", MOST_TEAMMATES))
    if template.runs == "debate" and len(seats) < 2:
        raise BadInput("A debate needs two teammates or more. Add one.", document.name, document.line("teammates"))
    reserved = (*_RESERVED, ADVOCATE) if template.runs == "debate" else _RESERVED
    for at, each in enumerate(template.teammates):
        seat, wanted = each.seat, each.profile or each.seat
        if not 0 < len(seat.encode()) <= LONGEST_SEAT or seat.isdigit() or seat in (*reserved, *seats[:at]):
            key, problem = "seat", f'"{seat[:LONGEST_SEAT]}" is taken or cannot name a seat. Choose another name.'
        elif not profiles.get(wanted):
            key, problem = "profile", f'There is no profile "{wanted[:60]}". {suggestion(wanted, profiles.names())}'
        elif each.model and not trusted and reaches_provider(each.model, user_aliases()):
            key, problem = "model", f"A project's template cannot choose a provider. Pass --model {seat}=…."
        else:
            continue
        raise BadInput(problem, document.name, document.line("teammates", at, key))


def _check_stages(template: StagesTemplate, document: Document) -> None:
    seats, order = [each.seat for each in template.teammates], [stage.does for stage in template.stages]
    if not order:
        problem = 'Add "stages": what the team does. Or say "runs: debate", "runs: review" or "runs: build".'
        raise BadInput(problem, document.name, document.line("stages"))
    if len({word.casefold() for _, word in template.statuses}) < 3:
        raise BadInput("The three statuses must be different words.", document.name, document.line("statuses"))
    for at, stage in enumerate(template.stages):
        before, following = order[:at], order[at + 1 : at + 2]
        if unknown := [seat for seat in stage.seats if seat not in seats]:
            problem = f'There is no teammate "{unknown[0]}". {suggestion(unknown[0], seats)}'
        elif stage.does in BY_LEAD and stage.seats:
            problem = f'Only the lead can "{stage.does}". Delete "seats".'
        elif stage.does in ("split", "suppose") and at:
            problem = f'"{stage.does}" hands out the work, so it must be the first stage.'
        elif stage.does == "split" and following != ["find"]:
            problem = 'A "find" stage must follow "split".'
        elif stage.does == "test" and "suppose" not in before:
            problem = '"test" needs hypotheses. Start with a "suppose" stage.'
        elif stage.does in ("challenge", "vote", "rule") and not {"find", "suppose"} & set(before):
            problem = f'There is nothing to "{stage.does}" yet. Put a "find" or "suppose" stage before it.'
        elif stage.does == "rule" and following:
            problem = '"rule" must be the last stage.'
        else:
            continue
        raise BadInput(problem, document.name, document.line("stages", at))
    if (template.verdicts or template.document) and order[-1:] != ["rule"]:
        line = document.line("verdicts" if template.verdicts else "document")
        raise BadInput('The lead gives this when it rules. End with a "rule" stage.', document.name, line)
