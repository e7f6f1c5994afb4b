"""The debate: blind positions, challenges, common ground, a synthesis and a record."""

import copy
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Self

from plenum.core.engine.board import Board, Details, GuestSide, Pane, Vote, heading
from plenum.core.engine.steps import Chore, Step
from plenum.core.engine.workflow import Document, Handout, Outcome, Start, Viewer, Workflow
from plenum.core.errors import BadInput
from plenum.core.formats.framing.perspectives import ADVOCATE, FACILITATOR
from plenum.core.formats.records import RECORD, place_record
from plenum.core.journal.events import Acted, ChoreDone, Entry, Started, TurnFailed, TurnFinished
from plenum.core.journal.gist import Gist
from plenum.core.settings.model import Settings
from plenum.core.values import Json
from plenum.core.workflows.debate import record
from plenum.core.workflows.debate.acts import ACTS, AFTER_THE_DECISION, NO_NEWS
from plenum.core.workflows.debate.gist import gist
from plenum.core.workflows.debate.guests import guest_side
from plenum.core.workflows.debate.progress import add_given, close_finished, take_failure, take_reply
from plenum.core.workflows.debate.reading import Readings
from plenum.core.workflows.debate.revisit import link_back
from plenum.core.workflows.debate.setup import Setup
from plenum.core.workflows.debate.state import State
from plenum.core.workflows.debate.summary import summary
from plenum.core.workflows.debate.turns import Turns
from plenum.core.workflows.debate.verdict import final_verdict
from plenum.core.workflows.debate.view.board import board, votes
from plenum.core.workflows.debate.view.details import details


