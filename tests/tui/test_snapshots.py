"""Pictures of each step. After a change: pytest tests/tui/test_snapshots.py --snapshot-update, then look at them."""

from datetime import datetime

import pytest
from pytest_textual_snapshot import SVGImageExtension

from plenum.core.journal import store
from tests.tui.chair import seated, start


class Fixed(datetime):
    @classmethod
    def now(cls, tz=None):
        return datetime(2026, 3, 2, 10, 30)


@pytest.fixture
def same_as(snapshot, monkeypatch):
    """The record's name holds the date."""
    monkeypatch.setattr(store, "datetime", Fixed)
    snapshot = snapshot.use_extension(SVGImageExtension)
    differing = []

    def compare(chair, name):
        picture = chair.app.export_screenshot(simplify=True)
        if picture != snapshot(name=name):
            differing.append(f"{name}:\n{chair.text}")

    compare.differing = differing
    return compare


@pytest.mark.parametrize("size", [(80, 24), (120, 36)], ids=["80x24", "120x36"])
async def test_each_step_of_a_debate(session, same_as, size):
    async with seated(session, start(session), size) as chair:
        same_as(chair, "1-ready")
        for name in "2-positions", "3-challenge":
            await chair.step()
            same_as(chair, name)
        session.models.held["scalability"] = "weekend because"
        await chair.press("space")
        await chair.until(lambda: len(chair.engine.activities) == 1 and session.models.stalled)
        await chair.until(lambda: "weekend because" in chair.text and "✓1 ✓2 ✓3 ◐4" in chair.text)
        same_as(chair, "4-responding")
        session.models.release()
        await chair.rest()
        same_as(chair, "5-respond")
        for name in "6-common-ground", "7-synthesis":
            await chair.step()
            same_as(chair, name)
        await chair.press("space")
        same_as(chair, "8-decide")
        await chair.press("enter")
        await chair.see("the record is")
        same_as(chair, "9-decided")
    assert not same_as.differing, "\n\n".join(same_as.differing)


@pytest.mark.parametrize("size", [(80, 24), (120, 36)], ids=["80x24", "120x36"])
async def test_a_bare_question_is_framed_first(session, same_as, size):
    async with seated(session, start(session, "Which database should hold our analytics events?"), size) as chair:
        await chair.step()
        same_as(chair, "frame")
    assert not same_as.differing, "\n\n".join(same_as.differing)
