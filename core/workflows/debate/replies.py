"""The shape of the reply to each task."""

from collections.abc import Sequence
from typing import assert_never

from plenum.core.engine.shapes import QUOTE, Fields, Flag, Grade, Items, Maybe, Pick, Shape, Words
from plenum.core.formats.framing.model import MAX_OPTIONS
from plenum.core.formats.framing.perspectives import FACILITATOR
from plenum.core.workflows.debate.agenda import Stage
from plenum.core.workflows.debate.claims import Claim
from plenum.core.workflows.debate.state import State, is_hybrid, rotated
from plenum.core.workflows.debate.verdict import distinct_claims, verdict

SPOKEN = frozenset(
    {"headline", "reason", "text", "assumptions", "doubt", "answer"}
    | {"challenge", "evidence", "would_change_my_mind", "response", "concession", "counter"}
    | {"agreement", "conflict", "disagreements", "name", "combines", "trade_offs", "question", "detail", "gaps"}
    | {"rationale", "guidance", "metrics", "triggers"}
)

HEADLINE = Words("Your point in one line, to be read aloud.", 140, needed=False)
POINT = Words(limit=600)
ASIDE = Words(limit=400, needed=False)
SHORT = Words(limit=300)


def shape_of(state: State, stage: Stage, seat: str) -> Fields:
    claims = rotated([claim for claim in state.heard() if claim.survives and not claim.human], state.place_of(seat))
    ids = [claim.id for claim in claims]
    fields: dict[str, Shape | None]
    match stage.task:
        case "triggers":
            held = Fields({"fired": Flag(), "text": SHORT})
            count = len(state.setup.revisits.triggers) if state.setup.revisits else 0
            fields = {"verdicts": Fields({f"T{number}": held for number in range(1, count + 1)})}
        case "frame":
            fields = _frame(state)
        case "positions":
            fields = _position(state, seat)
        case "challenge" if seat == FACILITATOR:
            pairs = Items(Fields({"claim": Pick(ids), "same_as": Pick(ids)}), 20)
            fields = {name: Items(SHORT, 4) for name in ("agreement", "conflict", "assumptions")}
            fields["duplicates"] = Maybe(pairs) if len(ids) > 1 else None
        case "challenge":
            fields = _challenges([claim.id for claim in claims if claim.author != seat])
        case "respond":
            fields = _answers(state, seat) | (_ballot(state, seat) if seat in state.voters else {})
        case "bridge":
            hybrid = Fields({"name": Words(limit=60), "combines": SHORT, "trade_offs": SHORT})
            fields = {
                "agreement": Items(SHORT, 4),
                "disagreements": Items(POINT, 4),
                "hybrids": Items(hybrid, 2, limited=True),
            }
        case "ballot":
            fields = _hybrid_checks(state, seat) | _ballot(state, seat)
        case "grade":
            grades = {claim.id: Grade(3) for claim in distinct_claims(state)}
            fields = {"grades": Fields(grades) if grades else None}
        case "synthesis":
            fields = _synthesis(state, claims)
        case "ask":
            fields = {"answer": POINT, "quote": QUOTE}
        case "attack":
            fields = {"concerns": Items(_concern(state, None), 5, 3, needed=True)}
        case "premortem":
            fields = {"concerns": Items(_concern(state, None), 1, 1, needed=True)}
        case _:
            assert_never(stage.task)
    return Fields({"headline": HEADLINE, **fields})


def _frame(state: State) -> dict[str, Shape | None]:
    option = Fields({"name": Words(limit=80), "detail": ASIDE})
    room = MAX_OPTIONS - len(state.options)
    return {
        "question": Maybe(Words("A neutral rewording, or null if the question needs none.", 400)),
        "options": Items(option, room, max(0, 2 - len(state.options)), limited=True) if room else None,
        "criteria": None if state.criteria else Items(Words(limit=50), 5),
        "gaps": Items(SHORT, 5),
    }


def _position(state: State, seat: str) -> dict[str, Shape | None]:
    options = [option.id for option in state.shown_to(seat)]
    return {
        "ranking": _ranking(state, options),
        "reason": Words("Why your first choice is first.", 400, needed=False),
        "arguments": Items(Fields({"text": POINT, "quote": QUOTE}), 5, 3, "For your first choice."),
        "concerns": Items(_concern(state, options), len(options), 1, "One for each other option."),
        "assumptions": Items(SHORT, 3),
        "scores": _scores(state, seat, options),
    }


