"""How the result of a turn changes a debate."""

from typing import Literal

from plenum.core.engine.steps import LOST
from plenum.core.formats.framing.model import MAX_OPTIONS, OPTION_IDS, Criterion, Option
from plenum.core.formats.framing.perspectives import FACILITATOR
from plenum.core.text.plain import one_line
from plenum.core.values import Json
from plenum.core.workflows.debate.agenda import VOTING, Stage
from plenum.core.workflows.debate.claims import Answer, Challenge, Claim, Quote
from plenum.core.workflows.debate.state import Note, State, is_hybrid
from plenum.core.workflows.debate.tally import Ballot


def take_failure(state: State, stage: Stage, seat: str, cause: str, unread: bool) -> None:
    stage.failures[seat] = cause
    if unread and state.version > 1:
        stage.lost[seat] = [cause]
    state.last_turn[seat] = stage
    if stage.task in VOTING:
        state.missed[seat] = stage


def take_reply(state: State, stage: Stage, seat: str, reply: Json) -> None:
    stage.replies[seat] = reply
    stage.failures.pop(seat, None)
    stage.lost[seat] = reply.get(LOST, [])
    state.last_turn[seat] = stage
    if reply.get("ranking"):
        _take_ballot(state, stage, seat, reply)
    match stage.task:
        case "frame":
            _take_frame(state, reply)
        case "positions":
            for item in reply["arguments"]:
                _claim(state, stage, Claim("", seat, "argument", item["text"], reply["ranking"][0], Quote.of(item)))
            _take_concerns(state, stage, seat, reply)
        case "attack" | "premortem":
            _take_concerns(state, stage, seat, reply)
        case "challenge" if seat == FACILITATOR:
            for pair in reply["duplicates"] or ():
                _take_duplicate(state, state.claims[pair["claim"]], state.claims[pair["same_as"]])
        case "challenge":
            _take_challenges(state, stage, seat, reply)
        case "respond":
            _take_answers(state, stage, reply)
        case "bridge":
            for hybrid in reply["hybrids"]:
                id = f"H{sum(map(is_hybrid, state.options)) + 1}"
                name = one_line(hybrid["name"])
                name += f" ({id})" if state.option_named(name) else ""
                detail = one_line(f"{hybrid['combines']} Trade-offs: {hybrid['trade_offs']}")
                state.options[id] = Option(id=id, name=name, detail=detail)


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


def add_given(state: State, by: str, kind: Literal["fact", "constraint"], text: str) -> None:
    state.minutes.append(Note("claim", add_claim(state, Claim("", by, kind, text))))


def _claim(state: State, stage: Stage, claim: Claim) -> None:
    stage.claims.append(add_claim(state, claim))


def _take_frame(state: State, reply: Json) -> None:
    state.question = one_line(reply["question"] or state.question)
    for option in reply["options"] or ():
        if not state.option_named(name := one_line(option["name"])) and len(state.options) < MAX_OPTIONS:
            add_option(state, name, one_line(option["detail"]))
    if names := {name.casefold(): name for name in map(one_line, reply["criteria"] or ())}.values():
        state.criteria = tuple(Criterion(name=name, weight=1 / len(names)) for name in names)


def _take_ballot(state: State, stage: Stage, seat: str, reply: Json) -> None:
    mover = state.claims.get(reply.get("moved_by") or "")
    own = bool(state.version > 1 and mover and mover.author == seat and not mover.human)
    ballot = Ballot(tuple(reply["ranking"]), reply.get("moved_by"), reply["reason"], state.shown_to(seat)[0].id, own)
    stage.ballots[seat] = ballot
    state.ballots[seat].append(ballot)
    state.missed.pop(seat, None)
    for option, scores in (reply["scores"] or {}).items():
        if any(scores.values()):
            state.scores[seat][option] = [scores[f"crit{number}"] for number in range(1, len(state.criteria) + 1)]
    for id in reply.get("withdraws") or ():
        state.claims[id].withdrawn = True


def _take_concerns(state: State, stage: Stage, seat: str, reply: Json) -> None:
    for item in reply["concerns"]:
        option = item["option"] or stage.subject
        _claim(state, stage, Claim("", seat, "concern", item["text"], option, Quote.of(item), item["breaks"]))


def _take_challenges(state: State, stage: Stage, seat: str, reply: Json) -> None:
    for item in reply["challenges"] or ():
        id = f"x{len(state.challenges) + 1}"
        challenge = Challenge(
            id, item["claim"], seat, item["challenge"], item["evidence"], Quote.of(item), item["would_change_my_mind"]
        )
        state.challenges[id] = challenge
        state.claims[challenge.claim].challenges.append(challenge)
        stage.challenges.append(challenge)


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
