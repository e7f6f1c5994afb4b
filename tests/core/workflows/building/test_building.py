import json
import os
import shutil
from pathlib import Path

import pytest

from plenum.tui.cli.driving import settle
from tests.support import builds as b
from tests.support.builds import build, changes, project, run, scripted, shown, statuses, task, told, write
from tests.support.gates import FLAWED, content
from tests.support.repository import git, repository
from tests.support.service import Fail, Use

ESCALATE = ("escalate", {"tried": "Reading it.", "need": "Advice."})


def users_side():
    files = {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file() and ".git" not in path.parts}
    kept = {name: Path(".git", name).read_bytes() for name in ("index", "HEAD", "config")}
    return files, kept, git(".", "stash", "list"), git(".", "rev-parse", "main")


def test_each_task_is_one_commit_and_the_users_checkout_is_untouched(claude, plenum):
    project(task(1, "backend"), task(2, "frontend", depends_on=[1], check="test -f server/new.py"))
    Path("README.md").write_text("stashed", encoding="utf-8")
    git(".", "stash")
    Path("web/page.txt").write_text("staged", encoding="utf-8")
    git(".", "add", "web")
    Path("untracked.txt").write_text("mine", encoding="utf-8")
    for hook in ("post-checkout", "pre-commit", "reference-transaction", "post-index-change"):
        b.program(".git/hooks", hook, f"#!/bin/sh\ntouch '{Path.cwd()}/hook-ran'\n")
    before = users_side()
    edit = ("edit_file", {"path": "web/page.txt", "old": "page", "new": "Zürich 東京 🙂"})
    claude.answer = scripted({1: [write("server/new.py")], 2: [("read_file", {"path": "server/new.py"}), edit]})

    result = build(plenum)

    branch = result.json["branch"]
    assert (result.code, result.json["status"], result.json["route"]) == (0, "built", "team")
    assert branch == f"plenum/{result.json['run']}"
    assert users_side() == before
    assert "will not see your uncommitted work" in result.err
    assert b.subjects(branch) == ["Build part number 1", "Build part number 2"]
    assert changes(branch) == {"server/new.py": "A", "web/page.txt": "M"}
    assert shown(branch, "web/page.txt") == "The Zürich 東京 🙂"
    assert "1\tnew" in told(claude, 2)
    assert not b.worktrees() and not list(Path(os.environ["PLENUM_HOME"], "worktrees").iterdir())
    reserved = json.loads(Path(result.json["reservations"]).read_text(encoding="utf-8"))
    assert reserved == {"backend": "server/**", "frontend": "web/**"}
    summary = plenum("show", result.json["run"]).out
    assert f"git merge {branch}" in summary and "The gate was skipped" in summary


def test_a_failed_task_blocks_only_what_depends_on_it(claude, plenum):
    project(task(1, "backend"), task(2, "frontend", depends_on=[1]), task(3, "frontend"), task(4, "backend"))
    claude.answer = scripted(
        {1: [write("server/half.py"), Fail(400, "No.")], 3: [write("web/3")], 4: [write("server/4")]}
    )
    result = build(plenum)
    assert (result.code, result.json["status"]) == (3, "incomplete")
    assert statuses(result.json) == {1: "failed", 2: "blocked", 3: "done", 4: "done"}
    assert changes(result.json["branch"]) == {"web/3": "A", "server/4": "A"}
    assert "It needs task 1" in plenum("show", result.json["run"]).out.partition("Unfinished")[2]


def test_after_an_outage_a_finished_run_takes_its_failed_tasks_up_with_their_work(claude, plenum):
    project(task(1, "backend"), task(2, "frontend", depends_on=[1]), config={"commands": {"test": "true"}})
    claude.answer = scripted({1: [write("server/half.py"), Fail(400, "Your credit balance is too low.")]})
    id, moved = build(plenum).json["run"], build(plenum).json
    git(".", "branch", "-D", moved["branch"])
    assert "has changed since" in plenum("say", moved["run"], "/retry").err
    claude.answer = scripted({2: [write("web/new")]})
    plenum("say", id, "/retry")
    result = plenum("resume", id, "--json")
    assert (result.code, changes(result.json["branch"])) == (0, {"server/half.py": "A", "web/new": "A"})
    assert result.json["branches"][0]["tests"]["passed"] and not b.worktrees()


