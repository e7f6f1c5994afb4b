"""Start-up with no screen, against an empty Textual app and a script that makes one call. Linux only."""

import os
import statistics
import subprocess
import sys
import time

from benchmarks.figure import Figure
from tests.support.service import Service
from tests.support.table import PLENUM

REPEATS = 9
EMPTY_APP = """
import os
from textual.app import App
class Empty(App):
    def on_ready(self):
        os._exit(0)
Empty().run(headless=True)
"""
COMMANDS = {
    "empty": [sys.executable, "-c", EMPTY_APP],
    "--help": [*PLENUM, "--help"],
    "list": [*PLENUM, "list"],
    "check": [*PLENUM, "check", "sample_decisions/data-storage.md"],
}
ONE_CALL = """
import asyncio
import anthropic
async def call():
    messages = [{"role": "user", "content": "Which database should hold our events?"}]
    async with anthropic.AsyncAnthropic() as client:
        async for _ in await client.messages.create(model="sonnet", max_tokens=100, messages=messages, stream=True):
            pass
asyncio.run(call())
"""
# The kernel's own count for a child starts from the size of its parent.
TELL_PEAK = """
import atexit, sys
atexit.register(lambda: print(open("/proc/self/status").read(), file=sys.stderr))
"""
PLENUM_TELLING_PEAK = [*PLENUM[:-1], TELL_PEAK + PLENUM[-1]]
CALLERS = {"script": [ONE_CALL], "debate": [PLENUM[-1], "debate", "sample_decisions/data-storage.md", "--json"]}


def seconds(command):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def first_request_and_peak(code, *arguments):
    """The seconds until the service gets a message, and the most megabytes held until the process ends."""
    with Service() as service:
        command, start = [sys.executable, "-c", TELL_PEAK + code, *arguments], time.monotonic()
        done = subprocess.run(command, check=True, capture_output=True, text=True, env=os.environ | service.env)
    return service.calls[0].started - start, peak_told(done.stderr)


def peak_told(stderr):
    return int(stderr.partition("VmHWM:")[2].split()[0]) / 1024


def measure():
    return [*without_a_model(), *with_a_model()]


def with_a_model():
    rounds = [{name: first_request_and_peak(*caller) for name, caller in CALLERS.items()} for _ in range(REPEATS)]
    (bare, small), (took, peak) = (
        map(statistics.median, zip(*(each[name] for each in rounds), strict=True)) for name in CALLERS
    )
    return [
        Figure(
            "start to first request ÷ a script of one call", took / bare, 1.15, f"{took:.2f} s against {bare:.2f} s"
        ),
        Figure(
            "a whole debate's peak memory ÷ that script's", peak / small, 1.15, f"{peak:.0f} MB against {small:.0f} MB"
        ),
    ]


def without_a_model():
    rounds = [{name: seconds(command) for name, command in COMMANDS.items()} for _ in range(REPEATS)]
    took = {name: statistics.median(each[name] for each in rounds) for name in COMMANDS}
    empty = took.pop("empty")
    return [
        Figure(
            f"plenum {name} over an empty app's first frame", value / empty, 1, f"{value:.2f} s against {empty:.2f} s"
        )
        for name, value in took.items()
    ]
