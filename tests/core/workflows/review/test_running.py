"""Reviewers that run code, and the tests that they attach."""

import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

from plenum.core.repository.sandbox import find_sandbox
from tests.support import builds
from tests.support.repository import commit, git, write
from tests.support.reviews import EMPTY, MENDED, PROOF, PROVEN, asked, reviewing, runnable
from tests.support.service import Use
from tests.support.table import spawn

pytestmark = pytest.mark.skipif(not find_sandbox().name, reason="Reviewers run code only in a sandbox.")
PYTEST = f"{sys.executable} -m pytest -q -p no:cacheprovider --disable-plugin-autoload"


def in_turn(*answers):
    return lambda call: answers[
        min(sum(each["role"] == "assistant" for each in call.body["messages"]), len(answers) - 1)
    ]


def with_test(**changed):
    return EMPTY | {"test": PROOF | changed}


def nothing_is_left():
    return not builds.worktrees() and not list(Path(os.environ["PLENUM_HOME"]).glob("worktrees/*"))


def test_a_failing_test_reproduces_a_finding_and_spares_the_refuting(claude, plenum):
    runnable()
    claude.answer = reviewing(correctness=[PROVEN])
    done = plenum("review", "--trust", "--json")
    [finding] = done.json["findings"]
    assert (done.code, finding["reproduced"], finding["test"]["result"]) == (3, True, "failed")
    assert "ZeroDivisionError" in finding["test"]["output"]
    assert [len(asked(claude, stage)) for stage in ("find", "refute", "rule")] == [3, 0, 1]
    assert "FAILS on this version" in asked(claude, "rule")[0].text and "run" not in asked(claude, "rule")[0].tools
    assert nothing_is_left() and git(".", "status", "--porcelain") == ""
    report = plenum("review", "--run", done.json["run"]).out
    assert "medium · reproduced" in report and PROOF["content"] in report


def test_the_verdict_names_a_finding_that_the_lead_rejected_though_its_test_fails(claude, plenum):
    runnable()
    claude.answer = reviewing(ruling="reject", correctness=[PROVEN])
    assert "The lead rejected f1 despite a failing test" in " ".join(plenum("review", "--trust").out.split())


def test_a_test_runs_on_uncommitted_work_and_one_that_passes_is_told_to_all(claude, plenum):
    write(runnable(), {"shop/orders.py": MENDED})
    claude.answer = reviewing(correctness=[PROVEN | {"quote": "def average(items):"}])
    done = plenum("review", "--trust")
    assert "passes on this version" in done.out and "reproduced" not in done.out
    assert len(asked(claude, "refute")) == 2 and "PASSES on this version" in asked(claude, "rule")[0].text


def test_a_broken_test_goes_back_once_and_its_finding_is_not_doubled(claude, plenum):
    runnable()
    mended = PROVEN | {"scenario": "Nothing in the basket, and so it crashes."}
    claude.answer = reviewing(correctness=in_turn([with_test(content="import shop.order\n")], [mended]))
    [finding] = plenum("review", "--trust", "--json").json["findings"]
    assert finding["reproduced"] and finding["test"]["content"] == PROOF["content"]
    assert "No module named 'shop.order'" in asked(claude, "find", "correctness")[1].text


def test_no_failure_counts_but_the_tests_own_verdict(claude, plenum):
    commit(runnable(), {"tests/test_old.py": "def test_old():\n    assert False\n"})
    Path("out").symlink_to(Path.cwd())
    whys = {
        "has an error: SyntaxError": {"content": "assert (\n"},
        "has an error: NameError": {"content": "assert averge([]) == 0\n"},
        "cannot run": {"command": "no-such-runner tests/test_empty.py"},
        "fails without the test too": {"command": f"{PROOF['command']}; exit 1"},
        "fails without": {
            "content": "def test_new(): pass\n",
            "command": f"{PYTEST} tests/test_old.py {PROOF['path']}",
        },
        "exists already": {"path": "shop/prices.py"},
        "must be an ordinary file": {"path": "../outside.py"},
        "an ordinary file": {"path": str(Path.cwd() / "outside.py")},
        "through a link": {"path": "out/outside.py"},
        "git ignores": {"path": "build/test_empty.py"},
    }
    titled = [with_test(**test) | {"title": f"t{at}", "scenario": "."} for at, test in enumerate(whys.values())]
    # Dropped on the second try, each stays a finding.
    claude.answer = reviewing(correctness=in_turn(titled, []))
    found = {each["title"]: each for each in plenum("review", "--trust", "--json").json["findings"]}
    for at, why in enumerate(whys):
        assert not found[f"t{at}"]["reproduced"] and why in found[f"t{at}"]["test"]["why"]
    assert len(asked(claude, "find", "correctness")) == 2 and not Path("outside.py").exists()


