"""How a person's act changes a debate. `commands.py` has already checked it."""

from dataclasses import replace
from datetime import datetime

from plenum.core.formats.framing.model import Option
from plenum.core.text.quotes import Source
from plenum.core.values import Json
from plenum.core.workflows.debate.claims import Claim, Quote
from plenum.core.workflows.debate.criteria import reweighted
from plenum.core.workflows.debate.progress import add_claim, add_option
from plenum.core.workflows.debate.state import Decision, Note, Poll, State, is_hybrid

LEAVE_THE_CLOSE = ("ask", "weight", "vote", "hands", "reveal", "decide", "model")
"""After any other act, a synthesis that was already written is out of date."""


def take_act(state: State, act: Json, by: str, at: datetime) -> None:
    agenda = state.agenda
    if act["act"] not in LEAVE_THE_CLOSE:
        state.decision = None
        agenda.reopen()
    match act["act"]:
        case "ask":
            agenda.interpose("ask", "question", tuple(act["seats"]), act["text"])
        case "fact" | "constraint":
            state.minutes.append(Note("claim", add_claim(state, Claim("", by, act["act"], act["text"]))))
        case "whatif":
            state.whatif = act["text"]
            state.minutes.append(Note("claim", add_claim(state, Claim("", by, "fact", act["text"]))))
            agenda.add_ballot()
        case "evidence":
            state.minutes.append(Note("evidence", sources=tuple(Source(**source) for source in act["sources"])))
        case "question":
            state.question = act["text"]
        case "option":
            option = add_option(state, act["name"], act["detail"])
            if state.opened:
                state.minutes.append(Note("option", text=f"{option.id}. {option.name}"))
                agenda.add_ballot()
        case "option_rename":
            state.options[act["id"]] = Option(id=act["id"], name=act["name"], detail=act["detail"])
        case "option_drop":
            del state.options[act["id"]]
        case "seat_add":
            _seat(state, act["name"], act["brief"])
        case "seat_drop":
            del state.voters[act["name"]]
        case "strike":
            claim = state.claims[act["claim"]]
            claim.struck = (by, act["reason"])
            for resting in (c for c in state.claims.values() if c.quote.file == f"{claim.kind} {claim.id}"):
                resting.quote = Quote()
            state.minutes.append(Note("strike", claim, text=act["reason"]))
        case "weight":
            state.criteria = reweighted(state.criteria, act["index"], act["weight"])
            shares = ", ".join(f"{criterion.name} {criterion.weight:.0%}" for criterion in state.criteria)
            state.minutes.append(Note("weights", text=shares))
        case "advocate":
            agenda.interpose("attack", "devil's advocate", subject=act["option"])
        case "premortem":
            agenda.interpose("premortem", "pre-mortem", subject=act["option"])
        case "round":
            agenda.add_round()
        case "revote":
            agenda.interpose("ballot", "revote")
        case "retry":
            _retry(state, act["seats"])
        case "vote":
            state.sealed.named[act["name"]] = act["option"]
        case "hands":
            state.sealed = replace(state.sealed, hands=act["counts"])
        case "reveal":
            state.polls += [state.sealed] if state.sealed.size else []
            state.sealed, state.revealed = Poll(), True
        case "decide":
            state.decision = Decision(act["kind"], act["option"], act["reason"], tuple(act["deciders"]), at)


def _seat(state: State, name: str, brief: str) -> None:
    """A new seat first votes blind. One that was dropped comes back as a new one."""
    state.voters[name] = brief
    state.ballots[name], state.scores[name] = [], {}
    state.missed.pop(name, None)
    state.last_turn.pop(name, None)
    if name not in state.convened:
        state.convened.append(name)
    if not state.agenda.owes("positions", name):
        _vote_blind(state, (name,))


def _vote_blind(state: State, seats: tuple[str, ...]) -> None:
    state.agenda.interpose("positions", "blind position", seats)
    if any(map(is_hybrid, state.options)):
        state.agenda.add_ballot(seats)


def _retry(state: State, seats: list[str]) -> None:
    failed = {seat: state.missed.get(seat) or state.last_turn[seat] for seat in seats}
    # A retry that was stopped, or halted by a cap, is still due, and must not be taken twice.
    failed = {seat: stage for seat, stage in failed.items() if not state.agenda.owes(stage.task, seat)}
    for stage in dict.fromkeys(failed.values()):
        again = tuple(seat for seat in failed if failed[seat] is stage)
        if stage in state.agenda.pending:
            # Its step was stopped half-way, so the turn simply falls due again.
            for seat in again:
                del stage.failures[seat]
                state.missed.pop(seat, None)
        elif stage.task == "positions":
            _vote_blind(state, again)
        else:
            state.agenda.interpose(stage.task, f"{stage.label}, again", again, stage.subject)
            if stage.task == "bridge":
                state.agenda.add_ballot()
