"""Ten times the events, stored runs or evidence: time and memory should grow no faster."""

import asyncio
import gc
import os
import time
import tracemalloc
from pathlib import Path
from unittest.mock import patch

from benchmarks.figure import Figure
from plenum.core.journal.events import Started
from plenum.core.journal.gist import Gist
from plenum.core.journal.store import Store
from plenum.core.models.protocol import Capacity
from plenum.core.session.finding import Finder
from tests.support.bulk import WORDS, wordy
from tests.support.table import seated, step

REPEATS = 7
TARGET = 12


def events(scale):
    """Opening a run and drawing its board. The usual size is three rounds of challenge and response."""

    async def debate():
        session, engine = seated(wordy, rounds=2)
        session.models.capacity = Capacity(10**7)
        for _ in range(3 * scale - 1):
            engine.say("/round")
        engine.run_on()
        await engine.settle()
        await engine.close()
        return session, engine.run.id

    session, run = asyncio.run(debate())

    def reopen():
        found = session.read(run)
        return found.workflow.board(), found.summary()

    return reopen


def stored_runs(scale):
    """Listing and finding among 200 runs."""
    store = Store(Path(f"store-{scale}"))
    for number in range(200 * scale):
        run = store.create(Started(kind="debate", title=f"Question {number}", setup={}, directory="."), [])
        store.keep_gist(run, 1, Gist((*[" ".join(WORDS)] * 10, f"Fact: needle {number}"), "Postgres"))
    return lambda: (Finder(store).find(["needle"]), store.find(None))


def evidence(scale):
    """Reading 200 kB in 20 files, and a blind round in which every seat misquotes it."""
    (folder := Path(f"evidence-{scale}")).mkdir()
    for number in range(20 * scale):
        (folder / f"{number}.txt").write_text(f"{' '.join(WORDS)}\n" * 115, encoding="utf-8")

    async def blind_round():
        session, engine = seated(
            lambda call: {"arguments": [{"text": "So.", "quote": "in no source"}]}, evidence=[str(folder)]
        )
        session.models.capacity = Capacity(10**7)
        await step(engine)
        await engine.close()
        assert engine.run.summary()["claims"][0]["evidence"] == "misquoted"

    return lambda: asyncio.run(blind_round())


def costs(*works):
    """Of each, the least processor time of several tries, and the peak of memory allocated.

    They take turns, since a shared machine's speed drifts by more than the targets allow.
    """
    rounds = [[seconds(work) for work in works] for _ in range(REPEATS)]
    return [(min(times), peak(work)) for work, *times in zip(works, *rounds, strict=True)]


def seconds(work):
    gc.collect()
    began = time.process_time()
    work()
    return time.process_time() - began


def peak(work):
    tracemalloc.start()
    work()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


def compared(what, usual, tenfold):
    """The figures for two costs, each as (seconds, bytes)."""
    (time_1, memory_1), (time_10, memory_10), name = usual, tenfold, f"10 × the {what}"
    return [
        Figure(f"{name}: time", time_10 / time_1, TARGET, f"{1000 * time_1:.1f} ms to {1000 * time_10:.1f} ms"),
        Figure(f"{name}: memory", memory_10 / memory_1, TARGET, f"{memory_1 / 1e6:.2f} MB to {memory_10 / 1e6:.2f} MB"),
    ]


def measure():
    figures = []
    for case in (events, stored_runs, evidence):
        with patch.dict(os.environ, PLENUM_HOME=str(Path(case.__name__).absolute())):
            figures += compared(case.__name__.replace("_", " "), *costs(case(1), case(10)))
    return figures
