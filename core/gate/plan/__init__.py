"""The plan file, and all that code can decide about it."""

from plenum.core.gate.plan.checks import Problem, check_plan
from plenum.core.gate.plan.file import PlanFile, parse_plan, plan_hash, plan_yaml, read_plan, read_plan_file
from plenum.core.gate.plan.model import Plan, Task
from plenum.core.gate.plan.wording import scope_problem, sensitive_area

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
