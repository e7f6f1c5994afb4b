"""People argue, vote and decide under their own names."""

import pytest

from plenum.core.engine.board import METER, OUTCOME
from plenum.core.errors import BadInput
from plenum.core.formats.export.pages import as_html, as_markdown
from plenum.core.models.protocol import ModelError
from tests.core.workflows.debate.test_one_page import finish, record, say
from tests.support.table import asked, seat_of, seated, step, step_of, voting


def claim(engine, id):
    return next(each for each in engine.run.summary()["claims"] if each["id"] == id)


def text_of(lines):
    return "\n".join(line.text for line in lines)


def summing_up(call):
    return {"rationale": "Rewritten for the pilot." if step_of(call) == "align" else "As first written."}


async def amended(answer=summing_up):
    session, engine = seated(answer)
    await finish(engine)
    await say(engine, "/decide accept", "/amend Only as a pilot")
    return session, engine


async def test_an_argument_before_round_one_is_kept_from_blind_seats_and_then_answered_by_each():
    session, engine = seated()
    engine.say("/for b We have run it for years", by="Ops")
    await step(engine)
    assert [seat_of(call) for call in session.models.calls if "run it for years" in call.text] == ["facilitator"]
    await finish(engine)
    found = claim(engine, "c1")
    assert (found["seat"], found["by_person"], found["option"], found["stance"]) == ("Ops", True, "B", "for")
    assert ["to_people" in call.schema["properties"] for call in asked(session.models, "respond")] == [True] * 3
    assert not any("Ops" in call.text for call in session.models.calls)
    assert "Ops says: We have run it for years (AI: 3 agree)" in text_of(engine.view().board().cards[1].lines)


async def test_an_argument_after_the_last_ballot_brings_another_and_a_new_synthesis():
    session, engine = seated()
    await finish(engine)
    before = len(session.models.calls)
    await say(engine, "/against A It failed us last year")
    assert engine.run.summary()["recommendation"] is None
    await finish(engine)
    later = session.models.calls[before:]
    assert list(map(step_of, later)) == ["ballot"] * 3 + ["synthesis"]
    assert all("It failed us last year" in call.text for call in later)


@pytest.mark.parametrize(("steps", "at_once"), [(1, False), (5, True)])
async def test_a_challenge_is_answered_by_the_author_of_the_claim(steps, at_once):
    session, engine = seated()
    await step(engine, steps)
    before, author = len(session.models.calls), claim(engine, "c2")["seat"]
    engine.say("/challenge C2: That left out refunds", by="Payments")
    await engine.settle()
    assert [(seat_of(call), step_of(call)) for call in session.models.calls[before:]] == [(author, "respond")] * at_once
    await finish(engine)
    assert "That left out refunds" in asked(session.models, "respond", author)[-1].text
    assert claim(engine, "c2")["status"] == "withstood"
    assert "Challenged by Payments" in text_of(engine.view().details("c2").blocks)


async def test_while_positions_are_sealed_the_room_sees_its_own_arguments_and_no_seats():
    _, engine = seated(
        lambda call: {"arguments": [{"text": "Its own words"}]} if seat_of(call) != "facilitator" else {}
    )
    await step(engine)
    await say(engine, "/against C It costs too much", "/challenge c1 I doubt it", "/people Ops, Sales")
    room = engine.run.view("room")
    assert "It costs too much" in text_of(room.board().cards[2].lines)
    assert "own words" not in repr([room.board(), room.details("c1"), room.summary()])
    assert room.summary()["roster"] == ["Ops", "Sales"]


async def test_a_person_named_like_a_seat_does_not_pass_for_it():
    _, engine = seated()
    engine.say("/for A It is safe", by="security")
    await engine.settle()
    assert claim(engine, "c1")["seat"] == "security (in the room)"


async def test_notes_the_roster_and_actions_are_in_no_prompt():
    session, engine = seated()
    await say(engine, "/note Legal came late", "/people Legal, Sales", "/action legal by 2027-2-1: Read the contract")
    await finish(engine)
    assert not any("Legal" in call.text for call in session.models.calls)
    found = engine.run.summary()
    assert found["notes"] == [{"by": "chair", "text": "Legal came late"}]
    assert found["actions"] == [{"owner": "Legal", "due": "2027-02-01", "text": "Read the contract"}]


