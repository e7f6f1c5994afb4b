"""One folder and one line add a workflow: the room, the commands and the API know none by name."""

import asyncio
import json

import pytest

from plenum.core import resume_run, say_to_run
from plenum.core.engine.workflow import Start
from plenum.core.errors import BadInput
from plenum.core.session.session import Flags
from plenum.core.workflows import WORKFLOWS
from plenum.tui.cli import run
from tests.tui.chair import seated


@pytest.fixture(autouse=True)
def toy(monkeypatch):
    monkeypatch.setitem(WORKFLOWS, "toy", "tests.support.toy:Toy")


async def test_forty_tasks_follow_the_work_scroll_and_open(session):
    async with seated(session, session.start(Start("toy", "Build", {"stalls": "t30"}), Flags(["sonnet"]))) as chair:
        assert "task 0" in chair.text and "task 39" not in chair.text and "Undo" not in chair.text
        await chair.press("space")
        await chair.see("◐ running t30")
        assert any("◐" in row and "task 30" in row for row in chair.rows) and "task 0 " not in chair.text
        assert "30/40" in chair.text and "A task needs you." in chair.text
        await chair.press("g", "home")
        await chair.press(*["down"] * 40)
        await chair.press("enter")
        assert "The diff of t39" in chair.text


async def test_running_on_leads_into_an_unasked_next_run_and_space_into_any_other(session):
    first = session.start(Start("toy", "First", {}), Flags(["sonnet"]))
    first.run_on()
    async with seated(session, first) as chair:
        await chair.until(lambda: "After First" in chair.text and "space  Go on" in chair.text)
        await chair.press("space")
        await chair.see("After After First")
        assert "0/40" in chair.text and not chair.engine.auto
    await session.resume(first.run.id).close()


def test_its_command_and_its_next_run_work_from_the_shell_and_from_python(session, capsys):
    first = session.start(Start("toy", "First", {}), Flags(["sonnet"]))
    first.release()
    assert run(["say", first.run.id, "--as", "Dana", "/skip t3", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["skipped"] == {"t3": "Dana"}
    following = resume_run(first.run.id)
    assert (following["title"], following["status"], following["done"]) == ("After First", "done", 40)
    assert run(["resume", first.run.id, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == following


async def test_a_line_from_outside_reaches_the_open_room_with_its_author(session):
    async with seated(session, session.start(Start("toy", "Build", {"stalls": "t30"}), Flags(["sonnet"]))) as chair:
        await chair.press("space")
        await chair.see("◐ running t30")
        id = chair.engine.run.id
        with pytest.raises(BadInput, match="t3 is not left to do"):
            await asyncio.to_thread(say_to_run, id, "/skip t3")
        assert (await asyncio.to_thread(say_to_run, id, "/skip t30", by="Dana"))["skipped"] == {"t30": "Dana"}
        await chair.see("Dana skipped t30")
        await chair.see("39/40")
