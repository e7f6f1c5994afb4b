import re
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plenum.core import resume_run
from plenum.core.engine.reader import read_fields
from plenum.core.engine.shapes import Fields
from plenum.core.graph import precedence
from plenum.core.workflows.route.facts import AGAINST, FIELDS, SIGNALS, read_facts
from plenum.core.workflows.route.tree import decide
from tests.support.repository import repository
from tests.support.teams import scripted, seat_of

THREE = [{"title": title} for title in ("Prices", "Basket", "Tests")]
CHAIN = [{"title": f"Step {number}", "after": [number] if number else []} for number in range(7)]


def reported(*true, subtasks=THREE):
    ticked = dict.fromkeys(true, True)
    return {
        "subtasks": subtasks,
        "signals": dict.fromkeys(SIGNALS, False) | ticked,
        "against": dict.fromkeys(AGAINST, False) | ticked,
        **ticked,
    }


def facts(*true, **more):
    return read_facts(read_fields(reported(*true, **more), Fields(FIELDS)))


@pytest.mark.parametrize(
    ("true", "route", "does", "template"),
    [
        ("conversational", "single", "read", "single"),
        ("single_file must_edit must_talk cross_layer", "single", "build", None),
        ("cross_layer", "subagents", "read", "subagents"),
        ("must_talk", "subagents", "read", "subagents"),
        ("must_talk unclear_root_cause research_only", "subagents", "read", "subagents"),
        ("must_edit", "isolated-subagents", "build", None),
        ("must_edit own_branches", "worktrees", "build", None),
        ("must_talk unclear_root_cause must_edit", "team", "read", "investigation"),
        ("must_talk multi_angle_review", "team", "review", "review"),
        ("must_talk cross_layer", "team", "read", "research"),
        ("must_talk cross_layer must_edit", "team", "build", "cross-layer"),
        ("must_talk large_migration must_edit", "team", "build", "migration"),
        ("must_talk adversarial_exploration must_edit", "team", "build", "implementation"),
    ],
)
def test_the_tree_picks_the_route(true, route, does, template):
    choice = decide(facts(*true.split()))
    assert (choice.route, choice.does, choice.template) == (route, does, template)


def test_a_team_needs_three_subtasks_that_are_really_independent():
    choice = decide(facts("must_talk", "cross_layer", subtasks=[*THREE[:2], {"title": "Last", "after": [1]}]))
    assert choice.route == "subagents" and "needs 3 independent" in choice.reason


def test_code_and_then_its_tests_is_no_cause_for_a_warning():
    choice = decide(facts("must_edit", subtasks=[{"title": "Code", "after": []}, {"title": "Tests", "after": [1]}]))
    assert choice.route == "single" and not choice.warnings


def test_one_long_chain_gets_one_agent_and_two_warnings():
    choice = decide(facts("must_talk", "cross_layer", subtasks=CHAIN))
    assert choice.route == "single" and len(choice.warnings) == 2


@given(st.lists(st.lists(st.integers(0, 8), max_size=3), max_size=7))
def test_independence_is_the_largest_set_with_no_dependency_even_if_the_lead_reports_a_cycle(needs):
    read = facts(subtasks=[{"title": str(at), "after": after} for at, after in enumerate(needs)])
    sets = (set(each) for size in range(len(needs) + 1) for each in combinations(read.graph, size))
    before = precedence(read.graph)
    assert read.independent == max(len(each) for each in sets if not any(before(a, b) for a in each for b in each))


def lead_reports(claude, *true, **more):
    repository()
    claude.answer = scripted({("lead", "Size up the request"): [reported(*true, **more)]})


def test_a_dry_run_announces_route_roster_and_cost_and_stops(claude, plenum):
    lead_reports(claude, "must_talk", "must_edit", "cross_layer")
    done = plenum("team", "Add coupons", "--dry-run", "--json")
    assert (done.code, done.json["status"], done.json["route"], done.json["template"]) == (
        0,
        "routed",
        "team",
        "cross-layer",
    )
    assert len(claude.calls) == 1 and done.json["estimate"]["cost_usd"] > 0 and len(done.json["tasks"]) == 3
    assert "the work spans layers" in plenum("show", done.json["run"]).out


def test_a_dry_run_of_a_named_template_calls_no_model_and_makes_up_no_price(claude, plenum):
    done = plenum("team", "Why?", "--template", "research", "--dry-run", "--model", "lead=mystery", "--json")
    assert not claude.calls and done.json["estimate"]["cost_usd"] is None
    assert done.json["roster"][-1] == {"seat": "lead", "model": "mystery", "reason": "your choice"}


