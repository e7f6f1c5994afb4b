"""The lead's edits to a plan. They are replacements in its text, so that comments and layout survive."""

import difflib
from collections.abc import Collection, Iterable

from plenum.core.engine.steps import Unfit
from plenum.core.errors import BadInput
from plenum.core.formats.plan import Plan, parse_plan
from plenum.core.formats.plan.checklist import Focus
from plenum.core.text.files import normal_line_ends
from plenum.core.workflows.gate.setup import Version

_BEARS_ON: dict[Focus, tuple[set[str], set[str]]] = {
    "spec": (
        {
            "decision",
            "hypothesis",
            "stack",
            "research",
            "forks",
            "open_questions",
            "out_of_scope",
            "acceptance",
            "risks",
        },
        {"covers"},
    ),
    "wbs": (
        {"acceptance", "notes", "owners"},
        {"title", "description", "owner", "files", "depends_on", "check", "done_when"},
    ),
    "schedule": ({"phases"}, {"days", "phase", "depends_on"}),
    "quality": ({"risk", "risks", "phases"}, {"check", "done_when", "depends_on"}),
}
"""For each focus, the keys of the plan and of a task that it judges."""


def touched(before: Plan, after: Plan) -> set[Focus]:
    def judged(plan: Plan, keys: set[str], task_keys: set[str]) -> object:
        return plan.model_dump(include=keys), [task.model_dump(include={"id", *task_keys}) for task in plan.tasks]

    return {focus for focus, keys in _BEARS_ON.items() if judged(before, *keys) != judged(after, *keys)}


def diff(before: str, after: str, name: str) -> str:
    lines = difflib.unified_diff(before.split("\n"), after.split("\n"), name, f"{name} (revised)", lineterm="")
    return "\n".join(lines) + "\n"


def revised(version: Version, edits: Iterable[tuple[str, str]], answered: Collection[str]) -> Version:
    """Raises `Unfit`, in words for the lead, unless the edits give a different plan that can be inspected."""
    text = version.text
    for old, new in edits:
        if not old.strip():
            text = f"{text.rstrip()}\n{new.rstrip()}\n"
        elif (count := text.count(old)) == 1:
            text = text.replace(old, new)
        else:
            raise Unfit(f'"{old[:80]}" is in the file {count} times, and each `old` must be there exactly once')
    try:
        file = parse_plan(text := normal_line_ends(text), "the edited plan")
        file.refuse_if_broken()
    except BadInput as error:
        raise Unfit(str(error).rstrip(".")) from None
    if file.plan == version.plan:
        raise Unfit("the edits change nothing that the plan says")
    if file.plan.title != version.plan.title:
        raise Unfit("it changes the plan's title, which must stay")
    if lost := [one for one in version.plan.open_questions if one not in (*file.plan.open_questions, *answered)]:
        raise Unfit(f'it removes the open question "{lost[0]}", which only a person can answer')
    return Version(text=text, plan=file.plan, problems=tuple(file.problems))
