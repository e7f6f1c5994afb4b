"""The reading teams, through the command line and the real SDK, on a real repository."""

from pathlib import Path

import pytest

from plenum.core.engine.board import METER
from plenum.core.session.session import Session
from plenum.core.settings.model import Settings
from tests.support.repository import git, repository, write
from tests.support.service import Fail, Hang, Say, Use
from tests.support.teams import scripted, seat_of, task_of, turn_of

ASKED = "Why do some baskets come to zero?"
TRUE = {"text": "Unknown items are free.", "file": "shop/prices.py", "line": 1, "quote": "return PRICES.get(item, 0)"}
INVENTED = {"text": "A coupon zeroes it.", "file": "shop/basket.py", "line": 5, "quote": "if coupon: return 0"}
READ = ("read_file", {"path": "shop/prices.py"})


@pytest.fixture(autouse=True)
def shop():
    repository()


def report(done):
    return Path(done.json["report"]).read_text(encoding="utf-8")


def votes(**stances):
    return [{"votes": [{"claim": id, "stance": stance, "why": "So I read it."} for id, stance in stances.items()]}]


def rulings(**statuses):
    return {"rulings": [{"claim": id, "status": status, "why": "I looked."} for id, status in statuses.items()]}


def calls(claude, seat=None, task=None):
    return [call for call in claude.calls if seat in (None, seat_of(call)) and task in (None, task_of(call))]


def test_research_counts_the_votes_and_lets_only_a_true_quote_hold(claude, plenum):
    claude.answer = scripted(
        {
            ("investigator-a", "Investigate"): [READ, {"findings": [TRUE, INVENTED]}],
            ("investigator-b", "Investigate"): [{"findings": []}],
            ("investigator-a", "Vote"): votes(c1="agree", c2="agree"),
            (None, "Vote"): votes(c1="agree", c2="disagree"),
            ("lead", "Judge"): [rulings(c2="held", c1="held")],
        }
    )
    done = plenum("team", ASKED, "--template", "research", "--json")
    assert (done.code, done.json["status"], done.json["route"], done.json["branch"]) == (0, "done", "team", None)
    assert {task["status"] for task in done.json["tasks"]} == {"done"}
    assert [(c["id"], c["status"], c["evidence"], c["line"], c["agree"]) for c in done.json["claims"]] == [
        ("c1", "held", "quoted", 5, 3),
        ("c2", "open", "misquoted", None, 1),
    ]
    assert done.json["meter"] == {"voters": 3, "agreed": 1, "quotes": 2, "quotes_found": 1}
    assert "(shop/prices.py:5)" in report(done) and "ruled it held, but its quote was not found" in report(done)
    assert "unknown items are free" in calls(claude, "investigator-a")[1].text
    assert not any("votes agree" in call.text for call in calls(claude, task="Vote"))
    assert {seat_of(call): call.model.split("-")[1] for call in claude.calls}["lead"] == "opus"
    assert "the lead coordinates and judges" in done.err
    assert git(".", "status", "--porcelain") == "?? .plenum/"
    assert plenum("show", done.json["run"], "--json").json == done.json


def test_an_invented_quote_is_not_found_in_the_report_that_exposed_it(claude, plenum):
    claude.answer = scripted({("reader", "Read and answer"): [{"findings": [INVENTED | {"file": None}]}]})
    first, second = (plenum("team", ASKED, "--template", "single", "--json") for _ in range(2))
    assert INVENTED["quote"] in report(first) and second.json["claims"][0]["evidence"] == "misquoted"


def test_the_advocate_is_sent_back_for_three_challenges_and_a_shortfall_is_reported(claude, plenum):
    one = {"challenges": [{"claim": "c1", "text": "Too sure.", "scenario": "An empty basket."}]}
    claude.answer = scripted({("devils-advocate", "Challenge"): [one] * 3})
    done = plenum("team", ASKED, "--template", "research", "--json")
    assert "needs 3 different" in calls(claude, task="Challenge")[1].text
    assert "gave 1 of the 3 challenges" in report(done)


