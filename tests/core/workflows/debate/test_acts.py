"""Stepping in."""

from pathlib import Path

import pytest

from plenum.core.engine.board import METER, OUTCOME
from plenum.core.errors import BadInput
from plenum.core.formats.export.pages import as_markdown
from plenum.core.models.protocol import ModelError
from tests.support.table import asked, seat_of, seated, step, step_of, voting


async def say(engine, *lines):
    for line in lines:
        engine.say(line)
        await engine.settle()


def record(engine):
    return Path(engine.run.summary()["record"]).read_text(encoding="utf-8")


def minutes(engine):
    return as_markdown(engine.run, "minutes")


async def test_facts_constraints_and_evidence_reach_every_later_turn_and_can_be_quoted():
    Path("my notes.txt").write_text("The pilot lost no events.", encoding="utf-8")
    quotes = ["contract with a vendor", "Data stays in the EU", "pilot lost no events"]
    session, engine = seated(lambda call: {"arguments": [{"text": quote, "quote": quote} for quote in quotes]})
    await say(
        engine, "/fact We have a contract with a vendor", "/constraint Data stays in the EU", "/evidence my notes.txt"
    )
    await step(engine, 5)
    assert all(quote in call.text for call in session.models.calls for quote in quotes)
    claims = engine.run.summary()["claims"][2:5]
    assert [claim["file"] for claim in claims] == ["fact c1", "constraint c2", "my notes.txt"]
    assert "chair added a fact: We have a contract with a vendor" in minutes(engine)


async def test_a_question_is_answered_at_once_and_is_kept_from_blind_seats():
    session, engine = seated(lambda call: {"answer": "Only with a signed audit"})
    await say(engine, "@Security would you accept Mongo?")
    assert [(seat_of(call), step_of(call)) for call in session.models.calls] == [("security", "ask")]
    await step(engine, 2)
    knows = {(seat_of(call), step_of(call)) for call in session.models.calls if "signed audit" in call.text}
    assert {seat for seat, task in knows if task == "positions"} == {"security"}
    assert {seat for seat, task in knows if task == "challenge"} == {"security", "performance", "simplicity"}


async def test_a_new_seat_votes_blind_and_then_ranks_the_hybrids():
    session, engine = seated()
    await step(engine, 5)
    await say(engine, "/seat add data privacy")
    (blind,) = asked(session.models, seat="data-privacy")
    assert "Sample" not in blind.text and "H1" not in blind.text
    await step(engine, 2)
    found = engine.run.summary()
    assert (found["status"], found["meter"]["seats"], found["ballots"]["data-privacy"][-1]) == ("decided", 4, "H1")


async def test_a_dropped_seat_leaves_the_tally_and_stays_in_the_record():
    _, engine = seated(voting(security="BAC"))
    await step(engine)
    await say(engine, "/seat drop 1")
    await step(engine, 4)
    assert engine.run.summary()["meter"].items() >= {"seats": 2, "support": 2}.items()
    assert "| security (dropped) | B A C |" in minutes(engine)


async def test_an_option_added_late_is_put_to_the_vote():
    session, engine = seated()
    await step(engine, 5)
    session.models.answer = lambda call: {"ranking": ["D"]}
    await say(engine, "/option BigQuery: pay for each query")
    await step(engine, 2)
    assert engine.run.summary()["recommendation"] == "D"
    assert "D. BigQuery: pay for each query" in session.models.calls[-1].text


async def test_the_framing_can_be_edited_before_round_one_only():
    session, engine = seated()
    await say(engine, "/question Which store?", "/option drop B", "/option rename A Aurora")
    await step(engine)
    assert "Question: Which store?" in session.models.calls[0].text
    assert engine.run.summary()["options"] == [{"id": "A", "name": "Aurora"}, {"id": "C", "name": "ClickHouse"}]
    with pytest.raises(BadInput, match="once round 1 has begun"):
        engine.say("/option drop C")


