import pytest

from plenum.core.repository.sandbox import find_sandbox
from plenum.core.session.session import Session
from plenum.core.settings.load import load_settings
from plenum.core.workflows.review.start import ReviewFlags, new_review
from tests.support.builds import write
from tests.support.reviews import MENDED, PROVEN, mending, runnable
from tests.tui.chair import seated


@pytest.mark.skipif(not find_sandbox().name, reason="Reviewers run code only in a sandbox.")
async def test_a_review_opens_on_its_findings_and_one_line_leads_to_their_fix(claude):
    runnable()
    claude.answer = mending([[PROVEN | {"fix": "Return [/bold] 0."}]], {"f1": [write("shop/orders.py", MENDED)]})
    session = Session(load_settings())
    engine = session.start(new_review([], session.settings, ReviewFlags(trust=True)))
    engine.run_on()
    async with seated(session, engine, (80, 24)) as chair:
        await chair.see("Fix findings")
        for words in "f1 medium reproduced", "/ len(items)", PROVEN["scenario"], "Return [/bold] 0.":
            assert words in chair.text
        await chair.press("b")
        assert PROVEN["scenario"] not in chair.text and "performance" in chair.text
        await chair.press("space")
        await chair.type("all\n")
        await chair.see("f1 fixed")
        assert "git merge plenum/" in chair.text
