"""What a slow model says of its progress."""

import asyncio

import pytest

from plenum.core.models.protocol import Delta
from tests.support import table
from tests.tui.chair import seated


@pytest.mark.parametrize("status", ["reading, about 40 s left", "writing, up to 12 min left"])
async def test_a_small_screen_shows_every_seats_time_left_whole(status):
    session, engine = table.seated()
    model = session.models.model("function")

    async def reply(request, show):
        show(Delta("status", status))
        await asyncio.Event().wait()

    model.reply, session.models.model = reply, lambda name: model
    async with seated(session, engine, (80, 24)) as chair:
        await chair.press("space")
        await chair.until(lambda: sum("◐ " + status[:7] in row for row in chair.rows if "─" not in row) == 4)
        assert sum(status in row for row in chair.rows if "─" not in row) == 4
        (title,) = [row for row in chair.rows if "◐ " + status[:7] in row and "─" in row]
        assert status in title
