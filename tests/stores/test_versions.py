"""A workflow can gain a step, and what earlier versions stored still opens and goes on."""

import pytest

from plenum.core.workflows.building import pipeline, procedures
from plenum.core.workflows.building.workflow import Build
from plenum.core.workflows.debate.workflow import Debate
from tests.stores.halfway import ANSWERS, ending
from tests.stores.test_halfway import halfway  # noqa: F401
from tests.stores.test_stores import stored, within  # noqa: F401
from tests.support import builds


@pytest.fixture
def insert_a_step(monkeypatch):
    """As a later release would: one more chore before the worktrees are made, and one before the finish."""
    performed, perform = [], Build.perform

    async def performing(self, chore):
        if chore.name != "inserted":
            return await perform(self, chore)
        performed.append(chore.key)
        return {}

    def preceded(step, procedure):
        def both(*arguments):
            yield procedures.chore(step, None, "doing something new", "inserted")
            yield from procedure(*arguments)

        return both

    def insert():
        monkeypatch.setitem(procedures.ADDED_IN, "early", Build.version + 1)
        monkeypatch.setitem(procedures.ADDED_IN, "late", Build.version + 1)
        monkeypatch.setattr(Build, "version", Build.version + 1)
        monkeypatch.setattr(Build, "perform", performing)
        monkeypatch.setattr(pipeline, "_prepare", preceded("early", pipeline._prepare))
        monkeypatch.setattr(pipeline, "_finish", preceded("late", pipeline._finish))
        return performed

    return insert


def test_a_build_that_had_ended_keeps_its_result(plenum, stored, insert_a_step):  # noqa: F811
    performed = insert_a_step()
    (built,) = (run for run in stored if run["kind"] == "build")
    assert within(built, plenum("resume", built["run"], "--json").json) == built and not performed


@pytest.mark.parametrize("halfway", ["build"], indirect=True)
def test_a_half_finished_build_gets_the_step_only_where_it_has_yet_to_pass(plenum, claude, halfway, insert_a_step):  # noqa: F811
    performed, shown, claude.answer = insert_a_step(), halfway["shown"], ANSWERS["build"]
    assert within(shown, plenum("show", shown["run"], "--json").json) == shown
    done = plenum("resume", shown["run"], "--json").json
    assert within(halfway["ending"], ending(done)) == halfway["ending"]
    assert performed == ["run/late/1"] and plenum("show", shown["run"], "--json").json == done


def test_a_build_of_this_version_survives_the_next(plenum, claude, insert_a_step):
    builds.project()
    claude.answer = builds.scripted({1: [builds.write("server/new.py")], 2: [builds.write("web/new.txt")]})
    built = builds.build(plenum).json
    insert_a_step()
    assert built["status"] == "built" and plenum("resume", built["run"], "--json").json == built


def test_a_run_of_a_newer_version_is_refused_and_left_alone(plenum, claude, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(Debate, "version", Debate.version + 1)
        paused = plenum("debate", "Tabs or spaces?", "--steps", 1, "--json").json
    for command in ("show", "resume"):
        assert "A newer Plenum wrote" in plenum(command, paused["run"]).err
    monkeypatch.setattr(Debate, "version", Debate.version + 1)
    assert plenum("show", paused["run"], "--json").json == paused
