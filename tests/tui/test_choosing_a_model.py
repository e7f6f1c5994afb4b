"""The first run with no model set up, and a model that cannot be had."""

import os
import re
from pathlib import Path

import pytest

from plenum.core.errors import CannotFetch
from plenum.core.formats.framing.read import parse_framing
from plenum.core.models.catalog import Catalog
from plenum.core.models.shortlist import SHORTLIST
from plenum.core.session.session import Flags, Session
from plenum.core.settings.load import load_settings
from plenum.core.workflows.debate.start import new_debate
from tests.support.service import Fail
from tests.support.table import FRAMING, Functions
from tests.tui.chair import seated

QWEN, MIDDLE, SMALLEST = (model.name for model in SHORTLIST)


class Hub(Catalog):
    """The real catalog, but a local model is a function, and some cannot be fetched."""

    def __init__(self, settings, refused):
        super().__init__(settings)
        self.refused, self.fetched = refused, []

    def model(self, name):
        if not name.startswith("local:"):
            return super().model(name)
        model = Functions().model(name)
        real = model.open

        async def fetch(report):
            self.fetched.append(name)
            if name in self.refused:
                raise CannotFetch("Hugging Face answered 403 Forbidden. Choose another.")
            return await real(report)

        model.open = fetch
        return model


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """The only folder on the PATH."""
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    return folder


def debate(*models, refused=()):
    session = Session(settings := load_settings(), Hub(settings, refused))
    return session, session.start(new_debate(parse_framing(FRAMING, "framing.md"), settings), Flags(models))


async def test_the_chooser_plays_the_recording_on_one_key_and_is_there_afterwards():
    session, engine = debate()
    async with seated(session, engine, (80, 24)) as chair:
        await chair.see("Watch a recorded meeting")
        await chair.press("w")
        await chair.see("▶ Recording")
        await chair.press("1", "escape")
        await chair.see("Watch a recorded meeting")
        assert not session.models.fetched and not engine.run.chosen


async def test_the_room_offers_what_the_machine_has_and_fetches_nothing_before_a_pick(programs, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "never-shown")
    for name, script in {"codex": "", "ollama": "echo NAME ID; echo qwen3:8b 1; echo nomic-embed-text 2"}.items():
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)
    session, engine = debate()
    async with seated(session, engine, (80, 24)) as chair:
        await chair.see("SmolLM2-135M")
        for row in "1 openai:.*OPENAI_API_KEY", "2 codex", "3 ollama:qwen3:8b", "4 Best local", r"5 +Qwen3-4B +2\.5 GB":
            assert re.search(row, chair.text)
        assert not re.search("never-shown|gemini|nomic", chair.text)
        await chair.press("escape")
        await chair.type("@security Why?\n")
        assert "Choose a model" in chair.rows[-1] and not session.models.fetched
        await chair.press("space")
        await chair.see("SmolLM2-135M")
        await chair.press("r", "7")
        await chair.until(lambda: engine.run.spend.calls)
    assert session.models.fetched == [SMALLEST] == [load_settings().model]


async def test_local_takes_the_next_model_says_so_and_keeps_it_on_resume():
    session, engine = debate(refused=[QWEN])
    engine.run_on(1)
    async with seated(session, engine) as chair:
        await chair.see("Best local model")
        await chair.press("enter")
        await chair.until(lambda: engine.run.spend.calls == 4)
        await chair.see("Qwen3-4B could not be fetched (Hugging Face answered 403 Forbidden), so SmolLM2-360M is used.")
    assert not Path(os.environ["PLENUM_HOME"], "config.yaml").exists()
    resumed = session.resume(None)
    resumed.run_on()
    await resumed.settle()
    await resumed.close()
    assert set(resumed.summary()["models"].values()) == {MIDDLE} and resumed.run.path_of("record")
    assert session.models.fetched == [QWEN, MIDDLE, MIDDLE]


async def test_a_model_that_was_named_is_never_swapped_and_the_chooser_opens():
    session, engine = debate(QWEN, refused=[QWEN])
    async with seated(session, engine, (80, 24)) as chair:
        await chair.see("SmolLM2-135M")
        assert "Choose another model" in chair.text and "403 Forbidden" in chair.text
        assert session.models.fetched == [QWEN]
        await chair.press("r", "2")
        await chair.until(lambda: session.models.fetched == [QWEN, QWEN] and "Type a name" in chair.text)
        assert load_settings().model is None
        await chair.press("t")
        await chair.type(f"{MIDDLE}\n")
        await chair.step()
        assert set(engine.summary()["models"].values()) == {MIDDLE} and engine.summary()["meter"]["voted"] == 3


async def test_when_no_local_model_can_be_fetched_the_run_stops_and_says_why():
    _, engine = debate(refused=[QWEN, MIDDLE, SMALLEST])
    engine.run_on()
    await engine.settle()
    await engine.close()
    assert engine.exit_code == 1 and engine.halt.message.startswith("No local model could be fetched. Hugging Face")


@pytest.mark.parametrize("failure", [Fail(401, "invalid key"), Fail(400, "Your credit balance is too low")])
async def test_seats_whose_model_fails_get_the_one_picked_and_the_run_goes_on(claude, failure):
    claude.answer = lambda call: failure if call.model == "failing" else None
    session, engine = debate("failing", "security=sonnet")
    engine.run_on()
    async with seated(session, engine) as chair:
        await chair.see("Best local model")
        await chair.press("2")
        await chair.until(lambda: engine.run.status == "decided")
    assert engine.summary()["absent"] == {}
    assert (engine.run.model_of("performance"), engine.run.model_of("security")) == (QWEN, "claude-sonnet-5-6")


async def test_the_chooser_marks_the_model_that_has_just_failed(claude):
    claude.answer = lambda call: Fail(401, "invalid key")
    session, engine = debate("sonnet")
    engine.run_on()
    async with seated(session, engine, (80, 24)) as chair:
        await chair.see("Best local model")
        (marked,) = [row for row in chair.rows if "Just failed; pick it to try again" in row]
        assert "Claude Sonnet" in marked
