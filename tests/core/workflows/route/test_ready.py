"""With --trust, the project's commands are tried before even the route is paid for."""

import pytest

from tests.core.workflows.building.test_proof import configure, results
from tests.core.workflows.route.test_route import reported
from tests.support import builds as b
from tests.support.builds import Use, project, scripted, write

ONE_FILE = Use(("finish_task", {"summary": "One file.", **reported("single_file", "must_edit")}))


@pytest.fixture
def ask(claude, plenum):
    claude.answer = scripted({"facts": [ONE_FILE], 1: [write("server/one.py")]})
    return lambda *flags: plenum("team", "Add the first module", "--json", *flags)


def test_a_command_that_cannot_run_stops_before_routing_and_a_mended_config_goes_on(claude, plenum, ask):
    project(config={"commands": {"test": "no-such-runner"}})
    halted = ask("--trust")
    assert halted.code == 1 and '"no-such-runner" cannot run' in halted.err
    assert not claude.calls and not b.worktrees()
    configure(test="test -d server")
    assert plenum("say", halted.json["run"], "/retry").code == 0
    plenum("say", plenum("resume", "--json").json["run"], "/trust")
    done = plenum("resume", "--json").json
    assert (done["status"], results(done)["verdict"]) == ("built", "pass")


@pytest.mark.parametrize("changed", [True, False])
def test_the_flag_covers_only_the_commands_of_its_moment(plenum, ask, monkeypatch, tmp_path_factory, changed):
    outside = tmp_path_factory.mktemp("outside")
    b.without_sandbox(monkeypatch)
    project(config={"commands": {"test": f"sh {outside}/run.sh"}})
    assert ask("--trust").code == 1
    (outside / "run.sh").write_text(f"touch {outside}/ran", encoding="utf-8")
    if changed:
        configure(test=f"touch {outside}/ran")
    went = plenum("resume", "--json").json
    expected = ("needs_person", [f"touch {outside}/ran"], False) if changed else ("built", [], True)
    assert (went["status"], went["untrusted"], (outside / "ran").exists()) == expected


def test_the_build_does_not_run_the_untouched_tests_again(ask, monkeypatch, tmp_path_factory):
    runs = tmp_path_factory.mktemp("runs") / "untouched"
    b.without_sandbox(monkeypatch)
    project(config={"commands": {"test": f"test -f server/one.py || echo once >> {runs}"}})
    assert ask("--trust").json["status"] == "built"
    assert runs.read_text(encoding="utf-8") == "once\n"


@pytest.mark.parametrize(
    ("more", "verdict"),
    [
        ({"config": {"commands": {"test": "sh server/one.py"}}}, "pass"),
        ({"config": {"commands": {"setup": "sh server/one.py", "test": "test -s server/one.py"}}}, "pass"),
        ({"files": b.FILES | {"Makefile": "test:\n\tno-such-runner\n"}}, None),
    ],
)
def test_skip_holds_for_the_build_that_follows(claude, plenum, ask, more, verdict):
    project(**more)
    claude.answer = scripted({"facts": [ONE_FILE], 1: [write("server/one.py", "true\n")]})
    halted = ask("--trust")
    assert halted.code == 1 and not claude.calls
    plenum("say", halted.json["run"], "/skip")
    done = plenum("resume", "--json").json
    assert (done["status"], results(done) and results(done)["verdict"]) == ("built", verdict)


def test_a_dry_run_tries_nothing(ask):
    project(config={"commands": {"test": "no-such-runner"}})
    assert ask("--trust", "--dry-run").json["status"] == "routed"
