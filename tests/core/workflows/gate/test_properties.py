import contextlib

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from plenum.core.errors import BadInput
from tests.support.gates import SOUND, Table, fails, rebuts

WORST_FIRST = ["block", "human_required", "conditional_pass", "pass"]
CHECKS = {"spec": ["SC-02", "SC-03", "SC-04"], "wbs": ["WB-01", "WB-02"]}
CHECKS |= {"schedule": ["SH-02", "SH-03"], "quality": ["QL-03", "QL-04"]}
SEVERITY = st.sampled_from(["minor", "major", "blocker"])
DEFECT = st.builds(fails, SEVERITY, quote=st.sampled_from([None, "Excel and PDF output", "not in the plan at all"]))
FINDINGS = st.dictionaries(
    st.sampled_from([check for checks in CHECKS.values() for check in checks]), DEFECT, max_size=2
)
REBUTTAL = st.just({}) | st.builds(rebuts, st.sampled_from(["c1", "c2", "c3"]), SEVERITY | st.just("none"))
PROFILE = st.sampled_from(["fast", "light", "standard"])
SHARED_FOLDER = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def exchange(concede):
    return {"replies": [{"in_reply_to": f"c{number}", "text": "So.", "concede": concede} for number in range(1, 60)]}


@SHARED_FOLDER
@given(PROFILE, FINDINGS, REBUTTAL, st.booleans(), st.booleans(), DEFECT, st.sampled_from(["audit", "rebut", "code"]))
def test_adding_a_defect_never_improves_the_decision(profile, findings, rebuttal, yields, gives_in, defect, source):
    def rank(text=SOUND, audit=(), rebut=()):
        script = {"evaluate": {"claims": findings}, "clarify": exchange(yields), "counter": exchange(gives_in)}
        table = Table(text, profile, audit={"defects": audit}, rebut=[rebuttal | {"defects": rebut}], **script)
        return WORST_FIRST.index(table.finish()["decision"])

    added = {"text": SOUND.replace("    check: pytest tests/load\n", "")} if source == "code" else {source: [defect]}
    assert rank(**added) <= rank()


LINES = ["/undo", "/retry", "/revise Tidy it", "@all Why?", "/answer q1 Yes", "/approve"]
LINES += [f"/{act} c{number} Because" for act in ("strike", "answer") for number in (1, 2, 3)]
DUTIES = ["validate", "evaluate", "rebut", "clarify", "counter", "audit", "integrate"]
MOVE = st.sampled_from(["step", "finish"]) | st.sampled_from(LINES) | st.sampled_from(DUTIES)


def test_no_order_of_commands_approves_a_plan_with_a_gap_or_a_block():
    approvals = []

    @given(PROFILE, FINDINGS, REBUTTAL, st.booleans(), st.lists(MOVE, max_size=10))
    def play(profile, findings, rebuttal, question, moves):
        revise = {"edits": [{"old": "  - Excel", "new": "  - Zip, Excel"}]}
        text = SOUND + "open_questions: [Which zone?]\n" * question
        table = Table(text, profile, evaluate=[{"claims": findings}], rebut=[rebuttal], revise=revise)
        for move in [*moves, "finish", "/answer q1 Yes", "/undo" if len(moves) % 4 == 3 else "step"]:
            if move in DUTIES:
                table.script[move] = [None]
            for line in (move, "/approve"):
                with contextlib.suppress(BadInput):
                    getattr(table, line)() if line in ("step", "finish") else table.say(line)
                if table.summary["approved_by"]:
                    approvals.append(move)
                    audit(table.run.fresh_workflow().state, table.summary)

    play()
    assert len(approvals) > 10


def audit(state, summary):
    """Judges an approval from the lanes' own posts, without the code that granted it."""
    held = [lane for lane in state.lanes if lane.failure is None]
    for focus in summary["focuses"]:
        since = state.touched_at.get(focus, 0)
        judged = [c for c in state.claims.values() if c.comment.author == "plan-evaluator" and c.version >= since]
        assert set(CHECKS[focus]) <= {claim.check for claim in judged}
    for round in state.rounds:
        duties = [lane.duty for lane in held if lane.round is round]
        assert {"evaluate", "rebut"} <= set(duties) and duties[-1] == "integrate"
        assert ("validate" in duties) == (round.number == 1)
        assert ("audit" in duties) == ("quality" in round.focuses or round.number >= 4)
    for claim in state.claims.values():
        if claim.comment.severity == "blocker" and not (claim.replies or claim.comment.misquoted):
            assert claim.struck or claim.replaced_by
    assert summary["decision"] in WORST_FIRST[1:]
    assert set(state.plan.open_questions) <= set(state.answers)