def test_an_investigation_seats_a_teammate_for_each_hypothesis_and_ranks_them(claude, plenum):
    claude.answer = scripted(
        {
            ("lead", "Form hypotheses"): [{"hypotheses": ["Rounding", "A missing price", "A coupon", "A race"]}],
            ("investigator-b", "Test"): [{"evidence": [TRUE | {"bearing": "supports"}]}],
            ("lead", "Rank"): [rulings(c1="refuted", c3="confirmed", c2="confirmed")],
        }
    )
    done = plenum("team", ASKED, "--template", "investigation", "--json")
    ranked = [(claim["text"], claim["status"]) for claim in done.json["claims"]]
    assert ranked == [
        ("A missing price", "confirmed"),
        ("A coupon", "open"),
        ("A race", "open"),
        ("Rounding", "refuted"),
    ]
    assert len(calls(claude, task="Disprove")) == 4 and "### 1. Confirmed: A missing price" in report(done)
    assert "Rounding" not in calls(claude, "investigator-b", "Test")[0].text


@pytest.mark.parametrize(("verdict", "code"), [("GO WITH CAVEATS", 0), ("REVISE", 3)])
def test_refinement_reads_a_spec_and_ends_with_a_revised_one(claude, plenum, verdict, code):
    write(".", {"spec.md": "# Coupons\n\nA coupon takes something off the total.\n"})
    hole = {"text": "How much?", "quote": "takes something off"}
    ruling = {"verdict": verdict, "document": "# Coupons\n\n- Ten percent <script>", **rulings(c1="accepted")}
    claude.answer = scripted(
        {
            ("analyst", "Find holes and cuts"): [{"findings": [hole]}],
            ("proposer", "Find holes and cuts"): [{}],
            ("lead", "Revise"): [ruling],
        }
    )
    done = plenum("team", "spec.md", "--template", "refinement", "--json")
    assert (done.code, done.json["verdict"], done.json["title"]) == (code, verdict, "Coupons")
    assert "(spec.md:3)" in report(done) and "- Ten percent &lt;script>" in report(done)
    assert "haiku" in calls(claude, "analyst")[0].model


def test_a_council_is_a_debate_on_mixed_models_whose_seats_read(claude, plenum):
    done = plenum("team", "Should prices live in a database?", "--template", "council", "--json")
    assert (done.json["kind"], done.json["meter"]["seats"]) == ("debate", 4) and done.record
    assert len({call.model for call in claude.calls if "read_file" in call.tools}) == 3


def test_a_failed_teammate_counts_against_agreement_and_a_retry_makes_the_lead_rule_again(claude, plenum):
    claude.answer = lambda call: Fail(400, "No.") if seat_of(call) == "proposer" else None
    done = plenum("team", ASKED, "--template", "refinement", "--json")
    assert (done.code, done.json["status"], done.json["verdict"]) == (3, "incomplete", "GO WITH CAVEATS")
    assert len(calls(claude, "proposer")) == 2 and "2 of 3 agree" in report(done) and "## Unfinished" in report(done)
    claude.answer = None
    plenum("say", done.json["run"], "/retry")
    again = plenum("resume", "--json")
    assert (again.code, again.json["verdict"], again.json["report"]) == (0, "GO", done.json["report"])
    assert [(claim["seat"], claim["status"]) for claim in again.json["claims"]][1] == ("proposer", "rejected")
    assert again.json["claims"][0]["agree"] == 3


def test_when_nobody_could_read_the_later_stages_cost_nothing(claude, plenum):
    claude.answer = lambda call: Fail(400, "Your credit balance is too low.")
    done = plenum("team", ASKED, "--template", "research")
    assert (done.code, len(claude.calls)) == (3, 2) and "credit" in done.out and not Path(".plenum").exists()


def test_a_failed_lead_halts_the_run_and_resume_repeats_that_turn_alone(claude, plenum):
    claude.answer = lambda call: Fail(400, "No.") if seat_of(call) == "lead" else None
    assert plenum("team", ASKED, "--template", "research").code == 1
    claude.answer, paid = None, len(claude.calls)
    assert plenum("resume").code == 0 and len(claude.calls) == paid + 1


def test_empty_replies_for_ever_need_a_person_after_nine_calls(claude, plenum):
    claude.answer = lambda call: Say("")
    done = plenum("team", ASKED, "--template", "single", "--json")
    assert (done.code, done.json["status"], len(claude.calls)) == (3, "needs_person", 9)


def test_the_lead_checks_in_on_a_silent_teammate_and_reassigns_its_task(claude, plenum):
    def answer(call):
        if (seat_of(call), task_of(call)) == ("investigator-a", "Investigate"):
            return Hang()
        if "Nothing has come from investigator-a on task 1" in call.text and "Reassigned." not in call.text:
            return Use(("reassign", {"task": "1", "to": "investigator-b"}))
        return None

    claude.answer = answer
    write(".", {".plenum/config.yaml": "check_in: 0.3\n"})
    done = plenum("team", ASKED, "--template", "research", "--json")
    assert (done.code, done.json["tasks"][0]["owner"]) == (0, "investigator-b")


