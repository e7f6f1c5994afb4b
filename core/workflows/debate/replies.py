"""The shape of the reply to each task."""

from collections.abc import Sequence
from itertools import dropwhile
from typing import assert_never

from plenum.core.engine.shapes import Fields, Flag, Grade, Items, Maybe, Pick, Shape, Words
from plenum.core.formats.framing.model import MAX_OPTIONS
from plenum.core.formats.framing.perspectives import FACILITATOR
from plenum.core.workflows.debate.agenda import Stage
from plenum.core.workflows.debate.claims import POINT_LENGTH, Claim
from plenum.core.workflows.debate.state import State, rotated
from plenum.core.workflows.debate.verdict import distinct_claims

SPOKEN = frozenset({"headline", "point", "reason", "response", "answer", "name", "agreement", "rationale", "gaps"})
HEADLINE = Words("One short sentence.", 100, needed=False)
TEXT = Words(limit=600)
# The shared prompt explains these once. A description here would be paid for in every field of every call.
POINT, QUOTE = Words(limit=POINT_LENGTH, needed=False), Maybe(Words(limit=300))
CLAIM: dict[str, Shape | None] = {"point": POINT, "text": TEXT, "quote": QUOTE}
ASIDE = Words(limit=400, needed=False)
SHORT, BRIEF = Words(limit=300), Words(limit=160)


VETTING: dict[str, Shape | None] = {
    "neutral_question": Maybe(Words("Only if the question is slanted: a neutral wording.", 300)),
    "missing_options": Maybe(Items(Words("Its name, and in a few words why.", 160), 2)),
    "missing_stakeholders": Maybe(Items(Words("Who, and what is at stake for them.", 160), 2)),
    "too_small": Maybe(Words("Only if this is not worth a debate: why, and what to do instead.", 200)),
}


_ALIGNED = ("rationale", "guidance", "metrics", "triggers")


def shape_of(state: State, stage: Stage, seat: str) -> Fields:
    claims = rotated([claim for claim in state.heard() if claim.survives and not claim.given], state.place_of(seat))
    ids = [claim.id for claim in claims]
    fields: dict[str, Shape | None]
    match stage.task:
        case "triggers":
            held = Fields({"fired": Flag(), "text": SHORT})
            count = len(state.setup.revisits.triggers) if state.setup.revisits else 0
            fields = {"verdicts": Fields({f"T{number}": held for number in range(1, count + 1)})}
        case "frame":
            fields = _frame(state)
        case "positions" if seat == FACILITATOR:
            fields = VETTING
        case "positions":
            fields = _position(state, seat)
        case "challenge" if seat == FACILITATOR:
            pairs = Items(Fields({"claim": Pick(ids), "same_as": Pick(ids)}), 20)
            fields = {name: Items(BRIEF, 3) for name in ("agreement", "conflict", "assumptions")}
            fields["duplicates"] = Maybe(pairs) if len(ids) > 1 else None
            asked = _asked(state)
            twice = Items(Fields({"question": Pick(asked), "same_as": Pick(asked)}), len(asked))
            fields["same_questions"] = Maybe(twice) if len(asked) > 1 else None
        case "challenge":
            fields = _challenges([claim.id for claim in claims if claim.author != seat])
        case "respond":
            fields = _answers(state, seat) | (_ballot(state, seat) if seat in state.voters else {})
        case "bridge":
            sides = dict.fromkeys(("gains", "costs"), Items(Fields(CLAIM), 2, 1))
            hybrid = Fields({"name": Words(limit=48), "combines": SHORT, **sides})
            fields = {
                "agreement": Items(BRIEF, 3),
                "disagreements": Items(SHORT, 3),
                "hybrids": Items(hybrid, 2, limited=True),
            }
        case "ballot":
            late = [claim.id for claim in claims if claim.author != seat and not _was_open_to_challenge(state, claim)]
            fields = {"challenges": Maybe(Items(_challenge(late), 2)) if late else None, **_ballot(state, seat)}
        case "grade":
            grades = {claim.id: Grade(3) for claim in distinct_claims(state)}
            fields = {"grades": Fields(grades) if grades else None}
        case "synthesis":
            fields = _synthesis(state)
        case "align":
            fields = {name: shape for name, shape in _synthesis(state).items() if name in _ALIGNED}
        case "ask":
            fields = {"answer": TEXT, "quote": QUOTE}
        case "attack":
            fields = {"concerns": Items(_concern(state, None), 5, 3, needed=True, kept=True)}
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
        "seats": Items(Fields({"name": Words(limit=30), "why": SHORT}), 5, 3) if state.picking else None,
    }


def _position(state: State, seat: str) -> dict[str, Shape | None]:
    options = [option.id for option in state.shown_to(seat)]
    return {
        "ranking": _ranking(state, options),
        "reason": Words("Why your first choice is first.", 300, needed=False),
        "arguments": Items(Fields(CLAIM), 4, 2, "For your first choice."),
        "concerns": Items(_concern(state, options), len(options), 1, "One for each other option.", kept=True),
        **_beyond_the_options(state, seat, 4),
        "assumptions": Items(SHORT, 3),
        "scores": _scores(state, options),
    }


def _concern(state: State, options: Sequence[str] | None) -> Fields:
    return Fields({"option": _option(state, options) if options else None, **CLAIM} | {"breaks": _breaks(state)})


def _breaks(state: State) -> Shape | None:
    constraints = list(state.constraints)
    return Maybe(Pick(constraints, "A constraint that it breaks outright.")) if constraints else None