def test_a_command_sees_the_reviewed_version_and_what_it_changes_is_dropped(claude, plenum):
    write(runnable(), {"note.txt": "not committed\n"})
    calls = Use(("run", {"command": "rm note.txt; echo > stray"}), ("run", {"command": "cat note.txt stray"}))
    claude.answer = reviewing(security=in_turn(calls, []))
    assert plenum("review", "--trust", "--json").json["status"] == "clean"
    heard = asked(claude, "find", "security")[1].text
    assert "not committed\ncat: stray: No such file" in heard and nothing_is_left()


def test_a_setup_that_fails_is_said_and_the_review_goes_on(claude, plenum):
    commit(runnable(), {".plenum/config.yaml": "commands: {setup: echo no disk; exit 7}\n"})
    claude.answer = reviewing(correctness=[PROVEN])
    done = plenum("review", "--trust", "--json")
    assert (done.json["status"], done.json["findings"][0]["test"]["result"]) == ("findings", "not_run")
    assert "no disk" in done.json["not_running"] and len(asked(claude, "find")) == 3 and nothing_is_left()


def test_no_code_runs_without_trust_in_every_command_or_without_a_sandbox(claude, plenum, monkeypatch):
    def why_not(*flags):
        claude.calls.clear()
        why = plenum("review", "--json", *flags).json["not_running"]
        assert ("run" in claude.calls[0].tools) == (why is None)
        return why

    runnable()
    claude.answer = reviewing()
    assert "--trust" in why_not() and why_not("--trust") is None and why_not() is None
    write(".", {".plenum/config.yaml": "commands: {setup: make deps}\n"})
    assert "make deps" in why_not()
    builds.without_sandbox(monkeypatch)
    assert "sandbox" in why_not("--trust")


def test_trust_in_the_project_does_not_reach_a_pull_request(claude, plenum):
    origin = runnable()
    git(origin, "update-ref", "refs/pull/142/head", "feature")
    git(origin, "checkout", "-q", "main")
    git(".", "clone", "-q", str(origin), "clone")
    os.chdir("clone")
    claude.answer = reviewing(correctness=[PROVEN])
    assert plenum("review", "#142", "--trust", "--json").json["findings"][0]["reproduced"]
    claude.answer = reviewing(correctness=[EMPTY])
    done = plenum("review", "#142", "--json")
    assert "someone else's" in done.json["not_running"] and "run" not in claude.calls[-1].tools
    assert "someone else's" in plenum("review", "#142", "main", "--json").json["not_running"]
    for refused in plenum("say", done.json["run"], "/fix all"), plenum("review", "#142", "--fix"):
        assert refused.code == 2 and "--trust" in refused.err


def test_a_review_killed_as_it_makes_its_worktree_or_runs_a_test_resumes(claude, plenum, tmp_path_factory):
    script = """#!/bin/sh
case "$MOMENT $*" in
"add "*"worktree add"*) '{git}' "$@"; kill -9 $PPID; exit 0 ;;
"test "*"clean -ffdq"*) test -f "$PLENUM_HOME"/worktrees/*/*/tests/test_empty.py && kill -9 $PPID && exit 1 ;;
esac
exec '{git}' "$@"
"""
    runnable()
    claude.answer = reviewing(correctness=[PROVEN])
    id = plenum("review", "--trust", "--json", "--steps", "0").json["run"]
    builds.program(folder := tmp_path_factory.mktemp("bin"), "git", script.format(git=shutil.which("git")))
    for moment in "add", "test":
        variables = os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}", "MOMENT": moment}
        with spawn("resume", id, "--json", env=variables) as process:
            assert process.wait(60) == -signal.SIGKILL
    assert [(row["run"], row["status"]) for row in plenum("clean", "--json").json] == [(id, "removed")]
    assert plenum("resume", id, "--json").json["findings"][0]["reproduced"]
    assert len(asked(claude, "find", "correctness")) == 1 and nothing_is_left()
