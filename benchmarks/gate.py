"""`plenum check` of a plan: ten times the tasks and patterns should take about ten times as long. And a gate's bill."""

import json
import os
import resource
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figure import Figure
from benchmarks.growth import seconds
from benchmarks.startup import PLENUM_TELLING_PEAK, peak_told
from plenum.core.formats.plan import read_plan_file
from plenum.core.formats.plan.gate_profiles import choose_profile
from plenum.core.settings.places import data_folder
from tests.support.gates import content
from tests.support.repository import repository
from tests.support.service import Service, billed
from tests.support.table import spawn

OWNERS = 5
REPEATS = 15
STORED = 2_000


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


def usage(*arguments: str) -> tuple[float, float]:
    """Processor seconds and peak megabytes of a command that stops before its first call."""
    command = [*PLENUM_TELLING_PEAK, *arguments, "--steps", "0", "--model", "sonnet"]
    with Service() as service:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | service.env, check=False)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert done.returncode == 0 and not service.calls, done.stderr
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, peak_told(done.stderr)


def stored_gates() -> list[Figure]:
    """The worst case: every stored gate is of this very plan."""
    repository()
    Path("plan.yaml").write_text(plan_text(10, 5), encoding="utf-8")
    with Service(answer=lambda call: content(call.schema)) as service:
        run = json.loads(spawn("gate", "plan.yaml", "--json", env=os.environ | service.env).communicate()[0])["run"]
    spawn("approve", run).communicate()
    commands = {"gate": ("gate", "plan.yaml"), "team --plan": ("team", "--plan", "plan.yaml", "--trust")}
    few = {name: min(usage(*command) for _ in range(3)) for name, command in commands.items()}
    with closing(sqlite3.connect(data_folder() / "runs.db")) as db, db:
        for copy in ((f"a{number:07x}", run) for number in range(STORED)):
            db.execute(
                "INSERT INTO runs SELECT NULL, ?, kind, title, status, started, NULL FROM runs WHERE id = ?", copy
            )
            db.execute("INSERT INTO events SELECT ?, seq, at, event FROM events WHERE run = ?", copy)
    first = usage(*commands["gate"])
    figures = [
        Figure("first gate after 2,000 unread gates: time", first[0] / few["gate"][0], None, f"{first[0]:.1f} s")
    ]
    for name, command in commands.items():
        time, memory = min(usage(*command) for _ in range(3))
        figures.append(Figure(f"{name} with 2,000 stored gates: time", time / few[name][0], 1.5, f"{time:.2f} s"))
        figures.append(
            Figure(f"{name} with 2,000 stored gates: memory", memory / few[name][1], 1.5, f"{memory:.0f} MB")
        )
    return figures


def measure() -> list[Figure]:
    """In one process, since start-up would hide the growth. The sizes take turns, and the best time of each counts."""
    with TemporaryDirectory() as folder:
        small, large = Path(folder, "small.yaml"), Path(folder, "large.yaml")
        small.write_text(plan_text(50, 5), encoding="utf-8")
        large.write_text(plan_text(500, 50), encoding="utf-8")
        times = [(seconds(lambda: check(small)), seconds(lambda: check(large))) for _ in range(REPEATS)]
    few, many = map(min, zip(*times, strict=True))
    detail = f"{many * 1000:.0f} ms against {few * 1000:.1f} ms"
    return [
        Figure("check of 500 tasks and 50 patterns, against 50 and 5", many / few, 12, detail),
        bill(),
        *stored_gates(),
    ]
