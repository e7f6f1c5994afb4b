"""The debate as the engine sees it."""

from dataclasses import replace

from plenum.core.engine.board import Board, Details, Pane, heading
from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Chore, Command, Document, Outcome, Step
from plenum.core.formats.framing.perspectives import ADVOCATE, FACILITATOR
from plenum.core.journal.events import Acted, ChoreDone, Entry, TurnFailed, TurnFinished
from plenum.core.values import Json
from plenum.core.workflows.debate import record
from plenum.core.workflows.debate.acts import take_act
from plenum.core.workflows.debate.commands import commands
from plenum.core.workflows.debate.progress import close_finished, take_failure, take_reply
from plenum.core.workflows.debate.reading import Readings
from plenum.core.workflows.debate.setup import Setup
from plenum.core.workflows.debate.state import State
from plenum.core.workflows.debate.summary import summary
from plenum.core.workflows.debate.turns import Turns
from plenum.core.workflows.debate.verdict import final_verdict
from plenum.core.workflows.debate.view.board import board
from plenum.core.workflows.debate.view.details import details


class Debate:
    def __init__(self, run: Run) -> None:
        self.state = State(Setup.model_validate(run.started.setup))
        self._run = run
        self._readings = Readings(self.state)
        self._turns = Turns(self.state, self._readings)
        if earlier := self.state.setup.revisits:
            for fact in earlier.facts:
                take_act(self.state, {"act": "fact", "text": fact}, earlier.by, run.started_at)
        self._readings.prepare()

    def apply(self, entry: Entry) -> None:
        state, event = self.state, entry.event
        self._readings.apply(event)
        if isinstance(event, TurnFinished) and (stage := state.agenda.of_key(event.key)):
            take_reply(state, stage, event.seat, event.reply)
            state.models[event.seat, event.model] = None
        elif isinstance(event, TurnFailed) and (stage := state.agenda.of_key(event.key)):
            take_failure(state, stage, event.seat, event.cause)
        elif isinstance(event, ChoreDone):
            state.chores.add(event.key)
        elif isinstance(event, Acted):
            take_act(state, event.act, event.by, entry.at)
            if state.decision and not state.decision.deciders:
                state.decision = replace(state.decision, deciders=(event.by,))
        close_finished(state)
        self._readings.prepare()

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
        return [*self.state.voters, FACILITATOR, ADVOCATE]

    def commands(self) -> list[Command]:
        return commands(self.state)

    def board(self, meeting: bool) -> Board:
        shown = board(self.state, self._run, hidden=meeting and not self.state.revealed)
        if shown.hidden or not self.state.setup.repository:
            return shown
        panes = (self._with_reading(pane) for pane in shown.panes)
        return replace(shown, panes=tuple(panes))

    def details(self, ref: str, meeting: bool) -> Details | None:
        return details(self.state, self._run, ref, hidden=meeting and not self.state.revealed)

    def documents(self) -> list[Document]:
        """A what-if leaves a record only if a person decides on it."""
        verdict = final_verdict(self.state)
        if not verdict or (self.state.whatif and not self.state.decision and not self._run.path_of(record.NAME)):
            return []
        return [Document(record.NAME, record.render(self.state, self._run, verdict))]

    def summary(self) -> Json:
        return summary(self.state, self._run)

    def _with_reading(self, pane: Pane) -> Pane:
        if not (read := self._readings.lines(pane.seat)):
            return pane
        said = pane.lines if pane.seat in self.state.last_turn else ()
        return replace(pane, lines=(heading("Reading"), *read, *said), headline=pane.headline or read[-1].text)

    def _linking(self) -> Step | None:
        """Once its own record is written, a revisit links the earlier one to it."""
        earlier, later = self.state.setup.revisits, self._run.path_of(record.NAME)
        if not (earlier and later) or f"link:{later}" in self.state.chores:
            return None
        # The link takes the earlier record off the list of those due, which a table that never sat must not do.
        if not (self.state.tally().quorum or self.state.decision):
            return None
        chore = Chore(f"link:{later}", None, "linking the records", "link", {"earlier": earlier.record, "later": later})
        return Step("link", "Linking the records", [chore], unasked=True)
