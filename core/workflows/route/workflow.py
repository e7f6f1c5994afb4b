"""Routing as the engine sees it."""

from dataclasses import replace
from pathlib import Path

from plenum.core.engine.board import (
    METER,
    OUTCOME,
    Bar,
    Board,
    Details,
    Line,
    Meter,
    NextAction,
    Node,
    Span,
    heading,
    line,
)
from plenum.core.engine.run import Run
from plenum.core.engine.workflow import Command, Document, Outcome, Step
from plenum.core.graph import critical_path, topological_order
from plenum.core.journal.events import Entry
from plenum.core.teamwork import view
from plenum.core.teamwork.acts import commands
from plenum.core.teamwork.model import LEAD, Member, Task
from plenum.core.teamwork.team import Team
from plenum.core.teamwork.tools.conversation import Allowance
from plenum.core.text.plain import one_line
from plenum.core.text.templates import Templates
from plenum.core.values import Json
from plenum.core.workflows.building.start import USUAL_TEMPLATE
from plenum.core.workflows.route.announcement import Announcement, announce
from plenum.core.workflows.route.estimate import load
from plenum.core.workflows.route.facts import AGAINST, FIELDS, SIGNALS, Facts, read_facts
from plenum.core.workflows.route.setup import Setup
from plenum.core.workflows.route.tree import TEAM_NEEDS, decide

PROMPTS = Templates(Path(__file__).parent / "prompts")
START = "start"
_TASK = "facts"


class Routing:
    def __init__(self, run: Run) -> None:
        self.setup = setup = Setup.model_validate(run.started.setup)
        self.team = Team([Member(LEAD, setup.lead.profile, setup.root, allowance=Allowance(turns=15))])
        self.facts: Facts | None = None
        self.choice = setup.chosen
        self._run = run
        if not setup.chosen:
            brief = PROMPTS.render("facts", request=setup.request, extra=setup.prompt)
            self.team.add(Task(_TASK, "Size up the request", brief, LEAD, finish=FIELDS, vital=True))

    def apply(self, entry: Entry) -> None:
        self.team.apply(entry)
        if not self.choice and (job := self.team.jobs[_TASK]).state == "done" and job.result:
            self.facts = read_facts(job.result)
            self.choice = decide(self.facts)

    def next(self) -> Step | None:
        work = self.team.work()
        return Step("route", "Route", work) if work else None

    @property
    def announcement(self) -> Announcement | None:
        if not self.choice:
            return None
        template = self.setup.templates[self.choice.template or USUAL_TEMPLATE]
        tasks = load(self.choice, template, self.facts)
        return announce(self._run, self.choice, tasks, self.setup.reasons, self.setup.prices.get)

    def outcome(self) -> Outcome | None:
        if self.announcement:
            return Outcome("routed", True)
        return None if self.next() else Outcome("needs_person", False)

    def seats(self) -> list[str]:
        """Those of the teams that may follow too, so that `--model SEAT=…` can name them."""
        return list(dict.fromkeys([LEAD, *self.setup.reasons]))

    def commands(self) -> list[Command]:
        return [] if self.choice else commands(self.team)

    def board(self, meeting: bool) -> Board:
        told = self.announcement
        notice, next_action = view.notice(self.team), None
        if told:
            notice = line(
                Span(f"Route: {told.choice.name}. ", "strong"), f"{told.choice.reason} {told.estimate.sentence}"
            )
            next_action = NextAction("Start the work", START, next_run=True, unasked=not self.setup.flags["dry_run"])
        return Board(
            self._run.started.title,
            one_line(self.setup.request.text[:500]),
            "Routed" if told else "Routing",
            tuple(replace(pane, lines=(*pane.lines, *self._fact_lines())) for pane in view.panes(self.team)),
            self._meter(told),
            (*view.nodes(self.team), *self._subtasks()),
            notice=notice,
            next_action=next_action,
        )

    def details(self, ref: str, meeting: bool) -> Details | None:
        if ref not in (OUTCOME, METER):
            return view.details(self.team, ref)
        if not (told := self.announcement):
            why = [job.why for job in self.team.jobs.values() if job.why]
            if why:
                why.append(f'To ask the lead afresh: plenum say {self._run.id} "/retry". --template skips routing.')
            return Details(self._run.started.title, tuple(map(line, ["There is no route yet.", *why])))
        return Details(self._run.started.title, (*told.blocks(), *self._fact_lines()))

    def documents(self) -> list[Document]:
        return []

    def summary(self) -> Json:
        subtasks = enumerate(self.facts.subtasks if self.facts else (), 1)
        return {
            **(told.summary() if (told := self.announcement) else {"route": None}),
            "branch": None,
            "tasks": [{"id": id, "title": each.title, "owner": None, "status": "waiting"} for id, each in subtasks],
            "facts": self.facts and self.facts.model_dump(mode="json"),
        }

    def _meter(self, told: Announcement | None) -> Meter:
        if not told:
            waiting = line(Span("The lead reports facts; code picks the route", "dim"))
            return Meter("Route", waiting, waiting)
        rows: list[Bar | Line] = [line(told.estimate.sentence)]
        rows += [line(Span(warning, "warn")) for warning in told.choice.warnings]
        if facts := self.facts:
            rows.append(Bar("independent", facts.independent, max(len(facts.subtasks), TEAM_NEEDS), None, TEAM_NEEDS))
        rows += [line(f"{seat} · {model}", Span(f"  {why}", "dim"), hang=2) for seat, model, why in told.roster]
        name = line(Span(told.choice.name, "strong"))
        return Meter("Route", name, name, tuple(rows))

    def _subtasks(self) -> list[Node]:
        if not (facts := self.facts):
            return []
        longest = critical_path(facts.graph)
        return [
            Node(
                f"subtask:{id}",
                one_line(facts.subtasks[id - 1].title),
                "pending",
                tuple(f"subtask:{one}" for one in facts.graph[id]) or (f"task:{_TASK}",),
                critical=id in longest,
                ref=OUTCOME,
            )
            for id in topological_order(facts.graph)
        ]

    def _fact_lines(self) -> list[Line]:
        if not (facts := self.facts):
            return []
        lines = [heading("The lead's facts"), line(one_line(facts.summary))]
        for number, each in enumerate(facts.subtasks, 1):
            after = f"  after {', '.join(map(str, each.after))}" if each.after else ""
            lines.append(line(f"{number}. {one_line(each.title)}", Span(after, "dim"), hang=3))
        lines.append(line(f"For a team: {'; '.join(SIGNALS[name] for name in facts.signals) or 'no signal'}."))
        lines.append(line(f"Against: {'; '.join(AGAINST[name] for name in facts.against) or 'nothing'}."))
        lines.append(heading("Blast radius"))
        return lines + [
            line(f"{name.capitalize()}: {one_line(', '.join(paths)) or 'none'}", hang=2)
            for name, paths in facts.blast_radius.items()
        ]
