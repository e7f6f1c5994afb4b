"""What each seat is sent, and how its reply is checked. Who sees what is settled here."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from plenum.core.engine.meaning import is_nothing, unpacked
from plenum.core.engine.reader import object_in, parse_reply, read_fields
from plenum.core.engine.second_try import with_what_was_left_out
from plenum.core.engine.shapes import Fields, reply_cap
from plenum.core.engine.spend import most_tokens_in
from plenum.core.engine.steps import LOST, Turn, Unfit
from plenum.core.formats.plan.checklist import CHECKS
from plenum.core.models.protocol import Capacity, Message, Reply, Request, Text
from plenum.core.repository.overview import fitted
from plenum.core.text.plain import one_line
from plenum.core.text.quotes import QuoteIndex, Source, citations, forms
from plenum.core.text.templates import Templates
from plenum.core.values import Json
from plenum.core.workflows.gate import lookups
from plenum.core.workflows.gate.decision import charge
from plenum.core.workflows.gate.lookups import READ
from plenum.core.workflows.gate.replies import (
    ANSWER,
    MOST_LISTED,
    SPOKEN,
    lane_shape,
    nearest_check,
    revision_shape,
    unsure_grades,
)
from plenum.core.workflows.gate.revision import revised
from plenum.core.workflows.gate.rounds import Lane
from plenum.core.workflows.gate.setup import LEAD, VALIDATOR
from plenum.core.workflows.gate.state import Question, Revision, State

PROMPTS = Templates(Path(__file__).parent / "prompts", {"line": one_line, "charge": charge})
REVISION_TOKENS = 16_000


def lane_turn(state: State, lane: Lane) -> Turn:
    shape, cap = lane_shape(state, lane), min(state.profile.turn_tokens, state.tokens_left)
    given: list[object] = []

    def read(reply: Reply) -> Json:
        # No service counts thinking apart in the same way, so the reply's own share is bounded by its text.
        written = min(reply.usage.output_tokens, most_tokens_in(reply.text), cap)
        said = object_in(reply, shape)
        if state.setup.root and isinstance(said, dict) and not is_nothing(wanted := unpacked(said.pop(READ, None))):
            # Once it has given a verdict, to read would be a way to drop what that reported.
            if given or not state.readings_left(lane):
                raise Unfit("it asked to read, and must judge now")
            asked = lookups.checked(read_fields({READ: wanted}, Fields({READ: lookups.WANTED}))[READ])
            return {READ: asked, "headline": "reading the repository", "written": written}
        given.append(said)
        found = with_what_was_left_out(read_fields(given[-1], shape), given[:-1], shape)
        if lane.duty == "evaluate" and not any(found["claims"].values()):
            raise Unfit(f"it gave a verdict on none of {', '.join(lane.round.checks)}")
        if lane.duty in ("clarify", "counter") and not found["replies"]:
            raise Unfit("it replied to none of the open claims")
        if lane.duty == "rebut" and not any(found.values()):
            raise Unfit("it gave no rebuttal, no defect and no summary")
        for defect in found.get("defects", ()):
            defect["check"] = defect["check"] or nearest_check(lane)
        if unsure := unsure_grades(found):
            found[LOST] = [*found.get(LOST, ()), *unsure]
        _quotable(state).mark(found)
        _mark_from_files(state, found)
        return found | {"headline": _headline(found), "written": written}

    # A second try is allowed only if it, too, would fit under the profile's total.
    tries = 2 if 2 * cap <= state.tokens_left else 1
    key, task = state.turn_key(lane), f"lanes/{lane.duty}"
    return _turn(state, key, lane.seat, task, shape, read, cap, tries, lane, round=lane.round)


def question_turn(state: State, question: Question) -> Turn:
    def read(reply: Reply) -> Json:
        return parse_reply(reply, ANSWER)

    return _turn(state, question.key, question.seat, "ask", ANSWER, read, state.profile.turn_tokens, question=question)


def revision_turn(state: State, revision: Revision) -> Turn:
    shape = revision_shape(state)

    def read(reply: Reply) -> Json:
        if lost := (found := parse_reply(reply, shape)).get(LOST):
            raise Unfit("; ".join(lost))
        version = revised(state.version, [(edit["old"], edit["new"]) for edit in found["edits"]], state.answers)
        return {"summary": found["summary"], "fixes": found["fixes"] or [], "version": version.model_dump(mode="json")}

    return _turn(state, revision.key, LEAD, "revise", shape, read, REVISION_TOKENS, tries=3, revision=revision)


def _turn(
    state: State,
    key: str,
    seat: str,
    task: str,
    shape: Fields,
    read: Callable[[Reply], Json],
    cap: int,
    tries: int = 2,
    lane: Lane | None = None,
    **values: Any,
) -> Turn:
    blind = seat == VALIDATOR

    def request(capacity: Capacity) -> Request:
        """What every seat but the blind one shares comes first, so that it is cached once."""
        asked = [one for one in state.heard if isinstance(one, Question) and one.answer]
        shown = {"state": state, "checks": CHECKS, "most": 6 if capacity.small else MOST_LISTED, "blind": blind}
        turns = state.readings_left(lane) if lane and not capacity.small else 0
        has_read = bool(lane and state.readings[lane.key])
        project = "" if capacity.small else fitted(state.setup.project, capacity.context_tokens)
        shared = [
            "" if blind else PROMPTS.render("seen", seen=lookups.shown(state.lookups, capacity)),
            state.setup.briefs.get(seat) or PROMPTS.render("lead"),
        ]
        own = [
            "" if blind else PROMPTS.render("people", state=state, asked=asked),
            PROMPTS.render(task, **shown, **values),
            PROMPTS.render("read", turns=turns, most=lookups.MOST_AT_ONCE) if turns or has_read else "",
        ]
        parts = [Text(text=part, cache=not blind) for part in shared if part] + [Text(text=one) for one in own if one]
        schema = Fields({READ: lookups.OFFERED if turns else None, **shape.fields}).schema(capacity.small)
        return Request(
            system=(Text(text=PROMPTS.render("goal" if blind else "plan", project=project, **shown), cache=not blind),),
            messages=(Message(role="user", parts=tuple(parts)),),
            max_tokens=reply_cap(schema, capacity, cap),
            reply_schema=schema,
            effort="low" if state.profile.name == "fast" else "medium",
        )

    return Turn(key, seat, request, read, SPOKEN, tries, bulk=[(state.setup.file, len(state.version.text))])


def _headline(found: Json) -> str:
    """For the progress of a run that has no screen."""
    claims = found.get("claims") or {"The hypothesis": found.get("claim")}
    verdicts = [f"{check} {said['verdict']}" for check, said in claims.items() if said]
    stances = [
        f"{'concedes' if one['concede'] else 'disputes'} {one['in_reply_to']}" for one in found.get("replies", ())
    ]
    return found.get("summary") or ", ".join([*verdicts, *stances])


def _quotable(state: State) -> QuoteIndex:
    """The file first, so that a quote gets its line there; then the plan as it was sent, and its bare sentences."""
    sentences = "\n".join(_strings(json.loads(state.plan.model_dump_json())))
    texts = [(state.setup.file, state.version.text), ("", state.yaml), ("", sentences)]
    return QuoteIndex(Source(name=name, text=text) for name, text in texts)


def _mark_from_files(state: State, found: Json) -> None:
    """A quote that is not in the plan may be from lines that the inspectors have read."""
    missing = [cited for cited in citations(found) if cited.get("found", {}).get("mark") == "misquoted"]
    index = QuoteIndex(lookups.sources(state.lookups) if missing else ())
    for cited in missing:
        if place := next((one for one in map(index.find, forms(cited["quote"])) if one.mark == "quoted"), None):
            quote = place.words or cited["quote"]
            cited |= {"found": place.model_dump(exclude={"words"}), "quote": quote, "in_repository": True}


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _strings(inner)
