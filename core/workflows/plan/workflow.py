"""The lead reads the repository and drafts a plan, which code checks."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from plenum.core.engine.board import METER, OUTCOME, Board, Details
from plenum.core.engine.steps import Chore, Step
from plenum.core.engine.workflow import Document, Outcome, Start, Workflow
from plenum.core.errors import BadInput
from plenum.core.formats.plan import plan_yaml
from plenum.core.formats.plan.gate_profiles import choose_profile
from plenum.core.formats.plan.model import json_id
from plenum.core.journal.events import Entry
from plenum.core.settings.model import Settings
from plenum.core.settings.places import plain_folder
from plenum.core.teamwork.tools import chores
from plenum.core.text.names import slug
from plenum.core.values import Json
from plenum.core.workflows.plan import board as view
from plenum.core.workflows.plan.acts import ACTS
from plenum.core.workflows.plan.setup import LEAD, PLAN, Setup
from plenum.core.workflows.plan.state import FINISH, State, check_draft


class Planning(Workflow[State]):
    acts = ACTS

    def begin(self, setup: Json) -> State:
        return State(Setup.model_validate(setup))

    def take(self, entry: Entry) -> None:
        self.state.apply(entry.event)

    def next(self) -> Step | None:
        return self.state.next()

    def outcome(self) -> Outcome | None:
        state = self.state
        if not (state.settled and state.best) or state.unaccepted:
            return None
        return Outcome("flawed", yes=False) if state.best.problems else Outcome("drafted", yes=True)

    def seats(self) -> Sequence[str]:
        return (LEAD,)

    def board(self) -> Board:
        return view.board(self.state, self.run.path_of(PLAN))

    def details(self, ref: str) -> Details | None:
        return view.outcome(self.state, self.run.path_of(PLAN), self.run.id) if ref in (METER, OUTCOME) else None

    def documents(self) -> Sequence[Document]:
        return [Document(PLAN, plan_yaml(self.state.best.plan))] if self.outcome() and self.state.best else []

    async def perform(self, chore: Chore) -> Json:
        if chore.name == FINISH:
            return await asyncio.to_thread(check_draft, chore.arguments["plan"], self.state.setup.brief)
        return await chores.perform(self.run.started.directory, chore)

    def place(self, document: str) -> Path:
        out, started = self.state.setup.out, self.run.started
        return Path(out) if out else plain_folder(Path(started.directory), f"plans/{slug(started.title)}.yaml")

    def next_run(self, command: str, settings: Settings) -> Start:
        """The file is read again, so that the gate inspects any edit that the person has made to it."""
        from plenum.core.workflows.gate.start import new_gate

        if (file := self.run.path_of(PLAN)) is None:
            raise BadInput("No plan has been written yet. Finish the draft first.")
        return new_gate(Path(file))

    def summary(self) -> Json:
        state = self.state
        draft = state.best if state.settled else None
        return {
            "from": state.setup.brief.kind,
            "plan": self.run.path_from_here(PLAN) if self.outcome() else None,
            "text": draft and plan_yaml(draft.plan),
            "drafts": len(state.drafts),
            "profile": draft and choose_profile(draft.plan)[0],
            "critical_path": [json_id(id) for id in draft.plan.critical_path()] if draft and not draft.broken else [],
            "problems": [f"{problem.check} {problem.text}" for problem in draft.problems] if draft else [],
        }
