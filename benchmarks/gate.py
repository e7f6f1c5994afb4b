"""`plenum check` of a plan: ten times the tasks and patterns should take about ten times as long. And a gate's bill."""

import gc
import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figure import Figure
from plenum.core.formats.plan import read_plan_file
from plenum.core.formats.plan.gate_profiles import choose_profile
from tests.support.gates import content
from tests.support.service import Service, billed
from tests.support.table import spawn

OWNERS = 5
REPEATS = 15


def plan_text(tasks: int, patterns: int) -> str:
    """A sound plan in layers of ten. Each task has two dependencies, and shares a file with one of them."""
    owned = {owner: [f'"src/m{n}/**/*.{{py,pyi}}"' for n in range(owner, patterns, OWNERS)] for owner in range(OWNERS)}
    lines = ["title: Many tasks", "stack: Python", "acceptance: {A1: Every module imports}", "owners:"]
    lines += [f"  o{owner}: [{', '.join(globs)}]" for owner, globs in owned.items()]
    lines.append("tasks:")
    for number in range(tasks):
        module, layer = number % patterns, number - number % 10
        after = [number - 10, layer - 10 + (number + 1) % 10] if layer else []
        files = f"src/m{module}/part{number}.py, src/m{number % OWNERS}/lane{number % 10}.py"
        lines.append(
            f"  - {{id: {number}, title: Write part {number} of the module, owner: o{module % OWNERS}, "
            f"files: [{files}], depends_on: {after}, covers: [A1], check: pytest, days: {1 + number % 3}}}"
        )
    return "\n".join(lines)


def check(path: Path) -> None:
    file = read_plan_file(path)
    if file.problems or not file.plan.critical_path() or choose_profile(file.plan)[0] != "fast":
        raise AssertionError(f"The benchmark's plan should pass every check: {file.problems[:1]}")


def seconds(work: Callable[[], None]) -> float:
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def bill() -> Figure:
    Path("plan.yaml").write_text(plan_text(100, 10), encoding="utf-8")
    with Service(answer=lambda call: content(call.schema)) as service:
        out, err = spawn(
            "gate", "plan.yaml", "--profile", "standard", "--json", env=os.environ | service.env
        ).communicate()
    assert json.loads(out)["decision"] == "pass", err
    return Figure(
        "gate's input over its list price, 100 tasks", billed(service.calls), None, f"{len(service.calls)} calls"
    )


def measure() -> list[Figure]:
    """In one process, since start-up would hide the growth. The sizes take turns, and the best time of each counts."""
    with TemporaryDirectory() as folder:
        small, large = Path(folder, "small.yaml"), Path(folder, "large.yaml")
        small.write_text(plan_text(50, 5), encoding="utf-8")
        large.write_text(plan_text(500, 50), encoding="utf-8")
        times = [(seconds(lambda: check(small)), seconds(lambda: check(large))) for _ in range(REPEATS)]
    few, many = map(min, zip(*times, strict=True))
    detail = f"{many * 1000:.0f} ms against {few * 1000:.1f} ms"
    return [Figure("check of 500 tasks and 50 patterns, against 50 and 5", many / few, 12, detail), bill()]