def test_routing_leads_into_parallel_readers_who_cannot_talk(claude, plenum):
    lead_reports(claude, subtasks=[*THREE, {"title": "All together", "after": [1]}])
    done = plenum("team", "Explain the shop", "--model", "reader-b=haiku", "--json")
    assert (done.code, done.json["route"], len(done.json["tasks"])) == (0, "subagents", 5)
    assert "Route: subagents. Workers need not talk: 3 independent subtasks" in done.err and "roughly $" in done.err
    assert not any("send_message" in call.tools for call in claude.calls) and Path(done.json["report"]).exists()
    assert {seat_of(call) for call in claude.calls if "haiku" in call.model} == {"reader-b"}
    assert 'on "Prices"' in next(call.text for call in claude.calls if "): All together" in call.text)


def test_python_follows_the_chain_as_the_command_does(claude, plenum):
    lead_reports(claude)
    paused = plenum("team", "Explain the shop", "--steps", 0, "--json").json
    done = resume_run(paused["run"])
    assert (paused["kind"], done["kind"], done["status"]) == ("route", "team", "done")
    assert plenum("resume", paused["run"], "--json").json == done


def test_a_request_that_edits_is_routed_to_a_build(claude, plenum):
    lead_reports(claude, "single_file", "must_edit")
    done = plenum("team", "Make an unknown item an error", "--json")
    assert (done.json["kind"], done.json["route"]) == ("build", "single") and "write_file" in claude.calls[-1].tools


def test_a_review_template_reviews_what_the_request_names(claude, plenum):
    repository()
    done = plenum("team", "shop/prices.py", "--template", "code", "--json")
    assert done.json["kind"] == "review" and "unknown items are free" in claude.calls[0].text
    assert "Route: team (code)" in done.err


def test_a_question_is_routed_to_one_agent_on_a_teammates_model(claude, plenum):
    lead_reports(claude, "conversational")
    done = plenum("team", "What is a basket?", "--json")
    assert (done.json["route"], done.json["answer"]) == ("single", "Sample summary 1")
    assert [call.model.split("-")[1] for call in claude.calls] == ["opus", "sonnet"]


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ([], "Say what you want"),
        (["  "], "The request is empty"),
        (["spec.md"], "There is no such file"),
        (["Why?", "--template", "reserch"], "Did you mean research?"),
        (["Why?", "--plan", "plan.yaml"], "Give one of"),
        (["--plan", "plan.yaml", "--template", "research"], "builds nothing"),
        (["Why?", "--beads-sync"], "goes with --beads"),
        (["Why?", "--model", "nobody=opus"], "There is no seat"),
    ],
)
def test_bad_usage_costs_nothing(claude, plenum, arguments, told):
    done = plenum("team", *arguments)
    assert (done.code, claude.calls, plenum("list", "--json").json) == (2, [], []) and told in done.err


def test_a_team_is_not_let_loose_on_the_home_folder(claude, plenum, monkeypatch):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    done = plenum("team", "Why?")
    assert done.code == 2 and "all of your files" in done.err


def test_a_routed_review_with_no_change_reads_the_leads_files_and_hears_the_request(claude, plenum):
    subtasks = [each | {"files": ["shop/prices.py", "gone.py", "../outside.py"]} for each in THREE]
    lead_reports(claude, "must_talk", "multi_angle_review", subtasks=subtasks)
    done = plenum("team", "Review our pricing for rounding", "--json").json
    assert (done["route"], [each["file"] for each in done["files"]]) == ("team", ["shop/prices.py"])
    assert all("Review our pricing for rounding" in call.text for call in claude.calls)


@pytest.mark.parametrize(
    ("arguments", "calls"), [("--template code", 18), ("--plan plan.yaml --skip-gate", 24)], ids=["review", "plan"]
)
def test_a_team_that_needs_no_request_is_announced_with_its_cost(claude, plenum, arguments, calls):
    repository()
    plan = "title: Coupons\ntasks: [{id: 1, title: Add the coupon}, {id: 2, title: Test the coupon}]"
    Path("plan.yaml").write_text(plan, encoding="utf-8")
    done = plenum("team", *arguments.split(), "--dry-run", "--json")
    assert (done.json["estimate"]["calls"], claude.calls) == (calls, []) and f"Route: {done.json['route']}" in done.err
    assert done.json["estimate"]["cost_usd"] > 0 and done.json["roster"]


def test_the_next_run_of_a_chain_gets_only_what_is_left_of_the_budget(claude, plenum):
    lead_reports(claude)
    done = plenum("team", "Explain the shop", "--budget", "50", "--max-tokens", "5000000", "--json").json
    (routing,) = (run["run"] for run in plenum("list", "--json").json if run["kind"] == "route")
    spent = plenum("show", routing, "--json").json["usage"]["cost_usd"]
    assert plenum("export", done["run"], "--format", "jsonl", "--out", "next.jsonl").code == 0
    journal = Path("next.jsonl").read_text(encoding="utf-8")
    budget, tokens = (float(re.search(rf'"{cap}": ?([\d.]+)', journal)[1]) for cap in ("budget", "max_tokens"))
    assert spent > 0 and 50 - budget == pytest.approx(spent, abs=1e-4)
    assert tokens == 5_000_000 - sum(claude.calls[0].usage.values())
