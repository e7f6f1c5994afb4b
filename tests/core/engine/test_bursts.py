"""What acts in a meeting cost in prepared steps."""

import asyncio
import contextlib

import pytest

from plenum.core.engine import scheduler
from tests.support.table import seated, step, until


@contextlib.asynccontextmanager
async def meeting(steps=0):
    session, engine = seated(meeting=True)
    await step(engine, steps)
    serving = asyncio.create_task(engine.serve())
    try:
        await until(lambda: engine.ahead == "ready")
        yield session.models.calls, engine
    finally:
        serving.cancel()
        await engine.close()


async def say(engine, *lines):
    for line in lines:
        engine.say(line)
        await asyncio.sleep(0.08)


@pytest.mark.parametrize("steps", [0, 1])
async def test_a_burst_of_acts_throws_away_one_step_and_space_does_not_wait(steps, monkeypatch):
    monkeypatch.setattr(scheduler, "QUIET_SECONDS", 1000)
    async with meeting(steps) as (calls, engine):
        prepared, made = len(engine.run.held), len(calls)
        await say(engine, "/fact One", "/constraint Two", "/fact Three", "/undo", "/fact Four")
        assert (engine.run.discarded.calls, len(calls)) == (prepared, made)
        engine.advance()
        await until(lambda: engine.run.timeline[-1].step and engine.ahead == "ready")
        assert engine.run.discarded.calls == prepared and "Four" in calls[made].text


async def test_the_step_is_prepared_again_once_the_acts_have_settled(monkeypatch):
    monkeypatch.setattr(scheduler, "QUIET_SECONDS", 0.05)
    async with meeting() as (calls, engine):
        made = len(calls)
        engine.say("/fact We have a contract")
        await until(lambda: engine.ahead == "ready")
        assert ["a contract" in call.text for call in calls] == [False] * made + [True] * made


@pytest.mark.parametrize("steps", range(5))
async def test_acts_that_the_seats_are_not_told_of_throw_nothing_away(steps):
    async with meeting(steps) as (calls, engine):
        made = len(calls)
        await say(engine, "/people Ops, Data", "/weight Speed 60", "/note Lunch", "/action Ops 2027-02-01 Test")
        await say(engine, "/vote Ops B: cheap", "/hands A=2")
        await until(lambda: engine.ahead == "ready")
        assert (engine.run.discarded.calls, len(calls)) == (0, made)
