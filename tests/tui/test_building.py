from tests.support import builds
from tests.support.builds import run, scripted, task, write
from tests.tui.chair import seated


async def test_a_command_is_approved_in_the_room_and_a_task_opens_on_its_diff(claude, monkeypatch):
    builds.without_sandbox(monkeypatch)
    builds.project(task(1, "backend"), task(2, "frontend"))
    claude.answer = scripted({1: [run("echo '[/bold]' > server/made")], 2: [write("web/new.txt", "shown\n")]})
    session, engine = builds.attended()
    engine.run_on()
    async with seated(session, engine) as chair:
        await chair.see("backend asks to run: echo '[/bold]' > server/made")
        await chair.see("1/2")
        assert "+shown" in chair.text and "no sandbox" in chair.text
        await chair.say("/allow")
        await chair.see("2 of 2 tasks done")
        await chair.click("1 Build part")
        await chair.see("Commit ")
        assert "+[/bold]" in chair.text
