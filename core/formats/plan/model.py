"""A plan, read from any of the ways in which people type one."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from plenum.core.graph import critical_path
from plenum.core.settings.fields import listed, sentence
from plenum.core.values import Strict

MAX_TASKS = 500
_NOTHING = re.compile(r"(none|n/?a|no|nothing|-|)\.?", re.IGNORECASE)


def _text(value: Any) -> Any:
    value = sentence(value)
    return unicodedata.normalize("NFC", value).replace("\xa0", " ").strip() if isinstance(value, str) else value


def _id(value: Any) -> Any:
    """1, "1", 01 and "#1" are one id."""
    value = _text(str(value) if isinstance(value, int) else value)
    digits = re.fullmatch(r"#?0*([0-9]+)", value) if isinstance(value, str) and len(value) < 100 else None
    return digits[1] if digits else value


def _split(value: Any) -> Any:
    """`1, 2` is a list even without its brackets."""
    if isinstance(value, str) and not re.search(r"[{\[]", value):
        return [part for part in value.split(",") if part.strip()]
    return listed(value)


def _said(items: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(item for item in items if not _NOTHING.fullmatch(item))


def _level(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    level = unicodedata.normalize("NFKC", value).strip(". ").lower()
    return "medium" if level == "med" else level


def _days(value: Any) -> Any:
    return re.sub(r"(?i)(?<=[\d ])(d|days?)$", "", value.strip()).strip() if isinstance(value, str) else value


def _joined(value: Any) -> Any:
    return ", ".join(value) if isinstance(value, list) and all(isinstance(one, str) for one in value) else value


Text = Annotated[str, BeforeValidator(_text)]
Required = Annotated[str, Field(min_length=1), BeforeValidator(_text)]
Id = Annotated[str, Field(min_length=1, max_length=80), BeforeValidator(_id)]
Ids = Annotated[tuple[Id, ...], BeforeValidator(_split)]
Paths = Annotated[tuple[Required, ...], BeforeValidator(_split)]
Sentences = Annotated[tuple[Text, ...], BeforeValidator(listed), AfterValidator(_said)]
Level = Annotated[Literal["low", "medium", "high"], BeforeValidator(_level)]


class _Part(Strict):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, value: Any) -> Any:
        """A key with nothing after it is left out, and a bare sentence stands for the first field."""
        fields = cls.model_fields
        if isinstance(value, str) and cls in (Hypothesis, Risk, Phase):
            return {next(iter(fields)): value}
        if not isinstance(value, dict):
            return value
        optional = {name for name, field in fields.items() if not field.is_required()} if None in value.values() else ()
        return {key: one for key, one in value.items() if one is not None or key not in optional}


class Hypothesis(_Part):
    claim: Required
    wrong_if: Text = ""


class Risk(_Part):
    risk: Required
    mitigation: Text = ""


class Phase(_Part):
    name: Id
    entry: Annotated[Text, BeforeValidator(_joined)] = ""
    exit: Annotated[Text, BeforeValidator(_joined)] = ""


class Task(_Part):
    id: Id
    title: Required
    description: Text = ""
    owner: Id | None = None
    files: Paths = ()
    """Paths from the repository's root. One with a `*`, or that ends in `/`, is a pattern."""
    depends_on: Annotated[Ids, AfterValidator(lambda ids: () if ids in (("none",), ("None",)) else ids)] = ()
    covers: Ids = ()
    check: Text = ""
    """A shell command that succeeds once the task is done."""
    done_when: Annotated[Text, BeforeValidator(_joined)] = ""
    days: Annotated[float, Field(ge=0, le=10_000), BeforeValidator(_days)] = 1
    phase: Id | None = None


