import pytest

from plenum.core.repository.shell import Ran
from plenum.core.workflows.building.lint import over, sort_errors
from tests.support import builds as b
from tests.support.builds import build, changes, project, scripted, shown, statuses, task, told, write

PLAN = ("propose_plan", {"plan": "Hash them with a salt."})
MARKERS = "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (MARKERS, "server/new.py:1 has a conflict marker"),
        ("good\n# FIXME later\n", "server/new.py:2 adds a FIXME"),
        ("bad\n", '"grep -q good server/new.py" ended with exit code 1'),
        ("good but unwanted\n", "task 1 is unwanted"),
    ],
)
def test_a_refused_completion_goes_back_to_the_teammate(claude, plenum, content, words):
    own = '! grep -q unwanted server/new.py || { echo "task $PLENUM_TASK_ID is unwanted"; exit 1; }'
    project(task(1, "backend", check="grep -q good server/new.py"), config={"gates": {"task_completed": [own]}})
    claude.answer = scripted({1: [write("server/new.py", content), None, write("server/new.py", "good")]})
    branch = build(plenum).json["branch"]
    assert words in told(claude, 1)
    assert shown(branch, "server/new.py") == "good" and len(b.subjects(branch)) == 1


def test_an_old_fixme_and_an_underlined_heading_pass(claude, plenum):
    project(files=b.FILES | {"server/old.py": "# FIXME old\n"})
    move = ("move_file", {"path": "server/old.py", "to": "server/moved.py"})
    claude.answer = scripted({1: [move, write("server/a.rst", "Heading\n=======\nsize XXXL\n")]})
    assert build(plenum).code == 0 and "Refused" not in told(claude, 1)


def test_a_check_that_never_passes_lands_nothing(claude, plenum):
    project(task(1, "backend", check="false"))
    claude.answer = scripted({1: [write("server/new.py")]})
    result = build(plenum)
    assert (result.code, statuses(result.json), changes(result.json["branch"])) == (3, {1: "stuck"}, {})
    plenum("say", result.json["run"], "/drop 1")
    assert plenum("resume", "--json").json["status"] == "incomplete" and not b.worktrees()


def test_the_projects_own_gate_can_refuse_a_task_at_its_creation(claude, plenum):
    project(task(1, "backend"), task(2, "frontend"), config={"gates": {"task_created": 'test "$PLENUM_TASK_ID" = 2'}})
    assert statuses(build(plenum).json) == {1: "failed", 2: "done"} and not told(claude, 1)


def test_a_teammate_may_not_go_idle_until_the_projects_gate_passes(claude, plenum):
    project(config={"gates": {"teammate_idle": "test -f server/notes.md"}})
    claude.answer = scripted({"idle:backend:1": [write("server/notes.md")]})
    result = build(plenum).json
    assert changes(result["branch"]) == {"server/notes.md": "A"}
    assert result["warnings"] == ["These tasks were handed in with no change: 1."]


def test_conflict_markers_in_work_that_is_left_behind_are_reported(claude, plenum):
    project()
    claude.answer = scripted({1: [write("server/new.py", MARKERS), "", "", ""]})
    assert "server/new.py:1 has a conflict marker" in build(plenum).json["warnings"][0]


def test_a_risky_task_waits_for_the_person_while_the_others_go_on(claude, plenum):
    project(task(1, "backend", title="Store passwords safely"), task(2, "frontend"))
    script = [write("server/early.py"), None, PLAN, PLAN, write("server/late.py")]
    claude.answer = scripted({1: script, 2: [write("web/new")]})
    waiting = build(plenum)
    id = waiting.json["run"]
    assert (waiting.code, waiting.json["status"], statuses(waiting.json)[2]) == (3, "needs_person", "done")
    assert waiting.json["waiting"] == [{"seat": "backend", "task": 1, "plan": "Hash them with a salt."}]
    assert plenum("say", id, "/refuse Name the hash", "--json").json["waiting"]
    plenum("say", id, "/approve 1")
    assert changes(plenum("resume", id, "--json").json["branch"]) == {"server/late.py": "A", "web/new": "A"}
    assert "The person refused: Name the hash" in told(claude, 1)


def test_a_task_that_turns_out_to_touch_a_schema_needs_approval_too(claude, plenum):
    project()
    claude.answer = scripted({1: [write("server/migrations/0002.sql"), None, PLAN]})
    result = build(plenum).json
    assert result["waiting"] and changes(result["branch"]) == {}


def test_one_lint_pass_fixes_what_it_can_and_owners_fix_only_what_is_new(claude, plenum):
    ruff = f"{b.PYTHON} -m ruff check --isolated --no-cache --select F401,F821"
    config = {"commands": {"lint": f"{ruff} {{files}}", "lint_fix": f"{ruff} --fix ."}}
    project(config=config, files=b.FILES | {"server/store.py": "print(old)\n", "web/theirs.py": "import os\n"})
    mend = ("edit_file", {"path": "server/store.py", "old": "print(new)", "new": "print(1)"})
    first = write("server/store.py", "import sys\nprint(new)\nprint(old)\n")
    claude.answer = scripted({1: [first], "lint:backend:1": [mend]})
    result = build(plenum).json
    branch = result["branch"]
    assert "`new`" in told(claude, "lint:backend:1") and "`old`" not in told(claude, "lint:backend:1")
    assert b.subjects(branch) == ["Build part number 1", "Lint the team's changes"]
    assert changes(branch) == {"server/store.py": "M"} and shown(branch, "server/store.py") == "print(1)\nprint(old)"
    assert (result["branches"][0]["lint"]["new"], result["branches"][0]["lint"]["old"]) == ([], 1)
    assert [each["id"] for each in result["tasks"]] == [1] and not b.worktrees()


def test_lint_errors_left_after_the_one_round_and_failing_tests_are_reported(claude, plenum):
    project(config={"commands": {"lint": "! grep -Hn bad {files}", "test": "echo 1 failed; false"}})
    claude.answer = scripted({1: [write("server/new.py", "bad\n")]})
    result = build(plenum)
    assert (result.code, result.json["status"]) == (3, "tests_failed")
    assert result.json["branches"][0]["lint"] == {"new": ["server/new.py:1:bad"], "old": 0, "commit": None}
    assert "1 failed" in plenum("show", result.json["run"]).out


@pytest.mark.parametrize(
    "report",
    [
        lambda errors: "".join(f"./src/a.ts:{line}:1: {text}\n" for line, text in errors),
        lambda errors: "".join(f"src/a.ts({line},1): error TS1: {text}\n" for line, text in errors),
        lambda errors: "".join(f"{text}\n --> src/a.ts:{line}:1\n  |\n{line} | code\n\n" for line, text in errors),
        lambda errors: "src/a.ts\n" + "".join(f"  {line}:1  error  {text}\n" for line, text in errors) + "\n2 problems",
    ],
)
def test_an_old_error_stays_old_when_it_moves(report):
    before, now = (
        Ran(command="lint", code=1, output=report(errors))
        for errors in ([(3, "unused x")], [(1, "unused y"), (14, "unused x")])
    )
    (new,), old = sort_errors(now, before, {"src/a.ts"})
    assert (new.path, "unused y" in new.text, old) == ("src/a.ts", True, 1)


def test_file_names_reach_the_linter_as_text():
    assert over("lint {files}", ["a b.py", "$(x).py", "--fix"]) == "lint 'a b.py' '$(x).py' ./--fix"
