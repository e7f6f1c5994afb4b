import pytest

from plenum.core.engine.board import METER, OUTCOME
from plenum.core.errors import BadInput
from tests.support.gates import FLAWED, SOUND, Table, fails, rebuts, replies

ROUND = ["evaluate", "rebut", "integrate"]
AUDITED = ["evaluate", "rebut", "audit", "integrate"]
WAY_BACK = {"old": "  - Sending exports by email\n", "new": "  - Sending exports by email\n  - Archived months\n"}


def finding(severity, **more):
    return {"claims": {"SC-02": fails(severity, **more)}}


@pytest.mark.parametrize(
    ("profile", "lanes"),
    [("fast", AUDITED), ("light", ROUND + AUDITED), ("standard", 3 * ROUND + AUDITED), ("full", 3 * ROUND + AUDITED)],
)
def test_the_lanes_run_in_order(profile, lanes):
    table = Table(profile=profile)
    assert table.finish()["decision"] == "pass"
    assert table.duties == ["validate", *lanes]


def test_the_validator_sees_no_task_and_no_review_even_when_asked_later():
    table = Table(evaluate=finding("major"))
    table.finish()
    table.say("@evaluator Why is the row writer first?")
    table.step()
    table.say("@validator Are you sure?")
    table.step()
    for prompt in (table.prompts[0], table.prompts[-1]):
        assert "Streaming rows" in prompt and "row writer" not in prompt and "A major fault" not in prompt


@pytest.mark.parametrize(
    ("evaluate", "grade", "evaluator_concedes", "adversary_concedes", "decision"),
    [
        (finding("blocker"), "blocker", False, False, "block"),
        (finding("blocker"), "none", False, False, "human_required"),
        (finding("blocker"), "none", True, False, "pass"),
        (finding("blocker"), "none", False, True, "block"),
        (finding("blocker"), "major", True, False, "conditional_pass"),
        (finding("minor"), "none", False, False, "pass"),
        ({}, "major", True, False, "conditional_pass"),
        ({}, "blocker", False, True, "pass"),
        ({}, "major", False, False, "human_required"),
    ],
)
def test_only_an_explicit_concession_settles_a_claim(evaluate, grade, evaluator_concedes, adversary_concedes, decision):
    script = {"clarify": replies("c2", evaluator_concedes), "counter": replies("c2", adversary_concedes)}
    assert (
        Table(profile="light", evaluate=[evaluate], rebut=[rebuts("c2", grade)], **script).finish()["decision"]
        == decision
    )


@pytest.mark.parametrize(("profile", "exchanges"), [("fast", 1), ("light", 3)])
def test_a_dispute_ends_when_the_exchanges_are_used(profile, exchanges):
    table = Table(profile=profile, rebut=[rebuts("c2", "major")])
    table.finish()
    assert table.duties[3 : 3 + 2 * exchanges] == ["clarify", "counter"] * exchanges
    assert table.duties.count("clarify") == exchanges


def test_fast_becomes_standard_at_its_first_blocker_and_later_rounds_cannot_overwrite_it():
    summary = Table(evaluate=[finding("blocker")]).finish()
    assert (summary["profile"], summary["rounds"], summary["decision"]) == ("standard", 4, "block")
    assert summary["covered"] == ["spec", "wbs", "schedule", "quality"]
    assert summary["reasons"] == ["c2 SC-02: A blocker fault."]


@pytest.mark.parametrize("claim", [None, fails("none", verdict="holds", quote="words that the plan never held")])
def test_a_check_that_is_skipped_or_passed_on_an_invented_quote_is_asked_again_until_the_cap(claim):
    once = Table(evaluate=[{"claims": {"QL-03": claim}}]).finish()
    assert (once["rounds"], once["decision"]) == (2, "pass")
    always = Table(evaluate={"claims": {"QL-03": claim}}).finish()
    assert (always["rounds"], always["decision"], always["covered"]) == (2, "human_required", ["spec"])
    assert not always["approvable"]


def test_a_quote_gets_its_line_and_a_blocker_on_an_invented_one_goes_to_a_person():
    true = Table(evaluate=[finding("blocker", quote="Excel and   PDF output")])
    assert true.finish()["decision"] == "block"
    assert any(line.text.endswith("line 10") for line in true.run.workflow.details("c2").blocks)
    assert Table(evaluate=[finding("blocker", quote="Nothing is left out")]).finish()["decision"] == "human_required"


def test_thinking_does_not_use_up_the_total():
    table = Table(profile="standard")
    table.tokens = 11_000
    assert table.finish()["decision"] == "pass"
    assert table.run.workflow.state.tokens < 10_000


def test_the_total_of_output_tokens_is_never_passed():
    long = {"summary": "word " * 3_000}
    table = Table(profile="light", **dict.fromkeys(["validate", "evaluate", "rebut", "audit", "integrate"], long))
    table.tokens = 6_000
    summary = table.finish()
    assert table.run.workflow.state.tokens == 40_000
    assert (summary["decision"], summary["approvable"]) == ("human_required", False)
    assert "40,000 output tokens" in summary["reasons"][0]


