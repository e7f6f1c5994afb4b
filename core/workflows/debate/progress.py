"""How the result of a turn changes a debate."""

from typing import Literal

from plenum.core.engine.steps import LOST
from plenum.core.formats.framing.model import MAX_OPTIONS, OPTION_IDS, Criterion, Option
from plenum.core.formats.framing.perspectives import FACILITATOR, MAX_SEATS
from plenum.core.text.names import seat_name
from plenum.core.text.plain import one_line
from plenum.core.values import Json
from plenum.core.workflows.debate.agenda import VOTING, Stage
from plenum.core.workflows.debate.claims import Answer, Challenge, Claim, Kind, Quote
from plenum.core.workflows.debate.questions import Question, Switch
from plenum.core.workflows.debate.seats import LONGEST_NAME, brief_for, can_vote
from plenum.core.workflows.debate.state import Note, State, is_hybrid
from plenum.core.workflows.debate.tally import Ballot


def take_failure(state: State, stage: Stage, seat: str, cause: str, unread: bool) -> None:
    stage.failures[seat] = cause
    if unread and state.version > 1:
        stage.lost[seat] = [cause]
    state.last_turn[seat] = stage
    if stage.task in VOTING and seat != FACILITATOR:
        state.missed[seat] = stage


def take_reply(state: State, stage: Stage, seat: str, reply: Json) -> None:
    stage.replies[seat] = reply
    stage.failures.pop(seat, None)
    stage.lost[seat] = reply.get(LOST, [])
    state.last_turn[seat] = stage
    if reply.get("ranking"):
        _take_ballot(state, stage, seat, reply)
        _take_question(state, stage, seat, reply)
    match stage.task:
        case "frame":
            _take_frame(state, reply)
        case "positions" if seat != FACILITATOR:
            for item in reply["arguments"]:
                _claim(state, stage, seat, "argument", reply["ranking"][0], item)
            _take_concerns(state, stage, seat, reply)
        case "attack" | "premortem":
            _take_concerns(state, stage, seat, reply)
        case "challenge" if seat == FACILITATOR:
            for pair in reply["duplicates"] or ():
                _take_duplicate(state, state.claims[pair["claim"]], state.claims[pair["same_as"]])
            for pair in reply.get("same_questions") or ():
                _join_questions(state, state.questions[pair["question"]], state.questions[pair["same_as"]])
        case "challenge" | "ballot":
            _take_challenges(state, stage, seat, reply)
        case "respond":
            _take_answers(state, stage, reply)
        case "align":
            state.aligned = reply
        case "bridge":
            for hybrid in reply["hybrids"]:
                id = f"H{sum(map(is_hybrid, state.options)) + 1}"
                name = one_line(hybrid["name"])
                name += f" ({id})" if state.option_named(name) else ""
                costs = f" Trade-offs: {hybrid['trade_offs']}" if "trade_offs" in hybrid else ""
                state.options[id] = Option(id=id, name=name, detail=one_line(hybrid["combines"] + costs))
                for item in hybrid.get("gains", ()):
                    _claim(state, stage, seat, "argument", id, item)
                for item in hybrid.get("costs", ()):
                    _claim(state, stage, seat, "concern", id, item)
    for item in reply.get("to_people") or ():
        state.claims[item["claim"]].replies[seat] = (item["view"], item["response"])
    for item in reply.get("findings") or ():
        _claim(state, stage, seat, "finding", None, item)
    for item in reply.get("claims") or ():
        _claim(state, stage, seat, "argument" if item["stance"] == "for" else "concern", item["option"], item)
    if item := reply.get("none_works"):
        _claim(state, stage, seat, "concern", None, item)


def close_finished(state: State) -> None:
    """Move each stage in which nobody is awaited into the minutes."""
    while (stage := state.due()) and not any(stage.awaits(seat) for seat in state.roster(stage)):
        state.agenda.done.append(state.agenda.pending.pop(0))
        state.minutes.append(stage)


def fired_triggers(state: State) -> list[tuple[str, bool, str]]:
    """Each revisit trigger of the earlier record, whether the new facts have fired it, and why."""
    verdicts = (state.said("triggers") or {}).get("verdicts", {}).values()
    triggers = state.setup.revisits.triggers if state.setup.revisits else ()
    return [(trigger, held["fired"], held["text"]) for trigger, held in zip(triggers, verdicts, strict=False)]


def add_option(state: State, name: str, detail: str = "") -> Option:
    id = next(letter for letter in OPTION_IDS if letter not in state.options)
    state.options[id] = Option(id=id, name=name, detail=detail)
    state.options = dict(sorted(state.options.items(), key=lambda pair: (len(pair[0]), pair[0])))
    return state.options[id]


def add_claim(state: State, claim: Claim) -> Claim:
    claim.id = f"c{len(state.claims) + 1}"
    state.claims[claim.id] = claim
    return claim


def add_challenge(state: State, challenge: Challenge) -> Challenge:
    challenge.id = f"x{len(state.challenges) + 1}"
    state.challenges[challenge.id] = challenge
    state.claims[challenge.claim].challenges.append(challenge)
    return challenge


def add_given(
    state: State, by: str, kind: Literal["fact", "constraint"], text: str, answers: tuple[str, str] | None = None
) -> Claim:
    state.minutes.append(Note("claim", claim := add_claim(state, Claim("", by, kind, text, answers=answers))))
    state.learnt += 1
    return claim