def _beyond_the_options(state: State, seat: str, findings: int) -> dict[str, Shape | None]:
    """What a seat may add to any ballot."""
    options, asked = [option.id for option in state.shown_to(seat)], [] if state.is_blind(seat) else _asked(state)
    question: dict[str, Shape | None] = {
        "text": Words("For the people in the room.", 120),
        "if": Words("The answer that would move you.", 80),
        "then": _option(state, options),
        "same_as": Maybe(Pick(asked, "An open one that asks the same.")) if asked else None,
    }
    waits = any(seat in each.hanging for each in state.open_questions())
    knows_more = state.dossier(seat) or state.setup.repository
    said_so = any(claim.author == seat for claim in state.against_all())
    return {
        "findings": Maybe(Items(Fields(CLAIM), findings, about="Facts that only you have.")) if knows_more else None,
        "none_works": None if said_so else Maybe(Fields(CLAIM)),
        "question": None if waits else Maybe(Fields(question)),
        "question_settled": Flag("True if your ballot no longer hangs on your question.") if waits else None,
    }


def _asked(state: State) -> list[str]:
    """Not those of a stage that is still running."""
    closed = {stage.number for stage in state.agenda.done}
    return [question.id for question in state.open_questions() if question.stage in closed]


def _was_open_to_challenge(state: State, claim: Claim) -> bool:
    since = dropwhile(lambda heard: claim not in heard.claims, state.minutes)
    return any(isinstance(heard, Stage) and heard.task == "challenge" for heard in since)


def _challenge(claims: Sequence[str]) -> Fields:
    said: dict[str, Shape] = {
        "point": POINT,
        "challenge": TEXT,
        "evidence": ASIDE,
        "quote": QUOTE,
        "would_change_my_mind": ASIDE,
    }
    return Fields({"claim": Pick(claims), **said})


def _challenges(claims: Sequence[str]) -> dict[str, Shape | None]:
    return {
        "challenges": Items(_challenge(claims), 3, 1) if claims else None,
        "doubt": Words("How your own first choice could be wrong.", 400),
    }


def _answers(state: State, seat: str) -> dict[str, Shape | None]:
    ids = [challenge.id for challenge in state.unanswered(seat)]
    answer = Fields(
        {
            "to": Pick(ids),
            "response": TEXT,
            "concession": Maybe(SHORT),
            "counter": Maybe(SHORT),
            "gives_up_claim": Flag("True only if the claim is false. One that is true but outweighed stays."),
        }
    )
    return {"answers": Items(answer, len(ids), len(ids), one_per="to") if ids else None}


def _ballot(state: State, seat: str) -> dict[str, Shape | None]:
    options = [option.id for option in state.shown_to(seat)]
    heard = rotated(state.heard(), state.place_of(seat))
    blocking = [claim.id for claim in heard if claim.author == seat and claim.blocking]
    closed = [each.id for it in state.minutes for each in it.challenges if not state.claims[each.claim].struck]
    causes = [*(claim.id for claim in heard), *dict.fromkeys(closed)]
    moved_by = Pick(causes, "What changed your first choice, or null.")
    claim = {"stance": Pick(("for", "against")), "option": _option(state, options), **CLAIM, "breaks": _breaks(state)}
    argued = [each.id for each in state.unweighed(seat)]
    view = Fields({"claim": Pick(argued), "view": Pick(("agree", "partly", "disagree")), "response": SHORT})
    return {
        "to_people": Items(view, len(argued), len(argued), one_per="claim") if argued else None,
        "claims": Maybe(Items(Fields(claim), 3, about="Only new ones.")),
        "scores": _scores(state, options),
        "ranking": _ranking(state, options),
        "moved_by": Maybe(moved_by) if heard else None,
        "reason": Words("Why your first choice is first.", 300, needed=False),
        "withdraws": Maybe(Items(Pick(blocking), len(blocking))) if blocking else None,
        **_beyond_the_options(state, seat, 2),
    }


def _option(state: State, options: Sequence[str]) -> Pick:
    return Pick(options, names={id: state.options[id].name for id in options})


def _ranking(state: State, options: Sequence[str]) -> Shape:
    count = len(options)
    return Items(_option(state, options), count, count, "Option ids, best first.", needed=True, whole=True)


def _scores(state: State, options: Sequence[str]) -> Shape | None:
    row = Fields({f"crit{number}": Grade(5) for number in range(1, len(state.criteria) + 1)})
    return Fields(dict.fromkeys(options, row)) if state.criteria else None


def _synthesis(state: State) -> dict[str, Shape | None]:
    ranked = {option for ballot in state.tally().latest.values() for option in ballot.ranking}
    choices = [option.id for option in state.shown_to(FACILITATOR) if option.id in ranked]
    winning = against = [claim.id for claim in state.heard() if claim.survives]
    return {
        "choice": _option(state, choices) if state.setup.rule == "synthesis" else None,
        "rationale": Words("At most 90 words. Say what each claim says; never give its id.", 700),
        "confidence": Pick(["high", "medium", "low"]),
        "evidence_quality": Pick(["strong", "moderate", "weak"]),
        "risk": Pick(["low", "medium", "high"], "What is at stake if this is wrong."),
        "winning": Items(Pick(winning), 3, 1, "The claims and facts that decided it.") if winning else None,
        "against": Items(Pick(against), 3, 0, "The strongest claims on the other side.") if against else None,
        "guidance": Items(BRIEF, 4, 1),
        "metrics": Items(BRIEF, 3, 1),
        "triggers": Items(BRIEF, 3, 1),
    }