@pytest.mark.parametrize("duty", ["validate", "evaluate", "rebut", "clarify", "counter", "audit", "integrate"])
def test_a_missing_lane_stands_in_the_way_until_it_is_retried(duty):
    table = Table(rebut=rebuts("c1", "minor"))
    table.script[duty] = None
    summary = table.finish()
    assert (summary["decision"], summary["approvable"]) == ("human_required", False)
    del table.script[duty]
    table.say("/retry")
    assert table.finish()["approvable"]
    assert table.duties[-1] == "integrate"


def test_the_integrator_cannot_drop_a_defect():
    table = Table(evaluate=finding("major", tasks=["2"]), integrate={"summary": "All is well.", "edits": []})
    assert table.finish()["conditions"] == ["SC-02 (task 2): A major fault."]
    assert "defects:\n      - id: c2" in table.run.workflow.documents()[-2].text


def test_each_point_is_answered_before_approval_and_the_answers_reach_the_team():
    table = Table(SOUND + "open_questions: [Which time zone?]\n", rebut=[rebuts("c2", "major")])
    table.finish()
    with pytest.raises(BadInput, match=r"(?s)/answer c2.*/answer q1"):
        table.say("/approve")
    table.say("/answer Q1 UTC")
    table.say("/answer c2: Archives come later")
    table.say("/approve")
    assert table.summary["status"] == "approved"
    assert table.summary["conditions"] == [
        "SC-02 (task 1): It is major. Answer: Archives come later (chair)",
        "Which time zone? Answer: UTC (chair)",
    ]


def test_a_struck_blocker_stops_counting_until_that_is_undone():
    table = Table(evaluate=[finding("blocker")])
    table.finish()
    table.say("/strike c2 It is in the ticket")
    assert table.summary["decision"] == "pass"
    table.say("/undo")
    assert table.summary["decision"] == "block"


def test_a_struck_pass_leaves_its_check_uncovered():
    table = Table()
    table.finish()
    table.say("/strike c2 It did not look")
    assert table.summary["next_lane"] == {"round": 2, "focuses": ["spec"], "role": "plan-evaluator"}


@pytest.mark.parametrize(
    "line",
    ["/strike p1 no", "/strike c99 no", "/strike c2", "/answer p1 fine", "/retry", "/approve", "@nobody hi", "@lead"],
)
def test_a_bad_line_is_refused_and_a_failed_code_check_still_blocks(line):
    table = Table(FLAWED)
    table.finish()
    with pytest.raises(BadInput):
        table.say(line)
    assert (table.summary["decision"], len(table.summary["reasons"])) == ("block", 5)


def test_a_revision_shows_its_diff_and_only_what_it_touches_is_inspected_again():
    table = Table(profile="standard", evaluate=[finding("blocker")], revise={"edits": [WAY_BACK]})
    table.finish()
    table.say("/revise")
    table.step()
    assert "+  - Archived months" in [line.text for line in table.run.workflow.details(OUTCOME).blocks]
    assert table.summary["covered"] == ["wbs", "schedule", "quality"]
    assert [defect["id"] for defect in table.summary["defects"]] == ["c2"]
    summary = table.finish()
    assert (summary["decision"], summary["rounds"]) == ("pass", 5)


def test_a_defect_outlives_a_revision_unless_the_evaluator_judges_it_fixed():
    audit = [{"defects": [fails("blocker", check="QL-03")]}]
    evaluate = [{}, {}, {"rechecks": []}]
    edit = {"old": "risk: medium", "new": "risk: low"}
    table = Table(profile="light", audit=audit, evaluate=evaluate, revise={"edits": [edit]})
    table.finish()
    table.say("/revise")
    assert table.finish()["decision"] == "block"
    table.script["revise"] = {"edits": [WAY_BACK]}
    table.say("/revise")
    assert table.finish()["decision"] == "pass"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("no such words", "x", "0 times"),
        ("owner: cli", "owner: writer", "2 times"),
        ("depends_on: [1, 2]", "depends_on: [4]", "cycle"),
        ("# A sound plan.", "# A fine plan.", "change nothing"),
        ("open_questions: [Which time zone?]", "", "only a person can answer"),
    ],
)
def test_a_revision_that_cannot_be_used_leaves_the_plan_as_it_was(old, new, said):
    table = Table(SOUND + "open_questions: [Which time zone?]\n", revise={"edits": [{"old": old, "new": new}]})
    table.say("/revise Tidy it")
    table.step()
    assert said in table.run.workflow.board().panes[-1].absent
    assert table.run.workflow.state.revisions == 0


def test_the_board_marks_the_critical_path_and_defects_and_everything_on_it_opens():
    table = Table(FLAWED, evaluate=finding("major", tasks=["1"]), rebut=[rebuts("c2", "none")])
    table.finish()
    board = table.run.workflow.board()
    assert [(node.critical, node.state) for node in board.graph[:3]] == [
        (True, "pending"),
        (True, "failed"),
        (False, "failed"),
    ]
    assert board.graph[0].label.startswith("1 !c2 Drop")
    assert board.next_action.command == "revise"
    refs = {line.ref for pane in board.panes for line in pane.lines} | {node.ref for node in board.graph}
    assert all(table.run.workflow.details(ref).blocks for ref in (refs - {None}) | {METER, OUTCOME})
