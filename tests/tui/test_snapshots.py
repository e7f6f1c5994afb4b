"""Pictures of each step. After a change: pytest tests/tui/test_snapshots.py --snapshot-update, then look at them."""

from datetime import datetime
from types import SimpleNamespace

import pytest
from pytest_textual_snapshot import SVGImageExtension

from plenum.core.journal import store
from plenum.tui.screens import live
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
        await chair.until(lambda: "weekend because" in chair.text or "because▌" in chair.text)
        await chair.see("Wait for the AI: scalability ")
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
        await chair.see("The record is")
        same_as(chair, "9-decided")
    assert not same_as.differing, "\n\n".join(same_as.differing)


@pytest.mark.parametrize("size", [(80, 24), (120, 36)], ids=["80x24", "120x36"])
async def test_a_bare_question_is_framed_first(session, same_as, size):
    async with seated(session, start(session, "Which database should hold our analytics events?"), size) as chair:
        await chair.step()
        same_as(chair, "frame")
    assert not same_as.differing, "\n\n".join(same_as.differing)


@pytest.mark.parametrize("size", [(80, 24), (100, 28), (160, 45)], ids=["80x24", "100x28", "160x45"])
async def test_a_meeting_by_option(session, same_as, size, monkeypatch):
    monkeypatch.setattr(live, "time", SimpleNamespace(monotonic=lambda: 0))
    monkeypatch.setattr("plenum.core.engine.scheduler.QUIET_SECONDS", 0.01)
    async with seated(session, start(session, meeting=True), size) as chair:
        await chair.see("next step ready")
        same_as(chair, "1-opening")
        await chair.step()
        await chair.say("/hands A=4 C=1")
        await chair.say("/reveal")
        await chair.step(2)
        # The cost on the screen depends on how far the step that this discards had come.
        await chair.see("next step ready")
        await chair.say("/Platform: /against C Two of the three who would be on call for it leave in June")
        await chair.see("next step ready")
        same_as(chair, "2-people-against-seats")
        await chair.press("a")
        await chair.see("Recommended: C")
        await chair.rest()
        same_as(chair, "3-outcome")
    assert not same_as.differing, "\n\n".join(same_as.differing)
