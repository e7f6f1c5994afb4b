"""What Plenum adds to a review's critical path, and what its input is billed."""

import json
import os
import statistics
from tempfile import TemporaryDirectory

from benchmarks.figure import Figure
from tests.support.bulk import prose
from tests.support.repository import commit
from tests.support.reviews import EMPTY, INJECTION, INVENTED, feature, reviewing, stage_of
from tests.support.service import Service, Use, billed
from tests.support.table import spawn

LATENCY = 1.0
CRITICAL_PATH = 5
"""Calls in a row: read, report, report the invented finding again, refute, rule."""
REPEATS = 3


def reading_first(call):
    """Each reviewer searches and reads files that the change leaves alone, which is the slow way through git."""
    if stage_of(call) == "find" and len(call.body["messages"]) == 1:
        return Use(("read_file", {"path": "shop/prices.py"}), ("search", {"pattern": "price_of"}))
    return reviewing(security=[INJECTION], performance=[INVENTED], correctness=[EMPTY, INJECTION])(call)


def review(folder):
    """The calls of one `plenum review --json`, run as its own process."""
    with Service(latency=LATENCY, answer=reading_first) as service:
        out, err = spawn("review", "--json", cwd=folder, env=os.environ | service.env).communicate()
        assert [each["status"] for each in json.loads(out)["findings"]] == ["upheld", "upheld"], err
        return service.calls


def measure() -> list[Figure]:
    with TemporaryDirectory() as folder:
        repository = feature(folder)
        runs = [review(folder) for _ in range(REPEATS)]
        commit(repository, {"shop/notes.txt": prose()}, "Add notes")
        large = review(folder)
    spans = [max(call.ended for call in calls) - calls[0].started for calls in runs]
    span = statistics.median(spans)
    detail = f"{span:.2f} s for {len(runs[0])} calls; {min(spans):.2f} to {max(spans):.2f} in {REPEATS} runs"
    return [
        Figure("review over its critical path, 3 reviewers", span / (CRITICAL_PATH * LATENCY), 1.10, detail),
        Figure("review's input over its list price, 70 kB of diff", billed(large), None, f"{len(large)} calls"),
    ]
