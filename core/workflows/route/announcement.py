"""The route, its reason, its roster and its likely cost, as the person is told them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from plenum.core.engine.board import Line, Span, Table, line
from plenum.core.engine.log import RunLog
from plenum.core.models.protocol import Price
from plenum.core.settings.model import Settings
from plenum.core.settings.places import project_folder
from plenum.core.teamwork.roles import why_model
from plenum.core.teamwork.templates.library import Library
from plenum.core.values import Json
from plenum.core.workflows.building.setup import SINGLE
from plenum.core.workflows.building.setup import Setup as BuildSetup
from plenum.core.workflows.building.start import USUAL_TEMPLATE
from plenum.core.workflows.debate.estimate import Estimate
from plenum.core.workflows.route.estimate import Load, estimate, load, load_of_plan
from plenum.core.workflows.route.facts import Facts, Subtask
from plenum.core.workflows.route.tree import Choice

Prices = Callable[[str], Price | None]


@dataclass(frozen=True)
class Announcement:
    choice: Choice
    roster: list[tuple[str, str, str]]
    """Each seat, its model, and why."""
    estimate: Estimate

    def sentences(self) -> list[str]:
        head = f"Route: {self.choice.name}. {self.choice.reason} {self.estimate.sentence}"
        seats = [f"  {seat}: {model} ({why})" for seat, model, why in self.roster]
        return [head, *seats, *(f"Warning: {warning}" for warning in self.choice.warnings)]

    def blocks(self) -> list[Line | Table]:
        return [
            line(Span(f"Route: {self.choice.name}. ", "strong"), self.choice.reason),
            line(self.estimate.sentence),
            *(line(Span(warning, "warn")) for warning in self.choice.warnings),
            Table(tuple(map(line, ("Seat", "Model", "Why"))), tuple(tuple(map(line, row)) for row in self.roster)),
        ]

    def summary(self) -> Json:
        cost = self.estimate.cost
        return self.choice.model_dump(mode="json", exclude={"does"}) | {
            "roster": [{"seat": seat, "model": model, "reason": why} for seat, model, why in self.roster],
            "estimate": {"calls": self.estimate.calls, "cost_usd": None if cost is None else round(cost, 4)},
        }


def announce(run: RunLog, choice: Choice, tasks: Load, reasons: Mapping[str, str], price: Prices) -> Announcement:
    """`run` must know the model of every seat in `reasons`, which says why each suits its role."""
    models = {seat: run.model_of(seat) for seat, _ in tasks}
    roster = [(seat, model, why_model(run, seat, reasons[seat])) for seat, model in models.items()]
    return Announcement(choice, roster, estimate(tasks, models, price))


def announce_unrouted(run: RunLog, choice: Choice | None, settings: Settings, price: Prices) -> Announcement:
    """Of a run that has not begun, and whose team was named: by `--template`, or by a plan or beads."""
    library = Library(project_folder())
    template = library.get((choice and choice.template) or USUAL_TEMPLATE)
    if choice and choice.does != "build":
        reasons = {role.seat: role.reason for role in (*library.roles(template, settings), library.lead(settings))}
        return announce(run, choice, load(choice, template, None), reasons, price)
    setup = BuildSetup.model_validate(run.started.setup)
    reason = "The plan names the owners." if setup.plan else "The lead shares out the beads."
    if setup.route == SINGLE:
        reason = "The plan names no owners, so one agent has every file."
    choice = choice or Choice(route="single" if setup.route == SINGLE else "team", does="build", reason=reason)
    beads = Facts(subtasks=tuple(Subtask(title=bead.title) for bead in setup.beads))
    tasks = load_of_plan(setup.plan) if setup.plan else load(choice, template, beads)
    return announce(run, choice, tasks, setup.reasons, price)
