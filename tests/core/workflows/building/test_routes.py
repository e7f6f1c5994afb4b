import json
import os
import shutil
from pathlib import Path

import pytest

from plenum.core.session.session import Session
from plenum.core.settings.load import load_settings
from plenum.core.workflows.building.beads import close_bead
from plenum.core.workflows.building.start import BuildFlags, new_build
from plenum.core.workflows.gate.workflow import plan_status
from plenum.tui.cli.driving import settle
from tests.support import builds as b
from tests.support.builds import changes, project, scripted, statuses, told, write
from tests.support.reviews import handed_in
from tests.support.service import Fail, Use, fill

WORK = {1: [write("server/new.py")], 2: [write("web/new.txt")]}
BOTH = {"server/new.py": "A", "web/new.txt": "A"}


def drafted(first="owner-a", second="owner-b", patterns="web/**", **second_task):
    owners = [{"name": first, "patterns": ["server/**"]}, {"name": second, "patterns": [patterns]}]
    tasks = [{"title": "Build the server's part", "owner": first}, {"title": "Build the page", "owner": second}]
    return ("finish_task", {"summary": "Two parts.", "owners": owners, "tasks": [tasks[0], tasks[1] | second_task]})


def routed(route, request="Build both parts of it"):
    session = Session(load_settings())
    engine = session.start(new_build(request, session.settings, BuildFlags(auto=True), plan_status, route))
    engine.run_on()
    settle(session, engine)
    return engine.run.summary()


def test_the_leads_draft_passes_the_same_checks_as_a_plan(claude, plenum):
    project()
    seats = ("backend", "frontend")
    drafts = [
        drafted(*seats, "**/*.py"),
        drafted(*seats, title="Do it"),
        drafted(*seats, depends_on=[7]),
        drafted(*seats),
    ]
    claude.answer = scripted({"draft": drafts} | WORK)
    result = plenum("team", "Add notes", "--template", "cross-layer", "--model", "backend=haiku", "--json")
    assert (result.code, changes(result.json["branch"])) == (0, BOTH)
    assert all(words in told(claude, "draft") for words in ("would both own", "under 10 characters", "no task has"))
    models = {b.task_of(call): call.model.split("-")[1] for call in claude.calls}
    assert models == {"draft": "opus", "1": "haiku", "2": "sonnet"}


def test_a_cycle_in_the_draft_is_settled_by_its_order_and_reported(claude):
    project()
    draft = drafted(depends_on=[1])
    draft[1]["tasks"][0]["depends_on"] = [2]
    claude.answer = scripted({"draft": [draft]} | WORK)
    result = routed("team")
    assert "were a cycle" in result["warnings"][0]
    assert b.subjects(result["branch"]) == ["Build the server's part", "Build the page"]


def test_a_request_is_routed_and_then_built(claude, plenum):
    project()

    def facts(call):
        return Use(("finish_task", fill(handed_in(call)) | {"must_edit": True}))

    claude.answer = scripted({1: WORK[1]}, facts)
    result = plenum("team", "Add the server's part", "--json").json
    assert (result["route"], changes(result["branch"])) == ("single", {"server/new.py": "A"})


def test_every_task_of_a_migration_waits_for_approval(claude, plenum):
    project()
    work = {id: [("propose_plan", {"plan": "One by one."}), *calls] for id, calls in WORK.items()}
    claude.answer = scripted({"draft": [drafted("migrator-a", "migrator-b")]} | work)
    waiting = plenum("team", "Port it all", "--template", "migration", "--json").json
    assert len(waiting["waiting"]) == 2
    assert plenum("say", waiting["run"], "/approve").code == 2
    plenum("say", waiting["run"], "/approve all")
    assert changes(plenum("resume", "--json").json["branch"]) == BOTH


def test_a_project_can_add_a_template_with_no_code(claude, plenum):
    own = "runs: build\nguidance: Keep it small.\n"
    own += "teammates: [{seat: ann, profile: migrator}, {seat: bo, profile: migrator}]"
    project(files=b.FILES | {".plenum/templates/pair.yaml": own})
    claude.answer = scripted({"draft": [drafted("ann", "bo")]} | WORK)
    assert changes(plenum("team", "Add notes", "--template", "pair", "--json").json["branch"]) == BOTH
    assert "Keep it small." in told(claude, "draft")


