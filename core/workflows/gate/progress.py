"""How each event moves an inspection on."""

from plenum.core.engine.steps import LOST
from plenum.core.formats.plan.checklist import CHECKS, inspected
from plenum.core.formats.plan.gate_profiles import GATE_PROFILES, choose_profile
from plenum.core.journal.events import ChoreDone, Event, TurnFailed, TurnFinished
from plenum.core.text.quotes import Quoted
from plenum.core.values import Json
from plenum.core.workflows.gate.claims import Claim, Comment, CommentKind, Severity, Side
from plenum.core.workflows.gate.decision import standing_blocks
from plenum.core.workflows.gate.lookups import READ, Lookup
from plenum.core.workflows.gate.revision import diff, touched
from plenum.core.workflows.gate.rounds import Lane
from plenum.core.workflows.gate.setup import EVALUATOR, Version
from plenum.core.workflows.gate.state import Revision, State

_STRICTNESS = ("fast", "light", "standard", "full")


def apply(state: State, event: Event) -> None:
    if isinstance(event, ChoreDone) and (lookup := next((one for one in state.lookups if one.key == event.key), None)):
        lookup.result = event.result
    elif isinstance(event, TurnFinished | TurnFailed):
        reply, failure = (event.reply, None) if isinstance(event, TurnFinished) else ({}, event.cause)
        if question := state.questions.pop(event.key, None):
            question.answer, question.failure = reply.get("text"), failure
        elif (revision := state.revising) and revision.key == event.key:
            state.revising, revision.failure = None, failure
            if failure is None:
                _revise(state, revision, reply)
        elif (lane := state.next_lane()) and state.turn_key(lane) == event.key:
            lane.model, lane.tokens, lane.failure = event.model, event.usage.output_tokens, failure
            # Thinking does not count. A failed lane, or one stored by an earlier version, counts what two tries may.
            state.tokens += reply.get("written", min(lane.tokens, 2 * state.profile.turn_tokens))
            if READ in reply:
                _look_up(state, lane, event.key, reply[READ])
            else:
                _land(state, lane, reply)


def _look_up(state: State, lane: Lane, key: str, wanted: list[Json]) -> None:
    state.readings[lane.key] += 1
    state.lookups += (
        Lookup(f"{key}.{number}", lane.key, lane.seat, one["tool"], one["input"]) for number, one in enumerate(wanted)
    )


def _land(state: State, lane: Lane, reply: Json) -> None:
    if lane.round.number > len(state.rounds):
        state.rounds.append(lane.round)
    state.lanes.append(lane)
    state.heard.append(lane)
    lane.summary = reply.get("summary") or ""
    if lane.failure is None:
        _hear(state, lane, reply)
    if lost := reply.get(LOST):
        # What could be read counts, but the lane has not been heard whole, so nothing passes on it.
        lane.failure = f"Part of its reply could not be read: {'; '.join(lost)}."
    lane.round.land(lane.duty, lane.failure)
    if state.profile.name == "fast" and (first := next((p for p in lane.comments if p.severity == "blocker"), None)):
        state.profile, state.reason = GATE_PROFILES["standard"], f"it began as fast, until the blocker {first.claim}"


def _hear(state: State, lane: Lane, reply: Json) -> None:
    match lane.duty:
        case "validate":
            _claim(state, lane, "SC-03", reply["claim"], "inspector")
        case "evaluate":
            _evaluate(state, lane, reply)
        case "rebut":
            for claim, said in _addressed(lane.round.claims, reply["rebuttals"] or []):
                claim.grades["adversary"] = said["severity"]
                claim.conceded = None
                _reply(
                    lane,
                    claim,
                    Comment("rebuttal", lane.seat, said["text"], claim.id, said["severity"], **_quote(said)),
                )
        case "clarify" | "counter":
            side: Side = "inspector" if lane.duty == "clarify" else "adversary"
            for claim, said in _addressed(lane.round.contested(), reply["replies"]):
                claim.grades.setdefault(side, "none")
                claim.conceded = side if said["concede"] else None
                kind: CommentKind = "clarification" if side == "inspector" else "counter"
                _reply(lane, claim, Comment(kind, lane.seat, said["text"], claim.id, None, said["concede"]))
        case "integrate":
            defects = state.defects_of(lane.round)
            for claim, said in _addressed(defects, reply["edits"] or []):
                claim.edit = said["edit"]
            edits = tuple((claim.id, claim.edit) for claim in defects)
            lane.comments.append(Comment("integrate", lane.seat, lane.summary, edits=edits))
    for said in reply.get("defects") or ():
        _claim(state, lane, said["check"], said, "adversary" if lane.duty == "rebut" else "inspector")


