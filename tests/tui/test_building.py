from tests.support import builds
from tests.support.builds import run, scripted, task, write
from tests.tui.chair import seated


async def test_a_command_is_allowed_with_one_key_and_the_finished_build_opens_on_its_diff(claude, monkeypatch):
    builds.without_sandbox(monkeypatch)
    builds.project(task(1, "backend"), task(2, "frontend"))
    claude.answer = scripted(
        {1: [write("server/own.py", "shown\n"), run("echo '[/bold]' > server/made")], 2: [write("web/new.txt")]}
    )
    session, engine = builds.attended()
    engine.run_on()
    async with seated(session, engine) as chair:
        await chair.see("backend asks to run, with no sandbox: echo '[/bold]' > server/made")
        await chair.see("1/2")
        assert "+shown" in chair.text and chair.text.count("server/made") == 1
        places = chair.app.screen.panels.places
        assert places["backend"].area > 4 * (places["frontend"].area + places["lead"].area) / 2
        await chair.press("y")
        await chair.until(lambda: not engine.step and engine.run.summary()["tasks"][0]["status"] == "done")
        await chair.press("a")
        await chair.see("! No tests ran · built")
        await chair.click("1 Build part")
        await chair.see("Commit ")
        assert "+[/bold]" in chair.text
