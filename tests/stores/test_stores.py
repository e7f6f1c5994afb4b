"""A store of every released format, with what `show --json` said of each run then. These files never change."""

import gzip
import json
from pathlib import Path

import pytest

from plenum.core.journal.store import FORMAT_VERSION
from plenum.core.session.session import Session
from plenum.core.settings.model import Settings
from plenum.core.settings.places import data_folder
from tests.stores.halfway import move_paths
from tests.support.table import Functions, step_of

HERE = Path(__file__).parent


def within(old, new):
    """`new` without the fields that `old` lacks, since fields may be added."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: within(value, new[key]) for key, value in old.items() if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(within, old, new))
    return new


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def stored(request, tmp_path):
    """The runs' folders are moved under this test's own, so that nothing is written outside it."""
    data = gzip.decompress((HERE / f"format-{request.param}.db.gz").read_bytes())
    (data_folder() / "runs.db").write_bytes(data)
    move_paths(data_folder(), "/stored/", gone := f"{tmp_path}/gone/")
    lines = (HERE / f"format-{request.param}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line.replace("/stored/", gone)) for line in lines]


def test_every_stored_run_opens_whole(plenum, stored):
    assert {run["kind"] for run in stored} >= {"debate", "plan", "gate", "route", "team", "review", "build"}
    assert [listing["run"] for listing in plenum("list", "--json").json] == [run["run"] for run in stored]
    for run in stored:
        assert within(run, plenum("show", run["run"], "--json").json) == run
        assert plenum("export", run["run"], "--format", "html").code == 0


def test_a_stored_debate_goes_on_from_where_it_was_paused(plenum, claude, stored):
    (paused,) = (run for run in stored if (run["kind"], run["status"]) == ("debate", "paused"))
    assert plenum("resume", paused["run"], "--steps", 1, "--json").json["usage"]["calls"] == 10
    assert [step_of(call) for call in claude.calls] == ["respond"] * 3


def test_resuming_a_stored_run_that_had_ended_calls_no_model_and_changes_no_result(plenum, claude, stored):
    ended = [run for run in stored if run["status"] != "paused"]
    assert {run["kind"] for run in ended} >= {"debate", "plan", "gate", "route", "team", "review", "build"}
    for run in ended:
        assert plenum("resume", run["run"], "--json").code in (0, 3)
        assert within(run, plenum("show", run["run"], "--json").json) == run
    assert not claude.calls


def test_a_stored_debate_that_had_ended_keeps_its_record_and_only_a_debate_has_a_pre_read(plenum, claude, stored):
    session, kept = Session(Settings(), Functions()), []
    for run in (run for run in stored if run["status"] != "paused"):
        exported = plenum("export", run["run"], "--pre-read")
        if run["kind"] != "debate":
            assert exported.code == 2 and "has no pre-read" in exported.err
            continue
        assert exported.code == 0
        before = session.read(run["run"]).documents["record"]
        assert plenum("resume", run["run"], "--json").code in (0, 3)
        assert session.read(run["run"]).documents["record"] == before
        kept += before
    assert kept
