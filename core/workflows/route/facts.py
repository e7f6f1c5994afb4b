"""What the lead reports about a request."""

from plenum.core.engine.shapes import Fields, Flag, Items, Shape, Words
from plenum.core.graph import find_cycle, precedence
from plenum.core.teamwork.tools.spec import Number
from plenum.core.values import Frozen, Json
from plenum.core.workflows.team.setup import MOST_PARTS

SIGNALS = {
    "cross_layer": "the work spans layers",
    "multi_angle_review": "a change needs review from several angles",
    "unclear_root_cause": "the root cause is unclear",
    "large_migration": "ten or more files need the same change",
    "multi_module_refactor": "a refactoring spans modules",
    "adversarial_exploration": "rival approaches need weighing",
}
AGAINST = {
    "single_file": "it is a fix to one file",
    "sequential": "each step needs the one before",
    "single_session": "the request asks for one agent",
    "conversational": "it asks only for an explanation",
    "research_only": "it is only research",
}


def _paths(about: str) -> Items:
    return Items(Words(limit=200), 40, about=about)


def _flags(meanings: dict[str, str]) -> Fields:
    return Fields({name: Flag(f"True if {meaning}.") for name, meaning in meanings.items()})


_SUBTASK = Fields(
    {
        "title": Words(limit=200),
        "after": Items(Number(), MOST_PARTS, about="The numbers, from 1, of the subtasks that it needs."),
        "files": _paths("What it would read or change."),
    }
)
FIELDS: dict[str, Shape | None] = {
    "subtasks": Items(_SUBTASK, MOST_PARTS, 1, limited=True),
    "signals": _flags(SIGNALS),
    "against": _flags(AGAINST),
    "must_talk": Flag("Workers must challenge each other, or agree on things, as they go."),
    "must_edit": Flag("The request asks for files to be changed."),
    "own_branches": Flag("The subtasks are separate changes, each to be merged by itself."),
    "blast_radius": Fields(
        {
            "files": _paths("The files that the work concerns."),
            "callers": _paths("The files that call or import those."),
            "shared": _paths("The files that more than one subtask needs."),
        }
    ),
}


class Subtask(Frozen):
    title: str
    after: tuple[int, ...] = ()
    files: tuple[str, ...] = ()


class Facts(Frozen):
    summary: str = ""
    subtasks: tuple[Subtask, ...] = ()
    signals: tuple[str, ...] = ()
    against: tuple[str, ...] = ()
    must_talk: bool = False
    must_edit: bool = False
    own_branches: bool = False
    lost: tuple[str, ...] = ()
    blast_radius: dict[str, tuple[str, ...]] = {}  # noqa: RUF012 (pydantic copies it)

    @property
    def graph(self) -> dict[int, tuple[int, ...]]:
        return {number: subtask.after for number, subtask in enumerate(self.subtasks, 1)}

    @property
    def independent(self) -> int:
        """The most subtasks of which none needs another, directly or not."""
        precedes = precedence(self.graph)
        sets = [[number] for number in self.graph]
        while larger := [
            [*each, other]
            for each in sets
            for other in range(each[-1] + 1, len(self.subtasks) + 1)
            if not any(precedes(one, other) or precedes(other, one) for one in each)
        ]:
            sets = larger
        return len(sets[0]) if sets else 0


def read_facts(result: Json) -> Facts:
    """A dependency on no subtask is dropped. If the rest go round in a circle, the order of the list decides."""
    given = dict(enumerate(result["subtasks"], 1))
    graph = {at: [one for one in each["after"] if one in given and one != at] for at, each in given.items()}
    if find_cycle(graph):
        graph = {at: [one for one in after if one < at] for at, after in graph.items()}
    ticked = {key: [name for name, true in result[key].items() if true] for key in ("signals", "against")}
    subtasks = [each | {"after": graph[at]} for at, each in given.items()]
    return Facts.model_validate(result | ticked | {"subtasks": subtasks})
