"""The files in outputs/ are what the real runners printed for small suites, less their stack traces."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plenum.core.repository.reports import broke_off, cannot_run, failed_tests, ran_no_tests
from plenum.core.repository.sandbox import Sandbox
from plenum.core.repository.shell import Ran, run_command
from tests.support.builds import PYTHON

OUTPUTS = {file.stem: file.read_text(encoding="utf-8") for file in Path(__file__).with_name("outputs").iterdir()}
NODE = ["n/broken.test.js", "sum > deep: > carries: 2 digits", "alone"]
FAILED = {
    "pytest": [
        *(f"test_sum.py::{name}" for name in ("Sum::test_carries", "Sum::test_each", "test_text[a - b]")),
        *("test_sum.py::test_text[x[1]]", "test_broken.py", "test_sum.py::test_fixture"),
    ],
    "unittest": ["test_broken", "test_sum.Sum.test_carries", "test_sum.Sum.test_each"],
    "jest": ["j/sum.test.js › sum › carries: 2 digits", "j/sum.test.js › alone", "j/broken.test.js"],
    "vitest": ["v/broken.test.mjs", "v/sum.test.mjs > sum > carries: 2 digits", "v/sum.test.mjs > alone"],
    "mocha": ["alone", "sum deep: carries: 2 digits"],
    "node-tap": NODE,
    "node-spec": NODE,
    "ava": ["a/broken.js", "sum › carries: 2 digits", "sum › alone", "sum › noted", "sum › void"],
    "tape": ["carries: 2 digits"],
    "cargo": ["tests::panics (--lib)", "tests::carries (--lib)", "src/lib.rs - one (--doc)"],
    "go": ["example.com/sums.TestCarries/two_digits", "example.com/sums.TestAlone", "example.com/sums/bad"],
}


@pytest.mark.parametrize("runner", FAILED)
def test_failing_tests_are_named_and_not_taken_for_a_command_that_cannot_run(runner):
    ran = Ran(command=runner, code=1, output=OUTPUTS[runner])
    assert sorted(failed_tests(ran.output)) == sorted(FAILED[runner])
    assert cannot_run(ran) is None and not ran_no_tests(ran) and not broke_off(ran.output)


@pytest.mark.parametrize("name", sorted(name for name in OUTPUTS if name.endswith("-none")))
def test_a_run_of_no_tests_is_seen_unless_another_ran_some(name):
    assert ran_no_tests(Ran(command="x", code=0, output=OUTPUTS[name]))
    assert not ran_no_tests(Ran(command="x", code=0, output=OUTPUTS[name] + "ok  \texample.com/sums\t0.1s\n"))


def test_pytest_that_stops_while_loading_tests_cannot_run():
    ran = Ran(command="pytest", code=2, output=OUTPUTS["pytest-collect"])
    assert failed_tests(ran.output) == ["test_broken.py"] and "The module gone is missing" in cannot_run(ran)
    assert "ran none" in cannot_run(ran.model_copy(update={"output": ran.output.replace("ModuleNotFound", "Other")}))


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("no-such-runner -x", "no-such-runner was not found"),
        ("touch script; ./script", "not executable"),
        (f"{PYTHON} -m no_such_runner", "Python has no module no_such_runner"),
        (f"{PYTHON} gone.py", "gone.py is not committed"),
        (f"{PYTHON} -m unittest --nonsense", "unrecognized arguments: --nonsense"),
        ("if", "yntax error"),
        ("echo 'a.py:1:1: F401 unused import'; false", None),
        ("echo 'sh: 1: x: not found'", None),
    ],
)
async def test_a_command_that_cannot_run_gets_its_cause(command, said):
    why = cannot_run(await run_command(command, Path.cwd(), Path.cwd() / "temp", Sandbox(None, "none")))
    assert said in why if said else why is None


async def test_paths_in_the_output_start_at_the_worktree():
    here = Path.cwd()
    ran = await run_command('echo "$PWD/a.py file://$PWD/b $PWD $PWD-2"', here, here / "temp", Sandbox(None, "none"))
    assert ran.output == f"a.py b . {here}-2\n"


@given(st.lists(st.sampled_from(sorted({line for text in OUTPUTS.values() for line in text.splitlines()}))))
def test_any_mix_of_lines_gives_distinct_names(lines):
    names = failed_tests("\n".join(lines))
    assert len(set(names)) == len(names) and all(names)


def test_a_subtest_is_named_for_its_test():
    assert failed_tests("SUBFAILED[why] (i=(1, 2)) a.py::Sum::test_each - no") == ["a.py::Sum::test_each"]


def test_a_workspaces_failures_are_named_with_their_package():
    output = (
        "packages/a test$ vitest run\npackages/b test$ jest\npackages/b test: FAIL x.test.js\n"
        "packages/a test:  FAIL  y.test.ts > one\npackages/b test:   ● two\n"
    )
    assert sorted(failed_tests(output)) == ["packages/a: y.test.ts > one", "packages/b: x.test.js › two"]


@pytest.mark.parametrize(
    ("output", "broke"),
    [
        ("> app@1.0.0 test\n> jest && mocha\n", True),
        ("yarn run v1.22.22\n$ jest && mocha\n", True),
        ("> app@1.0.0 test\n> tsc && jest\n", False),
        ("--- FAIL: TestOld (0.00s)\npanic: no\nFAIL\texample.com/sums\t0.004s\nFAIL\n", True),
        ("--- FAIL: TestOld (0.00s)\nFAIL\ncoverage: 9.0% of statements\nFAIL\texample.com/sums\t0.004s\n", False),
        (OUTPUTS["cargo"] + "\nrunning 2 tests\nfatal runtime error: stack overflow\n", True),
        (OUTPUTS["cargo"] + "\nerror: test failed, to rerun pass `--test own_harness`\n", True),
        ("> w@1.0.0 test\n> mocha --bail test/\n" + OUTPUTS["mocha"], True),
    ],
)
def test_a_run_that_left_tests_untried_is_told_from_one_that_only_failed(output, broke):
    assert broke_off(output) == broke


def test_cargo_tests_of_one_name_are_told_apart_by_their_programs():
    end = "error: test failed, to rerun pass `--test {}`\n".format
    output = "test sum ... FAILED\n" * 2 + end("a") + "sum --- FAILED\n" + end("b")
    assert failed_tests(output) == ["sum (--test a)", "sum (2) (--test a)", "sum (--test b)"]


def test_a_first_test_that_crashes_is_not_a_run_of_no_tests():
    output = "running 0 tests\ntest result: ok. 0 passed\nrunning 1 test\nfatal runtime error: stack overflow\n"
    assert not ran_no_tests(Ran(command="cargo test", code=101, output=output))
