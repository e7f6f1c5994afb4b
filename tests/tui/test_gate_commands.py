import json
from pathlib import Path

import pytest

from plenum.tui.cli import run
from tests.support.gates import FLAWED, SOUND, content, duty_of, plan_file


@pytest.fixture
def plenum(capsys):
    def call(*arguments):
        code = run(list(arguments))
        out, err = capsys.readouterr()
        return code, json.loads(out) if "--json" in arguments else out, err

    return call


@pytest.fixture
def service(claude):
    claude.script = {"ask": {"text": "Because it is first."}}
    claude.answer = lambda call: content(call.schema, claude.script.get(duty_of(call.text)))
    return claude


def test_check_gives_a_plans_profile_path_and_problems(plenum):
    code, found, _ = plenum("check", "sample_decisions/plans/csv-export.yaml", "--json")
    assert (code, found["kind"], found["profile"], found["problems"]) == (0, "plan", "fast", [])
    assert found["critical_path"] == [2, 3, 5]
    plan_file(FLAWED)
    code, out, err = plenum("check", "plan.yaml")
    assert (code, "5 problems" in out) == (2, True)
    assert "plan.yaml:14: SC-01 No task covers A3" in err


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.yml", "role: owner\nskills: [absent]", "profile"),
        (".claude/agents/a.md", "---\nname: a\n---\nHelp.", "profile"),
        ("owners.json", '{"a": "a/**", "b": ["b/**"]}', "reservations"),
        ("a.json", '{"title": "T", "tasks": [{"id": 1, "title": "A"}]}', "plan"),
        ("a.yaml", "title: T\nquestion: A or B?\ncontext: |\n  tasks: many", "framing"),
    ],
)
def test_check_tells_a_file_by_its_keys(plenum, name, text, kind):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    assert plenum("check", name, "--json")[1]["kind"] == kind


def test_a_broken_plan_never_reaches_a_lane(plenum, service):
    plan_file(SOUND.replace("depends_on: [1, 2]", "depends_on: [5]"))
    code, _, err = plenum("gate", "plan.yaml")
    assert (code, service.calls, plenum("list", "--json")[1]) == (2, [], [])
    assert "plan.yaml:51: The tasks 3 → 5 → 3 are a cycle" in err


def test_a_gate_is_paused_asked_resumed_answered_and_approved(plenum, service):
    plan_file(SOUND + "open_questions: [Which time zone?]\n")
    code, paused, _ = plenum("gate", "plan.yaml", "--profile", "fast", "--steps", "2", "--json")
    id = paused["run"]
    assert (code, paused["decision"], paused["overridden"]) == (0, None, True)
    assert "plan-adversary" in plenum("show", id)[1]
    assert "Because it is first." in plenum("say", id, "@evaluator Why task 1?")[1]
    code, ended, _ = plenum("resume", "--json")
    assert (code, ended["decision"], ended["approvable"], len(service.calls)) == (3, "human_required", False, 6)
    code, _, err = plenum("approve", id)
    assert (code, "/answer q1" in err) == (3, True)
    plenum("say", id, "/answer q1 UTC")
    for _ in range(2):
        code, out, _ = plenum("approve", id)
        assert (code, "Which time zone? Answer: UTC" in out) == (0, True)
    assert plenum("list", "--json")[1][0]["status"] == "approved"
