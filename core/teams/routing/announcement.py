"""The route, its reason, its roster and its likely cost, as the person is told them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from plenum.core.board import Line, Span, Table, line
from plenum.core.debate.estimate import Estimate
from plenum.core.engine.run import Run
from plenum.core.models.protocol import Json, Price
from plenum.core.teams.roles import why_model
from plenum.core.teams.routing.estimate import estimate, load
from plenum.core.teams.routing.facts import Facts
from plenum.core.teams.routing.tree import Choice
from plenum.core.teams.templates.model import Template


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


def announce(
    run: Run,
    choice: Choice,
    template: Template,
    facts: Facts | None,
    reasons: Mapping[str, str],
    price: Callable[[str], Price | None],
) -> Announcement:
    """`run` must know the model of every seat in `reasons`, which says why each suits its role."""
    tasks = load(choice, template, facts)
    models = {seat: run.model_of(seat) for seat, _ in tasks}
    roster = [(seat, model, why_model(run, seat, reasons[seat])) for seat, model in models.items()]
    return Announcement(choice, roster, estimate(tasks, models, price))
