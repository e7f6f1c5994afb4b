"""`/evidence` reads while the room goes on."""

import asyncio
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import pytest

from plenum.core.errors import BadInput
from plenum.core.formats import evidence
from plenum.core.journal import inbox
from plenum.tui.screens.home import Home
from tests.tui.chair import PATIENCE, make_session, seated, start


@pytest.fixture
def disk(monkeypatch):
    """It gives no file until it is told to."""
    slow, read = SimpleNamespace(ready=Event(), asked=[]), evidence.read_text

    def read_slowly(path, *limit):
        slow.asked.append(path.name)
        assert slow.ready.wait(PATIENCE)
        return read(path, *limit)

    Path("load.md").write_text("The primary peaks at 71% CPU.")
    monkeypatch.setattr(evidence, "read_text", read_slowly)
    yield slow
    slow.ready.set()


def acts(engine):
    return [moment.label for moment in engine.run.timeline[1:]]


async def test_the_room_takes_lines_while_it_reads_and_the_next_step_waits_for_the_file(session, disk):
    async with seated(session, engine := start(session)) as chair:
        await chair.type("/evidence load.md\n")
        await chair.see("Reading load.md…")
        await chair.type("/fact It rains\n ")
        await chair.until(lambda: acts(engine))
        assert acts(engine) == ["added a fact: It rains"] and not engine.step
        disk.ready.set()
        await chair.until(lambda: len(acts(engine)) > 2)
        assert acts(engine)[1] == "added evidence: load.md." and "Reading" not in chair.text


async def test_escape_gives_up_the_reading_and_a_bad_line_comes_back_with_its_reason(session, disk):
    async with seated(session, engine := start(session)) as chair:
        await chair.type("/evidence load.md\n")
        await chair.see("esc Stop reading")
        await chair.press("escape")
        await chair.see("Stopped reading load.md, and added none of it.")
        disk.ready.set()
        Path("cut.pdf").touch()
        await chair.type("/evidence cut.pdf\n")
        await chair.see("damaged or cut short")
        await chair.until(lambda: chair.app.screen.prompt.value == "/evidence cut.pdf")
        assert not acts(engine)


async def test_a_line_said_during_a_step_is_read_once_and_carried_out_at_its_end(session, disk):
    disk.ready.set()
    async with seated(session, engine := start(session)) as chair:
        session.models.held["cost"] = ""
        await chair.press("space")
        await chair.until(lambda: engine.step)
        await chair.type("/evidence load.md\n")
        await chair.see("Waiting for the step to end")
        session.models.release()
        await chair.until(lambda: "added evidence: load.md." in acts(engine))
        assert disk.asked == ["load.md"]


async def test_a_line_from_another_process_is_waited_for_however_long_it_takes_to_read(session, disk, monkeypatch):
    clock = SimpleNamespace(now=0, sleeps=0)

    def sleep(seconds, wait=inbox.time.sleep):
        wait(seconds / 10)
        clock.now += inbox.PATIENCE_SECONDS / 2 * bool(disk.asked and clock.sleeps < 5 and not disk.ready.is_set())
        clock.sleeps += bool(disk.asked)

    monkeypatch.setattr(
        inbox, "time", SimpleNamespace(monotonic=lambda: clock.now, sleep=sleep, time_ns=inbox.time.time_ns)
    )
    async with seated(session, engine := start(session)) as chair:
        said = asyncio.create_task(asyncio.to_thread(lambda: make_session().say(engine.run.id, "/evidence load.md")))
        await chair.see("◐ Reading")
        await chair.until(lambda: clock.sleeps > 5)
        disk.ready.set()
        assert clock.now > inbox.PATIENCE_SECONDS and (await said).answer == "chair added evidence: load.md."


async def test_undo_takes_back_the_reading_and_a_decision_waits_for_it(session, disk):
    async with seated(session, engine := start(session)) as chair:
        await chair.step()
        before = acts(engine)
        await chair.type("/evidence load.md\n")
        await chair.see("◐ Reading")
        with pytest.raises(BadInput, match="still being read, and would reopen"):
            engine.say("/decide A It is cheap")
        await chair.type("/undo\n")
        await chair.until(lambda: not engine.reading)
        assert acts(engine) == before and "Stopped reading load.md" in chair.text


@pytest.mark.parametrize("given_up", [True, False])
async def test_a_step_that_waited_for_a_file_does_not_start_without_it(session, disk, given_up):
    async with seated(session, engine := start(session)) as chair:
        await chair.type("/evidence load.md\n")
        await chair.see("◐ Reading")
        engine.advance()
        if given_up:
            await chair.press("escape")
        else:
            await chair.until(lambda: disk.asked)
            Path("load.md").unlink()
            disk.ready.set()
        await chair.until(lambda: not engine.reading)
        await chair.rest()
        assert not acts(engine)


async def test_the_form_takes_keys_while_it_reads_and_starts_only_what_it_shows(session, disk):
    async with seated(session, Home) as chair:
        await chair.press("n")
        await chair.type("Kafka or SQS?")
        await chair.press("down", "down", "down", "down")
        await chair.type("load.md")
        await chair.press("enter")
        await chair.see("Reading the evidence")
        await chair.press("up", "up", "4")
        disk.ready.set()
        await chair.see("Seats:")
        assert not session.store.listings()
        await chair.press("enter", "enter")
        await chair.until(lambda: chair.engine)
        setup = chair.engine.run.started.setup
        assert (setup["rounds"], setup["evidence"][0]["name"], len(session.store.listings())) == (4, "load.md", 1)
