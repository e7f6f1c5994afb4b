"""From a question to a reviewed branch, by the commands that a person types and the real SDK."""

import subprocess
from pathlib import Path

from tests.support import builds, gates, reviews
from tests.support.builds import PYTHON, scripted, write
from tests.support.repository import git, repository
from tests.support.table import voting

FRAMING = """\
# Unknown items

## Question
What should the basket do with an item that has no price?

## Options
- Treat it as free
- Raise an error
"""
CHECK = f"{PYTHON} -m unittest -q"
TEST = """\
import unittest

from shop.basket import total


class Unknown(unittest.TestCase):
    def test_an_unknown_item_is_refused(self):
        self.assertRaises(KeyError, total, ["apple", "plum"])
"""
TASK = {"description": "", "covers": ["A1"], "done_when": "", "days": 1, "phase": "", "depends_on": []}
DRAFT = {
    "title": "Refuse unknown items",
    "risk": "low",
    "research": "high",
    "hypothesis": {"claim": "No caller counts on free items", "wrong_if": "A test fails"},
    "forks": [],
    "open_questions": [],
    "phases": [],
    "acceptance": [{"id": "A1", "text": "An unknown item raises KeyError"}],
    "owners": [{"name": "shop", "patterns": ["shop/**"]}, {"name": "tester", "patterns": ["tests/**"]}],
    "tasks": [
        TASK
        | {"id": "1", "title": "Raise for an unknown item", "owner": "shop", "files": ["shop/prices.py"]}
        | {"check": "grep -q 'PRICES.item.' shop/prices.py"},
        TASK
        | {"id": "2", "title": "Test the public API of the basket", "owner": "tester", "depends_on": ["1"]}
        | {"files": ["tests/__init__.py", "tests/test_unknown.py"], "check": CHECK},
    ],
}
EDIT = {"path": "shop/prices.py", "old": "PRICES.get(item, 0)  # unknown items are free", "new": "PRICES[item]"}
WORK = {1: [("edit_file", EDIT)], 2: [write("tests/__init__.py", ""), write("tests/test_unknown.py", TEST)]}
DOUBT = {"text": "A saved basket may hold an unknown item.", "verdict": "fails", "severity": "major", "quote": None}


def inspect(call):
    claims = call.schema["properties"].get("claims", {}).get("properties", {})
    return gates.content(call.schema, {"claims": {"SC-04": DOUBT}} if "SC-04" in claims else None)


def test_a_debate_becomes_a_record_a_plan_an_approval_a_branch_and_a_review(claude, plenum):
    repository()
    Path(".plenum").mkdir()
    Path(".plenum/config.yaml").write_text(f"commands:\n  test: {CHECK}\n", encoding="utf-8")

    claude.answer = voting(cost="BA", security="BA", simplicity="BA")
    debate = plenum.debate("--perspectives", "cost,security,simplicity", "--rounds", "2", framing=FRAMING).json
    assert (debate["status"], debate["recommendation"]) == ("decided", "B")
    assert plenum("say", debate["run"], "/decide accept").code == 0

    claude.answer = lambda call: DRAFT if call.schema else None
    assert plenum("plan", debate["record"], "--out", "plan.yaml", "--json").code == 0
    assert "Raise an error" in claude.calls[-1].text
    assert debate["record"] in Path("plan.yaml").read_text(encoding="utf-8")

    claude.answer = inspect
    gate = plenum("gate", "plan.yaml", "--json").json
    assert gate["decision"] == "conditional_pass"
    assert "not approved yet" in plenum("team", "--plan", "plan.yaml", "--trust").err
    assert plenum("approve", gate["run"]).code == 0

    claude.answer = scripted(WORK)
    team = plenum("team", "--plan", "plan.yaml", "--trust", "--json")
    branch = team.json["branch"]
    assert (team.code, team.json["status"], team.json["gate"]) == (0, "built", gate["run"])
    assert team.json["branches"][0]["tests"]["passed"] and team.json["criteria"][0]["status"] == "checked"
    assert DOUBT["text"] in builds.told(claude, 1)
    assert builds.subjects(branch) == [task["title"] for task in DRAFT["tasks"]]

    claude.answer = lambda call: reviews.finish(findings=[])
    assert plenum("review", f"main..{branch}", "--json").code == 0
    assert "return PRICES[item]" in claude.calls[-1].text

    git(".", *team.json["merge"][0].split()[1:])
    tests = subprocess.run(CHECK, shell=True, capture_output=True, encoding="utf-8", check=False)
    assert tests.returncode == 0 and "Ran 1 test" in tests.stderr


async def test_a_finished_build_offers_an_audit_of_its_branch(claude):
    builds.project()
    claude.answer = scripted({1: [write("server/new.py", "AUDITED = True\n")]}, lambda _: reviews.finish(findings=[]))
    session, engine = builds.attended()
    for _ in range(2):
        engine.run_on()
        await engine.settle()
        await engine.close()
        if engine.run.started.kind == "build":
            engine = session.next_run(engine, engine.run.workflow.board().next_action.command)
    assert engine.exit_code == 0 and engine.run.started.kind == "review"
    assert "AUDITED = True" in claude.calls[-1].text
