"""A debate as `--json` gives it. People script against these names: add to them, never change them."""

from plenum.core.engine.log import RunLog
from plenum.core.formats.framing.perspectives import ADVOCATE, FACILITATOR
from plenum.core.formats.records import RECORD
from plenum.core.values import Json
from plenum.core.workflows.debate.labels import framing_warnings
from plenum.core.workflows.debate.state import State
from plenum.core.workflows.debate.turning import turnings
from plenum.core.workflows.debate.verdict import dissenters, final_verdict

NEVER_HIDDEN = ("question", "options", "absent", "models", "record", "framing_warnings", "roster", "actions", "notes")


def summary(state: State, run: RunLog, hidden: bool = False) -> Json:
    if hidden:
        whole, unbegun = summary(state, run), summary(State(state.setup, state.directory), run)
        return unbegun | {name: whole[name] for name in NEVER_HIDDEN} | {"sealed": True}
    tally, verdict, table, decision = state.tally(), final_verdict(state), state.criteria_table(), state.decision
    leader, absent = tally.leader, state.absent()
    return {
        "recommendation": verdict and verdict.option,
        "confidence": verdict and verdict.confidence,
        "why": verdict and verdict.why,
        "question": state.question,
        "rule": state.setup.rule,
        "options": [{"id": option.id, "name": option.name} for option in state.options.values()],
        "meter": {
            "seats": tally.seats,
            "leader": leader,
            "support": tally.support(leader),
            "blind": tally.blind(leader),
            "earned": tally.earned(leader),
            "blocking": len(state.blocking(leader)),
            "voted": len(tally.latest),
            "borda": {option: tally.borda(option) for option in state.options},
        },
        "ballots": {seat: list(cast[-1].ranking) if cast else None for seat, cast in tally.ballots.items()},
        "absent": absent,
        "lost": [{"seat": seat, "text": text} for seat, text in state.lost()],
        "stale": [seat for seat in absent if seat in tally.latest],
        "dissent": [
            {"seat": seat, "option": option, "reason": reason}
            for seat, (option, reason) in dissenters(state, verdict.option if verdict else leader).items()
        ],
        "criteria": [
            {
                "name": criterion.name,
                "weight": criterion.weight,
                "scores": {option: float(means[index]) for option, means in table.means.items()},
                "tips_at": table.tips_at(index),
            }
            for index, criterion in enumerate(state.criteria)
        ],
        "claims": [
            {
                "id": claim.id,
                "seat": claim.author,
                "by_person": claim.by_person or claim.given,
                "point": claim.point,
                "text": claim.text,
                "evidence": claim.quote.mark,
                "status": claim.status,
                "kind": claim.kind,
                "option": claim.option,
                "stance": claim.stance,
                "blocking": claim in state.blocking(claim.option),
                "quote": claim.quote.text or None,
                "file": claim.quote.file,
                "line": None if claim.quote.place else claim.quote.line,
                "place": claim.quote.place,
            }
            for claim in state.claims.values()
        ],
        "old_scores": state.old_scores(),
        "questions": [
            {
                "id": it.id,
                "text": it.text,
                "status": it.status,
                "answer": it.answer if it.status == "answered" else None,
            }
            | {"ballots": [{"seat": seat, "if": on.when, "then": on.to} for seat, on in it.hanging.items()]}
            for it in sorted(state.questions.values(), key=lambda it: (it.status != "open", -len(it.hanging)))
            if not it.same_as
        ],
        "turned_by": [
            {"id": it.cause and it.cause.id, "point": it.cause and it.cause.point}
            | {"moves": [{"seat": move.seat, "from": move.before, "to": move.after} for move in it.moves]}
            for it in turnings(state, verdict.option if verdict else leader)
        ],
        "dossiers": [{"seat": seat, "file": file, "used": used} for seat, file, used in state.dossier_use()],
        "framing_warnings": framing_warnings(state),
        "people": [{option: poll.count(option) for option in state.options} for poll in state.polls],
        "people_ballots": [
            [{"name": name, "option": own, "reason": poll.reasons.get(name)} for name, own in poll.named.items()]
            for poll in state.polls
        ],
        "people_dissent": [{"by": by, "text": text} for by, text in state.dissents],
        "roster": state.people,
        "actions": [{"owner": it.owner, "due": str(it.due), "text": it.text} for it in state.actions],
        "notes": [{"by": by, "text": text} for by, text in state.notes],
        "decision": decision
        and {
            "kind": decision.kind,
            "option": decision.option,
            "reason": decision.reason,
            "by": list(decision.deciders),
            "amendment": decision.amendment or None,
        },
        "models": {seat: run.model_of(seat) for seat in (*state.voters, FACILITATOR, ADVOCATE)},
        "sealed": False,
        "record": run.path_from_here(RECORD),
    }
