"""A command joined by `&&` is taken apart only where that cannot change what it does."""

import subprocess

import pytest

from plenum.core.repository.chains import chain_of, without_marks
from plenum.core.repository.shell import Ran


def run(command, passed_over=()):
    script = chain_of(command).script(passed_over)
    done = subprocess.run(["sh", "-c", script], stdout=subprocess.PIPE, encoding="utf-8", check=False)
    return Ran(command=command, code=done.returncode, output=done.stdout)


@pytest.mark.parametrize(
    ("command", "steps"),
    [
        ("(cd 'a && b' && x) && (cd c&&y -k \"d; e\")\n", ["cd 'a && b'", "x", "cd c", 'y -k "d; e"']),
        ("x 2>&1 | tee log &&\n  y -j$(nproc) ${MORE}", ["x 2>&1 | tee log", "y -j$(nproc) ${MORE}"]),
    ],
)
def test_steps_are_found_between_quotes_and_parentheses(command, steps):
    assert chain_of(command).steps == steps


@pytest.mark.parametrize(
    "command",
    [
        *("x", "x && y || z", "x; y && z", "x & y && z", "x && y # z", "x\ny && z", "x &&", "(x && y", "x) && (y"),
        *("(x && y) | z", "(x && y) > log", "x && exec y", "x && 'y", "x `a && b`", "x ${A:-a && b}", "[[ a && b ]]"),
        *('x "$(a "b && c")"', "x && y\\ ", "cat <<E && y", "! (x && y)"),
    ],
)
def test_anything_else_is_left_whole(command):
    assert chain_of(command) is None


def test_one_shell_runs_the_steps_and_goes_on_only_past_those_named():
    command = "A=1 && (printf $A && false && echo b) && sh -c 'exit 4' && echo never"
    ran = run(command, {2})
    steps = chain_of(command).split(ran)
    assert [(it.code, it.output) for it in steps] == [
        (0, ""),
        (0, "1"),
        (1, ""),
        (0, "b\n"),
        (4, ""),
    ]
    assert (ran.code, without_marks(ran.output), run(command).code) == (4, "1b\n", 1)


def test_output_that_does_not_account_for_every_step_is_not_split():
    command = "false && true && true"
    ran = run(command, {0})
    lines = ran.output.splitlines(keepends=True)
    for update in {"output": "".join(lines[2:])}, {"output": "".join(lines[:-2])}, {"code": None}, {"code": 9}:
        assert chain_of(command).split(ran.model_copy(update=update)) is None
