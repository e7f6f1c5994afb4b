"""A team's run against the best schedule that its graph and owners allow, and with ten times the tasks."""

import contextlib
import io
import os
import tempfile
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from benchmarks.figure import Figure
from benchmarks.growth import compared, costs
from plenum.core.graph import critical_path
from plenum.core.session.session import Session
from plenum.core.settings.load import load_settings
from plenum.core.workflows.building.start import BuildFlags, new_build
from plenum.core.workflows.gate.workflow import plan_status
from plenum.tui.cli.driving import settle
from tests.support import builds
from tests.support.service import Service, billed

LATENCY = 1.0
OWNERS, LAYERS = 5, 4
CALLS = 3
"""For each task: read, write, finish."""


def tasks(layers: int = LAYERS) -> list[dict]:
    """Each task after the first layer waits for two other owners' tasks of the layer before."""
    return [
        builds.task(
            layer * OWNERS + owner,
            f"owner-{owner}",
            depends_on=[(layer - 1) * OWNERS + (owner + step) % OWNERS for step in (1, 2)] if layer else [],
            check=f"test -f part{owner}/layer{layer}.py",
        )
        for layer in range(layers)
        for owner in range(OWNERS)
    ]


def best_schedule(planned: list[dict]) -> float:
    """No schedule beats the longest chain or the busiest owner, and layer by layer reaches that."""
    chain = len(critical_path({task["id"]: task["depends_on"] for task in planned}))
    return max(chain, *Counter(task["owner"] for task in planned).values()) * CALLS * LATENCY


def build(planned: list[dict], latency: float) -> tuple[Session, dict, float, float]:
    """In a repository of its own. Gives the runs, the summary, the seconds until cleaned up, and the bill."""
    paths = {task["id"]: task["check"].split()[-1] for task in planned}
    script = {id: [("read_file", {"path": "README.md"}), builds.write(path)] for id, path in paths.items()}
    with (
        contextlib.chdir(tempfile.mkdtemp(dir=Path.cwd())),
        Service(latency, answer=builds.scripted(script)) as service,
        patch.dict(os.environ, service.env),
    ):
        builds.project(*planned, owners={f"owner-{owner}": [f"part{owner}/**"] for owner in range(OWNERS)})
        session = Session(load_settings())
        flags = BuildFlags(plan="plan.yaml", skip_gate=True, trust=True, auto=True)
        engine = session.start(new_build(None, session.settings, flags, plan_status))
        engine.run_on()
        with contextlib.redirect_stderr(io.StringIO()):
            settle(session, engine)
        took, summary = time.monotonic() - service.calls[0].started, engine.run.summary()
        built = builds.changes(summary["branch"]).keys()
    if built != set(paths.values()) or len(service.calls) != CALLS * len(planned):
        raise AssertionError(f"The benchmark's team should build every task in {CALLS} calls: {summary['tasks']}")
    return session, summary, took, billed(service.calls)


def schedule() -> list[Figure]:
    _, summary, took, bill = build(planned := tasks(), LATENCY)
    best, confined = best_schedule(planned), "sandboxed" if summary["sandboxed"] else "no sandbox"
    detail = f"{took:.2f} s against {best:.0f} s, first request to cleaned up; a check for each task, {confined}"
    return [
        Figure("20 tasks for five teammates, against the best schedule", took / best, 1.10, detail),
        Figure("their input over its list price", bill, None),
    ]


def running(scale: int) -> tuple[tuple[float, int], Callable[[], object]]:
    """Processor seconds, git's included, and peak bytes; and a way to reopen the run with its board."""
    began = sum(os.times()[:4])
    session, summary, *_ = build(tasks(LAYERS * scale), 0)
    took = sum(os.times()[:4]) - began
    # Tracing is slow, so memory has a run of its own.
    tracemalloc.start()
    build(tasks(LAYERS * scale), 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    def reopen():
        found = session.read(summary["run"])
        return found.workflow.board(), found.summary()

    return (took, peak), reopen


def growth() -> list[Figure]:
    (small, reopen_small), (large, reopen_large) = running(1), running(10)
    reopening = compared("tasks, reopening", *costs(reopen_small, reopen_large))
    return [*compared("tasks, running", small, large), *reopening]


def measure() -> list[Figure]:
    return [*schedule(), *growth()]