def _concern(state: State, options: Sequence[str] | None) -> Fields:
    constraints = list(state.constraints)
    breaks = Maybe(Pick(constraints, "The constraint that the option breaks outright, or null."))
    return Fields(
        {"option": _option(state, options) if options else None, "text": POINT, "quote": QUOTE}
        | {"breaks": breaks if constraints else None}
    )


def _challenges(claims: Sequence[str]) -> dict[str, Shape | None]:
    challenge = Fields(
        {"claim": Pick(claims), "challenge": POINT, "evidence": ASIDE, "quote": QUOTE, "would_change_my_mind": ASIDE}
    )
    return {
        "challenges": Items(challenge, 3, 1) if claims else None,
        "doubt": Words("How your own first choice could be wrong.", 400),
    }


def _answers(state: State, seat: str) -> dict[str, Shape | None]:
    ids = [challenge.id for challenge in state.unanswered(seat)]
    answer = Fields(
        {
            "to": Pick(ids),
            "response": POINT,
            "concession": Maybe(SHORT),
            "counter": Maybe(SHORT),
            "gives_up_claim": Flag("True only if you no longer stand by the challenged claim."),
        }
    )
    return {"answers": Items(answer, len(ids), len(ids), one_per="to") if ids else None}


def _hybrid_checks(state: State, seat: str) -> dict[str, Shape | None]:
    seen = {option for ballot in state.ballots[seat] for option in ballot.ranking}
    new = [option.id for option in state.shown_to(seat) if option.id not in seen]
    check = Fields({"option": _option(state, new), "text": POINT})
    return {"checks": Items(check, len(new), len(new), "How each new option fares with you.") if new else None}


def _ballot(state: State, seat: str) -> dict[str, Shape | None]:
    options = [option.id for option in state.shown_to(seat)]
    heard = rotated(state.heard(), state.place_of(seat))
    blocking = [claim.id for claim in heard if claim.author == seat and claim.blocking]
    moved_by = Pick([claim.id for claim in heard], "The claim of someone else that changed your first choice, or null.")
    return {
        "ranking": _ranking(state, options),
        "moved_by": Maybe(moved_by) if heard else None,
        "reason": Words("Why your first choice is first.", 400, needed=False),
        "withdraws": Maybe(Items(Pick(blocking), len(blocking))) if blocking else None,
        "scores": _scores(state, seat, options),
    }


def _option(state: State, options: Sequence[str]) -> Pick:
    return Pick(options, names={id: state.options[id].name for id in options})


def _ranking(state: State, options: Sequence[str]) -> Shape:
    count = len(options)
    return Items(_option(state, options), count, count, "Option ids, best first.", needed=True, whole=True)


def _scores(state: State, seat: str, options: Sequence[str]) -> Shape | None:
    row = Fields({f"crit{number}": Grade(5) for number in range(1, len(state.criteria) + 1)})
    unscored = [option for option in options if option not in state.scores[seat]]
    return Fields(dict.fromkeys(unscored, row)) if unscored and state.criteria else None


def _synthesis(state: State, claims: Sequence[Claim]) -> dict[str, Shape | None]:
    ranked = {option for ballot in state.tally().latest.values() for option in ballot.ranking}
    choices = [option.id for option in state.shown_to(FACILITATOR) if option.id in ranked]
    winning = against = [claim.id for claim in claims]
    # A hybrid has no claims of its own: any claim may have made the case for it.
    if (option := verdict(state).option) and not is_hybrid(option):
        helps = {claim.id: (claim.option == option) == (claim.stance == "for") for claim in claims}
        winning, against = [id for id in helps if helps[id]], [id for id in helps if not helps[id]]
    return {
        "choice": _option(state, choices) if state.setup.rule == "synthesis" else None,
        "rationale": Words(limit=1200),
        "confidence": Pick(["high", "medium", "low"]),
        "evidence_quality": Pick(["strong", "moderate", "weak"]),
        "risk": Pick(["low", "medium", "high"], "What is at stake if this is wrong."),
        "winning": Items(Pick(winning), 3, 1, "The claims that weighed most.") if winning else None,
        "against": Items(Pick(against), 3, 0, "The strongest claims on the other side.") if against else None,
        "guidance": Items(SHORT, 5, 1),
        "metrics": Items(SHORT, 4, 1),
        "triggers": Items(SHORT, 4, 1),
    }