def test_a_spent_budget_does_not_wait_for_the_check_in_timer(claude, plenum):
    claude.answer = lambda call: Use(READ)
    done = plenum("team", ASKED, "--template", "research", "--max-tokens", "42000", "--json")
    assert (done.code, done.json["status"]) == (3, "paused") and claude.calls


def test_a_filling_context_is_handed_over_and_the_task_still_ends(claude, plenum):
    write(".", {"long.txt": "some words on a line\n" * 5_000})
    claude.context_tokens = 12_000
    reads = lambda call: Use(("read_file", {"path": "long.txt", "line": 1 + turn_of(call)}))  # noqa: E731
    claude.answer = lambda call: None if call.schema or "Its note:" in call.text else reads(call)
    assert plenum("team", ASKED, "--template", "single").code == 0
    assert "Sample note 1" in claude.calls[-1].text and turn_of(claude.calls[-1]) == 0
    assert max(sum(call.usage.values()) for call in claude.calls) < 12_000


def test_hostile_text_in_a_tool_call_stays_text(claude, plenum):
    nasty = "[/bold] \x1b[2J <b>Zürich 東京 🙂 \ud800\n# Heading"
    script = [("search", {"pattern": nasty, "x": float("nan")}), {"summary": nasty, "findings": [{"text": nasty}]}]
    claude.answer = scripted({("reader", "Read and answer"): script})
    done = plenum("team", ASKED, "--template", "single")
    text = next(Path(".plenum/reports").iterdir()).read_text(encoding="utf-8")
    assert done.code == 0 and "Zürich 東京 🙂" in text
    assert not any(bad in text for bad in ("\x1b", "<b>", "\n# Heading")) and "\x1b" not in done.out + done.err


def test_the_board_and_its_sheets_can_be_drawn_after_every_event(claude, plenum):
    claude.answer = scripted({("investigator-a", "Test"): [READ, ("send_message", {"to": "lead", "text": "Hi"})]})
    plenum("team", ASKED, "--template", "investigation")
    run = Session(Settings()).read(None)
    replay = type(run)(run.id, run.kind, run.standing[:2])
    for entry in run.standing[2:]:
        replay.apply(entry)
        board = replay.workflow.board()
        ids = [node.id for node in board.graph]
        assert all(ids.index(before) < at for at, node in enumerate(board.graph) for before in node.after)
        refs = {METER, *(each.ref for pane in board.panes for each in pane.lines), *(node.ref for node in board.graph)}
        assert all(replay.workflow.details(ref) for ref in refs - {None})
    shown = [each.text for each in board.panes[0].lines]
    assert "· reading shop/prices.py  5 lines" in shown and "→ lead  Hi" in shown


def test_each_stage_is_a_step_that_can_be_undone(claude, plenum):
    claude.answer = scripted({("investigator-a", "Investigate"): [READ]})
    paused = plenum("team", ASKED, "--template", "research", "--steps", "1", "--json")
    assert (paused.code, paused.json["status"]) == (0, "paused") and "reading shop/prices.py" in paused.err
    assert {seat_of(call) for call in claude.calls} == {"investigator-a", "investigator-b"}
    assert plenum("resume", "--json").json["status"] == "done"
    assert "Undone: Judge" in plenum("say", paused.json["run"], "/undo").err
    assert not list(Path(".plenum/reports").iterdir())


def test_two_of_four_voters_are_short_of_two_thirds_and_three_are_enough(claude, plenum):
    template = """\
runs: stages
teammates: [{seat: a, profile: investigator}, {seat: b, profile: investigator},
            {seat: c, profile: investigator}, {seat: d, profile: investigator}]
stages: [{does: find, title: Find, seats: [a]}, {does: vote, title: Vote}, {does: rule, title: Judge}]
"""
    write(".", {".plenum/templates/four.yaml": template})
    claude.answer = scripted(
        {
            ("a", "Find"): [{"findings": [TRUE, TRUE | {"text": "No price is ever missed."}]}],
            ("c", "Vote"): votes(c1="agree", c2="disagree"),
            ("d", "Vote"): votes(c1="disagree", c2="disagree"),
            (None, "Vote"): votes(c1="agree", c2="agree"),
        }
    )
    done = plenum("team", ASKED, "--template", "four", "--json").json
    assert {claim["id"]: claim["agree"] for claim in done["claims"]} == {"c1": 3, "c2": 2}
    assert (done["meter"]["voters"], done["meter"]["agreed"]) == (4, 1)
