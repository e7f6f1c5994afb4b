"""What each seat is sent, and how its reply is checked. Who sees what is settled here."""

from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

from plenum.core.engine.reader import object_in, read_fields
from plenum.core.engine.second_try import with_what_was_left_out
from plenum.core.engine.shapes import reply_cap
from plenum.core.engine.steps import Turn, Unfit
from plenum.core.formats.framing.perspectives import ADVOCATE, FACILITATOR, MIN_SEATS
from plenum.core.models.protocol import Capacity, Message, Reply, Request, Text
from plenum.core.text.plain import one_line
from plenum.core.text.templates import Templates
from plenum.core.values import Json
from plenum.core.workflows.debate import record
from plenum.core.workflows.debate.agenda import Stage
from plenum.core.workflows.debate.claims import worded
from plenum.core.workflows.debate.progress import picked_seats
from plenum.core.workflows.debate.reading import Readings
from plenum.core.workflows.debate.replies import SPOKEN, shape_of
from plenum.core.workflows.debate.sources import Quotes
from plenum.core.workflows.debate.state import Note, State, rotated
from plenum.core.workflows.debate.turning import turnings
from plenum.core.workflows.debate.verdict import distinct_claims, verdict

PROMPTS = Templates(Path(__file__).parent / "prompts", {"line": lru_cache(4096)(one_line), "worded": worded})
REPLY_CAP = 6_000
_FACILITATORS = {"challenge": "survey", "positions": "vet"}
"""What the facilitator does while the seats do these."""
LOOK_BACK = 20
"""A cached prefix is found only within this many parts of a mark, and a seat may have missed more than that."""
GROWTH_PER_SEAT_AND_ROUND = {False: 700, True: 200}
"""Tokens that the minutes grow by, for a large model and for a small one."""


