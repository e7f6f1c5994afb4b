"""The form for a new debate shows what a record keeps from the seats, and puts parts back."""

from pathlib import Path

from plenum.tui.screens.home import Home
from tests.tui.chair import seated

RECORD = """\
# Use Valkey

## Context
Sessions are lost at each deploy.

## Load figures
900 a second, [bold]at noon[/].

## Decision
Valkey, for its snapshots.
"""


async def test_a_part_is_shown_put_back_and_sent_and_the_rest_is_not(session):
    Path("7.md").write_text(RECORD, encoding="utf-8")
    async with seated(session, Home, (80, 24)) as chair:
        await chair.type("n7.md")
        await chair.see("Ctrl+O")
        assert "Valkey" not in chair.text and "--include" not in chair.text
        await chair.press("ctrl+o", "down")
        await chair.see("900 a second, [bold]at noon[/].")
        await chair.press("enter", "down", "enter")
        await chair.see("Valkey, for its snapshots.")
        assert chair.text.count("put back") == 2
        await chair.press("enter", "escape")
        await chair.see("Put back: 1 part")
        await chair.press("enter")
        await chair.until(lambda: chair.engine)
        framing = str(chair.engine.run.started.setup["framing"])
        assert "900 a second" in framing and "Valkey" not in framing


async def test_a_record_in_unknown_words_can_be_started_once_its_context_is_put_back(session):
    Path("7.md").write_text("# 7. Tumia Valkey\n## Muktadha\nVikao vinapotea.\n## Uamuzi\nTumia Valkey.\n")
    async with seated(session, Home) as chair:
        await chair.press("n", "ctrl+o")
        await chair.see("Nothing is withheld")
        await chair.type("7.md\n")
        await chair.see("Ctrl+O")
        assert not session.store.listings()
        await chair.press("ctrl+o", "down", "space", "escape", "enter")
        await chair.until(lambda: chair.engine)
        assert "Vikao vinapotea." in chair.engine.run.started.setup["framing"]["context"]
