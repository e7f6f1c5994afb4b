"""Writes the fixture of the present store format: `python -m tests.stores.make`. A kept one is never written again."""

import contextlib
import gzip
import io
import json
import os
import random
import sqlite3
from pathlib import Path

from benchmarks.bench import scratch
from plenum.core.journal.store import FORMAT_VERSION
from plenum.tui import cli
from tests.support.repository import repository
from tests.support.service import Fail, Service
from tests.support.table import FRAMING, seat_of
from tests.sweep.scenarios import SCENARIOS
from tests.test_chain import DRAFT

HERE = Path(__file__).parent
ACTS = [
    *["/fact Zürich 東京 🙂", "/constraint No new vendors", "/evidence framing.md", "@all Why?", "/retry all"],
    *["/option Redis", "/seat add cost", "/seat drop security", "/strike c1 No", "/weight speed 50", "/advocate"],
    *["/premortem", "/round", "/undo", "/revote", "/model cost opus", "/vote Someone B", "/hands A=2", "/reveal"],
]


def plenum(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        assert cli.run([*arguments, "--json"]) in (0, 3), err.getvalue()
    return json.loads(out.getvalue())


def fill_store(service):
    for kind in SCENARIOS:
        Path(kind.__name__).mkdir()
        with contextlib.chdir(kind.__name__):
            scenario = kind(random.Random(0))
            service.answer = scenario.answer
            if (result := plenum(*scenario.command)).get("approvable"):
                plenum("approve", result["run"])
    with contextlib.chdir(repository("shop")):
        Path("framing.md").write_text(FRAMING, encoding="utf-8")
        service.answer = lambda call: Fail(400, "No.") if seat_of(call) == "simplicity" else None
        meeting = plenum("debate", "framing.md", "--steps", "1")["run"]
        service.answer = None
        for line in ACTS:
            plenum("say", meeting, line)
        plenum("resume", meeting)
        plenum("say", meeting, "/decide accept")
        plenum("say", meeting, "/whatif traffic triples")
        plenum("team", "Why do some baskets come to zero?")
        plenum("team", "Should unknown items be free?", "--template", "research")
        plenum("debate", "framing.md", "--steps", "2")
        service.answer = lambda call: DRAFT | {"tasks": DRAFT["tasks"][:1]} if call.schema else None
        plenum("plan", meeting)


def main():
    with scratch() as work, Service() as service:
        os.environ.update(service.env)
        fill_store(service)
        path = Path(os.environ["PLENUM_HOME"], "runs.db")
        with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
            for folder in (work, work.parent):
                database.execute("UPDATE events SET event = replace(event, ?, '/stored')", (str(folder),))
            database.execute("VACUUM INTO 'copy.db'")
        shown = [plenum("show", listing["run"]) for listing in plenum("list")]
        with (HERE / f"format-{FORMAT_VERSION}.db.gz").open("xb") as file:
            file.write(gzip.compress(Path("copy.db").read_bytes(), mtime=0))
    lines = "".join(json.dumps(run) + "\n" for run in shown)
    (HERE / f"format-{FORMAT_VERSION}.jsonl").write_text(lines, encoding="utf-8")


if __name__ == "__main__":
    main()
