"""Makes the pictures in this folder from the recorded meeting: `uv run python docs/pictures.py`. It needs Chromium."""

import asyncio
import os
import re
import shutil
import tempfile
from pathlib import Path

from playwright.async_api import async_playwright

from plenum.core.engine.run import Run
from plenum.core.session.journal_files import recorded_meeting
from plenum.core.session.session import Flags, Session
from plenum.core.settings.model import Settings
from plenum.tui.app import Plenum
from plenum.tui.guests.address import Address
from plenum.tui.guests.server import GuestServer
from plenum.tui.screens.recording import RecordingRoom, scenes

DOCS = Path(__file__).parent
ROOMS = {"by-seat.svg": (6, (132, 36)), "by-option.svg": (7, (112, 34))}
"""The scene, counted from 1, and the size of the terminal."""
PHONE_SCENE, PHONE = 3, {"width": 390, "height": 760}


async def picture_room(session: Session, run: Run, scene: int, size: tuple[int, int], out: Path) -> None:
    app = Plenum(session, lambda: RecordingRoom(run))
    async with app.run_test(size=size) as pilot:
        await pilot.press(*"]" * (scene - 1))
        await pilot.pause(0.2)
        svg = app.export_screenshot(title="plenum replay sample")
    # No font is fetched, and the ids are the same each time.
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code", "Menlo, DejaVu Sans Mono, Consolas")
    out.write_text(re.sub(r"terminal-\d+", "t", svg), encoding="utf-8")


async def picture_phone(session: Session, run: Run, out: Path) -> None:
    """The meeting is stored as it stood, and shared on loopback. No step is taken, so no model is called."""
    started = run.started.model_copy(update={"directory": os.environ["PLENUM_HOME"]})
    id = session.store.create(started, [entry.event for entry in run.standing[1:]])
    engine = session.resume(id, Flags(meeting=False))
    server = GuestServer(engine, Address(port=0))
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    try:
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=chromium)
            page = await browser.new_page(viewport=PHONE, color_scheme="dark")
            await page.goto(server.url)
            await page.get_by_label("Your name").fill("Payments")
            await page.keyboard.press("Enter")
            await page.get_by_role("navigation").get_by_role("button", name="Options").click()
            await page.screenshot(path=out)
    finally:
        await server.close()
        await engine.close()


async def main() -> None:
    session, run = Session(Settings(name="Tech lead")), recorded_meeting()
    for name, (scene, size) in ROOMS.items():
        await picture_room(session, run, scene, size, DOCS / name)
    await picture_phone(session, run.at(scenes()[PHONE_SCENE - 1].moment), DOCS / "phone.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["PLENUM_HOME"] = home
        asyncio.run(main())
