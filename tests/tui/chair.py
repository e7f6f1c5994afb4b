"""Drives the screen as a person does: by keys, and by reading what is on it."""

import asyncio
import contextlib
import shutil
import time
from pathlib import Path

from textual import events
from textual.keys import _character_to_key

from plenum.core.formats.framing.read import read_framing
from plenum.core.formats.framing.samples import samples
from plenum.core.session.session import Flags, Session
from plenum.core.settings.model import Settings
from plenum.core.workflows.debate.start import DebateFlags, new_debate
from plenum.tui.app import Plenum
from plenum.tui.screens.live import LiveRoom
from tests.tui.script import InOrder

NINE = "performance,cost,maintainability,scalability,security,simplicity,user-experience,compliance,東京-office"
PATIENCE = 40
# Input is free, so that neither the wording of a prompt nor the race to fill the cache shows in a picture.
PRICES = {"sonnet": {"input": 0, "output": 20}, "haiku": {"input": 0, "output": 10}}


def make_session(**chosen):
    settings = Settings(name="chair", prices=PRICES, **chosen)
    return Session(settings, InOrder(settings))


def start(session, question=None, meeting=False, budget=2, **flags):
    shutil.copy(next(path for path in samples() if path.name == "data-storage.md"), Path.cwd())
    opening = new_debate(read_framing(question or "data-storage.md"), session.settings, DebateFlags(**flags))
    models = ["sonnet"] if question or "perspectives" in flags else ["sonnet", "cost=haiku"]
    return session.start(opening, Flags(models, budget, meeting=meeting))


@contextlib.asynccontextmanager
async def seated(session, screen, size=(120, 36)):
    """`screen` is an engine, or makes a screen."""
    app = Plenum(session, screen if callable(screen) else lambda: LiveRoom(screen))
    async with app.run_test(size=size) as pilot:
        await (chair := Chair(app, pilot)).settle()
        yield chair


class Chair:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def engine(self):
        return self.app.engine

    @property
    def rows(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.rows)

    async def settle(self):
        for _ in range(2):
            await self.pilot.pause(0.005)

    async def press(self, *keys):
        for key in keys:
            self._send(key)
            await self.settle()

    async def type(self, text):
        """All at once, as a fast typist or a slow connection delivers it."""
        for character in text:
            self._send("enter" if character == "\n" else character)
        await self.settle()

    async def say(self, line):
        await self.type(f"{line}\n")
        await self.rest()

    async def step(self, count=1):
        for _ in range(count):
            before = self.engine.run.last_seq
            await self.press("space")
            await self.until(lambda before=before: self.engine.run.last_seq > before)
            await self.rest()

    async def rest(self):
        """Until the engine waits for the person, and the screen shows it."""

        def resting():
            engine, due = self.engine, self.engine.due()
            return not (engine.step or engine.auto or engine.reading or (due and due.unasked and not engine.halt))

        await self.until(resting)
        await self.until(lambda: self.rows and "esc Stop" not in self.rows[-1])

    async def see(self, words):
        await self.until(lambda: words in self.text)

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"It never happened. The screen:\n{self.text}"
            await asyncio.sleep(0.01)
        await self.settle()

    async def click(self, words):
        y, row = next((y, row) for y, row in enumerate(self.rows) if words in row)
        await self.pilot.click(offset=(row.index(words), y))
        await self.settle()

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.until(lambda: self.app.screen.size == (width, height))

    def _send(self, key):
        name = _character_to_key(key) if len(key) == 1 else key
        self.app.post_message(events.Key(name, key if len(key) == 1 else " " if key == "space" else None))