class Debate(Workflow[State]):
    version, acts, takes_guests = 2, ACTS, True
    _hidden = False
    """The seats' positions are kept from the viewer."""

    def begin(self, setup: Json) -> State:
        state = State(Setup.model_validate(setup), Path(self.run.started.directory))
        self._readings = Readings(state)
        self._turns = Turns(state, self._readings)
        if earlier := state.setup.revisits:
            for fact in earlier.facts:
                add_given(state, earlier.by, "fact", fact)
        self._readings.prepare()
        return state

    def take(self, entry: Entry) -> None:
        state, event = self.state, entry.event
        state.version = self.written_in
        self._turns.note_change()
        if isinstance(event, TurnFinished | TurnFailed) or (
            isinstance(event, Acted) and event.act["act"] not in NO_NEWS
        ):
            state.last_act = event if isinstance(event, Acted) else None
        self._readings.apply(event)
        if isinstance(event, TurnFinished) and (stage := state.agenda.of_key(event.key)):
            take_reply(state, stage, event.seat, event.reply)
            state.models[event.seat, event.model] = None
        elif isinstance(event, TurnFailed) and (stage := state.agenda.of_key(event.key)):
            take_failure(state, stage, event.seat, event.cause, unread=event.why == "unusable")
        elif isinstance(event, ChoreDone):
            state.chores.add(event.key)
        close_finished(state)
        self._readings.prepare()

    def migrate_key(self, key: str) -> str:
        """Version 1 numbered the stages in the order in which they were added."""
        number = key.partition(":")[0]
        return self.state.agenda.added[int(number) - 1].key(key.split(":", 2)[2]) if number.isdecimal() else key

    def next(self) -> Step | None:
        state = self.state
        if not (stage := state.due()):
            return self._linking()
        turns = [self._turns.turn(stage, seat) for seat in state.roster(stage) if stage.awaits(seat)]
        reading = {turn.seat: self._readings.work(turn.seat) for turn in turns if stage.task == "positions"}
        work = [each for turn in turns for each in reading.get(turn.seat) or [turn]]
        following = [later for later in state.agenda.pending[1:] if later.step == stage.step]
        then = [self._turns.turn(later, seat) for later in following for seat in state.roster(later)]
        then += [turn for turn in turns if reading.get(turn.seat)]
        return Step(str(stage.step), state.agenda.title_of(stage), work, then, stage.unasked)

    def outcome(self) -> Outcome | None:
        verdict, decision = final_verdict(self.state), self.state.decision
        return Outcome(verdict.status, bool(decision.option if decision else verdict.option)) if verdict else None

    def seats(self) -> list[str]:
        state = self.state
        candidates = state.setup.candidates if state.picking else ()
        return list(dict.fromkeys([*state.voters, FACILITATOR, ADVOCATE, *(seat.name for seat in candidates)]))

    def seen_by(self, viewer: Viewer) -> Self:
        """The room votes before it sees a position, so that the models do not sway it."""
        seen = copy.copy(self)
        seen._hidden = viewer != "chair" and not (self.state.revealed or self.state.decision)
        return seen

    def board(self) -> Board:
        shown = board(self.state, self.run, self._hidden)
        if self._hidden or not self.state.setup.repository:
            return shown
        return replace(shown, panes=tuple(map(self._with_reading, shown.panes)))

    def details(self, ref: str) -> Details | None:
        return details(self.state, self.run, ref, self._hidden)

    def summary(self) -> Json:
        return summary(self.state, self.run, self._hidden)

    def gist(self) -> Gist:
        return gist(self.state, self._hidden)

    def for_guests(self) -> GuestSide:
        return guest_side(self.state, self._hidden)

    def votes(self) -> list[Vote]:
        return [] if self._hidden else list(votes(self.state))

    def documents(self) -> list[Document]:
        """A what-if leaves a record only if a person decides on it."""
        state, written = self.state, self.run.path_of(RECORD)
        if state.whatif and not state.decision and not written:
            return []
        # A record that version 1 wrote in its longer form stays as it is, until something happens in the debate.
        if state.version == 1 and written and RECORD not in self.run.doubted:
            return []
        return [Document(RECORD, page)] if (page := self.handout("page")) else []

    def handout(self, kind: Handout) -> str | None:
        if kind == "pre-read":
            return record.pre_read(self.state)
        if self._hidden or not (verdict := final_verdict(self.state)):
            return None
        return (record.render if kind == "page" else record.minutes)(self.state, self.run, verdict)

    def shareable(self) -> list[Entry]:
        entries = [_without_dossiers(it) for it in self.run.standing if it.seq not in self.state.unrevealed]
        return list(takewhile(lambda entry: not (self._hidden and _is_position(entry)), entries))

    def check(self, command: str) -> None:
        if self.state.decision and self.state.decision.kind != "defer" and command not in AFTER_THE_DECISION:
            raise BadInput("This is decided. Undo the decision to go on, or try /whatif.")

    async def perform(self, chore: Chore) -> Json:
        from plenum.core.teamwork.tools import chores

        if chore.name in chores.CHORES:
            return await chores.perform(self.run.started.directory, chore)
        earlier, later = (self.state.directory / chore.arguments[which] for which in ("earlier", "later"))
        link_back(earlier, later, self.run.started_at.date())
        return {}

    def place(self, document: str) -> Path:
        run, folder, out = self.run, self.state.directory, self.state.setup.out
        return folder / place_record(folder, run.started.title, run.started_at.date(), Path(out) if out else None)

    def next_run(self, command: str, settings: Settings) -> Start:
        from plenum.core.workflows.plan.briefs import brief_of_debate
        from plenum.core.workflows.plan.start import new_plan

        return new_plan(brief_of_debate(self), settings)

    def _with_reading(self, pane: Pane) -> Pane:
        if not (read := self._readings.lines(pane.seat)):
            return pane
        said = pane.lines if pane.seat in self.state.last_turn else ()
        return replace(pane, lines=(heading("Reading"), *read, *said), headline=pane.headline or read[-1].text)

    def _linking(self) -> Step | None:
        """Once its own record is written, a revisit links the earlier one to it."""
        earlier, later = self.state.setup.revisits, self.run.path_of(RECORD)
        if not (earlier and later) or f"link:{later}" in self.state.chores:
            return None
        # The link takes the earlier record off the list of those due, which a table that never sat must not do.
        if not (self.state.tally().quorum or self.state.decision):
            return None
        chore = Chore(f"link:{later}", None, "linking the records", "link", {"earlier": earlier.record, "later": later})
        return Step("link", "Linking the records", [chore], unasked=True)


def _without_dossiers(entry: Entry) -> Entry:
    """Their files keep their names. A replay needs no more, since each checked quote is in the journal."""

    def emptied(sources: list[Json]) -> list[Json]:
        return [source | {"text": ""} for source in sources]

    event = entry.event
    if isinstance(event, Started) and event.setup.get("dossiers"):
        dossiers = {seat: emptied(sources) for seat, sources in event.setup["dossiers"].items()}
        event = event.model_copy(update={"setup": event.setup | {"dossiers": dossiers}})
    elif isinstance(event, Acted) and event.act["act"] == "evidence" and event.act.get("seat"):
        event = event.model_copy(update={"act": event.act | {"sources": emptied(event.act["sources"])}})
    return replace(entry, event=event)


def _is_position(entry: Entry) -> bool:
    return isinstance(entry.event, TurnFinished) and entry.event.seat != FACILITATOR
