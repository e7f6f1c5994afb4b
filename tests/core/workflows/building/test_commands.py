import asyncio
import os
import shlex
import shutil
import socket
import subprocess
import uuid
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plenum.core.errors import BadInput
from plenum.core.repository.allowed_commands import allows
from plenum.core.repository.sandbox import Sandbox, find_sandbox
from plenum.core.repository.shell import MAX_OUTPUT, run_command
from tests.support import builds as b
from tests.support.builds import attended, build, changes, project, run, scripted, statuses, task, told, write
from tests.support.repository import commit, git
from tests.support.table import until

NONE = Sandbox(None, "none")
sandboxed = pytest.mark.skipif(not find_sandbox().name, reason="needs a sandbox that works, such as bubblewrap")
either = pytest.mark.parametrize(
    "sandbox", [NONE, pytest.param(find_sandbox(), marks=sandboxed)], ids=["bare", "boxed"]
)


async def shell(command, sandbox=NONE, **more):
    Path("work").mkdir(exist_ok=True)
    return await run_command(command, Path.cwd() / "work", Path.cwd() / "temp", sandbox, **more)


@pytest.mark.parametrize("command", ["make docs", "make  docs V=1", "make docs 'a; b' \"c | d\"", "a && b"])
def test_allow_covers_the_same_text_and_more_arguments(command):
    assert allows(["make docs", "a && b"], command)


@pytest.mark.parametrize(
    "rest",
    ["; b", " && b", " | b", " & b", "\nb", " $(b)", " `b`", ' "$(b)"', " > f", " <(b)", "x", " '", " \\'; b #'"],
)
def test_nothing_rides_on_an_allowed_command(rest):
    assert not allows(["make docs", ""], f"make docs{rest}")


@given(st.lists(st.sampled_from([*" ;&|'\"\\\n#`$()", "\\\n", "$'", "echo RAN", "x"]), max_size=8).map("".join))
def test_an_allowed_command_starts_one_program_only(rest):
    if allows(["true"], f"true {rest}"):
        done = subprocess.run(["sh", "-c", f"true {rest}"], capture_output=True, check=False)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@either
async def test_a_command_is_stopped_at_the_time_limit_with_all_that_it_started(sandbox):
    mark = f"{uuid.uuid4().int % 10**9}.5"
    ran = await shell(f"echo begun; sleep {mark} & sleep {mark}", sandbox, seconds=2)
    assert (ran.code, ran.output) == (None, "begun\n")
    assert (await shell(f"sleep {mark} & exit 4", sandbox)).code == 4
    await until(lambda: not b.processes_with(mark))


async def test_output_is_capped_as_it_arrives_and_is_safe_to_show():
    ran = await shell(r"printf 'first\033[2J\007\377'; head -c 5000000 /dev/zero | tr '\0' x; echo last; cat")
    assert len(ran.output) < MAX_OUTPUT + 100 and "bytes left out" in ran.output
    assert ran.output.startswith("first␇\ufffd") and ran.output.endswith("last\n")


@either
async def test_no_key_is_in_a_commands_environment(monkeypatch, sandbox):
    names = ("ANTHROPIC_API_KEY", "GITHUB_TOKEN", "PGPASSWORD", "MY_ENDPOINT")
    for name in names:
        monkeypatch.setenv(name, "made-up-value")
    monkeypatch.setenv("DATABASE_URL", "postgres://me:made-up-value@db.invalid/x")
    monkeypatch.setenv("PLAIN", "kept")
    asked = " ".join(f"${{{name}:-}}" for name in (*names, "DATABASE_URL", "PLAIN"))
    assert (await shell(f"echo {asked}", sandbox, keys=["MY_ENDPOINT"])).output == "kept\n"


@sandboxed
async def test_the_sandbox_allows_writes_only_in_the_worktree_and_its_temp_folder():
    ran = await shell('touch inside "$TMPDIR/scratch"; touch ../outside; test -w /usr', find_sandbox())
    assert ran.code != 0 and not Path("outside").exists()
    assert Path("work/inside").exists() and Path("temp/scratch").exists()


@sandboxed
def test_in_the_sandbox_only_setup_has_the_network(claude, plenum):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"import socket; socket.create_connection({server.getsockname()}, 5)"
        reach = shlex.join([b.PYTHON, "-c", connect])
        project(config={"commands": {"setup": f"{reach} && true", "test": reach}})
        claude.answer = scripted({1: [run(f"{reach} && true"), run(reach)]})
        result = build(plenum).json
    assert result["sandboxed"] and result["status"] == "tests_failed"
    assert statuses(result) == {1: "done"} and claude.calls[-1].text.count("It ended with exit code 1") == 1


def test_with_no_sandbox_that_is_said(claude, plenum, monkeypatch):
    b.without_sandbox(monkeypatch)
    project()
    result = build(plenum)
    assert "no sandbox" in result.err and not result.json["sandboxed"]
    assert "--  sandbox" in plenum("doctor").out


def test_with_no_sandbox_and_nobody_to_ask_only_allowed_commands_and_the_projects_run(claude, plenum, monkeypatch):
    b.without_sandbox(monkeypatch)
    project(config={"commands": {"test": "echo the tests ran"}})
    commands = ["touch server/a", "touch server/b; touch server/c", "mkdir server/d", "echo the tests ran", "git stash"]
    claude.answer = scripted({1: list(map(run, commands))})
    assert changes(build(plenum, "--allow", "touch", "--allow", "git").json["branch"]) == {"server/a": "A"}
    heard = claude.calls[-1].text
    assert heard.count("Refused: nobody is here") == 2 and "code 0.\nthe tests ran" in heard and "never run" in heard