def test_the_lowest_free_task_is_claimed_once_by_whoever_may_write_its_files(claude, plenum):
    project(task(10, None, files=["web/a"]), task(2, None, files=["web/b"]), task(3, None), task(4, None))
    result = build(plenum).json
    owners = {each["id"]: each["owner"] for each in result["tasks"]}
    assert (owners[2], owners[10], owners[3]) == ("frontend", "frontend", "backend")
    assert sorted(b.task_of(call) for call in claude.calls) == ["10", "2", "3", "4"]
    assert b.subjects(result["branch"]).index("Build part number 2") < b.subjects(result["branch"]).index(
        "Build part number 10"
    )


def test_a_model_that_sends_empty_replies_is_stopped_at_a_small_cost(claude, plenum):
    project()
    claude.answer = lambda call: ""
    result = build(plenum)
    assert (result.code, result.json["status"], statuses(result.json)) == (3, "needs_person", {1: "stuck"})
    assert len(claude.calls) == 9


def test_work_put_aside_goes_on_from_what_has_landed_since(claude, plenum):
    project(task(1, "backend"), task(2, "backend"))
    listing = ("list_files", {})
    claude.answer = scripted({1: [write("server/one"), ESCALATE, listing], 2: [listing, write("server/two")]})
    branch = build(plenum).json["branch"]
    assert "server/one" not in told(claude, 2)
    assert "server/one" in told(claude, 1) and "server/two" in told(claude, 1)
    assert b.subjects(branch) == ["Build part number 2", "Build part number 1"]
    assert changes(branch) == {"server/one": "A", "server/two": "A"}


def test_work_put_aside_never_writes_over_a_later_task(claude, plenum):
    project(task(1, "backend"), task(2, "backend"))
    claude.answer = scripted({1: [write("server/x", "1"), ESCALATE, ("list_files", {})], 2: [write("server/x", "2")]})
    assert shown(build(plenum).json["branch"], "server/x") == "2"
    assert "Another task has changed server/x" in told(claude, 1)


def test_a_reassigned_task_takes_its_files_along(claude, plenum):
    project(task(1, "backend", files=["server/new.py"]))
    claude.answer = scripted({1: [write("server/new.py"), write("server/store.py")]})
    id = build(plenum, "--steps", "0").json["run"]
    plenum("say", id, "/reassign 1 frontend")
    result = plenum("resume", id, "--json").json
    assert result["tasks"][0]["owner"] == "frontend"
    assert changes(result["branch"]) == {"server/new.py": "A"}


