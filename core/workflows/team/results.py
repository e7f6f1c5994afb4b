"""For each kind of stage: what a teammate hands in, and how that enters the claims."""

from plenum.core.engine.shapes import Fields, Items, Maybe, Pick, Shape, Words
from plenum.core.teamwork.templates.model import Stage
from plenum.core.teamwork.tools.quotes import CITATION
from plenum.core.values import Json
from plenum.core.workflows.team.claims import Claim, Claims, Point
from plenum.core.workflows.team.setup import MOST_PARTS

MOST_ITEMS = 8
ITEMS = {
    "split": "parts",
    "suppose": "hypotheses",
    "find": "findings",
    "test": "evidence",
    "challenge": "challenges",
    "vote": "votes",
    "rule": "rulings",
}
"""The field of `finish_task` that holds a stage's list."""

_WHY = Words("In a sentence.", 300, needed=False)


def fields(stage: Stage, claims: Claims, seat: str) -> dict[str, Shape | None]:
    template, ids, least = claims.template, list(claims.by_id), stage.least
    extra: dict[str, Shape | None] = {}
    items: Shape | None
    match stage.does:
        case "split":
            items = Items(Words("A question that one reader can answer alone.", 300), MOST_PARTS, least, limited=True)
        case "suppose":
            most = len(template.teammates)
            items = Items(
                Words("One cause, put so that it can be proved wrong.", 300), most, min(least, most), limited=True
            )
        case "find":
            items = Items(Fields({"text": Words("One claim.", 400), **CITATION}), MOST_ITEMS, max(least, 1), kept=True)
        case "test":
            bearing = Pick(["supports", "contradicts"])
            evidence: dict[str, Shape] = {"text": Words(limit=400), "bearing": bearing, **CITATION}
            items = Items(Fields(evidence), MOST_ITEMS, max(least, 1), kept=True)
        case "challenge":
            others = [id for id, claim in claims.by_id.items() if claim.stated.seat != seat]
            challenge = {
                "claim": Maybe(Pick(others)) if others else None,
                "text": Words("What is wrong with it, or missing.", 400),
                "scenario": Words("A concrete way in which it fails.", 400),
                **CITATION,
            }
            items = Items(Fields(challenge), MOST_ITEMS, least, kept=True)
        case "vote":
            vote = Fields({"claim": Pick(ids), "stance": Pick(["agree", "disagree", "unsure"]), "why": _WHY})
            items = Items(vote, len(ids), len(ids), one_per="claim")
        case "rule":
            statuses = Pick([word for _, word in template.statuses])
            ruling = Fields({"claim": Pick(ids), "status": statuses, "why": _WHY}) if ids else None
            items = ruling and Items(ruling, len(ids), len(ids), "The strongest first.", one_per="claim")
            extra["verdict"] = Pick(template.verdicts) if template.verdicts else None
            if template.document:
                extra["document"] = Words(f"{template.document}, in full, as Markdown.", 12_000)
    return {ITEMS[stage.does]: items, **extra}


def enter(stage: Stage, claims: Claims, seat: str, result: Json) -> list[tuple[Claim | None, Point]]:
    """A teammate's result. Gives what it added, each with the claim that it bears on."""
    added: list[tuple[Claim | None, Point]] = []
    for item in result[ITEMS[stage.does]]:
        if stage.does == "find":
            stated = claims.state(seat, item)
            added.append((stated, stated.stated))
        elif stage.does == "vote":
            claims.by_id[item["claim"]].votes.setdefault(seat, (item["stance"], item["why"]))
        elif stage.does == "test":
            own = next(claim for claim in claims.by_id.values() if claim.stated.seat == seat)
            (own.support if item["bearing"] == "supports" else own.against).append(Point(seat, item["text"], item))
            added.append((own, Point(seat, item["text"], item)))
        else:
            claim, point = claims.by_id.get(item["claim"] or ""), Point(seat, item["text"], item, item["scenario"])
            (claim.against if claim else claims.loose).append(point)
            added.append((claim, point))
    return added
