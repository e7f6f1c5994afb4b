"""Runs that the released code left half-way, with what it showed and did on resuming them. Those files never change."""

import json
from collections import Counter

import pytest

from tests.stores.halfway import ANSWERS, EXPECTED, FACT, PLACEHOLDER, ending, nature, unpack
from tests.stores.test_stores import within

LINES = {json.loads(line)["name"]: line for line in EXPECTED.read_text(encoding="utf-8").splitlines()}


@pytest.fixture(params=ANSWERS)
def halfway(request, tmp_path, monkeypatch):
    folder = unpack(request.param, tmp_path)
    monkeypatch.setenv("PLENUM_HOME", str(folder / "home"))
    monkeypatch.chdir(folder / "project")
    return json.loads(LINES[request.param].replace(PLACEHOLDER, str(folder)))


def replayed(plenum, run, tmp_path):
    journal = tmp_path / "journal.jsonl"
    assert plenum("export", run, "--format", "jsonl", "--out", journal).code == 0
    summary = plenum("replay", journal, "--json").json
    journal.unlink()
    return summary


def test_a_half_finished_run_and_its_journal_show_what_the_release_showed(plenum, halfway, tmp_path):
    shown = halfway["shown"]
    assert within(shown, plenum("show", shown["run"], "--json").json) == shown
    assert within(shown, replayed(plenum, shown["run"], tmp_path)) == shown


def test_a_half_finished_run_is_resumed_to_its_end_with_no_finished_turn_repeated(plenum, claude, halfway, tmp_path):
    claude.answer, run = ANSWERS[halfway["name"]], halfway["shown"]["run"]
    done = plenum("resume", run, "--json")
    assert within(halfway["ending"], ending(done.json)) == halfway["ending"], done.err
    # A step that was added since may make calls of its own, of a nature that the release never sent.
    known = {*halfway["before"], *halfway["calls"]}
    assert Counter(each for each in map(nature, claude.calls) if each in known) == halfway["calls"]
    if halfway["name"] == "debate":
        assert all(FACT in call.text for call in claude.calls) and "Someone" in plenum("export", run, "--full").out
    assert replayed(plenum, run, tmp_path) == plenum("show", run, "--json").json
