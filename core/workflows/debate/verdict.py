"""The four convergence rules, and the confidence that code allows."""

from collections.abc import Iterator
from typing import Literal

from plenum.core.frozen import frozen
from plenum.core.workflows.debate.claims import Claim
from plenum.core.workflows.debate.state import State
from plenum.core.workflows.debate.tally import CONFIDENCE, Confidence, Tally, sole_best

GRADE_CAPS = {"quoted": 3, "reasoned": 2, "misquoted": 0}


@frozen
class Verdict:
    status: Literal["decided", "no_consensus", "no_quorum"]
    why: str
    option: str | None = None
    confidence: Confidence | None = None


def needed(state: State, tally: Tally) -> int | None:
    """The first choices that the rule asks for, if it is one that counts them."""
    return {"unanimous": tally.seats, "two-thirds": tally.two_thirds}.get(state.setup.rule)


def verdict(state: State) -> Verdict:
    """What the rule makes of the debate as it stands."""
    tally = state.tally()
    if not tally.quorum:
        voted = f"{len(tally.latest)} of {tally.seats} seats cast a valid ballot"
        return Verdict("no_quorum", f"{voted}, and a quorum is {tally.two_thirds}.")
    option, why = _chosen(state, tally)
    if option is None:
        return Verdict("no_consensus", why)
    if doubt := _rests_on_a_loss(state, tally, option):
        return Verdict("no_consensus", doubt)
    if option != tally.leader:
        leads = f"The seats' ballots put {tally.leader} first" if tally.leader else "The seats' ballots have no leader"
        why = f"{option} is not the leader. {leads}. {why}"
    confidence = tally.ceiling(option, len(state.blocking(option)), len(state.absent()) + len(state.lost()))
    rated: Confidence = (state.said("synthesis") or {}).get("confidence") or "high"
    confidence = min(confidence, rated, *(cap for cap, _ in caps(state, option)), key=CONFIDENCE.index)
    return Verdict("decided", why, option, confidence)


def caps(state: State, option: str) -> Iterator[tuple[Confidence, str]]:
    """What holds the confidence down beyond the ballots themselves, and to what."""
    tally = state.tally()
    backers = {seat for seat, ballot in tally.latest.items() if ballot.first == option}
    for question in state.open_questions():
        staying = backers - {seat for seat, switch in question.hanging.items() if switch.to != option}
        overturns = staying != backers and len(staying) < (needed(state, tally) or tally.seats // 2 + 1)
        yield "low" if overturns else "medium", f"{question.id} is open{', and could overturn the result' * overturns}"
    if doubters := {claim.author for claim in state.against_all()}:
        yield (
            "low" if 2 * len(doubters) >= tally.seats else "medium",
            "a claim stands that no option solves the problem",
        )


def final_verdict(state: State) -> Verdict | None:
    """None while the debate goes on."""
    return None if (stage := state.due()) and stage.task != "align" else verdict(state)


def scores_differ(state: State, option: str | None) -> str:
    """A sentence, if the criteria table does not bear the result out."""
    table = state.criteria_table()
    # An option that breaks a constraint is out, whatever it scores.
    rivals = [id for id in table.means if id == option or not state.blocking(id)]
    if not option or option not in rivals or table.total(best := max(rivals, key=table.total)) == table.total(option):
        return ""
    totals = f"{float(table.total(best)):.2f} against {float(table.total(option)):.2f}"
    old = " Some scores are from before the latest fact." if state.old_scores() else ""
    return f"The weighted scores put {best} above {option}, {totals}.{old}"


def distinct_claims(state: State) -> list[Claim]:
    """The surviving claims about options. Of those that say the same, the best founded stands for all."""
    best: dict[tuple[str | None, str, str], Claim] = {}
    for claim in state.heard():
        if claim.survives and claim.option:
            root = claim
            while root.same_as:
                root = state.claims[root.same_as]
            key = (root.option, root.kind, " ".join(root.text.casefold().split()))
            best[key] = max(best.get(key, claim), claim, key=lambda each: GRADE_CAPS[each.quote.mark])
    return list(best.values())


def evidence_points(state: State) -> dict[str, int]:
    """By claim: the facilitator's grade, capped by what code found, and negative for a claim against."""
    grades = (state.said("grade") or {}).get("grades") or {}
    return {
        claim.id: min(grades[claim.id], GRADE_CAPS[claim.quote.mark]) * (1 if claim.stance == "for" else -1)
        for claim in distinct_claims(state)
        if grades.get(claim.id)
    }


def evidence_sums(state: State) -> dict[str, int]:
    """Of the options that some graded claim is about: one that nobody argued over cannot win on evidence."""
    sums: dict[str, int] = {}
    for id, points in evidence_points(state).items():
        if option := state.claims[id].option:
            sums[option] = sums.get(option, 0) + points
    return {option: sums[option] for option in state.options if option in sums}


def dissenters(state: State, option: str | None) -> dict[str, tuple[str, str]]:
    """Every seat whose last first choice is not this option: that choice, and its reason in its own words."""
    return {seat: (b.first, b.reason) for seat, b in state.tally().latest.items() if b.first != option}


def _rests_on_a_loss(state: State, tally: Tally, option: str) -> str | None:
    """A reply that could not be read may have said anything, so the result must hold without it."""
    if need := needed(state, tally):
        unread = [seat for seat, stage in state.missed.items() if stage.lost.get(seat) and seat in tally.latest]
        doubtful = [seat for seat in unread if tally.latest[seat].first == option]
        if tally.support(option) - len(doubtful) < need:
            return f"{option} would need the earlier ballot of {', '.join(doubtful)}, whose latest could not be read."
    elif seats := list(dict.fromkeys(seat for seat, _ in state.lost())):
        said = f"part of what {', '.join(seats)} said could not be read"
        return f"The {state.setup.rule} rule weighs every claim, and {said}. Undo that step to ask again."
    return None


def _chosen(state: State, tally: Tally) -> tuple[str | None, str]:
    if state.setup.rule == "synthesis":
        choice = (state.said("synthesis") or {}).get("choice")
        return choice, "The facilitator chose it, under the synthesis rule." if choice else "The facilitator chooses."
    if state.setup.rule == "evidence":
        sums = evidence_sums(state)
        listed = ", ".join(f"{option} {points:+}" for option, points in sums.items())
        if best := sole_best(sums):
            return best, f"Its graded evidence is the strongest: {listed}."
        return None, f"No option's graded evidence is the highest: {listed}." if sums else "No evidence was graded."
    need, support = needed(state, tally), tally.support(tally.leader)
    if tally.follows_order:
        return None, "Every seat chose whatever it was shown first, each time, so the ballots show no preference."
    if tally.leader is None:
        return None, "The ballots are tied: no option leads."
    counted = f"{support} of {tally.seats} seats put {tally.leader} first; the {state.setup.rule} rule needs {need}."
    return tally.leader if need and support >= need else None, counted
