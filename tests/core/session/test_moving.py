"""Runs whose project was renamed or moved."""

import os
from pathlib import Path

import pytest

from tests.stores.halfway import ANSWERS, ending
from tests.stores.test_halfway import halfway  # noqa: F401 (a fixture)
from tests.stores.test_stores import within
from tests.support.gates import content, plan_file
from tests.support.repository import repository
from tests.support.reviews import INJECTION, feature, reviewing


def test_a_run_that_the_release_stored_goes_on_in_the_renamed_folder(plenum, claude, halfway):  # noqa: F811
    old = Path.cwd()
    os.chdir(old.rename(old.with_name("renamed")))
    claude.answer = ANSWERS[halfway["name"]]
    done = plenum("resume", halfway["shown"]["run"], "--json")
    assert not old.exists()
    assert "It goes on in" in done.err, done.err
    assert ending(done.json)["status"] == halfway["ending"]["status"], done.err


def test_a_review_begun_in_a_subfolder_is_refused_elsewhere_and_goes_on_in_its_project(plenum, claude):
    top = Path.cwd()
    os.chdir(feature("old") / "shop")
    claude.answer = reviewing(security=[INJECTION])
    run = plenum("review", "--steps", 0, "--json").json["run"]
    (top / "old").rename(top / "new")
    os.chdir(repository(top / "other", {"other.py": "x = 1\n"}))
    refused = plenum("resume", run)
    assert refused.code == 1 and "no longer at" in refused.err and not claude.calls
    os.chdir(top / "new")
    assert plenum("resume", run, "--json").json["status"] == "findings"
    plenum("say", run, "/dismiss f1 It is checked")
    assert list(Path(".plenum/dismissals").iterdir()) and not (top / "old").exists()
    assert str(top / "old") not in plenum("export", run, "--format", "jsonl").out


@pytest.mark.parametrize("during", [False, True])
def test_a_gate_never_makes_its_old_folder_again(plenum, claude, during):
    old, new = Path.cwd() / "old", Path.cwd() / "new"
    os.chdir(repository(old))

    def answer(call):
        if during and old.exists():
            old.rename(new)
        return content(call.schema)

    claude.answer = answer
    plenum("gate", plan_file(), "--profile", "fast", *([] if during else ["--steps", 1]))
    if not during:
        old.rename(new)
    done = plenum("resume", "--json")
    assert within({"decision": "pass"}, done.json) == {"decision": "pass"}
    assert (new / done.json["report"]).is_file() and not old.exists()
