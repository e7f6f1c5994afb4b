"""The shape of the lead's draft, and the plan that code makes of it."""

from itertools import chain
from typing import Any

from pydantic import ValidationError

from plenum.core.engine.shapes import At, Fields, Items, Maybe, Pick, Shape, Words
from plenum.core.engine.steps import Unfit
from plenum.core.formats.plan import Plan
from plenum.core.formats.plan.model import MAX_TASKS
from plenum.core.frozen import frozen
from plenum.core.text.validation import explain
from plenum.core.values import Json
from plenum.core.workflows.plan.setup import Brief

SPOKEN = frozenset({"summary", "title"})
_SMALL_TASKS = 4
_LEVELS = ("low", "medium", "high")


class _Days:
    def schema(self, small: bool) -> Json:
        return {"type": "integer", "enum": [1, 2, 3, 5]} if small else {"type": "number", "minimum": 0.25}

    def read(self, value: Any, at: At) -> Any:
        return value


@frozen
class _Name(Words):
    """A small model picks from a few fixed names, since it seldom spells one of its own the same way twice."""

    few: tuple[str, ...] = ()

    def schema(self, small: bool) -> Json:
        return Pick(self.few, self.about).schema(small) if small else super().schema(small)


class _Tasks(Items):
    """A small model may write more tasks than it may of anything else."""

    def schema(self, small: bool) -> Json:
        return super().schema(small) | ({"maxItems": _SMALL_TASKS} if small else {})


class _Notes(Items):
    """A plan is whole without them."""

    def read(self, value: Any, at: At) -> list[Any]:
        return [] if value is None else super().read(value, at)


def _optional(about: str = "", limit: int = 300) -> Words:
    return Words(about, limit, needed=False)


def draft_shape(brief: Brief) -> Fields:
    id = _Name(limit=24, few=tuple(str(number + 1) for number in range(_SMALL_TASKS)))
    check, sentence = _Name(limit=24, few=("A1", "A2")), Words(limit=300)
    owner = _Name("An owner's name.", 24, needed=False, few=("builder", "tester"))
    task: dict[str, Shape] = {
        "id": id,
        "title": Words(limit=120),
        "description": _optional(limit=600),
        "owner": owner,
        "files": Items(Words(limit=200), 60),
        "depends_on": Items(id, MAX_TASKS, about="Ids of other tasks."),
        "covers": Items(check, 40, about="Ids of acceptance checks."),
        "check": _optional("A shell command, or empty."),
        "done_when": _optional("For a task that no command can check, or empty."),
        "days": Maybe(_Days()),
        "phase": _optional("The name of one of the phases, or empty.", 24),
    }
    phase = {"name": Words(limit=24), "entry": _optional(), "exit": _optional()}
    carried = Fields({"id": Pick(list(carried_risks(brief))), "mitigation": sentence})
    return Fields(
        {
            "summary": _optional("The approach, in a sentence or two."),
            "title": Words(limit=120),
            "risk": Pick(_LEVELS),
            "research": Pick(_LEVELS, "Confidence in the approach."),
            "hypothesis": Fields({"claim": _optional(), "wrong_if": _optional()}),
            "stack": _optional("Empty while undecided.", 120),
            "forks": Items(sentence, 20, about="Rival approaches that are still alive."),
            "open_questions": Items(sentence, 20, about="What only a person can decide."),
            "out_of_scope": Items(sentence, 40),
            "acceptance": Items(Fields({"id": check, "text": sentence}), 100, least=1),
            "risks": Items(Fields({"risk": sentence, "mitigation": _optional()}), 40),
            "mitigations": Items(carried, len(brief.risks), about="For the record's risks.") if brief.risks else None,
            "notes": _Notes(Words(limit=400), 20, about="Facts of the repository that a builder needs, with paths."),
            "owners": Items(Fields({"name": owner, "patterns": Items(Words(limit=200), 60, least=1)}), 12),
            "phases": Items(Fields(phase), 20),
            "tasks": _Tasks(Fields(task), MAX_TASKS, least=1, whole=True),
        }
    )


@frozen
class Finish(Fields):
    """The input of the call that ends the reading. A small model drafts in a call of its own, bound by a grammar."""

    rules: str = ""

    def schema(self, small: bool) -> Json:
        if small or not self.fields.get("plan"):
            return Fields({**self.fields, "plan": None}).schema(small)
        schema = super().schema(small)
        schema["properties"]["summary"]["description"] = "With a plan, one sentence. With none, all that you found."
        schema["properties"]["plan"]["description"] = self.rules
        return schema


def carried_risks(brief: Brief) -> dict[str, str]:
    return {f"r{number}": risk for number, risk in enumerate(brief.risks, 1)}


def _gathered(entries: list[Json], key: str, field: str) -> dict[str, list[Any]]:
    """Entries under one name are joined, which loses nothing."""
    found: dict[str, list[Any]] = {}
    for entry in entries:
        found.setdefault(entry[key], []).append(entry[field])
    return found


def plan_from(draft: Json, brief: Brief) -> Plan:
    """Raises `Unfit`. Where the plan came from, and the record's risks, are code's to write."""
    mitigations = {one["id"]: one["mitigation"] for one in draft["mitigations"] or ()}
    carried = [{"risk": risk, "mitigation": mitigations.get(id)} for id, risk in carried_risks(brief).items()]
    values = {key: value for key, value in draft.items() if key in Plan.model_fields} | {
        "decision": brief.file if brief.kind == "record" else None,
        "hypothesis": draft["hypothesis"] if draft["hypothesis"]["claim"] else None,
        "acceptance": {id: "; ".join(texts) for id, texts in _gathered(draft["acceptance"], "id", "text").items()},
        "risks": [*carried, *(one for one in draft["risks"] if one["risk"] not in brief.risks)],
        "owners": {name: [*chain(*lists)] for name, lists in _gathered(draft["owners"], "name", "patterns").items()},
        "tasks": [{key: value for key, value in task.items() if value != ""} for task in draft["tasks"]],
    }
    try:
        return Plan.model_validate(values)
    except ValidationError as error:
        raise Unfit(explain(error, Plan, values)[1].rstrip(".")) from None
