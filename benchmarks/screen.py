"""The screen's speed. `plenum` runs on a real pseudo-terminal, and a paint is its bytes coming out. Linux only."""

import asyncio
import contextlib
import fcntl
import os
import pty
import random
import re
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
import tracemalloc
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from benchmarks.figure import Figure
from plenum.core.formats.framing.samples import samples
from tests.support.service import Call, Service

PLENUM = "from plenum.tui.cli import main; main()"
EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Help")
Empty().run()
"""
ONLY_IMPORTS = "import anthropic, textual.app; print('imported'); input()"
SAMPLE = str(next(path for path in samples() if path.name == "data-storage.md"))
LETTERS = "абвгдежзийклмнопрстуфхцчшщъыьэюяαβγδεζηθικλμνξοπρστυφχψω"
"""Found nowhere else on screen, so the first sight of one is its paint."""
FRAME = 1 / 30
CALL = 1.0


class Terminal:
    def __init__(self, child: "subprocess.Popen[bytes]", master: int) -> None:
        self._child, self._master = child, master
        self.output = bytearray()

    def send(self, text: str) -> None:
        os.write(self._master, text.encode())

    def watch(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            self._read(left)

    def wait_for(self, text: str, after: str = "") -> float:
        """The seconds from typing `after` until the text is painted."""
        self._read(0)
        start, began = len(self.output), time.perf_counter()
        self.send(after)
        while self.output.find(text.encode(), start if after else 0) < 0:
            if time.perf_counter() - began > 60:
                raise TimeoutError(f"{text!r} was never painted")
            self._read(1)
        return time.perf_counter() - began

    @property
    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self._child.pid}/stat").read_text(encoding="ascii").rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    @property
    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self._child.pid}/status").read_text(encoding="ascii")
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

    def _read(self, wait: float) -> None:
        while select.select([self._master], [], [], wait)[0]:
            self.output += os.read(self._master, 1 << 16)
            wait = 0


@contextlib.contextmanager
def terminal(code: str, *arguments: str, env: Mapping[str, str], size: tuple[int, int]) -> Iterator[Terminal]:
    master, slave = pty.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
    with tempfile.TemporaryDirectory() as folder:
        own = {"PATH": os.environ["PATH"], "HOME": folder, "PLENUM_HOME": folder, "LANG": "C.UTF-8", **env}
        own |= {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
        command = [sys.executable, "-c", code, *arguments]
        child = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, cwd=folder, env=own)
        os.close(slave)
        try:
            yield Terminal(child, master)
        finally:
            child.kill()
            child.wait()
            os.close(master)


def measure() -> list[Figure]:
    return [*first_frames(), *streaming(), prepared_step(), *asyncio.run(long_pane())]


def first_frames() -> list[Figure]:
    commands = {"empty": [EMPTY_APP], "room": [PLENUM, "debate", SAMPLE], "home": [PLENUM]}
    times: dict[str, list[float]] = {name: [] for name in commands}
    with Service() as service:
        for _ in range(7):
            for name, command in commands.items():
                with terminal(*command, env=service.env, size=(120, 36)) as screen:
                    times[name].append(screen.wait_for("Help"))
    best = {name: min(each) for name, each in times.items()}
    detail = {name: f"{best[name] * 1000:.0f} ms against {best['empty'] * 1000:.0f} ms, best of 7" for name in best}
    return [
        Figure(f"first frame of the {name} ÷ an empty Textual app's", best[name] / best["empty"], 1.5, detail[name])
        for name in ("room", "home")
    ]


def streaming() -> list[Figure]:
    """Seven seats write numbered words at 100 tokens a second each, while a person types."""
    words: list[str] = []

    def answer(call: Call) -> dict[str, Any]:
        seat = call.text.partition("You hold the ")[2][:3]
        if not seat:
            return {}
        own = [f"{seat}{number:03}" for number in range(640)]
        words.extend(own)
        points = [{"point": " ".join(own[at::8]), "text": "Why.", "quote": None} for at in range(8)]
        concerns = [
            {"option": option, **point, "breaks": None} for option, point in zip("ABC", points[5:], strict=True)
        ]
        return {"arguments": points[:5], "concerns": concerns}

    with Service(rate=100, answer=answer) as service:
        with terminal(ONLY_IMPORTS, env=service.env, size=(200, 50)) as bare:
            bare.wait_for("imported")
            panels = bare.peak_megabytes
        with terminal(PLENUM, "debate", SAMPLE, "--perspectives", "7", env=service.env, size=(200, 50)) as screen:
            screen.wait_for("Help")
            until_quiet(screen)
            idle = key_to_paint(screen)
            start = len(screen.output)
            screen.wait_for("Sample reason", after=" ")
            began, cpu = time.perf_counter(), screen.cpu_seconds
            screen.watch(2.5)
            cores = (screen.cpu_seconds - cpu) / (time.perf_counter() - began)
            busy = key_to_paint(screen)
            if any(call.ended for call in service.calls if "You hold the " in call.text):
                raise RuntimeError("A reply ended before the typing did, so the keys were not timed under load.")
            screen.wait_for("Next: challenge")
            peak = screen.peak_megabytes
    # What a finished turn paints does not count: a word must have been seen while it was arriving.
    live = screen.output[start:].partition(b"Ranks")[0].decode(errors="replace")
    lost = set(words) - set(re.findall(r"[a-z]{3}\d{3}", live))
    keys = f"p95 {busy * 1000:.1f} ms, idle {idle * 1000:.1f} ms"
    return [
        Figure("7 streaming panes: words never painted", len(lost), 0, f"of {len(words):,}"),
        Figure("7 streaming panes: key to paint ÷ twice idle or a 30 Hz frame", busy / max(2 * idle, FRAME), 1, keys),
        Figure("7 streaming panes: cores used", cores, 0.5, "200×50, 100 tokens/s each"),
        Figure(
            "memory with 7 seats ÷ textual and anthropic alone", peak / panels, 1.5, f"{peak:.0f} MB, {panels:.0f} MB"
        ),
    ]


def prepared_step() -> Figure:
    def answer(call: Call) -> dict[str, Any]:
        step = call.text.partition("Your step now: ")[2].partition(".")[0]
        return {"headline": f"Said:{step}"}

    arguments = "debate", SAMPLE, "--meeting", "--perspectives", "3"
    with (
        Service(latency=CALL, answer=answer) as service,
        terminal(PLENUM, *arguments, env=service.env, size=(120, 36)) as screen,
    ):
        screen.wait_for("Help")
        screen.wait_for("without a vote", after="/reveal\r")
        times = []
        for step in "positions", "challenge", "respond", "ballot", "synthesis":
            until_quiet(screen)
            while any(not call.ended or time.monotonic() - call.ended < 0.5 for call in service.calls):
                screen.watch(0.1)
            times.append(screen.wait_for("Recommended" if step == "synthesis" else f"Said:{step}", after=" "))
    detail = f"median of {', '.join(f'{each * 1000:.0f}' for each in times)} ms; a call takes {CALL:g} s"
    return Figure("Space on a prepared step, key to paint ÷ one call", statistics.median(times) / CALL, 0.05, detail)


async def long_pane() -> list[Figure]:
    from textual.app import App

    from plenum.core.engine.board import Pane, line
    from plenum.tui.widgets.pane import Seat, SeatPane

    def seat(length: int) -> Seat:
        lines = tuple(line(f"c{at} " + "a claim of some length " * 8, ref=f"c{at}", hang=2) for at in range(length))
        return Seat(Pane("seat", headline="A headline", lines=lines), "1", "model")

    token: dict[int, list[float]] = {200: [], 2000: []}
    wrap: dict[int, list[float]] = {200: [], 2000: []}
    memory = {}
    async with App[None]().run_test(size=(60, 20)) as pilot:
        await pilot.app.mount(pane := SeatPane(seat(0)))
        await pilot.pause()
        for trial in range(8):
            for length in token:
                pane.take(seat(0))
                full = seat(length)
                if not trial:
                    tracemalloc.start()
                began = time.process_time()
                pane.take(full)
                wrap[length].append(time.process_time() - began)
                if not trial:
                    memory[length] = tracemalloc.get_traced_memory()[1]
                    tracemalloc.stop()
                began = time.process_time()
                for count in range(200):
                    pane.stream("writing", "word " * count)
                    pane.render_lines(pane.outer_size.region)
                token[length].append((time.process_time() - began) / 200)
    short, long = (min(each) for each in token.values())
    return [
        Figure(
            "10 × the pane: cost of a token", long / short, 1.2, f"{long * 1e6:.0f} µs against {short * 1e6:.0f} µs"
        ),
        Figure("10 × the pane: time to wrap it", min(wrap[2000]) / min(wrap[200]), 12, "2,000 lines against 200"),
        Figure("10 × the pane: memory", memory[2000] / memory[200], 12, "2,000 lines against 200"),
    ]


def until_quiet(screen: Terminal) -> None:
    """Until the SDK is imported, which goes on behind the first frame."""
    while True:
        before = screen.cpu_seconds
        screen.watch(0.5)
        if screen.cpu_seconds - before < 0.05:
            return


def key_to_paint(screen: Terminal) -> float:
    screen.wait_for("Tell every seat", after="/fact ")
    # Even gaps would fall into step with the frames, and time one moment of each.
    times, gaps = [], random.Random(0)
    for letter in LETTERS:
        screen.watch(gaps.uniform(0.01, 0.09))
        times.append(screen.wait_for(letter, after=letter))
    screen.wait_for("Step in", after="\x15\r")
    return statistics.quantiles(times, n=20)[-1]