def test_with_no_git_identity_the_commits_are_plenums(claude, plenum, monkeypatch):
    project()
    for name in [name for name in os.environ if name.startswith("GIT_") or name == "EMAIL"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    assert git(".", "log", "-1", "--format=%an", build(plenum).json["branch"]) == "Plenum"


def test_a_build_works_from_a_folder_of_a_linked_worktree(claude, plenum, monkeypatch, tmp_path_factory):
    project()
    git(".", "worktree", "add", "-q", "--detach", str(linked := tmp_path_factory.mktemp("with space") / "linked"))
    monkeypatch.chdir(linked / "web")
    claude.answer = scripted({1: [write("server/new.py")]})
    result = plenum("team", "--plan", "../plan.yaml", "--skip-gate", "--json")
    assert changes(result.json["branch"]) == {"server/new.py": "A"}
    assert len(b.worktrees()) == 1


@pytest.mark.parametrize(("start", "words"), [(False, "not in a git repository"), (True, "no commit yet")])
def test_with_nothing_to_start_from_the_fix_is_named(claude, plenum, start, words):
    project()
    shutil.rmtree(".git")
    if start:
        git(".", "init", "-q")
    result = build(plenum)
    assert result.code == 2 and words in result.err and "git commit" in result.err


@pytest.mark.parametrize(
    ("tasks", "owners", "words"),
    [
        ([task(1, "backend", title="Fix it")], b.OWNERS, "under 10 characters"),
        ([task(1, "a")], {name: [f"{name}/**"] for name in "abcdef"}, "5 teammates at most"),
        ([task(1, "all")], {"all": ["**"]}, "cannot name a seat"),
        ([task(1, "a")], {"a": ["**/*.py"], "b": ["web/**"]}, "would both own"),
    ],
)
def test_a_plan_that_cannot_run_is_refused_with_its_line(claude, plenum, tasks, owners, words):
    project(*tasks, owners=owners)
    result = build(plenum)
    assert result.code == 2 and words in result.err and result.err.startswith("plan.yaml:")
    assert not claude.calls


def test_a_plan_needs_approval_and_a_blocked_one_never_runs(claude, plenum):
    repository(files={"plan.yaml": FLAWED})
    unapproved = plenum("team", "--plan", "plan.yaml", "--trust")
    assert unapproved.code == 2 and "has not been through the gate" in unapproved.err
    claude.answer = lambda call: content(call.schema)
    assert plenum("gate", "plan.yaml", "--json").json["decision"] == "block"
    blocked = build(plenum)
    assert blocked.code == 2 and "blocks this plan" in blocked.err
    assert git(".", "branch", "--list", "plenum/*") == ""


def test_a_dry_run_changes_nothing(claude, plenum):
    project()
    shown = plenum("team", "--plan", "plan.yaml", "--skip-gate", "--dry-run").out
    assert "server/**" in shown and "backend · not begun" in shown
    assert not claude.calls and git(".", "branch", "--list", "plenum/*") == ""


def test_a_branch_that_the_user_has_checked_out_is_not_moved(claude, plenum):
    project()
    id = build(plenum, "--steps", "0").json["run"]
    git(".", "checkout", "-q", f"plenum/{id}")
    claude.answer = scripted({1: [write("server/new.py")]})
    halted = plenum("resume", id, "--json")
    assert halted.code == 1 and "is checked out" in halted.err and git(".", "status", "--porcelain") == ""
    git(".", "checkout", "-q", "main")
    assert plenum("resume", id, "--json").json["status"] == "built"


def test_clean_keeps_uncommitted_work_unless_told_and_the_run_can_still_resume(claude, plenum, monkeypatch):
    b.without_sandbox(monkeypatch)
    project(task(1, "backend"))
    untouched = build(plenum, "--steps", "0").json["run"]
    claude.answer = scripted({1: [write("server/half.py"), run("sleep 0")]})
    session, engine = b.attended()
    engine.run_on()
    assert plenum("clean", untouched[:6]).out.startswith("Removed 2 worktrees")
    settle(session, engine)
    running = b.Session(b.load_settings()).resume(engine.run.id)
    assert [row["status"] for row in plenum("clean", "--yes", "--json").json] == ["running"]
    running.release()
    kept = plenum("clean")
    assert kept.code == 3 and "uncommitted work" in kept.out and len(b.worktrees()) == 2
    assert plenum("clean", "--yes").code == 0 and not b.worktrees()
    plenum("say", engine.run.id, "/allow")
    assert changes(plenum("resume", engine.run.id, "--json").json["branch"]) == {"server/half.py": "A"}
    assert plenum("clean").out == "There are no worktrees to remove.\n"


def test_work_that_has_landed_is_not_uncommitted_but_a_later_edit_is(claude, plenum):
    project(task(1, "backend"), task(2, "frontend", title="Change the login password check"))
    claude.answer = scripted({1: [write("server/own.py")], 2: [("propose_plan", {"plan": "Hash it."})]})
    waiting = plenum("team", "--plan", "plan.yaml", "--skip-gate")
    assert waiting.code == 3 and "Needs you" in waiting.out and "plenum say" in waiting.out
    own = Path(b.worktrees()[0].removeprefix("worktree ")).parent.glob("*-backend/server/own.py")
    (file := next(own)).write_text("by hand\n", encoding="utf-8")
    assert plenum("clean").code == 3
    file.write_text("new\n", encoding="utf-8")
    assert plenum("clean").code == 0 and not b.worktrees()


def test_a_repository_that_has_moved_is_named_and_can_be_cleaned(claude, plenum, monkeypatch, tmp_path):
    (tmp_path / "before").mkdir()
    monkeypatch.chdir(tmp_path / "before")
    project(task(1, None), owners={})
    paused = build(plenum, "--steps", "0")
    assert paused.json["route"] == "single"
    (tmp_path / "before").rename(tmp_path / "after")
    monkeypatch.chdir(tmp_path)
    halted = plenum("resume")
    assert halted.code == 1 and f"no longer at {tmp_path / 'before'}" in halted.err
    monkeypatch.chdir(tmp_path / "after")
    assert plenum("clean", "--yes").code == 0 and not b.worktrees()


def test_a_message_to_a_misspelt_name_lists_the_names_and_a_finished_teammate_answers(claude, plenum):
    project(task(1, "backend"), task(2, "frontend", depends_on=[1]))
    ask = [("send_message", {"to": name, "text": "Which port?"}) for name in ("bakend", "backend")]
    answer = Use(("finish_task", {"summary": "Port 8000."}))
    claude.answer = scripted({1: [None, answer], 2: ask})
    result = build(plenum)
    assert "The names are: backend, lead" in told(claude, 2)
    assert "Which port?" in told(claude, 1) and result.json["status"] == "built"