async def test_a_sealed_reason_is_shown_nowhere_until_the_reveal():
    session, engine = seated()
    await say(engine, "/vote Ops B: My private reason", "/vote Sales abstain: My private doubt")
    await finish(engine)

    def everything():
        views = [engine.run.view(viewer) for viewer in ("chair", "room")]
        shown = [[it.board(), it.summary(), it.details(METER), it.details(OUTCOME), it.shareable()] for it in views]
        pages = [form(engine.run, kind) for form in (as_markdown, as_html) for kind in ("page", "minutes", "pre-read")]
        return repr([shown, pages, record(engine), session.models.calls])

    assert "My private" not in everything()
    await say(engine, "/reveal")
    assert "My private reason" in everything() and "My private reason" in record(engine)
    assert engine.run.summary()["people_ballots"] == [
        [
            {"name": "Ops", "option": "B", "reason": "My private reason"},
            {"name": "Sales", "option": None, "reason": "My private doubt"},
        ]
    ]


async def test_the_roster_shows_who_has_yet_to_vote_and_nobody_votes_twice():
    _, engine = seated()
    await finish(engine)
    await say(engine, "/vote ops A: At first", "/people Ops, Team A, Sales", "/vote OPS B", "/vote team a abstain")
    assert "2 ballots sealed. Waiting for Sales." in engine.view().board().notice.text
    await say(engine, "/reveal")
    assert "1 for B, 1 abstained. No vote from Sales." in record(engine) and "At first" not in record(engine)


async def test_the_board_says_when_people_and_seats_disagree_and_what_to_do_next():
    _, engine = seated(voting(security="ABC", performance="ABC", simplicity="BAC"))
    await step(engine)
    await say(engine, "/hands A=1 B=4", "/reveal")
    board = engine.view().board()
    assert "People prefer B (4 of 5); the AI seats prefer A (2 of 3)." in board.standing[0].text
    assert [card.tag for card in board.cards] == ["AI's pick", "people's pick", ""]
    assert "/against" in board.notice.text
    await finish(engine)
    await say(engine, "/decide B We can staff it")
    board = engine.view().board()
    assert [card.tag for card in board.cards] == ["recommended", "decided", ""]
    assert "We can staff it" in text_of(board.page.blocks) and "/action" in board.notice.text


async def test_an_amendment_brings_the_summary_into_line_and_undo_takes_both_back():
    session, engine = await amended()
    assert ["Only as a pilot" in call.text for call in asked(session.models, "align")] == [True]
    assert "Rewritten for the pilot." in record(engine) and "As first written." not in record(engine)
    assert engine.run.summary()["decision"]["amendment"] == "Only as a pilot"
    await say(engine, "/undo")
    assert "pilot" not in record(engine) and "As first written." in record(engine)
    assert engine.run.summary()["decision"]["kind"] == "accept"


async def test_if_the_summary_cannot_be_rewritten_it_is_marked_as_older():
    def answer(call):
        if step_of(call) == "align":
            raise ModelError("The model is away.")
        return summing_up(call)

    _, engine = await amended(answer)
    assert "Only as a pilot" in record(engine)
    assert "as written before the amendment:** As first written." in record(engine)


async def test_deciding_otherwise_drops_the_amendment_and_its_summary():
    _, engine = await amended()
    await say(engine, "/decide defer")
    assert "pilot" not in record(engine)


async def test_a_what_if_of_an_amended_decision_has_a_summary_of_its_own():
    session, engine = await amended()
    fork = session.what_if(engine.run, "/whatif traffic triples")
    await finish(fork)
    assert "As first written." in text_of(fork.view().details(OUTCOME).blocks)


async def test_actions_and_the_review_date_reach_a_record_that_is_already_written():
    _, engine = await amended()
    await say(engine, "/action Platform team 2027-02-01 Replay the peak", "/review 2031-6-1")
    assert "Platform team, by 2027-02-01: Replay the peak" in record(engine)
    assert "review-date: 2031-06-01" in record(engine)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("/for Z It is good", "no option"),
        ("/against B", "Something is missing"),
        ("/challenge c99 No", "no claim"),
        ("/challenge c1 No", "given as true"),
        ("/people , ;", "Name who is here"),
        ("/vote Ops Z: I would not choose A", "an option's id"),
        ("/vote Ops B because it beats A", "colon before the reason"),
        ("/vote : A", "Give a name"),
        ("/amend Only in part", "Nothing is decided"),
        ("/action Ops soon", "an owner, a date and the step"),
        ("/action Ops 2027-02-30 Try it", "not a date"),
        ("/review June", "not a date"),
    ],
)
async def test_a_line_that_cannot_be_taken_gets_advice(line, advice):
    _, engine = seated()
    await say(engine, "/fact We are five")
    with pytest.raises(BadInput, match=advice):
        engine.say(line)