class Plan(_Part):
    version: int = Field(default=1, ge=1, le=1)
    title: Required
    decision: Text = ""
    risk: Level = "medium"
    hypothesis: Hypothesis | None = None
    stack: Annotated[Text, BeforeValidator(_joined)] = ""
    research: Level = "medium"
    forks: Sentences = ()
    open_questions: Sentences = ()
    out_of_scope: Sentences = ()
    acceptance: dict[Id, Required] = Field(default_factory=dict)
    risks: Annotated[tuple[Risk, ...], BeforeValidator(listed)] = ()
    notes: Sentences = ()
    """What the planner learnt of the repository, which a builder would otherwise have to find again."""
    owners: dict[Id, Paths] = Field(default_factory=dict)
    phases: tuple[Phase, ...] = ()
    tasks: tuple[Task, ...]

    @field_validator("acceptance", "owners", mode="before")
    @classmethod
    def _by_id(cls, value: Any, info: ValidationInfo) -> Any:
        """A list of `id: value` entries is a mapping, and a list of acceptance checks is numbered from A1."""
        if isinstance(value, list) and all(isinstance(one, dict) for one in value):
            pairs = [pair for one in value for pair in one.items()]
        elif isinstance(value, list | str) and info.field_name == "acceptance":
            pairs = [(f"A{number}", text) for number, text in enumerate(listed(value), 1)]
        elif isinstance(value, dict):
            pairs = list(value.items())
        else:
            return value
        seen = set()
        for key, _ in pairs:
            if (same := _id(key).casefold()) in seen:
                raise ValueError(f'"{key}" is repeated. Give each entry a name of its own, as in {{name: value}}')
            seen.add(same)
        return dict(pairs)

    @field_validator("phases", mode="before")
    @classmethod
    def _named(cls, value: Any) -> Any:
        if isinstance(value, dict) and all(isinstance(one, dict | None) for one in value.values()):
            return [{"name": name, **(conditions or {})} for name, conditions in value.items()]
        return listed(value)

    @field_validator("tasks", mode="before")
    @classmethod
    def _few_enough(cls, value: Any) -> Any:
        if not value:
            raise ValueError("a plan needs a task. Add one, as in - {id: 1, title: Add the ingest route}")
        if isinstance(value, list | tuple) and len(value) > MAX_TASKS:
            raise ValueError(f"there are {len(value):,}, and the limit is {MAX_TASKS} tasks. Split the plan")
        return value

    @field_validator("tasks")
    @classmethod
    def _resolved(cls, tasks: tuple[Task, ...], info: ValidationInfo) -> tuple[Task, ...]:
        """A reference in another letter case is spelt as what it refers to."""
        ids, checks = _Spelling(task.id for task in tasks), _Spelling(info.data.get("acceptance", ()))
        owners = _Spelling(info.data.get("owners", ()))
        phases = _Spelling(phase.name for phase in info.data.get("phases", ()))
        return tuple(
            task.model_copy(
                update={
                    "depends_on": tuple(dict.fromkeys(map(ids.of, task.depends_on))),
                    "covers": tuple(dict.fromkeys(map(checks.of, task.covers))),
                    "owner": task.owner and owners.of(task.owner),
                    "phase": task.phase and phases.of(task.phase),
                }
            )
            for task in tasks
        )

    @property
    def estimated(self) -> bool:
        """Without estimates every task weighs the same, and the critical path is the longest chain."""
        return any(task.days != 1 for task in self.tasks)

    def graph(self) -> dict[str, tuple[str, ...]]:
        return {task.id: task.depends_on for task in self.tasks}

    def critical_path(self) -> list[str]:
        """The graph must have no cycle."""
        days = {task.id: task.days for task in self.tasks}
        return critical_path(self.graph(), days.__getitem__)

    def commands(self) -> tuple[str, ...]:
        """What the user must trust before a team runs it."""
        return tuple(dict.fromkeys(task.check for task in self.tasks if task.check))


class _Spelling:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = {name.casefold(): name for name in names}

    def of(self, typed: str) -> str:
        return self._names.get(typed.casefold(), typed)


def json_id(id: str) -> int | str:
    """An id as JSON and YAML show it: a number if it is one."""
    return int(id) if re.fullmatch(r"0|[1-9][0-9]{0,14}", id) else id
