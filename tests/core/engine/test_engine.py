"""Stopping, waiting lines, undo and look-ahead."""

import asyncio
import contextlib

import pytest

from plenum.core.engine.activity import Activity
from plenum.core.errors import CannotRun
from plenum.core.models.protocol import Delta
from plenum.core.session.session import Flags
from tests.support.table import asked, seat_of, seated, step, step_of, until


@contextlib.asynccontextmanager
async def serving(engine):
    task = asyncio.create_task(engine.serve())
    try:
        yield
        assert not task.done(), task.exception()
    finally:
        task.cancel()
        await asyncio.wait([task])
        await engine.close()


def held_back(gate, seat=None, task=None):
    async def answer(call):
        if seat in (None, seat_of(call)) and task in (None, step_of(call)):
            await gate.wait()

    return answer


def voted(engine):
    return engine.run.summary()["meter"]["voted"]


async def test_stopping_keeps_the_finished_turns_and_the_next_step_takes_only_the_rest():
    gate = asyncio.Event()
    session, engine = seated(held_back(gate, seat="security"))
    async with serving(engine):
        engine.run_on()
        await until(lambda: voted(engine) == 2 and engine.run.spend.calls == 3)
        engine.stop()
        await until(lambda: not engine.step)
        assert (engine.activities, engine.auto, len(session.models.calls)) == ([], False, 4)
        gate.set()
        engine.advance()
        await until(lambda: voted(engine) == 3 and not engine.step)
    assert [seat_of(call) for call in session.models.calls[4:]] == ["security"]


async def test_a_line_typed_during_a_step_waits_for_its_end_and_survives_quitting():
    session, engine = seated(held_back(asyncio.Event()))
    async with serving(engine):
        engine.advance()
        await until(lambda: len(session.models.calls) == 4)
        assert "waits" in engine.say("/fact We have a contract")
        engine.say("/option Redis")
        engine.say("/option redis")
        assert engine.run.acts() == []
    session.models.answer = None
    resumed = session.resume(None)
    await step(resumed)
    assert "We have a contract" in session.models.calls[-1].text and resumed.run.waiting == {}
    assert resumed.returned == [("/option redis", '"Redis" is already option D. Name a different one.')]


async def test_undo_takes_back_a_step_or_an_act_with_its_answer_but_not_their_cost():
    session, engine = seated()
    await step(engine)
    after_one = engine.run.workflow.board()
    await step(engine)
    for line in ["/model security other", "@security Why?", "/undo", "/undo", "/undo"]:
        engine.say(line)
        await engine.settle()
    assert asked(session.models, "ask")[0].model == "other"
    assert engine.run.workflow.board() == after_one
    assert (engine.run.model_of("security"), engine.run.spend.calls) == ("function", 9)


async def test_the_timeline_shows_the_room_as_it_stood():
    _, engine = seated()
    boards = [engine.run.workflow.board()]
    for _ in range(4):
        await step(engine)
        boards.append(engine.run.workflow.board())
    assert [engine.run.at(moment).workflow.board() for moment in range(5)] == boards


async def test_a_prepared_step_is_held_back_and_then_shown_with_no_new_call():
    session, engine = seated(meeting=True)
    async with serving(engine):
        for prepared in (4, 8, 11, 15, 16):
            steps = len(engine.run.timeline)
            await until(lambda: engine.ahead == "ready")
            assert len(session.models.calls) == prepared and len(engine.run.timeline) == steps
            assert engine.activities == []
            engine.advance()
            await until(lambda steps=steps: len(engine.run.timeline) > steps and not engine.step)
    assert (engine.run.status, len(session.models.calls), engine.run.discarded.calls) == ("decided", 16, 0)


async def test_a_fact_discards_the_prepared_step_and_its_text_never_appears():
    def answer(call):
        text = "informed" if "We have a contract" in call.text else "ill-timed"
        return {"too_small": text} if step_of(call) == "vet" else {"arguments": [{"text": text}]}

    session, engine = seated(answer, meeting=True)
    async with serving(engine):
        await until(lambda: engine.ahead == "ready")
        engine.say("/vote Someone A")
        await until(lambda: engine.ahead == "ready")
        assert engine.run.discarded.calls == 0
        engine.say("/fact We have a contract")
        engine.run_on()
        await until(lambda: engine.run.path_of("record") and engine.run.discarded.calls)
    everything = repr([engine.run.summary(), engine.run.workflow.board(), engine.run.workflow.documents()])
    assert "informed" in everything and "ill-timed" not in everything
    assert not any("ill-timed" in call.text for call in session.models.calls)
    assert (engine.run.discarded.calls, engine.run.discarded.cost) == (4, pytest.approx(0.008))


async def test_a_step_asked_for_while_it_is_being_prepared_takes_over_those_calls():
    gate = asyncio.Event()
    session, engine = seated(held_back(gate, seat="security"), meeting=True)
    async with serving(engine):
        await until(lambda: len(engine.run.held) == 3)
        engine.advance()
        await until(lambda: voted(engine) == 2)
        assert [activity.seat for activity in engine.activities] == ["security"]
        gate.set()
        await until(lambda: voted(engine) == 3)
    assert len(asked(session.models, "positions")) == 3


async def test_prepared_turns_outlive_the_process():
    session, engine = seated(meeting=True)
    async with serving(engine):
        await until(lambda: engine.ahead == "ready")
    await step(resumed := session.resume(None))
    assert (voted(resumed), len(session.models.calls)) == (3, 4)


async def test_looking_ahead_stays_within_the_budget():
    session, engine = seated()
    await engine.close()
    engine = session.resume(None, Flags(budget=0.001, meeting=True))
    async with serving(engine):
        await asyncio.sleep(0.05)
        engine.advance()
        await until(lambda: engine.halt)
    assert (engine.halt.why, session.models.calls) == ("budget", [])


async def test_a_run_is_driven_once_and_can_be_read_meanwhile():
    session, engine = seated()
    with pytest.raises(CannotRun, match="open in another Plenum"):
        session.resume(engine.run.id)
    assert session.read(engine.run.id[:4]).status == "paused"
    await engine.close()
    assert session.resume(engine.run.id).run.id == engine.run.id


def test_a_reply_that_is_arriving_reads_as_prose_and_a_retry_drops_it():
    activity = Activity("key", "seat", spoken=frozenset({"headline", "text"}))
    for piece in ['{"headline": "Use \\"it\\"", "ranking": ["A"], ', '"points": [{"text": "Half a sen']:
        activity.show(Delta("text", piece))
    assert (activity.text(), activity.doing) == ('Use "it"\nHalf a sen', "writing")
    activity.start_over(wait=3.9)
    assert (activity.text(), activity.doing) == ("", "retrying in 4 s")
