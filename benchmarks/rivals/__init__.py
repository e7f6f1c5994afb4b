"""Plenum beside what a user would pick instead: one loopback server, three seats, three rounds, one second a call.

Each rival is installed in an environment of its own, and is driven through its Python API by a script in `drivers/`.
"""

import json
import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.bench import CHECKOUT
from benchmarks.debate import CRITICAL_PATH, LATENCY
from benchmarks.figure import Figure
from benchmarks.startup import PLENUM_TELLING_PEAK, TELL_PEAK, peak_told
from tests.support.bulk import WORDS, wordy
from tests.support.service import Service

REPEATS = 3
FRAMING = CHECKOUT / "sample_decisions" / "data-storage.md"
PROSE = " ".join(WORDS * 20)
"""About as long as one of Plenum's turns."""


@dataclass(frozen=True)
class Rival:
    name: str
    packages: tuple[str, ...]
    critical_path: int
    """The calls that its own protocol must make one after another."""


# All three need the SDK from before 1.0: one pins it, and the others pass `temperature`, which it has since dropped.
RIVALS = (
    # Answers, critiques, one turn each in a discussion, final positions, a synthesis.
    Rival("quorum", ("quorum-cli==1.5.1", "anthropic==0.125.0"), 7),
    # Proposals, critiques and votes in each of three rounds.
    Rival("aragora", ("aragora-debate==0.2.3", "anthropic==0.125.0"), 9),
    # Three seats in turn for three rounds, then a judge.
    Rival("autogen", ("autogen-agentchat==0.7.5", "autogen-ext==0.7.5", "tiktoken", "anthropic==0.125.0"), 10),
)


def install(rival):
    folder = Path(rival.name).absolute()
    subprocess.run(["uv", "venv", "--quiet", folder], check=True)
    subprocess.run(
        ["uv", "pip", "install", "-q", "--compile-bytecode", "--python", folder, *rival.packages], check=True
    )
    driver = Path(__file__).parent / "drivers" / f"with_{rival.name}.py"
    return [folder / "bin" / "python", "-c", TELL_PEAK + driver.read_text(encoding="utf-8"), FRAMING]


def one_run(command, critical_path):
    with Service(latency=LATENCY, answer=lambda call: wordy(call) if call.schema else PROSE) as service:
        env = {"PATH": os.environ["PATH"], "HOME": str(Path.cwd()), **service.env}
        began = time.monotonic()
        done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
        ended, calls = time.monotonic(), service.calls
    assert done.returncode == 0 and len(calls) >= critical_path, f"{command[0]} failed: {done.stderr}"
    cached = sum(call.usage["cache_read_input_tokens"] for call in calls)
    fresh = sum(call.usage["input_tokens"] + call.usage["cache_creation_input_tokens"] for call in calls)
    return {
        "calls": len(calls),
        "wall s": ended - began,
        "overhead": (max(call.ended for call in calls) - calls[0].started) / (critical_path * LATENCY),
        "start-up s": calls[0].started - began,
        "peak MB": peak_told(done.stderr),
        "input tokens": cached + fresh,
        "of them cached": cached,
    }


def measure():
    plenum = [*PLENUM_TELLING_PEAK, "debate", FRAMING, "--perspectives", "3", "--json"]
    commands = {"plenum": (plenum, CRITICAL_PATH)}
    commands |= {rival.name: (install(rival), rival.critical_path) for rival in RIVALS}
    rounds = [{name: one_run(*how) for name, how in commands.items()} for _ in range(REPEATS)]
    medians = {
        name: {key: round(statistics.median(each[name][key] for each in rounds), 3) for key in rounds[0][name]}
        for name in commands
    }
    for name, row in medians.items():
        print(f"  {name:8} {json.dumps(row)}")
    ours = medians.pop("plenum")
    return [
        Figure(f"{key} over {name}'s", ours[key] / theirs[key], 1)
        for key in ("overhead", "start-up s", "peak MB")
        for name, theirs in medians.items()
    ]