async def test_striking_a_claim_unearns_the_vote_that_it_moved_and_hides_it_from_later_turns():
    def answer(call):
        if step_of(call) == "positions":
            own = [{"text": "A vendor offers it free"}] * (seat_of(call) == "performance")
            return {"ranking": ["B" if seat_of(call) == "security" else "A"], "arguments": own, "concerns": []}
        return {"moved_by": "c1"}

    session, engine = seated(answer)
    await step(engine, 3)
    assert engine.run.summary()["meter"]["earned"] == 3
    await say(engine, "/strike C1 That offer ended")
    assert engine.run.summary()["meter"]["earned"] == 2
    await step(engine, 2)
    last = session.models.calls[-1].text
    assert "offers it free" not in last and "That offer ended" in last
    assert "The claim was: A vendor offers it free" in minutes(engine)


async def test_a_claim_that_quoted_a_fact_loses_its_mark_when_the_fact_is_struck():
    _, engine = seated(lambda call: {"arguments": [{"text": "It is free", "quote": "contract with a vendor"}]})
    await say(engine, "/fact We have a contract with a vendor")
    await step(engine)
    assert engine.run.summary()["claims"][1]["evidence"] == "quoted"
    await say(engine, "/strike c1 It lapsed")
    assert engine.run.summary()["claims"][1]["evidence"] == "reasoned"


async def test_a_weight_moves_the_table_with_no_call():
    scores = {"A": {"crit1": 2, "crit2": 4, "crit3": 5}, "B": {"crit1": 5, "crit2": 2, "crit3": 4}}
    session, engine = seated(lambda call: {"scores": scores} if step_of(call) != "vet" else None)
    await step(engine)
    assert engine.run.summary()["criteria"][0]["tips_at"] == pytest.approx(0.34375)
    await say(engine, "/weight speed 65")
    assert [each["weight"] for each in engine.run.summary()["criteria"]] == pytest.approx([0.65, 0.2, 0.15])
    assert len(session.models.calls) == 4
    await step(engine)
    # The seats keep the framing's weights, so that a step which was prepared ahead is still good.
    assert "Speed (30%)" in session.models.calls[-1].text and "65%" not in session.models.calls[-1].text


async def test_the_advocate_and_the_premortem_attack_the_leader_and_do_not_vote():
    _, engine = seated(voting(security="CAB", performance="CAB"))
    await step(engine)
    before = len(engine.run.summary()["claims"])
    await say(engine, "/advocate", "/premortem")
    found = engine.run.summary()
    added = [(claim["seat"], claim["option"], claim["stance"]) for claim in found["claims"][before:]]
    assert added == [(seat, "C", "against") for seat in ["advocate"] * 3 + list(found["ballots"])]
    assert found["meter"]["seats"] == 3


async def test_a_round_a_revote_and_a_retry_reopen_a_finished_debate():
    def down(call):
        if seat_of(call) != "simplicity":
            raise ModelError("Down.")

    session, engine = seated(down)
    await step(engine)
    assert engine.run.status == "no_quorum"
    session.models.answer = voting(security="ABC", performance="BCA", simplicity="CAB")
    await say(engine, "/retry all")
    await step(engine, 4)
    assert engine.run.status == "no_consensus"
    await say(engine, "/round")
    await step(engine, 3)
    assert (engine.run.status, len(asked(session.models, "respond"))) == ("no_consensus", 6)
    session.models.answer = None
    await say(engine, "/revote")
    await step(engine)
    assert engine.run.status == "decided" and len(list(Path("decisions").iterdir())) == 1


async def test_peoples_ballots_are_sealed_until_revealed_and_never_join_the_tally():
    session, engine = seated(lambda call: {"headline": "Postgres will do"}, meeting=True)
    await step(engine, 5)
    await say(engine, "/vote First Person C", "/hands B=4, C=2")
    workflow = engine.run.workflow
    sheets = [workflow.seen_by("room").details(ref) for ref in (METER, OUTCOME, "c1", "positions:1:security")]
    shown = repr([workflow.seen_by("room").board(), sheets])
    assert "will do" not in shown and "Sample text" not in shown and "leads" not in shown
    assert "First Person: C" not in minutes(engine) and "First Person" not in record(engine)
    assert engine.run.summary()["people"] == []
    await say(engine, "/reveal")
    found = engine.run.summary()
    assert (found["people"][0]["B"], found["people"][0]["C"]) == (4, 3)
    assert found["meter"].items() >= {"leader": "A", "seats": 3, "support": 3}.items()
    assert "will do" in repr(workflow.seen_by("room").board()) and "First Person: C" in minutes(engine)
    assert not any("First Person" in call.text for call in session.models.calls)


