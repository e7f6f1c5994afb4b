"""What Plenum adds to a debate's critical path, and how much of its input the cache has seen."""

import json
import os
import random
import statistics

from benchmarks.figure import Figure
from tests.support.service import Service
from tests.support.table import spawn, step_of

LATENCY = 1.0
CRITICAL_PATH = 6
"""Calls in a row: positions, challenge, respond, hybrids, last ballots, synthesis."""
REPEATS = 3
NINE = "security,performance,simplicity,maintainability,ux,scalability,cost,privacy,operations"
WORDS = "the queue holds events until a worker reads them and cost grows with every copy we keep".split()  # noqa: SIM905


def wordy(call):
    """Replies as long as the prompt asks for: about 80 words a point, and half that for an aside."""
    dice = random.Random(call.text)

    def value(schema, name):
        if "anyOf" in schema:
            return None
        if "enum" in schema:
            return dice.choice(schema["enum"])
        if "properties" in schema:
            return {key: value(field, key) for key, field in schema["properties"].items()}
        if name == "ranking":
            return sorted(schema["items"]["enum"])
        if name == "answers":
            return [value(schema["items"], name) | {"to": id} for id in schema["items"]["properties"]["to"]["enum"]]
        if "items" in schema:
            return [value(schema["items"], name) for _ in range({"arguments": 4, "hybrids": 1}.get(name, 2))]
        length = {"text": 80, "challenge": 80, "response": 80, "rationale": 150, "headline": 12, "name": 4}.get(
            name, 25
        )
        return " ".join(dice.choices(WORDS, k=length)) if schema["type"] == "string" else False

    return value(call.schema, "")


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


def cached(name, sample):
    later = [call.usage for call in debate(0.05, sample, "--perspectives", "3") if step_of(call) != "positions"]
    read = sum(usage["cache_read_input_tokens"] for usage in later)
    sent = read + sum(usage["input_tokens"] + usage["cache_creation_input_tokens"] for usage in later)
    return Figure(f"input already cached after round 1, {name}", read / sent, 0.7, f"{read:,} of {sent:,} tokens", True)


def measure():
    return [
        overhead("3"),
        overhead(NINE),
        cached("no evidence", "data-storage.md"),
        cached("with evidence", "checkout-latency.md"),
    ]
