"""Guests in a real browser, beside the room."""

import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.tui.chair import seated, start
from tests.tui.guests.phone import CHROMIUM, LAPTOP, Phone, chromium
from tests.tui.script import answer, seat_of, step_of

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium or Chrome on PATH")

HOSTILE = "<img src=x onerror=alert(1)> [bold red]Legal[/] forbids it " + "w" * 80


def with_a_question(call):
    asks = (seat_of(call.text), step_of(call.text)) == ("cost", "positions")
    return answer(call) | ({"question": {"text": "Is the contract signed?", "if": "No", "then": "C"}} if asks else {})


async def share(chair):
    await chair.type("/share\n")
    await chair.see("Join from a phone")
    await chair.press("escape")
    return chair.app.screen.sharing.url


async def answer_top(chair, words, key):
    await chair.see(words)
    await chair.press(key)
    await chair.rest()


async def test_three_guests_take_part_in_a_whole_meeting_from_joining_to_the_record(scripted, session):
    scripted.answer = with_a_question
    Path("load.md").write_text("The pilot held <b>90 ms</b> at 2 billion rows.", encoding="utf-8")
    async with chromium() as browser, seated(session, start(session, meeting=True, budget=20)) as chair:
        await chair.say("/evidence load.md")
        url = await share(chair)
        ann, bo, cy = await Phone.at(browser, url), await Phone.at(browser, url), await Phone.at(browser, url, LAPTOP)
        await ann.see("Join the meeting")
        await ann.join("Ann")
        await ann.see("ClickHouse")
        await bo.join("Ann")
        await expect(bo.page.locator("#join-error")).to_contain_text("Ann")
        await bo.join("Bo")
        await cy.join("Cy")

        await ann.turn_to("Briefing")
        await ann.button("load.md").click()
        await ann.see("The pilot held <b>90 ms</b>")
        await ann.page.keyboard.press("Escape")

        await ann.write("fact", "We have budget for one managed service")
        await ann.page.reload()
        await ann.send()
        await bo.write("fact", HOSTILE, anonymous=True)
        await bo.send()
        await cy.write("fact", "The moon is made of cheese")
        await cy.send()
        await ann.item(HOSTILE).get_by_role("button", name="Second this").click()
        await expect(cy.item(HOSTILE)).to_contain_text("Anonymous · seconded by 1")
        await answer_top(chair, "[bold red]Legal[/]", "y")
        await answer_top(chair, "We have budget", "y")
        await answer_top(chair, "The moon", "n")
        await expect(bo.item(HOSTILE)).to_contain_text("Admitted")
        await expect(cy.item("The moon")).to_contain_text("Declined")

        await chair.step()
        await ann.vote("B MongoDB")
        await ann.vote("A PostgreSQL", "We can staff it")
        await bo.vote("C ClickHouse", "It is fast")
        await cy.vote("Abstain")
        await ann.page.reload()
        await ann.see("You voted for A PostgreSQL")
        await bo.see("3 of 3 voted")
        assert not re.search("We can staff it|Only a column store", await bo.page.content() + chair.text)
        await chair.say("/reveal")
        await cy.see("We can staff it")

        await cy.see("The AI asks the room: Is the contract signed?")
        await cy.button("Answer").click()
        await cy.page.keyboard.type("It was signed on Monday")
        await cy.send()
        await answer_top(chair, "signed on Monday", "y")

        await bo.turn_to("Options")
        await bo.button("A dashboard reads").click()
        await bo.see("Dashboard queries answer in under 200 ms")
        await bo.button("Challenge this claim").click()
        await bo.page.keyboard.type("Ours read twenty columns")
        await bo.page.get_by_label("Send without my name").uncheck()
        await bo.send()
        await answer_top(chair, "Ours read twenty", "y")
        await cy.write("ask", "What would change your mind?")
        await cy.page.get_by_label("About").select_option("maintainability")
        await cy.send()
        await answer_top(chair, "What would change", "y")
        await cy.see("A named owner would change my mind.")

        await chair.press("a")
        await chair.see("Recommended: C ClickHouse")
        await chair.rest()
        await ann.vote("C ClickHouse", "A managed service will do")
        await chair.say("/reveal")
        await chair.press("enter", "enter")
        await chair.see("Decision: C")
        await ann.turn_to("Options")
        await expect(ann.page.locator("#outcome")).to_contain_text("Decision: C ClickHouse")
        await chair.say("/action Ann 2099-02-01 Order the managed service")
        await ann.see("Order the managed service")
        await cy.button("Record my dissent").click()
        await cy.page.keyboard.type("Nobody has agreed to carry the pager")
        await cy.send()
        await answer_top(chair, "Nobody has agreed", "y")
        await chair.until(lambda: "carry the pager" in next(Path("decisions").iterdir()).read_text("utf-8"))

        for guest in ann, bo, cy:
            assert not guest.faults and not await guest.page.locator("img").count()
            assert all(address.startswith(url) for address in guest.requested)

    heard = "\n".join(call.text for call in scripted.calls)
    (record,) = (path.read_text(encoding="utf-8") for path in Path("decisions").iterdir())
    for words in "We have budget for one managed service", "forbids it", "signed on Monday":
        assert words in heard and words in record
    assert "Ours read twenty columns" in heard
    assert "cheese" not in heard + record
    assert not re.search(r"(?<!\\)<img", record)
    assert not any("forbids it" in row and re.search(r"\bBo\b", row) for row in (heard + record).splitlines())


async def test_news_a_lost_answer_and_a_reload_lose_nothing_and_count_nothing_twice(session):
    async with chromium() as browser, seated(session, start(session, meeting=True, budget=20)) as chair:
        ann = await Phone.at(browser, await share(chair))
        page = ann.page
        await ann.join("Ann")
        await ann.write("fact", "The contract in May")
        await page.locator("#text").focus()
        for _ in " in May":
            await page.keyboard.press("ArrowLeft")
        await chair.step()
        await chair.say("/reveal")
        await expect(page.locator("#choices")).to_contain_text("AI seats")
        await page.keyboard.type(" ends")
        await expect(page.locator("#text")).to_have_value("The contract ends in May")

        await ann.turn_to("Options")
        await (claim := ann.button("A dashboard reads")).click()
        await ann.see("Dashboard queries answer in under 200 ms")
        scrolled = await page.evaluate("scrollY")
        await chair.say("/option Managed Druid")
        await expect(page.locator("#choices")).to_contain_text("Managed Druid")
        await expect(page.get_by_role("dialog")).to_contain_text("Dashboard queries answer in under 200 ms")
        await page.keyboard.press("Escape")
        await expect(claim).to_be_focused()
        assert await page.evaluate("scrollY") == scrolled > 0

        bodies = []

        async def lose_the_answer(route):
            bodies.append(route.request.post_data)
            await route.fetch()
            await route.abort()

        await page.route("**/send", lose_the_answer)
        await ann.turn_to("Speak")
        await ann.button("Send to the chair").click()
        await ann.see("No connection")
        await page.reload()
        await ann.see("No connection")
        await page.unroute_all(behavior="wait")
        await ann.see("✓ Sent")
        assert len(bodies) > 1 and len(set(bodies)) == 1
        await expect(ann.item("The contract ends in May")).to_have_count(1)
        await expect(page.get_by_text("No connection")).to_have_count(0)

        await chair.say("/share new")
        await ann.see("This link no longer works")
        await page.goto(chair.app.screen.sharing.url)
        await ann.see("Managed Druid")
        await chair.say("/remove Ann")
        await ann.see("The chair has removed you")
        assert not ann.faults