def _claim(state: State, stage: Stage, seat: str, kind: Kind, option: str | None, item: Json) -> None:
    breaks = item.get("breaks") if kind == "concern" else None
    claim = Claim("", seat, kind, item["text"], option, Quote.of(item), breaks, item.get("point", ""))
    stage.claims.append(add_claim(state, claim))


def _take_frame(state: State, reply: Json) -> None:
    state.question = one_line(reply["question"] or state.question)
    for option in reply["options"] or ():
        if not state.option_named(name := one_line(option["name"])) and len(state.options) < MAX_OPTIONS:
            add_option(state, name, one_line(option["detail"]))
    if names := {name.casefold(): name for name in map(one_line, reply["criteria"] or ())}.values():
        state.criteria = tuple(Criterion(name=name, weight=1 / len(names)) for name in names)
    if picked := picked_seats(state, reply):
        state.voters, state.convened = picked, list(picked)
        state.ballots, state.scores = {seat: [] for seat in picked}, {seat: {} for seat in picked}


def picked_seats(state: State, reply: Json) -> dict[str, str]:
    """Those that the facilitator picked, each with its brief, after any that hold a dossier or that a person added."""
    if not reply.get("seats"):
        return {}
    known = {seat.name: seat.brief for seat in (*state.setup.candidates, *state.setup.seats)} | state.voters
    kept = [seat for seat in state.voters if state.dossier(seat) or seat not in (it.name for it in state.setup.seats)]
    names = dict.fromkeys([*kept, *(seat_name(each["name"][:LONGEST_NAME]) for each in reply["seats"])])
    dropped = set(state.convened) - set(state.voters)
    able = [name for name in names if can_vote(name) and name not in dropped]
    return {name: known.get(name) or brief_for(name) for name in able[:MAX_SEATS]}


def _take_ballot(state: State, stage: Stage, seat: str, reply: Json) -> None:
    mover = state.cited(reply.get("moved_by") or "")
    author = mover.seat if isinstance(mover, Challenge) else mover and not mover.given and mover.author
    own = state.version > 1 and author == seat
    ballot = Ballot(tuple(reply["ranking"]), reply.get("moved_by"), reply["reason"], state.shown_to(seat)[0].id, own)
    state.poll_is_old |= bool(state.polls) and any(ballot.first != it.first for it in state.ballots[seat][-1:])
    stage.ballots[seat] = ballot
    state.ballots[seat].append(ballot)
    state.missed.pop(seat, None)
    for option, scores in (reply["scores"] or {}).items():
        if any(scores.values()):
            state.scores[seat][option] = [scores[f"crit{number}"] for number in range(1, len(state.criteria) + 1)]
            # Version 1 asked only for the scores of new options.
            if state.version > 1 or seat not in state.scored_at:
                state.scored_at[seat] = state.learnt
    for id in reply.get("withdraws") or ():
        state.claims[id].withdrawn = True


def _take_concerns(state: State, stage: Stage, seat: str, reply: Json) -> None:
    for item in reply["concerns"]:
        _claim(state, stage, seat, "concern", item["option"] or stage.subject, item)


def _take_question(state: State, stage: Stage, seat: str, reply: Json) -> None:
    for question in state.open_questions() if reply.get("question_settled") else ():
        question.hanging.pop(seat, None)
    if asked := reply.get("question"):
        text, id = one_line(asked["text"]), f"q{len(state.questions) + 1}"
        same = (q for q in state.open_questions() if q.id == asked["same_as"] or q.text.casefold() == text.casefold())
        question = next(same, None) or state.questions.setdefault(id, Question(id, text, stage.number))
        question.hanging[seat] = Switch(one_line(asked["if"]), asked["then"])


def _join_questions(state: State, one: Question, other: Question) -> None:
    roots = (state.questions[question.same_as or question.id] for question in (one, other))
    earlier, later = sorted(roots, key=lambda question: int(question.id[1:]))
    if earlier is not later and earlier.status == later.status == "open":
        earlier.hanging, later.hanging = earlier.hanging | later.hanging, {}
        for question in state.questions.values():
            if later.id in (question.id, question.same_as):
                question.same_as = earlier.id


def _take_challenges(state: State, stage: Stage, seat: str, reply: Json) -> None:
    for item in reply.get("challenges") or ():
        said = (item["challenge"], item["evidence"], Quote.of(item), item["would_change_my_mind"])
        stage.challenges.append(add_challenge(state, Challenge("", item["claim"], seat, *said, item.get("point", ""))))


def _take_answers(state: State, stage: Stage, reply: Json) -> None:
    for item in reply["answers"] or ():
        challenge = state.challenges[item["to"]]
        if not challenge.answer:
            challenge.answer = Answer(item["response"], item["concession"], item["counter"], item["gives_up_claim"])
            stage.challenges.append(challenge)


def _take_duplicate(state: State, one: Claim, other: Claim) -> None:
    """The later claim points at the earlier, so no chain can loop."""
    earlier, later = sorted((one, other), key=lambda claim: int(claim.id[1:]))
    if earlier is not later and (earlier.option, earlier.stance) == (later.option, later.stance):
        later.same_as = earlier.id
