"""The commands are tried before a model is paid, and a branch is offered only for what its tests show."""

import json
import shutil
from pathlib import Path

import pytest

from plenum.core.workflows.building.results import Tested as Run
from tests.support import builds as b
from tests.support.builds import attended, build, project, scripted, task, told, write

TEST = f"{b.PYTHON} -m unittest discover -s checks -t ."
FILES = {
    "server/__init__.py": "",
    "server/sums.py": "def add(a, b):\n    return a + b\n",
    "web/page.txt": "The page\n",
    "checks/__init__.py": "",
    "checks/test_sums.py": (
        "import unittest\nfrom server.sums import add\n\n"
        "class Sums(unittest.TestCase):\n    def test_add(self):\n        self.assertEqual(add(1, 2), 3)\n"
    ),
}
OLD = {"checks/test_old.py": "import unittest\n\nclass Old(unittest.TestCase):\n    def test_old(self):\n        1/0\n"}
GOOD = write("server/sums.py", "def add(a, b):\n    return b + a\n")
BAD = write("server/sums.py", "def add(a, b):\n    return 1/0\n")


def with_tests(*tasks, files=FILES, **commands):
    project(*tasks, files=files, config={"commands": {"test": TEST} | commands})


def configure(**commands):
    Path(".plenum").mkdir(exist_ok=True)
    Path(".plenum/config.yaml").write_text(json.dumps({"commands": commands}), encoding="utf-8")


def results(summary):
    return summary["branches"][0]["tests"]


@pytest.mark.parametrize("name", ["test", "lint"])
def test_a_command_that_cannot_run_stops_before_any_call_and_a_mended_config_goes_on(claude, plenum, name):
    with_tests(**{name: "no-such-runner --all"})
    claude.answer = scripted({1: [GOOD]})
    halted = build(plenum)
    assert halted.code == 1 and not claude.calls
    assert f'The {name} command "no-such-runner --all" cannot run' in halted.err and "config.yaml" in halted.err
    configure(test=f"{TEST} -v")
    waiting = plenum("resume", "--json").json
    assert (waiting["status"], waiting["untrusted"]) == ("needs_person", [f"{TEST} -v"]) and not claude.calls
    plenum("say", waiting["run"], "/trust")
    done = plenum("resume", "--json").json
    assert (done["status"], results(done)["command"]) == ("built", f"{TEST} -v")


def test_a_check_whose_program_is_missing_stops_before_any_call_until_it_is_changed(claude, plenum):
    project(task(1, "backend", check="no-such-runner x"))
    claude.answer = scripted({1: [write("server/new.py")]})
    halted = build(plenum)
    assert halted.code == 1 and "no-such-runner is not installed" in halted.err and not claude.calls
    plenum("say", halted.json["run"], "/check 1 test -f server/new.py")
    assert plenum("resume", "--json").json["status"] == "built"


def test_failing_tests_go_back_to_the_owner_whose_code_they_name(claude, plenum):
    with_tests(task(1, "backend"), task(2, "frontend"))
    claude.answer = scripted({1: [BAD], 2: [write("web/new.txt")], "repair:backend:1": [GOOD]})
    done = build(plenum).json
    assert (done["status"], results(done)["repairs"], len(done["merge"])) == ("built", 1, 1)
    assert "ZeroDivisionError" in told(claude, "repair:backend:1") and not told(claude, "repair:frontend:1")
    assert results(done)["reach"] == {"noticed": ["server/sums.py"], "missed": [], "untried": [], "reaches": True}
    assert "b + a" in b.shown(done["branch"], "server/sums.py")


def test_repairs_are_bounded_and_a_failing_branch_is_not_offered(claude, plenum):
    with_tests()
    worse = {f"repair:backend:{n}": [write("server/sums.py", f"add = lambda a, b: {n}\n")] for n in (1, 2, 4)}
    claude.answer = scripted({1: [BAD], **worse})
    done = build(plenum)
    assert (done.code, done.json["status"], done.json["merge"]) == (3, "tests_failed", [])
    assert results(done.json)["repairs"] == 2 and "git merge" not in plenum("show", done.json["run"]).out


