"""Home, the form for a new debate, and replay."""

import re
import subprocess
from pathlib import Path

import pytest

from plenum.tui.screens.home import Home
from plenum.tui.screens.replay import ReplayRoom
from tests.tui.chair import make_session, seated, start


async def finished(session):
    engine = start(session, rounds=2)
    engine.run_on()
    await engine.settle()
    await engine.close()
    return engine.run


async def test_with_no_model_set_up_home_says_what_to_do_and_offers_the_local_one():
    async with seated(make_session(), Home, (80, 24)) as chair:
        assert "ANTHROPIC_API_KEY" in chair.text and "local model" in chair.text and "None yet" in chair.text
        await chair.press(*["down"] * 5, "enter")
        await chair.see("free of charge")
        assert re.search(r"Model +local", chair.text)


async def test_the_form_estimates_refuses_bad_input_and_starts_what_was_asked_for(scripted, session):
    async with seated(session, Home) as chair:
        await chair.press("n", "enter")
        assert "Type a question" in chair.text
        await chair.type("Which database should hold our events?")
        await chair.see("About 16 calls")
        await chair.press("down")
        await chair.type("cost,security")
        await chair.press("down")
        await chair.type("9\n")
        assert "2 to 5 rounds" in chair.text and not session.store.listings()
        await chair.press("backspace", "2")
        await chair.see("About 9 calls")
        assert not scripted.calls
        await chair.press("enter")
        await chair.see("Next: frame")
        await chair.step()
        assert "2 security" in chair.text and " C  ClickHouse" in chair.text and "Check the framing" in chair.text


async def test_home_resumes_a_run_and_says_so_if_another_process_holds_it(session):
    held = start(session)
    async with seated(session, Home) as chair:
        await chair.press("tab", "enter")
        assert "✗" in chair.text and chair.engine is None
        await held.close()
        await chair.press("enter")
        await chair.see("Next: positions")
        assert chair.engine.run.id == held.run.id


async def test_a_replay_steps_both_ways_plays_to_the_end_and_calls_no_model(scripted, session):
    run = await finished(session)
    calls, record = len(scripted.calls), next(Path("decisions").iterdir()).read_bytes()
    async with seated(session, lambda: ReplayRoom(session.read(run.id), 1 / 1000)) as chair:
        assert "No ballots yet" in chair.text
        await chair.press("]")
        assert "Paused" in chair.text and "Nobody here can run" in chair.text and "2 of 5" in chair.text
        await chair.press("]", "]", "[")
        assert "A benchmark is not" in chair.text and "A → " not in chair.text
        await chair.type("+" * 20 + "-")
        assert "×32" in chair.text
        await chair.press("space")
        await chair.see("■ End")
        assert "Recommended: C ClickHouse" in chair.text and "AI seats 3 of 4" in chair.text
    assert (len(scripted.calls), next(Path("decisions").iterdir()).read_bytes()) == (calls, record)
    assert session.read(run.id).last_seq == run.last_seq


async def test_a_replay_from_home_returns_there(session):
    await finished(session)
    async with seated(session, Home) as chair:
        await chair.press("tab", "r")
        assert "▶ Replay" in chair.text
        await chair.press("escape")
        assert "Recent runs" in chair.text and "decided" in chair.text


async def test_a_search_shows_what_was_chosen_and_what_matched_and_resumes_that_run(session):
    run = await finished(session)
    await start(session, "Tabs or spaces?").close()
    async with seated(session, Home, (80, 24)) as chair:
        await chair.type("/mongoq")
        await chair.see("No run holds")
        await chair.press("backspace")
        assert "1 run found" in chair.text and "MongoDB" in chair.text and "→ " in chair.text
        assert "Tabs" not in chair.text
        await chair.press("escape")
        assert "Tabs" in chair.text and "New debate" in chair.text
        await chair.type("/mongo\n")
        await chair.press("enter")
        await chair.until(lambda: chair.engine)
        assert chair.engine.run.id == run.id


@pytest.mark.parametrize(
    ("row", "error", "typed", "kind"),
    [
        (1, "✗", "a.py", "review"),
        (2, "Type a request", "Export the report as CSV", "plan"),
        (3, "Say what you want", "Why is checkout slow?", "route"),
    ],
)
async def test_home_starts_a_review_a_plan_or_a_team_and_shows_errors_in_the_form(session, row, error, typed, kind):
    subprocess.run(["git", "init", "-q"], check=True)
    async with seated(session, Home, (80, 24)) as chair:
        await chair.press(*["down"] * row, "enter")
        await chair.see("Budget")
        await chair.press("enter")
        assert error in chair.text and not session.store.listings()
        Path("a.py").write_text("x = 1\n", encoding="utf-8")
        await chair.type(f"{typed}\n")
        await chair.until(lambda: chair.engine)
        assert chair.engine.run.started.kind == kind
