import os
import shutil
import signal
import time
import uuid
from pathlib import Path

from tests.support import builds as b
from tests.support.builds import build, project, run, scripted, task, write
from tests.support.repository import git
from tests.support.table import spawn

# It stands in for git, and kills the Plenum that called it at the moment that $MOMENT names.
GIT = """#!/bin/sh
case "$MOMENT $*" in
"edit "*update-index*|"before "*commit-tree*) kill -9 $PPID; exit 1 ;;
"during "*update-ref*refs/heads/*) touch "$LOCK"; kill -9 $PPID; exit 1 ;;
"after "*update-ref*refs/heads/*) '{git}' "$@"; kill -9 $PPID; exit 0 ;;
esac
exec '{git}' "$@"
"""


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_run_killed_at_every_moment_of_a_task_resumes_to_the_same_tree(claude, plenum, tmp_path_factory):
    project(task(1, "backend"), task(2, "frontend", depends_on=[1]))
    with Path(os.environ["PLENUM_HOME"], "config.yaml").open("a", encoding="utf-8") as config:
        config.write("environment: [NAP]\n")
    mark = f"{uuid.uuid4().int % 10**9}.5"
    # Neither the edit nor the command gives the same result if it is done twice.
    edit = ("edit_file", {"path": "server/store.py", "old": "[]", "new": "[[]]"})
    append = 'echo once >> server/count; test -z "$NAP" || sleep $NAP'
    claude.answer = scripted({1: [edit, run(append)], 2: [write("web/new.txt")]})
    unbroken = build(plenum, "--allow", append).json["branch"]
    calls = len(claude.calls)
    id = build(plenum, "--allow", append, "--steps", "0").json["run"]
    b.program(folder := tmp_path_factory.mktemp("bin"), "git", GIT.format(git=shutil.which("git")))
    lock = Path(f".git/refs/heads/plenum/{id}.lock").absolute()
    variables = os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}", "LOCK": str(lock)}

    for moment, landed in ("edit", 0), ("command", 0), ("before", 0), ("during", 0), ("after", 1):
        nap = mark if moment == "command" else ""
        with spawn("resume", id, "--json", env=variables | {"MOMENT": moment, "NAP": nap}) as process:
            if nap:
                eventually(lambda: b.processes_with(f"sleep {mark}"))
                process.kill()
            assert process.wait(60) == -signal.SIGKILL
        eventually(lambda: not b.processes_with(mark))
        assert len(b.subjects(f"plenum/{id}")) == landed
    first = git(".", "rev-parse", f"plenum/{id}")
    result = plenum("resume", id, "--json")

    assert (result.code, result.json["tasks"][0]["commit"]) == (0, first)
    assert not any("moved" in warning for warning in result.json["warnings"])
    assert git(".", "rev-parse", f"plenum/{id}^{{tree}}") == git(".", "rev-parse", f"{unbroken}^{{tree}}")
    assert b.subjects(f"plenum/{id}") == ["Build part number 1", "Build part number 2"]
    assert len(claude.calls) == 2 * calls
    assert not b.worktrees() and not lock.exists() and not b.processes_with(id)
    assert not list(Path(os.environ["PLENUM_HOME"], "worktrees").iterdir())
    git(".", "fsck", "--strict")


def test_a_run_killed_in_each_run_of_its_tests_resumes_to_the_same_proof(claude, plenum, monkeypatch, tmp_path_factory):
    """The tests run four times: before the work, on the branch, after the repair, and on a file that was broken."""
    count = tmp_path_factory.mktemp("runs") / "count"
    # Every other run kills the Plenum that started it. Only with no sandbox can it count, or reach that process.
    test = f'echo >> {count}; test $(($(wc -l < {count}) % 2)) = 0 || kill -9 "$PPID"; grep -q "^NOTES" server/store.py'
    project(config={"commands": {"test": test}})
    broken, mended = write("server/store.py", "oops\n"), write("server/store.py", "NOTES = {}\n")
    claude.answer = scripted({1: [broken], "repair:backend:1": [mended]})
    b.program(folder := tmp_path_factory.mktemp("bin"), "bwrap", "#!/bin/sh\nexit 1\n")
    variables = os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}
    command = ("team", "--plan", "plan.yaml", "--skip-gate", "--trust", "--json")

    for arguments in (command, *[("resume", "--json")] * 3):
        with spawn(*arguments, env=variables) as process:
            assert process.wait(60) == -signal.SIGKILL
    b.without_sandbox(monkeypatch)
    done = plenum("resume", "--json").json

    tests = done["branches"][0]["tests"]
    assert (done["status"], tests["repairs"], tests["reach"]["noticed"]) == ("built", 1, ["server/store.py"])
    assert b.shown(done["branch"], "server/store.py") == "NOTES = {}" and len(b.subjects(done["branch"])) == 2
    assert len(claude.calls) == 4 and not b.worktrees()


def test_a_run_killed_while_its_checks_run_again_still_finds_the_broken_one(
    claude, plenum, monkeypatch, tmp_path_factory
):
    killed = tmp_path_factory.mktemp("runs") / "killed"
    check = f'test -f server/one.py || {{ mkdir {killed} && kill -9 "$PPID"; false; }}'
    project(task(1, "backend", check=check, done_when="It is there"), task(2, "backend", depends_on=[1]))
    mended, gone = [write("server/one.py")], [("delete_file", {"path": "server/one.py"})]
    claude.answer = scripted({1: mended, 2: gone, "repair:backend:1": mended})
    b.program(folder := tmp_path_factory.mktemp("bin"), "bwrap", "#!/bin/sh\nexit 1\n")
    variables = os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}

    with spawn("team", "--plan", "plan.yaml", "--skip-gate", "--trust", "--json", env=variables) as process:
        assert process.wait(60) == -signal.SIGKILL
    b.without_sandbox(monkeypatch)
    done = plenum("resume", "--json").json

    assert (done["status"], done["criteria"][0]["status"]) == ("built", "checked")
    assert len(b.subjects(done["branch"])) == 3 and len(claude.calls) == 6 and not b.worktrees()
