"""Routing: the lead reports facts about a request, and code picks who does it."""

from dataclasses import replace

from plenum.core.engine.acts import Command, Parsed
from plenum.core.engine.board import Board, Details
from plenum.core.engine.steps import Chore, Step
from plenum.core.engine.workflow import Outcome, Start
from plenum.core.journal.events import ChoreDone, Entry
from plenum.core.settings.model import Settings
from plenum.core.teamwork.model import LEAD
from plenum.core.teamwork.workflow import TeamWorkflow
from plenum.core.values import Json
from plenum.core.workflows.building.start import USUAL_TEMPLATE
from plenum.core.workflows.route import readiness
from plenum.core.workflows.route.announcement import Announcement, announce
from plenum.core.workflows.route.estimate import load
from plenum.core.workflows.route.facts import read_facts
from plenum.core.workflows.route.next_run import TeamFlags, new_team
from plenum.core.workflows.route.setup import Setup
from plenum.core.workflows.route.state import TASK, State
from plenum.core.workflows.route.tree import decide
from plenum.core.workflows.route.view.board import board, details


class Routing(TeamWorkflow[State]):
    acts = (*TeamWorkflow.acts, readiness.Skip, readiness.TryAgain)

    def begin(self, setup: Json) -> State:
        return State(Setup.model_validate(setup))

    def take(self, entry: Entry) -> None:
        state = self.state
        state.team.apply(entry)
        if isinstance(entry.event, ChoreDone) and entry.event.key == readiness.CHORE.key:
            state.tried = entry.event.result
        if not state.choice and (job := state.team.jobs[TASK]).state == "done" and job.result:
            state.facts = read_facts(job.result)
            state.choice = decide(state.facts)

    def next(self) -> Step | None:
        if self.state.trying:
            return readiness.STEP
        return Step("route", "Route", work) if (work := self.state.team.work()) else None

    @property
    def announcement(self) -> Announcement | None:
        setup, choice = self.state.setup, self.state.choice
        if not choice:
            return None
        tasks = load(choice, setup.templates[choice.template or USUAL_TEMPLATE], self.state.facts)
        return announce(self.run, choice, tasks, setup.reasons, setup.prices.get)

    def outcome(self) -> Outcome | None:
        return Outcome("routed", True) if self.state.choice else None if self.next() else Outcome("needs_person", False)

    def seats(self) -> list[str]:
        """Those of the teams that may follow too, so that `--model SEAT=…` can name them."""
        return list(dict.fromkeys([LEAD, *self.state.setup.reasons]))

    def commands(self) -> list[Command]:
        offered = [] if self.state.choice else super().commands()
        return [each for each in offered if each.name in ("skip", "retry") or not self.state.trying]

    def parse(self, command: str, text: str) -> Parsed:
        again = self.state.trying and command == "retry"
        return (readiness.TryAgain(), "tried again") if again else super().parse(command, text)

    async def perform(self, chore: Chore) -> Json:
        return await (
            readiness.try_commands(self.state, self.run) if chore == readiness.CHORE else super().perform(chore)
        )

    def board(self) -> Board:
        return board(self.state, self.run, self.announcement)

    def details(self, ref: str) -> Details | None:
        return details(self.state, self.run, self.announcement, ref)

    def summary(self) -> Json:
        facts = self.state.facts
        subtasks = enumerate(facts.subtasks if facts else (), 1)
        return {
            **(told.summary() if (told := self.announcement) else {"route": None}),
            "branch": None,
            "tasks": [{"id": id, "title": each.title, "owner": None, "status": "waiting"} for id, each in subtasks],
            "facts": facts and facts.model_dump(mode="json"),
        }

    def next_run(self, command: str, settings: Settings) -> Start:
        setup, told = self.state.setup, self.announcement
        assert told
        flags = replace(TeamFlags(**setup.flags), tried=self.state.tried)
        start = new_team(setup.request, settings, flags, told.choice, self.state.facts)
        return replace(start, notices=[*told.sentences(), *start.notices])
