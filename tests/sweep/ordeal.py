"""One run under faults: the service misbehaves, the disk fills, and the process is killed, until the run ends."""

import contextlib
import io
import json
import multiprocessing
import os
import random
import resource
import signal
import sqlite3
import threading
from collections import Counter
from pathlib import Path

from benchmarks.bench import scratch
from tests.support.service import Break, Fail, Say, Service, Use
from tests.support.slips import disturbed
from tests.sweep.scenarios import SCENARIOS, of_type

# Forked from a process that has the SDK loaded and no threads, so that a start costs milliseconds.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["tests.sweep.loaded"])

FAULTS = {
    "429": Fail(429, "Slow down", retry_after=0),
    "529": Fail(529, "Overloaded"),
    "error in the stream": Break(error_event=True),
    "cut stream": Break(error_event=False),
    "refusal": Say("", stop="refusal"),
    "nonsense": "I cannot decide. I approve.",
    "token cap": Say("{", stop="max_tokens"),
}
MOST_STARTS = 12


def start(arguments, environment, directory, disk, pipe):
    """`plenum` in a process of its own. It tells the sweep of each turn that it begins to pay for."""
    from plenum.core.engine import call, engine
    from plenum.tui.cli import run

    os.environ.clear()
    os.environ.update(environment)
    os.chdir(directory)
    take, call.FIRST_WAIT = call.Call.take, 0.002

    settle, runs = engine.Engine.settle, []

    def noted(self):
        runs.append(self.run.id)
        return settle(self)

    def told(self, *arguments):
        pipe.send(("turn", (runs[-1], self.turn.key)))
        return take(self, *arguments)

    call.Call.take, engine.Engine.settle = told, noted
    if disk:
        resource.setrlimit(resource.RLIMIT_FSIZE, (disk, disk))
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        code = run([*arguments, "--json"])
    pipe.send(("end", (code, out.getvalue(), err.getvalue())))


def journal():
    """Read with SQLite alone, so that none of Plenum's own code vouches for it."""
    path = Path(os.environ["PLENUM_HOME"], "runs.db")
    with contextlib.closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'events'").fetchone():
            return []
        rows = database.execute("SELECT run, event FROM events JOIN runs ON run = id ORDER BY number, seq")
        return [json.loads(event) | {"in": run} for run, event in rows]


def ordeal(seed):
    """Counts of what was met. Raises `AssertionError` if a promise was broken."""
    dice, met = random.Random(seed), Counter()
    with scratch(), Service() as service:
        Path(os.environ["PLENUM_HOME"]).mkdir()
        scenario = SCENARIOS[seed % len(SCENARIOS)](dice)
        rate, arrivals = dice.choice([0.03, 0.1, 0.3]), threading.Semaphore(0)
        slips = dice.choice([0, 0.1, 0.3, 0.6])

        def answer(call):
            arrivals.release()
            luck = random.Random(f"{seed} {len(service.calls)}")
            if luck.random() < rate:
                met[fault := luck.choice(list(FAULTS))] += 1
                return FAULTS[fault]
            meant = scenario.answer(call)
            # A build's script writes each file once, so a write that is sent back would put it out of step.
            if luck.random() >= slips or (isinstance(meant, Use) and meant.calls[0][0] == "write_file"):
                return meant
            met["disturbed form"] += 1
            return disturbed(call, meant, luck)

        service.answer, events = answer, []
        for number in range(MOST_STARTS):
            blow = dice.choice(["kill", "kill", "full disk", None]) if number < 3 else None
            while arrivals.acquire(blocking=False):
                pass
            command = ["resume"] if events else scenario.command
            begun, end = _attempt(command, os.environ | service.env, blow, dice, arrivals)
            finished = set(_turns(events))
            assert not finished & set(begun), "a finished turn was paid for again"
            before, events = events, journal()
            assert events[: len(before)] == before, "a stored event was lost or changed"
            assert max(Counter(_turns(events)).values(), default=1) == 1
            if end is None:
                met["kill -9"] += 1
                continue
            code, out, err = end
            result = json.loads(out) if out else {"status": "failed"}
            if result["status"] != "failed":
                assert scenario.allows(result), "a yes that the undisturbed replies would not give"
                scenario.check(result, events, exact=not met["disturbed form"])
                met[f"{type(scenario).__name__.lower()}: {result.get('decision') or result['status']}"] += 1
                return met
            assert code == 1 and err.strip(), (code, err)
            met["full disk"] += blow == "full disk"
        raise AssertionError(f"the run never ended: {end}")


def _turns(events):
    return [(turn["in"], turn["key"]) for turn in of_type(events, "turn_finished")]


def _attempt(command, environment, blow, dice, arrivals):
    """The turns that one process began, and how it ended: None if it was killed."""
    ours, theirs = PROCESSES.Pipe(duplex=False)
    disk = dice.randint(30_000, 600_000) if blow == "full disk" else None
    process = PROCESSES.Process(target=start, args=(command, environment, str(Path.cwd()), disk, theirs))
    process.start()
    theirs.close()
    if blow == "kill":
        for _ in range(dice.randrange(9)):
            while process.is_alive() and not arrivals.acquire(timeout=0.01):
                pass
        process.join(dice.uniform(0, dice.choice([0.02, 0.3])))
        process.kill()
    process.join(120)
    if process.is_alive():
        process.kill()
        raise AssertionError("it hung")
    said = []
    with contextlib.suppress(EOFError, OSError):
        while ours.poll():
            said.append(ours.recv())
    ours.close()
    end = next((value for kind, value in said if kind == "end"), None)
    assert end or process.exitcode == -signal.SIGKILL, "it crashed with a traceback"
    return [value for kind, value in said if kind == "turn"], end
