"""The decision tree. The lead gives the facts; the choice is made here, the same way every time."""

from typing import Literal

from plenum.core.teamwork.templates.model import MOST_TASKS_EACH, MOST_TEAMMATES
from plenum.core.text.plain import counted
from plenum.core.values import Frozen
from plenum.core.workflows.route.facts import AGAINST, SIGNALS, Facts

TEAM_NEEDS = 3

Does = Literal["read", "review", "build"]
Route = Literal["single", "subagents", "isolated-subagents", "worktrees", "team"]


class Choice(Frozen):
    route: Route
    does: Does
    template: str | None = None
    pattern: Literal["adversarial", "cross-layer", "pipeline"] | None = None
    reason: str
    warnings: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        if self.route != "team":
            return self.route.replace("-", " ")
        details = ", ".join(dict.fromkeys(filter(None, (self.pattern, self.template))))
        return f"team ({details})" if details else "team"


def named_choice(template: str, does: Does) -> Choice:
    routes: dict[str, Route] = {"single": "single", "subagents": "subagents"}
    return Choice(
        route=routes.get(template, "team"),
        does=does,
        template=template,
        reason=f"You named the template {template}.",
    )


def decide(facts: Facts) -> Choice:
    choice, count = _route(facts), len(facts.subtasks)
    warnings = [*choice.warnings, *(f"Part of the lead's report could not be read: {each}" for each in facts.lost)]
    workers = 1 if choice.route == "single" else min(facts.independent, MOST_TEAMMATES)
    if count >= TEAM_NEEDS and facts.independent == 1:
        warnings.append(f"The {count} subtasks are one chain, so none can run beside another.")
    if count > MOST_TASKS_EACH * workers:
        warnings.append(
            f"One agent gets over {MOST_TASKS_EACH} of the {count} subtasks. Think of splitting the request."
        )
    return choice.model_copy(update={"warnings": tuple(warnings)})


def _route(facts: Facts) -> Choice:
    width = counted(facts.independent, "independent subtask")
    alone = [AGAINST[name] for name in facts.against if name != "research_only"]
    if alone or facts.independent < 2:
        why = f"One agent will do: {' and '.join(alone) or 'nothing in it can run side by side'}."
        if facts.must_edit:
            return Choice(route="single", does="build", reason=why)
        return Choice(route="single", does="read", template="single", reason=why)
    if not facts.must_talk:
        why = "Workers need not talk"
    elif "research_only" in facts.against:
        why = "It is only research, which needs no team"
    elif not facts.signals:
        why = "No team signal applies"
    elif facts.independent < TEAM_NEEDS:
        why = f"A team needs {TEAM_NEEDS} independent subtasks"
    else:
        return _team(facts, f"Workers must talk, and {' and '.join(SIGNALS[s] for s in facts.signals)}: {width}.")
    if not facts.must_edit:
        return Choice(route="subagents", does="read", template="subagents", reason=f"{why}: {width}, all reading.")
    if facts.own_branches:
        return Choice(route="worktrees", does="build", reason=f"{why}: {width}, each on a branch of its own.")
    return Choice(route="isolated-subagents", does="build", reason=f"{why}: {width}, for one branch.")


def _team(facts: Facts, reason: str) -> Choice:
    signals = set(facts.signals)
    # Nobody can build a fix for a cause that is not known.
    if facts.must_edit and "unclear_root_cause" not in signals:
        if "large_migration" in signals:
            return Choice(route="team", does="build", template="migration", pattern="pipeline", reason=reason)
        if signals & {"cross_layer", "multi_module_refactor"}:
            return Choice(route="team", does="build", template="cross-layer", pattern="cross-layer", reason=reason)
        return Choice(route="team", does="build", template="implementation", pattern="pipeline", reason=reason)
    if signals & {"unclear_root_cause", "adversarial_exploration"}:
        template = "investigation"
    else:
        template = "review" if "multi_angle_review" in signals else "research"
    return Choice(
        route="team",
        does="review" if template == "review" else "read",
        template=template,
        pattern="adversarial",
        reason=reason,
        warnings=("This team finds the cause and changes nothing. Ask for the fix afterwards.",) * facts.must_edit,
    )
