"""The plan file, and all that code can decide about it."""

from plenum.core.formats.plan.checks import check_plan
from plenum.core.formats.plan.file import PlanFile, parse_plan, plan_hash, plan_yaml, read_plan, read_plan_file
from plenum.core.formats.plan.model import Plan, Task
from plenum.core.formats.plan.problem import Problem
from plenum.core.formats.plan.wording import scope_problem, sensitive_area

__all__ = [
    "Plan",
    "PlanFile",
    "Problem",
    "Task",
    "check_plan",
    "parse_plan",
    "plan_hash",
    "plan_yaml",
    "read_plan",
    "read_plan_file",
    "scope_problem",
    "sensitive_area",
]
