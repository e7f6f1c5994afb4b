"""The commands that call no model, against the first frame of an empty Textual app."""

import statistics
import subprocess
import sys
import time

from benchmarks.figure import Figure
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


def seconds(command):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def measure():
    rounds = [{name: seconds(command) for name, command in COMMANDS.items()} for _ in range(REPEATS)]
    took = {name: statistics.median(each[name] for each in rounds) for name in COMMANDS}
    empty = took.pop("empty")
    return [
        Figure(
            f"plenum {name} over an empty app's first frame", value / empty, 1, f"{value:.2f} s against {empty:.2f} s"
        )
        for name, value in took.items()
    ]
