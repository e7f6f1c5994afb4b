import json
from dataclasses import replace
from pathlib import Path

import pytest

from plenum.core.formats.plan import parse_plan, plan_hash
from plenum.core.models.protocol import Capacity
from plenum.core.workflows.gate.workflow import plan_status
from plenum.tui.cli import run
from tests.support.gates import SOUND, Table, content, duty_of, fails, plan_file
from tests.support.repository import FILES, repository

QUOTE = "return PRICES.get(item, 0)"


def reads(*paths, lines=""):
    return {"read": [{"tool": "read_file", "path": path, "pattern": "", "lines": lines} for path in paths]}


def everything(request):
    return "\n".join(part.text for part in (*request.system, *request.messages[0].parts))


@pytest.fixture
def shop():
    repository(files=FILES | {"AGENTS.md": "Prices are whole cents.", ".env": "TOKEN=hunter2"})


def test_an_inspector_reads_and_its_quotes_are_checked_against_what_was_read(shop, claude, capsys):
    claims = {"SC-02": fails("minor", quote=f"5\t    {QUOTE}"), "SC-04": fails("major", quote="return PRICES[item]")}

    def answer(call):
        if duty_of(call.text) != "evaluate":
            return content(call.schema)
        return content(call.schema, {"claims": claims}) if QUOTE in call.text else reads("shop/prices.py", ".env")

    claude.answer = answer
    run(["gate", str(plan_file()), "--profile", "fast", "--json"])
    result = json.loads(capsys.readouterr().out)
    assert [(one["check"], one["status"]) for one in result["defects"]] == [("SC-04", "disputed"), ("SC-02", "open")]
    assert [(duty_of(call.text), QUOTE in call.text, "whole cents" in call.text) for call in claude.calls] == [
        ("validate", False, False),
        ("evaluate", False, True),
        *((duty, True, True) for duty in ("evaluate", "rebut", "audit", "integrate")),
    ]
    assert not any("hunter2" in call.text for call in claude.calls)
    assert "file: shop/prices.py\n    line: 5" in Path(result["report"]).with_name("thread.yaml").read_text("utf-8")

    run(["say", result["run"], "/answer c4 It is as meant."])
    assert run(["approve", result["run"]]) == 0
    status = plan_status(parse_plan(SOUND, "plan").plan)
    assert [one.split(":")[0] for one in status.findings] == ["SC-02"]
    assert [one.split(":")[0] for one in status.conditions] == ["SC-04"]


def test_a_lane_that_only_ever_reads_is_missing_and_nothing_passes(shop, claude, capsys):
    claude.answer = lambda call: reads("README.md") if duty_of(call.text) == "audit" else content(call.schema)
    run(["gate", str(plan_file()), "--profile", "fast", "--json"])
    assert json.loads(capsys.readouterr().out)["decision"] == "human_required"
    audits = [call for call in claude.calls if duty_of(call.text) == "audit"]
    assert ["read" in call.schema["properties"] for call in audits] == [True, True, False, False]


def test_reading_costs_no_call_unasked_and_is_offered_only_in_a_repository_to_a_large_model():
    def evaluators(capacity):
        (table := Table(profile="fast")).step()
        request = table.run.workflow.next().work[0].request(capacity)
        assert table.finish()["decision"] == "pass" and len(table.duties) == 5
        return request

    large = Capacity(200_000)
    small = replace(large, small=True)
    outside = evaluators(large), evaluators(small)
    repository()
    assert "read" not in outside[0].reply_schema["properties"] and "repository before" not in everything(outside[0])
    assert "read" in evaluators(large).reply_schema["properties"]
    assert evaluators(small) == outside[1]


def test_the_board_counts_checks_that_hold_and_ticks_no_task():
    table = Table(profile="fast", evaluate={"claims": {"SC-02": fails("minor"), "QL-03": fails("major")}})
    assert table.finish()["decision"] == "conditional_pass"
    board = table.run.workflow.board()
    bars = {row.label: (row.value, row.total) for row in board.meter.rows if hasattr(row, "label")}
    assert bars == {"focuses": (2, 2), "checks hold": (10, 12)}
    assert {node.state for node in board.graph} == {"pending"}


def test_a_plan_needs_no_estimates_and_notes_count_in_its_hash_only_if_there_are_any(capsys):
    text = "title: T\nacceptance: [It works]\ntasks: [{id: 1, title: Add the cache, covers: A1, check: make}]\n"
    assert run(["check", str(plan_file(text))]) == 0 and "1 (1 task)" in capsys.readouterr().out
    (table := Table(text)).finish()
    assert "gives no estimates" in table.prompts[1] and "takes one day" not in table.prompts[1]
    plain, empty, noted = (
        plan_hash(parse_plan(text + more, "p").plan) for more in ("", "notes: []", "notes: See a.py")
    )
    assert plain == empty == "ce991c1c07ee744dc409a46781cadf218248ed7f6d518c30d4dc9b5a8b6f29d6" != noted