def test_commands_need_trust_once_and_again_after_they_change(claude, plenum):
    project(task(1, "backend", check="true"), config={"commands": {"test": "echo one"}})
    untrusting = ("team", "--plan", "plan.yaml", "--skip-gate")
    refused = plenum(*untrusting)
    assert refused.code == 2 and "\n  echo one\n  true\n" in refused.err and not claude.calls
    assert (build(plenum).code, plenum(*untrusting).code) == (0, 0)
    Path(".plenum/config.yaml").write_text("commands: {test: echo two}", encoding="utf-8")
    assert "\n  echo two\nRead them" in plenum(*untrusting).err


async def test_in_the_room_nothing_runs_before_the_person_trusts_it(claude):
    project(config={"commands": {"setup": "true"}})
    _, engine = attended(trust=False)
    engine.run_on()
    await engine.settle()
    assert engine.run.summary()["untrusted"] == ["true"] and not claude.calls and not b.worktrees()
    engine.say("/trust")
    engine.run_on()
    await engine.settle()
    await engine.close()
    assert engine.run.status == "built"


async def test_approvals_queue_without_stopping_the_other_teammates(claude, monkeypatch):
    b.without_sandbox(monkeypatch)
    project(task(1, "backend"), task(2, "frontend"))
    append = run("echo x >> server/log")
    claude.answer = scripted({1: [append, append, append, run("rm server/store.py")], 2: [write("web/new")]})
    _, engine = attended()
    serving = asyncio.create_task(engine.serve())
    engine.run_on()

    def waits(command, calls):
        asked = [each["command"] for each in engine.run.summary()["waiting"]]
        return asked == [command] and sum(b.task_of(call) == "1" for call in claude.calls) == calls

    await until(lambda: statuses(engine.run.summary())[2] == "done" and waits("echo x >> server/log", 1))
    with pytest.raises(BadInput, match="Waiting: backend"):
        engine.say("/allow frontend")
    engine.say("/allow")
    await until(lambda: waits("echo x >> server/log", 2))
    engine.say("/always backend")
    await until(lambda: waits("rm server/store.py", 4))
    engine.say("/refuse We need that file")
    engine.run_on()
    await until(lambda: engine.run.status == "built")
    serving.cancel()
    await engine.close()
    branch = engine.run.summary()["branch"]
    assert b.shown(branch, "server/log") == "x\nx\nx" and "server/store.py" not in changes(branch)
    assert "The person refused: We need that file" in told(claude, 1)


def test_what_setup_makes_is_there_for_commands_and_never_committed(claude, plenum):
    config = {"commands": {"setup": "mkdir -p server/deps && touch server/deps/lib made; echo x >> README.md"}}
    project(task(1, "backend", check="test -f made -a -f server/deps/lib"), config=config)
    claude.answer = scripted({1: [write("server/new.py")]})
    assert changes(build(plenum).json["branch"]) == {"server/new.py": "A"}


def test_a_setup_that_fails_halts_the_run_until_it_is_mended(claude, plenum, monkeypatch):
    project(config={"commands": {"setup": 'echo no index; test -n "$MENDED"'}})
    halted = build(plenum)
    assert halted.code == 1 and "no index" in halted.err and not claude.calls
    monkeypatch.setitem(os.environ, "MENDED", "yes")
    assert plenum("resume", "--json").json["status"] == "built"


def test_a_teammate_gets_few_variables_and_no_value_reaches_the_model_or_the_export(claude, plenum, monkeypatch):
    values = {"MYSQL_PWD": "pw41", "SENTRY_DSN": "https://f00d@errors.invalid/1", "WANTED": "made-up-value"}
    for name, value in values.items():
        monkeypatch.setenv(name, value)
    Path(os.environ["PLENUM_HOME"], "config.yaml").write_text("environment: [WANTED]", encoding="utf-8")
    tests = 'echo "tests: $MYSQL_PWD $SENTRY_DSN"; env'
    own = 'echo "own: ${MYSQL_PWD:-none} ${SENTRY_DSN:-none} $WANTED ${PATH:+path}"'
    project(config={"commands": {"test": tests}})
    claude.answer = scripted({1: [run(own), run(tests), write("server/new.py")]})
    assert build(plenum, "--allow", own).code == 0
    heard, exported = told(claude, 1), plenum("export", "--format", "jsonl").out
    assert "own: none none [$WANTED] path" in heard and "tests: [$MYSQL_PWD] [$SENTRY_DSN]" in heard
    assert "[$SENTRY_DSN]" in exported and not any(value in heard + exported for value in values.values())


@pytest.mark.parametrize(
    ("value", "command", "shown"),
    [
        ("1", "env | grep ^ODD=; echo 1 passed", "ODD=[$ODD]\n1 passed\n"),
        ("first line\nsecond line", 'echo "$ODD" | tail -1', "[$ODD]\n"),
        ("db://me:hunter2@db.invalid", "echo hunter2", "[$ODD]\n"),
        ("server", 'echo "$ODD" src/server/a.py:1 server.py', "[$ODD] src/server/a.py:1 server.py\n"),
    ],
)
async def test_masking_finds_parts_of_a_value_and_leaves_counts_and_paths(monkeypatch, value, command, shown):
    monkeypatch.setenv("ODD", value)
    assert (await shell(command)).output == shown


@sandboxed
@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs git-lfs")
def test_git_status_works_in_the_sandbox_beside_files_in_lfs(claude, plenum):
    project()
    git(".", "lfs", "install", "--local")
    commit(".", {".gitattributes": "*.bin filter=lfs -text\n", "server/model.bin": "weights"})
    claude.answer = scripted({1: [run("echo more >> server/model.bin; git status --short && git diff --stat")]})
    build(plenum)
    assert "exit code 0.\nM server/model.bin" in told(claude, 1)
