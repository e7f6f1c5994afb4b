"""A team's run against the best schedule that its graph and owners allow."""

import contextlib
import io
import os
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

from benchmarks.figure import Figure
from plenum.core.graph import critical_path
from plenum.core.runs import Runs
from plenum.core.settings.load import load_settings
from plenum.core.teams.build.opening import BuildFlags, open_build
from plenum.tui.cli.driving import settle
from tests.support import builds
from tests.support.service import Service

LATENCY = 1.0
OWNERS, LAYERS = 5, 4
CALLS = 3
"""For each task: read, write, finish."""


def tasks() -> list[dict]:
    """Each task after the first layer waits for two other owners' tasks of the layer before."""
    return [
        builds.task(
            layer * OWNERS + owner,
            f"owner-{owner}",
            depends_on=[(layer - 1) * OWNERS + (owner + step) % OWNERS for step in (1, 2)] if layer else [],
            check=f"test -f part{owner}/layer{layer}.py",
        )
        for layer in range(LAYERS)
        for owner in range(OWNERS)
    ]


def best_schedule(planned: list[dict]) -> float:
    """No schedule beats the longest chain or the busiest owner, and layer by layer reaches that."""
    chain = len(critical_path({task["id"]: task["depends_on"] for task in planned}))
    return max(chain, *Counter(task["owner"] for task in planned).values()) * CALLS * LATENCY


def measure() -> list[Figure]:
    planned = tasks()
    builds.project(*planned, owners={f"owner-{owner}": [f"part{owner}/**"] for owner in range(OWNERS)})
    paths = {task["id"]: task["check"].split()[-1] for task in planned}
    script = {id: [("read_file", {"path": "README.md"}), builds.write(path)] for id, path in paths.items()}
    with Service(LATENCY, answer=builds.scripted(script)) as service, patch.dict(os.environ, service.env):
        runs = Runs(load_settings())
        flags = BuildFlags(plan=Path("plan.yaml"), skip_gate=True, trust=True, auto=True)
        engine = runs.start(open_build(None, runs.settings, flags))
        engine.run_on()
        with contextlib.redirect_stderr(io.StringIO()):
            settle(engine)
        took = time.monotonic() - service.calls[0].started
    summary, best = engine.run.summary(), best_schedule(planned)
    if builds.changes(summary["branch"]).keys() != set(paths.values()) or len(service.calls) != CALLS * len(planned):
        raise AssertionError(f"The benchmark's team should build every task in {CALLS} calls: {summary['tasks']}")
    confined = "sandboxed" if summary["sandboxed"] else "no sandbox"
    detail = f"{took:.2f} s against {best:.0f} s, first request to cleaned up; a check for each task, {confined}"
    return [Figure("20 tasks for five teammates, against the best schedule", took / best, 1.10, detail)]
