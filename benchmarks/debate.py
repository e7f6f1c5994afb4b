"""What Plenum adds to a debate's critical path, and what its input is billed."""

import json
import os
import statistics
from pathlib import Path

from benchmarks.figure import Figure
from tests.support.bulk import prose, wordy
from tests.support.service import Service, billed
from tests.support.table import spawn

LATENCY = 1.0
CRITICAL_PATH = 6
"""Calls in a row: positions, challenge, respond, hybrids, last ballots, synthesis."""
REPEATS = 3
NINE = "security,performance,simplicity,maintainability,ux,scalability,cost,privacy,operations"


def debate(latency, sample, *flags):
    """The calls of one `plenum debate --json`, run as its own process."""
    with Service(latency=latency, answer=wordy) as service:
        process = spawn("debate", f"sample_decisions/{sample}", "--json", *flags, env=os.environ | service.env)
        out, err = process.communicate()
        assert json.loads(out)["status"] == "decided", err
        return service.calls


def overhead(seats):
    runs = [debate(LATENCY, "data-storage.md", "--perspectives", seats) for _ in range(REPEATS)]
    spans = [max(call.ended for call in calls) - calls[0].started for calls in runs]
    span, count = statistics.median(spans), len(seats.split(",")) if "," in seats else seats
    detail = f"{span:.2f} s for {len(runs[0])} calls; {min(spans):.2f} to {max(spans):.2f} in {REPEATS} runs"
    return Figure(f"debate over its critical path, {count} seats", span / (CRITICAL_PATH * LATENCY), 1.05, detail)


def bill(name, target, *flags):
    calls = debate(0.3, "data-storage.md", "--perspectives", "3", *flags)
    return Figure(f"debate's input over its list price, {name}", billed(calls), target, f"{len(calls)} calls")


def measure():
    Path("notes.txt").write_text(prose(), encoding="utf-8")
    return [
        overhead("3"),
        overhead(NINE),
        bill("70 kB of evidence", 0.25, "--evidence", "notes.txt"),
        bill("no evidence", None),
    ]
