import json
from pathlib import Path

import pytest

from plenum.core.errors import BadInput
from plenum.core.formats.plan import read_plan
from plenum.core.session.session import Session
from plenum.core.settings.model import Settings
from plenum.core.workflows.plan.briefs import brief_from, read_brief
from plenum.core.workflows.plan.start import new_plan
from plenum.tui.cli import run
from tests.support.repository import repository
from tests.support.service import Fail, Use

RECORD = """\
# Keep prices in cents

## Decision
We keep prices as whole cents.

### Dissenting views
- Yen have no cents

### Revisit triggers
- A second currency is added
"""
TASK = {"id": "1", "title": "Store prices in cents", "owner": "shop", "files": ["shop/prices.py"], "covers": ["A1"]}
SOUND = {
    "title": "Prices in cents",
    "acceptance": [{"id": "A1", "text": "Totals are in cents"}],
    "owners": [{"name": "shop", "patterns": ["shop/**"]}],
    "risks": [],
    "phases": [],
    "tasks": [TASK | {"check": "pytest"}],
}
LEVELS = {"risk": "low", "research": "high"}
CYCLE = SOUND | {"tasks": [TASK | {"check": "pytest", "depends_on": ["1"]}]}
UNCHECKED = SOUND | {"tasks": [TASK]}


@pytest.fixture
def service(claude):
    def answer(call):
        if call.tools:
            first = len(call.body["messages"]) == 1
            return Use(("read_file", {"path": "shop/prices.py"}) if first else ("finish_task", {"summary": "A dict."}))
        if "tasks" in call.schema["properties"]:
            return claude.drafts.pop(0) if claude.drafts else SOUND
        return {"ranking": ["B", "A"]} if "You hold the security seat" in call.text else None

    repository()
    claude.answer, claude.drafts = answer, []
    return claude


@pytest.fixture
def plenum(capsys):
    return lambda *arguments: (run([*arguments, "--json"]), json.loads(capsys.readouterr().out))


def test_the_lead_reads_first_and_a_records_dissent_and_triggers_become_risks(service, plenum):
    Path("adr.md").write_text(RECORD, encoding="utf-8")
    service.drafts = [SOUND | {"mitigations": [{"id": "r1", "mitigation": "Count in minor units"}]}]
    code, result = plenum("plan", "adr.md")
    assert (code, result["status"], result["plan"]) == (0, "drafted", "plans/keep-prices-in-cents.yaml")
    plan = read_plan(Path(result["plan"]))
    assert plan.decision == "adr.md"
    assert [(one.risk, one.mitigation) for one in plan.risks] == [
        ("Dissent: Yen have no cents", "Count in minor units"),
        ("Revisit trigger: A second currency is added", ""),
    ]
    assert "unknown items are free" in service.calls[1].text and "A dict." in service.calls[2].text
    assert {call.model for call in service.calls} == {"claude-opus-5-6"}


def test_a_debate_leads_to_a_plan_and_the_plan_to_its_gate(service, plenum):
    Path("framing.yaml").write_text("question: Cents or floats?\noptions: [Cents, Floats]", encoding="utf-8")
    _, paused = plenum("debate", "framing.yaml", "--steps", "1")
    assert "no record yet" in plenum("plan", paused["run"])[1]["error"]
    _, debate = plenum("resume")
    _, drafted = plenum("plan", debate["run"][:5], "--out", "work/plan.yaml")
    plan = read_plan(Path("work/plan.yaml"))
    assert plan.decision == debate["record"]
    assert [one.risk.split(",")[0] for one in plan.risks] == [
        "Dissent: security (AI)",
        "Revisit trigger: Sample triggers 1",
    ]
    session = Session(Settings())
    plan = session.resume(drafted["run"])
    gate = session.next_run(plan, plan.view().board().next_action.command)
    plan.release()
    assert gate.run.summary()["plan"] == "work/plan.yaml"
    gate.release()


def test_a_draft_that_fails_the_code_checks_goes_back_with_its_problems(service, plenum):
    service.drafts = [CYCLE]
    code, result = plenum("plan", "Keep", "prices", "in", "cents")
    assert (code, result["drafts"], result["problems"]) == (0, 2, [])
    assert "The tasks 1 → 1 are a cycle" in service.calls[-1].text


