import resource
import signal
import sqlite3
import threading
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from plenum.core.errors import BadInput, CannotRun
from plenum.core.journal.events import Started, TurnFinished, Typed
from plenum.core.journal.store import Store
from plenum.core.settings.places import data_folder
from tests.support.table import FRAMING, asked, seat_of, spawn, step_of

STARTED = Started(kind="debate", title="Zürich'); DROP TABLE runs; --", setup={}, directory=".")
values = st.recursive(st.none() | st.integers(-(2**53), 2**53) | st.text(), lambda inner: st.lists(inner, max_size=3))
events = st.builds(Typed, by=st.text(), text=st.text()) | st.builds(
    lambda reply: TurnFinished(key="k", seat="s", model="m", reply=reply),
    st.dictionaries(st.text(), values, max_size=3),
)


@settings(suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(events, max_size=3), max_size=4))
def test_events_come_back_whole_and_in_order(batches):
    store, written = Store(data_folder()), [STARTED]
    run = store.create(STARTED, [])
    for batch in batches:
        store.append(run, len(written) + 1, batch)
        written += batch
    store.close()
    assert [entry.event for entry in Store(data_folder()).entries(run)] == written


def test_a_batch_that_collides_with_another_writer_stores_nothing():
    store = Store(data_folder())
    run = store.create(STARTED, [])
    store.append(run, 3, [Typed(by="a", text="theirs")])
    with pytest.raises(CannotRun, match="another process"):
        store.append(run, 2, [Typed(by="b", text="one"), Typed(by="b", text="two")])
    with pytest.raises(CannotRun, match="is damaged"):
        store.entries(run)


def test_runs_are_found_by_prefix_and_by_words():
    store = Store(data_folder())
    first, second = store.create(STARTED, []), store.create(STARTED.model_copy(update={"title": "100% other"}), [])
    assert (store.find(None), store.find(first[:7].upper())) == (second, first)
    assert [listing.run for listing in store.listings(["ZÜRICH", "drop"])] == [first]
    with pytest.raises(BadInput, match="plenum list"):
        store.find("%")


def newer(path):
    Store(path.parent).close()
    database = sqlite3.connect(path)
    database.execute("PRAGMA user_version = 99")
    database.close()


def foreign(path):
    database = sqlite3.connect(path)
    database.execute("CREATE TABLE other (x)")
    database.close()


def truncated(path):
    store = Store(path.parent)
    store.create(STARTED, [Typed(by="a", text="x" * 50_000)])
    store.close()
    path.write_bytes(path.read_bytes()[:9000])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (newer, "newer Plenum"),
        (foreign, "not Plenum's"),
        (truncated, "damaged"),
        (lambda path: path.write_bytes(b"not a database" * 99), "damaged"),
    ],
)
def test_a_store_that_cannot_be_read_is_explained_and_left_as_it_is(plenum, spoil, message):
    spoil(path := data_folder() / "runs.db")
    before = path.read_bytes()
    for result in (plenum("list"), plenum.debate(), plenum("resume")):
        assert result.code == 1 and message in result.err
    assert path.read_bytes() == before


def test_killed_in_every_step_a_run_resumes_and_repeats_no_finished_turn(plenum, claude):
    Path("framing.md").write_text(FRAMING, encoding="utf-8")
    kills = {"positions": 3, "respond": 10, "challenge": 7, "bridge": 11, "ballot": 14, "synthesis": 15}
    stalled, release = threading.Event(), threading.Event()

    def answer(call):
        if seat_of(call) in ("security", "facilitator") and step_of(call) in kills and call.attempt == 1:
            stalled.set()
            release.wait()

    claude.answer = answer
    arguments = ["debate", "framing.md"]
    try:
        for finished in sorted(kills.values()):
            with spawn(*arguments) as process:
                assert stalled.wait(120), process.stderr.read()
                stalled.clear()
                while plenum("show", "--json").json["usage"]["calls"] < finished:
                    assert process.poll() is None
                assert "open in another" in plenum("resume").err
                process.send_signal(signal.SIGKILL)
            arguments = ["resume"]
        assert plenum("resume", "--json").json["status"] == "decided"
    finally:
        release.set()
    assert len(claude.calls) == 16 + len(kills)
    assert len(asked(claude, seat="performance")) == len(asked(claude, seat="simplicity")) == 4


def test_a_full_disk_stops_the_run_plainly_and_loses_no_stored_turn(plenum, claude):
    plenum.debate("--steps", 1)

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (120_000, 120_000))

    claude.answer = lambda call: {"headline": "long " * 2000}
    with spawn("resume", preexec_fn=small_disk) as process:
        _, err = process.communicate(timeout=120)
    assert process.returncode == 1 and "disk is full" in err and "Traceback" not in err
    assert not Path("decisions").exists()
    assert plenum("resume", "--json").json["status"] == "decided"
    assert len(asked(claude, "positions")) == 3


def test_a_record_that_cannot_be_written_is_written_on_resume(plenum, claude):
    plenum.debate("--steps", 4, "--out", "out")
    Path("out").touch()
    failed = plenum("resume", "--json")
    assert failed.code != 0 and failed.json["record"] is None
    Path("out").unlink()
    resumed = plenum("resume", "--json")
    assert (resumed.code, resumed.json["status"], len(claude.calls)) == (0, "decided", 16)
    assert [path.name for path in Path("out").iterdir()] == [Path(resumed.json["record"]).name]