class Turns:
    def __init__(self, state: State, readings: Readings) -> None:
        self._state, self._readings = state, readings
        self._passages: dict[tuple[int, str, bool, int], str] = {}
        self._tables: dict[bool, str] = {}
        self._quotes = Quotes(state, readings)

    def note_change(self) -> None:
        """What all seats share is written once for a step's requests, and again after any event."""
        self._tables.clear()

    def turn(self, stage: Stage, seat: str) -> Turn:
        state = self._state
        first = stage.task in ("frame", "positions")
        bulk = [(source.name, len(source.text)) for source in (*state.evidence, *state.dossier(seat))]
        turns_to_come = len(state.voters) * state.agenda.rounds if first else 0
        return Turn(
            stage.key(seat),
            seat,
            request=lambda capacity: self._request(stage, seat, capacity),
            read=partial(self._read, stage, seat, []),
            spoken=SPOKEN,
            bulk=[(state.framing.file, len(state.framing.text)), *bulk] if first or bulk else (),
            growth=lambda capacity: turns_to_come * GROWTH_PER_SEAT_AND_ROUND[capacity.small] if bulk else 0,
        )

    def _request(self, stage: Stage, seat: str, capacity: Capacity) -> Request:
        """What all seats share comes first, then what this seat has been sent before, then the task."""
        state = self._state
        PROMPTS.prepare()
        if stage.task == "synthesis":
            record.TEMPLATES.prepare(record.TEMPLATE)
        if (shared := self._tables.get(capacity.small)) is None:
            shared = self._tables[capacity.small] = PROMPTS.render("table", state=state, small=capacity.small)
        role = {FACILITATOR: "facilitator", ADVOCATE: "advocate"}.get(seat, "seat")
        dossier = PROMPTS.render("dossier", sources=own) if (own := state.setup.dossiers.get(seat)) else ""
        read = filter(None, [dossier, self._readings.carried(seat, capacity)])
        known = [PROMPTS.render(role, seat=seat, brief=state.voters.get(seat)), *read, *self._minutes(seat)]
        task = PROMPTS.render(
            "task",
            state=state,
            stage=stage,
            step=_FACILITATORS.get(stage.task, stage.task) if seat == FACILITATOR else stage.task,
            seat=seat,
            small=capacity.small,
            options=state.shown_to(seat),
            ballot=next(reversed(state.ballots.get(seat, [])), None),
            unanswered=state.unanswered(seat),
            graded=distinct_claims(state) if stage.task == "grade" else [],
            verdict=(result := verdict(state) if stage.task == "synthesis" else None),
            turnings=turnings(state, result.option) if result else [],
        )
        marked = range(len(known) - 1 - self._never_read_again(stage, seat), -1, -LOOK_BACK)[:3]
        parts = [*(Text(text=text, cache=at in marked) for at, text in enumerate(known)), Text(text=task)]
        schema = shape_of(state, stage, seat).schema(capacity.small)
        return Request(
            system=(Text(text=shared, cache=True),),
            messages=(Message(role="user", parts=tuple(parts)),),
            max_tokens=reply_cap(schema, capacity, REPLY_CAP),
            reply_schema=schema,
        )

    def _never_read_again(self, stage: Stage, seat: str) -> int:
        """How many passages are new in a seat's last turn. To cache them would cost more and save nothing."""
        state, before = self._state, self._state.last_turn.get(seat)
        later = (each for each in state.agenda.pending if each is not stage)
        if before not in state.minutes or any(seat in state.roster(each) for each in later):
            return 0
        return len(list(self._minutes(seat, state.minutes.index(before))))

    def _minutes(self, seat: str, start: int = 0) -> Iterator[str]:
        """A passage changes only when a claim is struck, so each is written once for each seat."""
        state = self._state
        blind = state.is_blind(seat)
        struck = sum(bool(claim.struck) for claim in state.claims.values())
        for index, heard in enumerate(state.minutes[start:], start):
            if (key := (index, seat, blind, struck)) not in self._passages:
                self._passages[key] = self._passage(heard, seat, blind)
            if self._passages[key]:
                yield self._passages[key]

    def _passage(self, heard: Stage | Note, seat: str, blind: bool) -> str:
        """No author and no ballot is ever named. A seat that has not voted yet hears only what people said."""
        state, place = self._state, self._state.place_of(seat)
        if isinstance(heard, Note):
            unseen = heard.seat not in (None, seat) or (
                blind and (heard.challenges or (heard.claim and not heard.claim.given))
            )
            return "" if unseen else PROMPTS.render("minutes/note", note=heard, state=state, seat=seat)
        if blind and heard.task != "ask":
            return ""
        order = rotated(state.roster(heard), place)
        speakers = [each for each in order if each in heard.replies and (each == seat or not blind)]
        return PROMPTS.render(
            "minutes/stage",
            state=state,
            stage=heard,
            seat=seat,
            replies={each: heard.replies[each] for each in speakers},
            claims=[c for each in speakers for c in heard.claims if c.author == each and not c.struck],
            questions=[question for question in state.questions.values() if question.stage == heard.number],
            challenges=[c for c in rotated(heard.challenges, place) if not state.claims[c.claim].struck],
        )

    def _read(self, stage: Stage, seat: str, tries: list[object], reply: Reply) -> Json:
        tries.append(object_in(reply, shape := shape_of(self._state, stage, seat)))
        found = with_what_was_left_out(read_fields(tries[-1], shape), tries[:-1], shape)
        if stage.task == "frame":
            names = [
                *(option.name for option in self._state.options.values()),
                *(o["name"] for o in found["options"] or ()),
            ]
            if len({one_line(name).casefold() for name in names}) < 2:
                raise Unfit("it gave fewer than two different options")
        if found.get("grades") and not all(found["grades"].values()):
            raise Unfit("it left claims without a grade from 1 to 3")
        if stage.task == "frame" and found["seats"] is not None and len(picked_seats(self._state, found)) < MIN_SEATS:
            raise Unfit(f"it named fewer than {MIN_SEATS} different perspectives")
        self._quotes.mark(seat, found)
        return found