def test_after_three_faulty_drafts_the_soundest_is_kept_and_can_be_revised(service, plenum):
    service.drafts = [CYCLE, UNCHECKED, CYCLE]
    code, result = plenum("plan", "Keep prices in cents")
    assert (code, result["status"], [problem[:5] for problem in result["problems"]]) == (3, "flawed", ["QL-01"])
    _, revised = plenum("say", result["run"], "/revise Check it with pytest")
    assert (revised["status"], revised["plan"]) == ("drafted", result["plan"])
    assert "Check it with pytest" in service.calls[-1].text
    assert read_plan(Path(result["plan"])).commands() == ("pytest",)


def test_a_markdown_plan_is_written_only_once_it_is_accepted(service, plenum):
    Path("todo.md").write_text("# Cents\n\n- [ ] Store prices in cents\n", encoding="utf-8")
    code, result = plenum("plan", "todo.md")
    assert (code, result["plan"], Path("plans").exists()) == (3, None, False)
    _, accepted = plenum("say", result["run"], "/accept")
    assert Path(accepted["plan"]).read_text(encoding="utf-8") == result["text"]


def test_a_failed_draft_is_repeated_alone_on_resume(service, plenum):
    service.drafts = [Fail(400, "Not now")]
    assert plenum("plan", "Keep prices in cents")[0] == 1
    assert (plenum("resume")[1]["status"], len(service.calls)) == ("drafted", 4)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (RECORD + "\n## Next steps\n- Tell finance", "record"),
        ("# Launch plan\n## Decisions\nCents.\n## Tasks\n1. Store cents", "conversion"),
        ("# ADR 2: Cents\nStatus: accepted\n## What\nPrices are cents.\n## How\nAs integers.", "record"),
        ("# Cents\n## Phase 1\nStore cents.\n## Phase 2\nShow them.", "conversion"),
        ("# Bug\nTotals are off by a cent.", "request"),
    ],
)
def test_a_file_is_told_by_its_headings(text, kind):
    assert brief_from(text, "a.md").kind == kind


@pytest.mark.parametrize(
    ("argument", "out", "said"),
    [
        ("decisions/absent.md", None, "no such file"),
        ("abc123", None, "no runs"),
        ("Fix it", None, "too short"),
        ("plan.yaml", None, "plenum gate"),
        ("open.md", None, "chose no option"),
        ("Rewrite README.md", "plan.yaml", "never written over"),
        ("Rewrite README.md", "plan.yaml/a.yaml", "not a folder"),
    ],
)
def test_what_cannot_be_planned_is_refused_before_anything_is_spent(argument, out, said):
    Path("plan.yaml").touch()
    Path("open.md").write_text("---\nplenum-format: 1\n---\n# Cents\nNo option is chosen.", encoding="utf-8")
    with pytest.raises(BadInput, match=said):
        new_plan(read_brief(argument, Session(Settings()).read), Settings(), out and Path(out))


def test_a_draft_that_comes_with_the_end_of_the_reading_costs_no_call_of_its_own(service, plenum):
    Path("AGENTS.md").write_text("Prices are whole cents.", encoding="utf-8")
    draft = SOUND | {"notes": ["shop/prices.py:1 holds PRICES"], "tasks": [SOUND["tasks"][0] | {"days": None}]}
    service.answer = lambda _: Use(("finish_task", {"summary": "A dict.", "plan": draft | LEVELS}))
    code, result = plenum("plan", "Keep prices in cents")
    (call,) = service.calls
    assert "Prices are whole cents." in call.text and "basket.py" in call.text
    assert "test: python -m pytest" in call.text
    assert code == 0 and read_plan(Path(result["plan"])).notes == ("shop/prices.py:1 holds PRICES",)
    assert "days" not in result["text"]


@pytest.mark.parametrize("draft", [CYCLE, SOUND | {"tasks": []}, SOUND | {"tasks": [TASK | {"days": "soon"}]}])
def test_such_a_draft_is_checked_and_mended_like_any_other(service, plenum, draft):
    def answer(call):
        given = {"plan": draft | LEVELS} if len(service.calls) < 3 else {}
        return Use(("finish_task", {"summary": "A dict.", **given})) if call.tools else SOUND

    service.answer = answer
    code, result = plenum("plan", "Keep prices in cents")
    assert (code, result["problems"]) == (0, []) and not service.calls[-1].tools
    assert result["drafts"] == (2 if draft is CYCLE else 1)
