"""Marks each way of deciding against a case's answer, and adds the marks up."""

import re
from collections import Counter
from dataclasses import dataclass

from benchmarks.quality.case import OPTIONS, Case
from plenum.core.models.protocol import Usage
from plenum.core.values import Json

METHODS = {"blind": "blind vote", "debate": "debate", "informed": "informed seat"}
OUTCOMES = ("right", "tempting", "other", "hybrid", "no consensus", "failed")


@dataclass(frozen=True)
class Score:
    outcome: str
    choice: str | None = None
    calls: int = 0
    tokens: int = 0
    detail: str = ""
    """What a reader needs to judge it: the ballots, a hybrid's terms, a reason or an error."""


def outcome_of(case: Case, choice: str | None) -> str:
    if choice is None:
        return "no consensus"
    if choice not in OPTIONS:
        return "hybrid"
    return {case.right: "right", case.tempting: "tempting"}.get(choice, "other")


def score_blind(case: Case, run: Json) -> Score:
    """A choice needs more than half of all the seats, whether or not they voted."""
    firsts = {seat: ranking[0] for seat, ranking in run.get("ballots", {}).items() if ranking}
    if not firsts:
        return _failed(run)
    leader, votes = Counter(firsts.values()).most_common(1)[0]
    choice = leader if 2 * votes > len(run["ballots"]) else None
    detail = ", ".join(f"{seat} {first}" for seat, first in firsts.items())
    return Score(outcome_of(case, choice), choice, *_spent(run), detail)


def score_debate(case: Case, run: Json, record: str) -> Score:
    """Its calls and tokens include the blind vote's, which is its first step."""
    if run["status"] not in ("decided", "no_consensus"):
        return _failed(run)
    choice = run["recommendation"]
    outcome = outcome_of(case, choice)
    detail = _hybrid(run, record) if outcome == "hybrid" else run.get("why") or ""
    return Score(outcome, choice, *_spent(run), detail)


def totals(scores: list[Score]) -> dict[str, int]:
    counts = {outcome: sum(score.outcome == outcome for score in scores) for outcome in OUTCOMES}
    return counts | {"calls": sum(score.calls for score in scores), "tokens": sum(score.tokens for score in scores)}


def _hybrid(run: Json, record: str) -> str:
    """The JSON names a hybrid; what it combines is in the record's list of options."""
    option = next(option for option in run["options"] if option["id"] == run["recommendation"])
    listed = re.search(rf"^\* {option['id']}: .*\n  \* (.*)", record, re.MULTILINE)
    return f"{option['name']}: {listed[1]}" if listed else option["name"]


def _failed(run: Json) -> Score:
    return Score("failed", None, *_spent(run), str(run.get("error") or run.get("halted") or run["status"]))


def _spent(run: Json) -> tuple[int, int]:
    usage = run.get("usage", {})
    return usage.get("calls", 0), sum(usage.get(kind, 0) for kind in Usage().model_dump())
