"""Seats and services that fail, through the command line and the real SDK."""

import pytest

from tests.support.bulk import wordy
from tests.support.service import Break, Fail, Hang, Say
from tests.support.table import asked, seat_of, step_of

FOUR = ("--perspectives", "security,performance,simplicity,cost")


def test_seats_that_answer_in_prose_cast_no_vote(plenum, claude):
    claude.answer = lambda call: "I cannot decide. I would approve option A."
    result = plenum.debate()
    assert (result.code, result.json["status"], result.json["recommendation"]) == (3, "no_quorum", None)
    assert set(result.json["ballots"].values()) == {None}
    assert len(claude.calls) == 8 and "could not be used" in claude.calls[-1].text
    assert "**No quorum.**" in result.record


@pytest.mark.parametrize("rule", ["unanimous", "two-thirds", "synthesis", "evidence"])
def test_two_agreeing_seats_of_four_are_no_quorum_under_every_rule(plenum, claude, rule):
    claude.answer = lambda call: Fail(400, "No.") if seat_of(call) in ("cost", "security") else None
    found = plenum.debate(*FOUR, "--rule", rule).json
    assert (found["status"], found["recommendation"], found["confidence"]) == ("no_quorum", None, None)
    assert "2 of 4" in found["why"]


def test_an_absent_seat_keeps_its_cause_and_counts_against_two_thirds(plenum, claude):
    def answer(call):
        return {"cost": Fail(400, "Bad request."), "security": {"ranking": ["B"]}}.get(seat_of(call))

    claude.answer = answer
    found = plenum.debate(*FOUR).json
    assert (found["status"], found["meter"]["support"], found["meter"]["seats"]) == ("no_consensus", 2, 4)
    assert found["ballots"]["cost"] is None and "Bad request" in found["absent"]["cost"]
    assert len(asked(claude, seat="cost")) == 1


def test_no_credit_a_wrong_model_and_a_time_out_each_get_their_own_message(plenum, claude, monkeypatch):
    monkeypatch.setenv("PLENUM_TIMEOUT", "1.5")
    faults = {
        "security": Fail(400, "Your credit balance is too low."),
        "performance": Fail(404, "model: no such model"),
        "simplicity": Hang(),
    }
    claude.answer = lambda call: faults.get(seat_of(call))
    absent = plenum.debate().json["absent"]
    assert (
        "credit" in absent["security"]
        and "--model" in absent["performance"]
        and "timeout" in absent["simplicity"].lower()
    )


def test_a_seat_that_fails_later_keeps_a_stale_ballot_that_ranks_hybrids_last(plenum, claude):
    claude.answer = lambda call: Fail(400, "No.") if (seat_of(call), step_of(call)) == ("security", "ballot") else None
    found = plenum.debate().json
    assert (found["ballots"]["security"], found["stale"]) == (list("ABC"), ["security"])
    assert (found["meter"]["support"], found["confidence"]) == (3, "medium")


def test_a_failed_synthesis_leaves_the_ballots_and_resume_repeats_that_turn_alone(plenum, claude):
    claude.answer = lambda call: Fail(400, "No.") if step_of(call) == "synthesis" else None
    failed = plenum.debate()
    assert (failed.code, failed.json["status"], failed.json["meter"]["support"]) == (1, "failed", 3)
    assert f"plenum resume {failed.json['run']}" in failed.err
    claude.answer, before = None, len(claude.calls)
    resumed = plenum("resume", "--json", "--model", "facilitator=opus")
    assert (resumed.code, resumed.json["status"]) == (0, "decided")
    assert [(step_of(call), call.model) for call in claude.calls[before:]] == [("synthesis", "claude-opus-5-6")]


def test_a_facilitator_that_fails_mid_debate_does_not_stop_it(plenum, claude):
    claude.answer = lambda call: Fail(400, "No.") if step_of(call) in ("survey", "bridge") else None
    found = plenum.debate().json
    assert (found["status"], len(found["options"])) == ("decided", 3)


@pytest.mark.parametrize(
    "reply", [Say(stop="max_tokens"), Say(stop="refusal"), Say(""), {"ranking": ["Z"]}, "[1]", '{"ranking": NaN}']
)
def test_a_reply_that_is_cut_refused_or_names_no_option_is_no_ballot(plenum, claude, reply):
    claude.answer = lambda call: reply if seat_of(call) == "security" else None
    found = plenum.debate("--steps", 1).json
    assert found["ballots"]["security"] is None and list(found["absent"]) == ["security"]


def test_an_item_that_stays_unreadable_is_shown_as_lost_and_the_rest_counts(plenum, claude):
    concerns = [{"option": "Z", "text": "lost"}, {"option": "b", "text": "kept", "breaks": "K9"}, 7]
    claude.answer = lambda call: {"ranking": ["c", "C", "A"], "concerns": concerns} if step_of(call) != "vet" else None
    found = plenum.debate("--steps", 1).json
    assert found["ballots"]["security"] == ["C", "A"]
    assert {
        (claim["text"], claim["option"], claim["blocking"]) for claim in found["claims"] if claim["kind"] == "concern"
    } == {("kept", "B", False)}
    assert len(claude.calls) == 7 and '"text": "lost"' in found["lost"][0]["text"] and "K9" in found["lost"][1]["text"]


@pytest.mark.parametrize("fault", [Fail(529, "Overloaded"), Break(error_event=True), Break(error_event=False)])
def test_a_passing_fault_is_retried(plenum, claude, fault):
    claude.answer = lambda call: fault if call.attempt == 1 else None
    found = plenum.debate("--steps", 1).json
    assert (found["absent"], found["meter"]["voted"], len(claude.calls)) == ({}, 3, 8)


def test_retry_after_is_honoured(plenum, claude):
    claude.answer = lambda call: Fail(429, "Slow down", retry_after=1) if call.attempt == 1 else None
    plenum.debate("--steps", 1)
    refused, again = asked(claude, seat="security")
    assert again.started >= refused.ended + 1


def test_a_rejected_key_stops_the_run_at_once(plenum, claude):
    claude.answer = lambda call: Fail(401, "invalid key") if seat_of(call) == "security" else Hang()
    result = plenum.debate()
    assert (result.code, result.json["status"]) == (1, "failed")
    assert "ANTHROPIC_API_KEY" in result.err and claude.env["ANTHROPIC_API_KEY"] not in result.err + result.out


def test_a_budget_pauses_before_a_step_that_could_pass_it_and_a_higher_one_goes_on(plenum, claude):
    claude.answer = wordy
    paused = plenum.debate("--budget", "0.49")
    assert (paused.code, paused.json["status"], len(claude.calls)) == (3, "paused", 4)
    assert "higher --budget" in paused.err and paused.json["usage"]["cost_usd"] <= 0.49
    assert (plenum("resume", "--json").code, len(claude.calls)) == (3, 4)
    assert (plenum("resume", "--json", "--budget", 5).json["status"], len(claude.calls)) == ("decided", 16)


def test_a_token_cap_can_refuse_the_first_step(plenum, claude):
    result = plenum.debate("--max-tokens", 1000)
    assert (result.code, result.json["status"], claude.calls) == (3, "paused", [])


def test_a_model_with_no_price_has_no_cost_and_cannot_be_budgeted(plenum, claude):
    refused = plenum.debate("--model", "security=unlisted", "--budget", 1)
    assert (refused.code, claude.calls) == (2, []) and "--max-tokens" in refused.err
    assert plenum.debate("--model", "security=unlisted", "--steps", 1).json["usage"]["cost_usd"] is None