def test_a_single_agent_has_every_file_and_no_lead(claude):
    project()
    claude.answer = scripted({1: [*WORK[1], *WORK[2], write(".github/ci.yml")]})
    assert changes(routed("single")["branch"]) == BOTH | {".github/ci.yml": "A"} and len(claude.calls) == 4


def test_isolated_subagents_share_a_branch_and_cannot_talk(claude):
    project()
    claude.answer = scripted({"draft": [drafted()]} | WORK)
    assert changes(routed("isolated-subagents")["branch"]) == BOTH
    assert not any("send_message" in call.tools for call in claude.calls)


def test_on_the_worktrees_route_each_owner_has_a_branch(claude):
    project()
    claude.answer = scripted({"draft": [drafted(depends_on=[1]), drafted()]} | WORK)
    result = routed("worktrees")
    assert "another owner's branch" in told(claude, "draft")
    assert [changes(branch["name"]) for branch in result["branches"]] == [{"server/new.py": "A"}, {"web/new.txt": "A"}]
    assert len(result["merge"]) == 2


BD = """#!/bin/sh
here=$(dirname "$0")
echo "$1 $2" >> "$here/calls"
case "$1" in
ready) test "$*" = "ready --json --limit 0" && cat "$here/ready" ;;
close) if test -f "$here/locked-$2"; then echo "cannot close $2" >&2; else echo "[{\\"id\\": \\"$2\\"}]"; fi ;;
*) echo "Error: unknown command" >&2; exit 1 ;;
esac
"""
BEADS = [{"id": f"n-{id}", "title": f"Build the part called {id}", "priority": 2} for id in "abc"]


@pytest.fixture
def bd(tmp_path_factory, monkeypatch):
    """A script in bd's place. Like older versions of it, it refuses a close on stderr and exits with 0."""
    b.program(folder := tmp_path_factory.mktemp("bin"), "bd", BD)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    project()
    return folder


@pytest.mark.parametrize("ready", [BEADS, {"schema_version": 1, "data": BEADS}])
def test_only_beads_whose_tasks_passed_are_closed(claude, plenum, bd, ready):
    (bd / "ready").write_text(json.dumps(ready), encoding="utf-8")
    claude.answer = scripted({"n-b": [Fail(400, "No.")]})
    assert statuses(plenum("team", "--beads", "--json").json) == {"n-a": "done", "n-b": "failed", "n-c": "done"}
    assert (bd / "calls").read_text(encoding="utf-8").splitlines() == ["ready --json", "close n-a", "close n-c"]


def test_a_failed_close_is_retried_by_resume_and_sync_runs_only_on_request(claude, plenum, bd):
    (bd / "ready").write_text(json.dumps(BEADS), encoding="utf-8")
    (bd / "locked-n-a").touch()
    halted = plenum("team", "--beads", "--beads-sync", "--json")
    assert halted.code == 1 and "cannot close n-a" in halted.err and halted.json["merge"]
    assert [bead["closed"] for bead in halted.json["beads"]] == [False, True, True]
    (bd / "locked-n-a").unlink()
    (bd / "calls").unlink()
    resumed = plenum("resume", "--json")
    assert resumed.code == 0 and "unknown command" in resumed.json["warnings"][0]
    assert (bd / "calls").read_text(encoding="utf-8").splitlines() == ["close n-a", "sync "]


@pytest.mark.parametrize(("ready", "code", "words"), [("[]", 2, "No bead is ready"), ("Welcome!", 1, "did not print")])
def test_no_usable_beads_is_a_plain_message(claude, plenum, bd, ready, code, words):
    (bd / "ready").write_text(ready, encoding="utf-8")
    result = plenum("team", "--beads")
    assert result.code == code and words in result.err


@pytest.mark.skipif(not shutil.which("bd"), reason="needs the real bd")
def test_the_real_bd_takes_our_flags_and_its_complaint_is_passed_on(claude, plenum, monkeypatch):
    project()
    monkeypatch.setenv("HOME", os.environ["PLENUM_HOME"])
    monkeypatch.delenv("BEADS_DIR", raising=False)
    result = plenum("team", "--beads")
    assert result.code == 1 and "no beads database" in result.err
    assert "no beads database" in close_bead(Path.cwd(), "n-a", "Done")
