"""Plans in files: reading, writing, and the hash that an approval is of."""

import hashlib
import json
import os
import re
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from plenum.core.errors import BadInput
from plenum.core.formats.plan.checks import check_plan
from plenum.core.formats.plan.model import Plan, json_id
from plenum.core.formats.plan.problem import Problem
from plenum.core.text.files import read_text
from plenum.core.text.plain import counted
from plenum.core.text.yaml import Document, load_yaml
from plenum.core.values import Json

_FENCED = re.compile(r"(\s*+)```\w* *(\n.*\n)```\s*", re.DOTALL)


@dataclass(frozen=True)
class PlanFile:
    """A plan that has the right shape, and may yet have problems."""

    plan: Plan
    text: str
    document: Document

    @cached_property
    def problems(self) -> list[Problem]:
        return check_plan(self.plan)

    def located(self, problem: Problem) -> str:
        return f"{self.document.name}:{self.document.line(*problem.where)}: {problem.check} {problem.text}"

    def refuse_if_broken(self) -> None:
        if fatal := [problem for problem in self.problems if problem.fatal]:
            first, *rest = fatal
            more = f" `plenum check` lists {counted(len(rest), 'more fault')}." if rest else ""
            raise BadInput(first.text + more, self.document.name, self.document.line(*first.where))


def parse_plan(text: str, name: str) -> PlanFile:
    """A code fence around the whole, as copied from a chat or a page, is left out. Lines keep their numbers."""
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1] + fenced[2]
    document = load_yaml(text, name)
    return PlanFile(document.parse(Plan), text, document)


def read_plan_file(path: Path) -> PlanFile:
    text = read_text(_bundled(path) or path)
    if path.suffix.lower() in (".md", ".markdown"):
        raise BadInput(f"A plan is a YAML file. To convert this one, run: plenum plan {path}", str(path))
    return parse_plan(text, str(path))


def _bundled(path: Path) -> Path | None:
    """The samples work by their usual path in an installed Plenum too."""
    if path.parts[:-1] != ("sample_decisions", "plans") or os.path.lexists(path):
        return None
    sample = Path(str(files("plenum.sample_decisions")), "plans", path.name)
    return sample if os.path.lexists(sample) else None


def read_plan(path: Path) -> Plan:
    """A plan whose graph is sound and whose owners are apart. `check_plan` gives its lesser problems."""
    file = read_plan_file(path)
    file.refuse_if_broken()
    return file.plan


def plan_hash(plan: Plan) -> str:
    """Comments, layout, the order of keys, and defaults that are spelt out make no difference."""
    content = json.dumps(plan.model_dump(mode="json", exclude_defaults=True), sort_keys=True)
    return hashlib.sha256(content.encode("ascii")).hexdigest()


def plan_values(plan: Plan) -> Json:
    """The plan as it is written: no empty keys, and numbers as numbers."""
    values = plan.model_dump(mode="json", exclude_defaults=True)
    values.update(risk=plan.risk, research=plan.research)
    for task in values["tasks"]:
        task["id"] = json_id(task["id"])
        if "depends_on" in task:
            task["depends_on"] = [json_id(id) for id in task["depends_on"]]
        if task.get("days", 0.5) % 1 == 0:
            task["days"] = int(task["days"])
    return {key: values[key] for key in Plan.model_fields if key in values}


def plan_yaml(plan: Plan) -> str:
    return dump_yaml(plan_values(plan))


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def short_list(self, items: list[Any]) -> yaml.Node:
        words = all(isinstance(item, int) or (isinstance(item, str) and " " not in item) for item in items)
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=words and len(str(items)) < 90)

    def text(self, text: str) -> yaml.Node:
        # Our reader takes these three for line ends unless they are escaped.
        style = '"' if any(char in text for char in "\x85\u2028\u2029") else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style=style)


_Dumper.add_representer(list, _Dumper.short_list)
_Dumper.add_representer(str, _Dumper.text)


def dump_yaml(values: Json) -> str:
    """No line is folded, so that a sentence can be quoted and a diff is by entry."""
    return yaml.dump(values, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1_000_000)