@pytest.mark.parametrize(("edit", "status", "new"), [(GOOD, "built", 0), (BAD, "tests_failed", 1)])
def test_tests_that_failed_before_are_old_and_hide_no_new_one(claude, plenum, edit, status, new):
    with_tests(files=FILES | OLD)
    claude.answer = scripted({1: [edit]})
    done = build(plenum).json
    assert (done["status"], len(results(done)["new"]), len(results(done)["old"])) == (status, new, 1)
    assert "failed before the team began" in told(claude, 1) and "test_old" in results(done)["old"][0]


def test_teammates_and_the_person_are_told_of_an_old_failure_that_names_no_test(claude, plenum):
    with_tests(test=f"{TEST} && false")
    claude.answer = scripted({1: [GOOD]})
    assert (done := build(plenum).json)["status"] == "tests_failed"
    assert "failed before the work, without naming a test" in plenum("show", done["run"]).out
    assert "failed before the team began, without naming a test" in told(claude, 1)


TWO = {f"{folder}/{path}": text for folder in ("server", "web") for path, text in FILES.items()}
BOTH = f"(cd server && {TEST}) && cd web && {TEST}"


@pytest.mark.parametrize(
    ("path", "text", "status", "new"),
    [
        ("web/server/sums.py", "def add(a, b):\n    return b + a\n", "built", []),
        ("web/checks/test_old.py", OLD["checks/test_old.py"], "tests_failed", ["checks.test_old.Old.test_old"]),
        ("web/checks/test_sums.py", "import os\nos._exit(1)\n", "tests_failed", []),
        ("web/checks/test_sums.py", "", "tests_failed", []),
    ],
    ids=["sound", "fails by the old name", "crashes", "loses its tests"],
)
def test_an_old_failure_in_one_project_hides_nothing_in_the_next(claude, plenum, path, text, status, new):
    with_tests(task(1, "frontend"), files=TWO | {f"server/{name}": text for name, text in OLD.items()}, test=BOTH)
    claude.answer = scripted({1: [write(path, text)]})
    done = build(plenum).json
    assert (done["status"], results(done)["new"]) == (status, new)
    if status == "built":
        assert (results(done)["verdict"], results(done)["reach"]["noticed"]) == ("old failures", [path])


def test_nothing_runs_after_a_step_that_fails_for_another_cause_than_its_tests(claude, plenum):
    with_tests(files=FILES | OLD, test=f"{TEST} && test -f safe && no-such-runner")
    claude.answer = scripted({1: [GOOD]})
    assert build(plenum).json["status"] == "tests_failed"


def test_a_command_that_cannot_run_is_found_behind_an_old_failure(claude, plenum):
    with_tests(files=FILES | OLD, test=f"{TEST} && no-such-runner")
    assert "no-such-runner was not found" in build(plenum).err and not claude.calls


def test_a_step_without_tests_may_neither_begin_to_fail_nor_have_had_some():
    def chain(**last):
        steps = (Run(command="a", code=0, output=""), Run(command="b", output="", **last))
        return Run(command="a && b", code=last["code"], output="", steps=steps)

    none = chain(code=0, empty=True)
    assert none.verdict(none) == "pass"
    assert chain(code=1, empty=True).verdict(none) == none.verdict(chain(code=0)) == "fail"


def test_a_stored_run_still_knows_its_old_cargo_failures():
    before, after = (Run(command="x", code=101, output="", failed=(name,)) for name in ("sum", "sum (-p a --lib)"))
    assert after.verdict(before) == "old failures"


def test_an_old_failure_that_stops_the_suite_vouches_for_nothing():
    same = {"code": 1, "failed": ("a",), "output": "1 failed"}
    before = Run(command="pytest", **same)
    assert before.verdict(before) == "old failures"
    for run in Run(command="mocha --bail", **same), before.model_copy(update={"output": "stopping after 1 failures"}):
        assert run.verdict(run) == "fail"
    assert Run(command="pytest", code=5, output="", empty=True).verdict(Run(command="", code=0, output="")) == "fail"


