"""A pane follows the newest text unless the person is reading further up."""

from dataclasses import replace

import pytest

from plenum.core.engine.board import heading, line
from tests.tui.chair import seated, start


@pytest.mark.parametrize("from_start", [True, False])
async def test_end_then_escape_leaves_a_pane_following(session, from_start):
    async with seated(session, start(session)) as chair:
        await chair.press("1")
        pane = chair.app.focused

        async def hears(*turns):
            lines = [it for turn in turns for it in (heading(turn), line(f"{turn} " * 900 + f"{turn}-ends"))]
            pane.take(replace(pane.seat, pane=replace(pane.seat.pane, lines=tuple(lines)), from_start=from_start))
            await chair.settle()

        await hears("alpha")
        await chair.press("end")
        assert "alpha-ends" in chair.text
        await chair.press("escape")
        await hears("alpha", "omega")
        assert "omega omega" in chair.text and "alpha alpha" not in chair.text
