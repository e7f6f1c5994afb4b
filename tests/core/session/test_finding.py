"""Finding stored runs again."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

from plenum.core.settings.places import data_folder
from tests.support.table import seated, voting

FOR_MONGO = voting(security="BAC", performance="BAC", simplicity="BAC")


async def ended(*lines, **flags):
    session, engine = seated(FOR_MONGO, rounds=2, **flags)
    for line in lines:
        engine.say(line)
    engine.run_on()
    await engine.settle()
    return session, engine


def found(plenum, *words):
    return [(each["chosen"], each["matched"]) for each in plenum("list", *words, "--json").json]


async def test_a_run_is_found_by_its_options_facts_amendment_and_actions_until_they_are_undone(plenum):
    _, engine = await ended("/fact The Zürich office pays 100%")
    assert found(plenum, "clickh") == [("Mongo", "Option C: ClickHouse")]
    assert found(plenum, "ZÜRICH", "event", "100%") == [("Mongo", "Fact: The Zürich office pays 100%")]
    assert found(plenum, "zürich", "bern") == found(plenum, "z_rich") == found(plenum, '" OR *') == []
    engine.say("/decide A We can staff it")
    engine.say("/action Ops 2027-02-01 Replay the peak")
    engine.say("/amend Partition it first")
    assert found(plenum, "partition") == [("Postgres, amended: Partition it first", None)]
    out = plenum("list", "peak").out
    assert "→ Postgres, amended" in out and "Action: Ops, by 2027-02-01: Replay the peak" in out
    for _ in range(3):
        engine.say("/undo")
    await engine.close()
    assert found(plenum, "partition") == found(plenum, "peak") == [] and found(plenum) == [("Mongo", None)]


async def test_neither_what_is_sealed_nor_a_dossier_is_matched_or_shown(plenum):
    Path("own.txt").write_text("The vendor is Quokka.", encoding="utf-8")
    _, engine = await ended("/evidence security=own.txt", "/vote Ops C: wombat", meeting=True)
    assert engine.run.summary()["recommendation"] == "B"
    assert found(plenum) == [(None, None)] and found(plenum, "wombat") == found(plenum, "quokka") == []
    engine.say("/reveal")
    await engine.close()
    assert found(plenum) == [("Mongo", None)] and found(plenum, "quokka") == []


async def test_a_what_if_is_neither_the_default_run_nor_decided_until_a_person_decides_on_it(plenum):
    session, engine = await ended()
    engine.say("/decide accept")
    await engine.close()
    fork = session.say(engine.run.id, "/whatif traffic stays flat").engine
    await session.drive(fork, chain=False)
    listed = [(each["status"], each["chosen"]) for each in plenum("list", "--json").json]
    assert listed == [("what_if", None), ("decided", "Mongo")] and len(found(plenum, "decided")) == 1
    for command in ("show", "replay"):
        assert plenum(command, "--json").json["run"] == engine.run.id
    (resumed := session.resume(None)).release()
    assert resumed.run.id == engine.run.id
    assert "stays flat" not in plenum("export").out
    session.say(fork.run.id, "/decide accept").engine.release()
    assert plenum("list", "--json").json[0]["status"] == "decided"
    assert plenum("show", "--json").json["run"] == fork.run.id


def test_runs_of_the_release_are_found_and_read_once_and_the_format_stays(plenum, monkeypatch):
    store = data_folder() / "runs.db"
    store.write_bytes(gzip.decompress((Path(__file__).parents[2] / "stores/format-1.db.gz").read_bytes()))
    listed = plenum("list", "--json").json
    decided = next(each for each in listed if each["chosen"])
    last_option = plenum("show", decided["run"], "--json").json["options"][-1]["name"]
    monkeypatch.delattr("plenum.core.workflows.read_run")
    assert plenum("list", "--json").json == listed
    assert decided["run"] in plenum("list", last_option).out
    with closing(sqlite3.connect(store)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (1,)


async def test_a_damaged_run_hides_no_other(plenum):
    for _ in range(2):
        _, engine = await ended()
        await engine.close()
    with closing(sqlite3.connect(data_folder() / "runs.db")) as db, db:
        db.execute("INSERT INTO events VALUES (?, 999, '', '{')", (engine.run.id,))
    assert found(plenum) == [(None, None), ("Mongo", None)]