def test_tests_that_do_not_notice_a_broken_file_are_said_not_to_reach_the_change(claude, plenum):
    with_tests()
    claude.answer = scripted({1: [write("server/unused.py", "VALUE = 1\n")]})
    done = build(plenum).json
    assert results(done)["reach"]["reaches"] is False and b.shown(done["branch"], "server/unused.py") == "VALUE = 1"
    assert plenum("show", done["run"]).out.split("\n")[2].startswith("! The tests do not reach the change")


def test_a_branch_with_no_tests_says_so_first_and_is_tested_once_the_config_names_some(claude, plenum):
    project(files=FILES)
    claude.answer = scripted({1: [GOOD]})
    id = build(plenum).json["run"]
    assert plenum("show", id).out.split("\n")[2].startswith("! No tests ran")
    configure(test=TEST)
    assert plenum("resume", id, "--json").json["untrusted"] == [TEST]
    plenum("say", id, "/trust")
    assert results(plenum("resume", id, "--json").json)["verdict"] == "pass" and len(claude.calls) == 2


async def test_commands_are_worked_out_and_offered_and_only_run_once_trusted(claude, plenum):
    project(files=FILES | {"Makefile": f"test:\n\t{TEST}\n"})
    claude.answer = scripted({1: [GOOD]})
    _, engine = attended(trust=False)
    engine.run_on()
    await engine.settle()
    offered = engine.run.summary()
    assert offered["commands"]["detected"] and offered["commands"]["test"] in offered["untrusted"] and not claude.calls
    engine.say(engine.view().board().consent.no)
    engine.run_on()
    await engine.settle()
    await engine.close()
    assert engine.run.status == "built" and not results(engine.run.summary())


def test_with_nobody_to_ask_commands_that_were_only_worked_out_need_the_flag(claude, plenum):
    project(files={"server/sums.txt": "3\n", "Makefile": "test:\n\tgrep -q '^[0-9]$$' server/sums.txt\n"})
    claude.answer = scripted({1: [write("server/sums.txt", "4\n")]})
    plain = plenum("team", "--plan", "plan.yaml", "--skip-gate", "--json")
    assert plain.code == 0 and "Pass --trust" in plain.err and not results(plain.json)
    assert results(build(plenum).json)["reach"]["reaches"]


def test_a_finish_beside_a_call_that_failed_is_not_taken(claude, plenum):
    project()
    miss = ("edit_file", {"path": "server/store.py", "old": "absent", "new": "x"})
    claude.answer = scripted({1: [b.Use(miss, ("finish_task", {"summary": "Done."})), write("server/store.py")]})
    done = build(plenum).json
    assert b.changes(done["branch"]) == {"server/store.py": "M"} and "same reply failed" in told(claude, 1)


def test_teammates_are_given_the_projects_instructions_and_its_files(claude, plenum):
    project(files=FILES | {"AGENTS.md": "Name every test after a bird.\n"})
    build(plenum)
    system = json.dumps(claude.calls[0].body["system"])
    assert "after a bird" in system and "test_sums.py" in system


def test_a_review_of_the_whole_branch_is_given_the_plan_and_one_of_a_part_is_not(claude, plenum):
    project(task(1, "backend", done_when="Sums are kept in order"), task(2, "frontend", depends_on=[1]), files=FILES)
    claude.answer = scripted({1: [GOOD], 2: [write("web/new.txt")]})
    branch = build(plenum).json["branch"]
    whole, part = (plenum("review", f"{base}..{branch}", "--json").json for base in ("main", f"{branch}~"))
    assert ([each["text"] for each in whole["criteria"]], part["criteria"]) == (["Sums are kept in order"], [])


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_an_old_failure_in_a_makefile_hides_no_later_command(claude, plenum):
    makefile = f"test:\n\t{b.PYTHON} -m unittest checks.test_old\n\t{b.PYTHON} -m unittest checks.test_sums\n"
    with_tests(files=FILES | OLD | {"Makefile": makefile}, test="make test")
    claude.answer = scripted({1: [BAD]})
    done = build(plenum).json
    assert (done["status"], done["merge"]) == ("tests_failed", [])
    assert "they stop the suite early" in plenum("show", done["run"]).out
