"""The shape of each lane's reply."""

from collections.abc import Sequence
from typing import Any, assert_never

from plenum.core.engine.shapes import QUOTE, At, Fields, Flag, Items, Maybe, Pick, Shape, Words
from plenum.core.engine.steps import Unfit
from plenum.core.formats.plan.checklist import CHECKS, inspected
from plenum.core.frozen import frozen
from plenum.core.text.plain import one_line
from plenum.core.values import Json
from plenum.core.workflows.gate.claims import SEVERITIES, Claim
from plenum.core.workflows.gate.rounds import Lane
from plenum.core.workflows.gate.setup import EVALUATOR
from plenum.core.workflows.gate.state import State

SPOKEN = frozenset({"text", "summary", "edit"})
MOST_LISTED = 25
"""Defects that one prompt lists. The decision counts them all."""
_MOST_IN_ENUM = 60
_GRADES = SEVERITIES[1:]


class Wanted(Maybe):
    """The schema demands it, yet a reply without it is still used."""

    def schema(self, small: bool) -> Json:
        return self.shape.schema(small)


@frozen
class Verbatim(Words):
    """Text whose indentation matters."""

    def read(self, value: Any, at: At) -> str:
        if not isinstance(value, str):
            raise Unfit(f'"{at}" must be text, which may be empty')
        return value


ANSWER = Fields({"text": Words("Your answer.", 1200)})


def lane_shape(state: State, lane: Lane) -> Fields:
    round = lane.round
    ids = [task.id for task in state.plan.tasks]
    task = Pick(ids) if len(ids) <= _MOST_IN_ENUM else Words(limit=80)
    tasks = Wanted(Items(task, 6, about="The tasks at fault, if any."), spare=True)
    judged: dict[str, Shape] = {
        "text": Words("Why, in a sentence or two.", 400),
        "quote": QUOTE,
        "verdict": Pick(("holds", "fails")),
        "severity": Wanted(Pick(SEVERITIES, "none if it holds.")),
    }
    defect: dict[str, Shape] = {
        "text": Words("What is wrong, and what would come of it.", 400),
        "check": Wanted(Pick([check.id for check in inspected(round.focuses)], "The nearest check."), spare=True),
        "quote": QUOTE,
        "severity": Wanted(Pick(_GRADES)),
        "tasks": tasks,
    }
    defects = Items(Fields(defect), 5, about="Only defects that no claim has raised. May be empty.", kept=True)
    summary = Words("Your finding, in a sentence or two.", 400)
    match lane.duty:
        case "validate":
            return Fields({"claim": Fields(judged)})
        case "evaluate":
            claims = Fields({check: Wanted(Fields(judged | {"tasks": tasks})) for check in round.checks})
            others = [
                old for old in state.rechecks(round) if old.comment.author != EVALUATOR or old.check not in round.checks
            ]
            return Fields({"claims": claims, "rechecks": _each(others, judged | {"tasks": tasks})})
        case "rebut":
            grade = Pick((*_GRADES, "none"), "Your own grade for the point: none if there is no defect.")
            rebuttal = {"text": Words("Why the claim is wrong.", 400), "quote": QUOTE, "severity": grade}
            rebuttals = _each([claim for claim in round.claims if claim.counts], rebuttal, optional=True)
            return Fields({"rebuttals": rebuttals, "defects": defects, "summary": Wanted(summary, spare=True)})
        case "clarify" | "counter":
            reply = {"text": Words(limit=400), "concede": Flag("true only if you now accept the other side's grade.")}
            return Fields({"replies": _each(round.contested(), reply)})
        case "audit":
            return Fields({"defects": defects, "summary": summary})
        case "integrate":
            edit = {"edit": Words("The change to the plan that would fix it.", 400)}
            return Fields({"summary": summary, "edits": _each(state.defects_of(round), edit)})
        case _:
            assert_never(lane.duty)


def unsure_grades(found: Json) -> list[str]:
    """Where a reply's grade cannot be told. To guess would be to guess between a block and a pass."""
    judged = [found.get("claim"), *(found.get("claims") or {}).values(), *(found.get("rechecks") or ())]
    unsure = []
    for said in filter(None, [*judged, *(found.get("defects") or ())]):
        holds, severity = said.get("verdict") == "holds", said["severity"]
        if holds and severity in ("major", "blocker"):
            unsure.append(f'a check is said to hold and is graded {severity}: "{one_line(said["text"])}"')
        elif not holds and severity in (None, "none"):
            unsure.append(f'a defect has no severity of {", ".join(_GRADES)}: "{one_line(said["text"])}"')
    return unsure


def nearest_check(lane: Lane) -> str:
    """A defect is never dropped for naming the wrong check."""
    return next(id for id, check in CHECKS.items() if check.focus == lane.round.focuses[-1] and not check.by_code)


def revision_shape(state: State) -> Fields:
    ids = [claim.id for claim in state.defects()[:MOST_LISTED]]
    edit = {
        "old": Verbatim("Text that is in the file exactly once, or empty to add at the end.", 4000, needed=False),
        "new": Verbatim("What takes its place.", 4000, needed=False),
    }
    return Fields(
        {
            "summary": Words("What you changed, in a sentence or two.", 400),
            "edits": Items(Fields(edit), 60, least=1, needed=True, whole=True),
            "fixes": Wanted(Items(Pick(ids), len(ids), about="The defects that these edits fix.")) if ids else None,
        }
    )


def _each(claims: Sequence[Claim], fields: dict[str, Any], optional: bool = False) -> Items | None:
    if not (ids := [claim.id for claim in claims[:MOST_LISTED]]):
        return None
    least = 0 if optional else min(len(ids), 4)
    return Items(Fields({"in_reply_to": Pick(ids), **fields}), len(ids), least, kept=optional, one_per="in_reply_to")