def _evaluate(state: State, lane: Lane, reply: Json) -> None:
    earlier = state.rechecks(lane.round)
    for check, said in reply["claims"].items():
        if said:
            claim = state.inspection[check] = _claim(state, lane, check, said, "inspector")
            _replace([old for old in earlier if old.check == check and old.comment.author == EVALUATOR], claim)
    for old, said in _addressed(earlier, reply["rechecks"] or []):
        _replace([old], _claim(state, lane, old.check, said, "inspector"))


def _replace(earlier: list[Claim], claim: Claim) -> None:
    for old in earlier:
        old.replaced_by = claim.id if claim.covers else None


def _addressed(claims: list[Claim], replies: list[Json]) -> list[tuple[Claim, Json]]:
    """The first reply to each claim. One that names another claim is dropped."""
    waiting = {claim.id: claim for claim in claims if claim.counts}
    return [(claim, said) for said in replies if (claim := waiting.pop(said["in_reply_to"], None))]


def _quote(said: Json) -> Json:
    found = said.get("found")
    if found and found.get("file") == "":
        # Found only in the plan as it was sent, whose lines are not those of the file.
        found = {"mark": found["mark"]}
    file = found["file"] if found and said.get("in_repository") else None
    return {"quote": said.get("quote"), "found": Quoted(**found) if found else None, "file": file}


def _reply(lane: Lane, claim: Claim, comment: Comment) -> None:
    lane.comments.append(comment)
    claim.replies.append(comment)


def _claim(state: State, lane: Lane, check: str, said: Json, side: Side) -> Claim:
    # A failure with no grade is not waved through.
    severity: Severity = "major" if said["severity"] in (None, "none") else said["severity"]
    severity = "none" if said.get("verdict") == "holds" else severity
    id, known = state.new_id("c"), {task.id for task in state.plan.tasks}
    comment = Comment("claim", lane.seat, said["text"], id, severity, **_quote(said))
    tasks = tuple(task for task in said.get("tasks") or () if task in known)
    claim = Claim(id, check, CHECKS[check].focus, comment, {side: severity}, lane.round.number, state.revisions, tasks)
    state.claims[id] = claim
    lane.round.claims.append(claim)
    lane.comments.append(comment)
    return claim


def _revise(state: State, revision: Revision, reply: Json) -> None:
    before, after = state.version, Version.model_validate(reply["version"])
    if blocks := standing_blocks(state):
        state.once_blocked[state.hash] = blocks
    focuses = touched(before.plan, after.plan) | {state.claims[id].focus for id in reply["fixes"] if id in state.claims}
    state.revisions += 1
    state.adopt(after)
    profile, reason = choose_profile(after.plan)
    if not state.setup.overridden and _STRICTNESS.index(profile) > _STRICTNESS.index(state.profile.name):
        state.profile, state.reason = GATE_PROFILES[profile], f"after the revision, {reason}"
    revision.summary, revision.diff = reply["summary"], diff(before.text, after.text, state.setup.file)
    revision.touched = tuple(focus for focus in state.profile.focuses if focus in focuses)
    state.touched_at |= dict.fromkeys(revision.touched, state.revisions)
    for check in inspected(revision.touched):
        state.inspection.pop(check.id, None)
