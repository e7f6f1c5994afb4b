"""Drives the guests' page as a person does: by the roles and the words on it."""

import contextlib
import shutil

from playwright.async_api import async_playwright, expect

from tests.tui.chair import PATIENCE

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
PHONE, LAPTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}

expect.set_options(timeout=PATIENCE * 1000)


@contextlib.asynccontextmanager
async def chromium():
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])
        yield browser
        await browser.close()


class Phone:
    def __init__(self, page):
        self.page, self.requested, self.faults = page, [], []
        page.set_default_timeout(PATIENCE * 1000)
        page.on("request", lambda request: self.requested.append(request.url))
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda said: "Content Security Policy" in said.text and self.faults.append(said.text))

    @classmethod
    async def at(cls, browser, url, size=PHONE):
        """Each has storage of its own, as separate devices do."""
        phone = cls(await browser.new_page(viewport=size))
        await phone.page.goto(url)
        return phone

    def button(self, name):
        return self.page.get_by_role("button", name=name).first

    def item(self, words):
        return self.page.get_by_role("listitem").filter(has_text=words)

    async def see(self, words):
        await expect(self.page.get_by_text(words).filter(visible=True).first).to_be_visible()
        assert await self.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "It scrolls sideways."

    async def turn_to(self, part):
        if self.page.viewport_size == PHONE:
            await self.page.get_by_role("navigation").get_by_role("button", name=part).click()

    async def join(self, name):
        await self.page.get_by_label("Your name").fill(name)
        await self.page.keyboard.press("Enter")

    async def vote(self, option, reason=""):
        await self.turn_to("Vote")
        await self.page.get_by_role("radio", name=option).check()
        await self.page.get_by_label("Why?").fill(reason)
        await self.page.locator("#cast").click()
        await self.see("You abstained" if option == "Abstain" else f"You voted for {option}")

    async def write(self, form, text, anonymous=False):
        await self.turn_to("Speak")
        await self.page.locator(f"[name=form][value={form}]").check()
        await self.page.locator("#text").fill(text)
        await self.page.get_by_label("Send without my name").set_checked(anonymous)

    async def send(self):
        await self.button("Send to the chair").click()
        await self.see("✓ Sent")