async def test_overruling_needs_a_reason_and_undo_takes_the_record_back():
    _, engine = seated()
    await step(engine, 5)
    with pytest.raises(BadInput, match="give a reason"):
        engine.say("/decide B")
    await say(engine, "/decide B We can staff it")
    assert "status: accepted" in record(engine) and 'Chosen option: "Mongo"' in record(engine)
    assert "They recommend A, not B" in record(engine) and "The table recommended A, Postgres." in minutes(engine)
    await say(engine, "/undo", "/decide defer Waiting for the quote")
    assert "status: proposed" in record(engine) and "Deferred by chair." in record(engine)
    assert "**Their reason:** Waiting for the quote" in record(engine)


async def test_undoing_the_synthesis_removes_the_record_unless_somebody_edited_it():
    _, engine = seated()
    await step(engine, 5)
    path = Path(engine.run.summary()["record"])
    await say(engine, "/undo")
    assert not path.exists() and engine.run.summary()["record"] is None
    await step(engine)
    path.write_text("My own notes", encoding="utf-8")
    await say(engine, "/undo")
    assert path.read_text(encoding="utf-8") == "My own notes"


async def test_a_what_if_goes_on_from_an_earlier_moment_and_leaves_the_original():
    session, engine = seated(lambda call: {"ranking": ["C"]} if "traffic triples" in call.text else None)
    await step(engine, 5)
    before, calls = engine.run.summary(), len(session.models.calls)
    for view, new_calls in [(engine.run.at(1), 12), (engine.run, 4)]:
        fork = session.what_if(view, "/whatif traffic triples")
        fork.run_on()
        await fork.settle()
        found = fork.run.summary()
        assert (found["recommendation"], found["usage"]["calls"], found["record"]) == ("C", new_calls, None)
    assert session.read(engine.run.id).summary() == before and len(session.models.calls) == calls + 16


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("/fcat we do", "Did you mean /fact?"),
        ("fact we do", "Did you mean /fact?"),
        ("hello there", "Start the line with a command"),
        ("@secrity why?", "Did you mean security?"),
        ("@security", "Something is missing"),
        ("/strike c90 wrong", "Did you mean c9?"),
        ("/strike c1", "keeps the reason"),
        ("/weight sped 40", "Did you mean Speed?"),
        ("/weight speed 140", "from 0 to 100"),
        ("/option postgres", "already option A"),
        ("/seat add facilitator", "cannot name a voting seat"),
        ("/seat add Security", "already has a seat"),
        ("/evidence nowhere.txt", "nowhere.txt"),
        ("/retry security", "not absent"),
        ("/hands A=1 Z=2", 'no option "Z"'),
        ("/vote Someone", "Give a name, then an option's id"),
        ("/decide accept", "not over"),
        ("/model secrity opus", "Did you mean security?"),
        ("/budget nan", "in dollars"),
    ],
)
async def test_a_mistyped_line_gets_advice_and_changes_nothing(line, message):
    _, engine = seated()
    await step(engine)
    before = engine.run.last_seq
    with pytest.raises(BadInput) as refused:
        engine.say(line)
    assert message in str(refused.value) and engine.run.last_seq == before


async def test_a_retry_that_was_asked_for_twice_is_taken_once():
    def down(call):
        if seat_of(call) == "security":
            raise ModelError("Down.")

    session, engine = seated(down)
    await step(engine)
    session.models.answer = None
    for line in ("/retry all", "/retry security", "/seat add cost", "/seat drop cost", "/seat add cost"):
        engine.say(line)
    await engine.settle()
    assert [seat_of(call) for call in session.models.calls[4:]] == ["security", "cost"]


@pytest.mark.parametrize("line", ["/round", "/revote"])
async def test_without_a_quorum_more_talk_is_refused_with_what_would_help(line):
    _, engine = seated(lambda call: None if seat_of(call) == "security" else {"ranking": []})
    await step(engine)
    with pytest.raises(BadInput, match="/retry all"):
        engine.say(line)


async def test_peoples_ballots_cannot_pass_to_another_option_with_its_letter():
    _, engine = seated()
    await say(engine, "/option rename B mongo: the hosted one", "/option rename B Atlas", "/vote Someone B")
    assert engine.run.workflow.state.options["B"].detail == "the hosted one"
    with pytest.raises(BadInput, match="People have voted"):
        engine.say("/option drop B")
