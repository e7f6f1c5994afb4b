"""Believable replies for the loopback service, and a way to make them land in the same order every time."""

import asyncio
import re
from pathlib import Path

import yaml

from plenum.core.models.catalog import Catalog
from plenum.core.models.protocol import Delta
from tests.support.service import fill

SCRIPT = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
VOICES = ["performance", "cost", "maintainability", "scalability"]


def seat_of(text):
    if found := re.search(r"You hold the (\S+) seat", text):
        return found[1]
    return "advocate" if "You are the devil's advocate" in text else "facilitator"


def step_of(text):
    return re.search(r"Your step now: (\w+)", text)[1]


def answer(call):
    """A seat with no part of its own borrows one."""
    seat, step, blank = seat_of(call.text), step_of(call.text), fill(call.schema)
    part = SCRIPT.get(seat) or SCRIPT[VOICES[len(seat) % len(VOICES)]]
    if step == "ask":
        return {"headline": "A named owner would change my mind.", "answer": "One owner and a managed service."}
    if step == "premortem":
        failure = {"point": "", "text": "The one person who understood it left."}
        return {"headline": "It failed for want of an owner.", "concerns": [blank["concerns"][0] | failure]}
    said = part.get(step, {})
    reply = {name: value for name, value in said.items() if name in blank}
    for name in {"arguments", "concerns"} & reply.keys():
        reply[name] = [blank[name][0] | {"point": ""} | item for item in reply[name]]
    if "ranking" in blank:
        known = blank["ranking"]
        reply["ranking"] = [*dict.fromkeys(option for option in [*said["ranking"], *known] if option in known)]
        reply["moved_by"] = _claim(call, said.get("moved_by"))
        reply["scores"] = {
            option: {name: max(1, 5 - reply["ranking"].index(option) - at % 2) for at, name in enumerate(row)}
            for option, row in blank.get("scores", {}).items()
        }
    if step == "positions":
        reply["assumptions"] = []
    if step == "challenge" and "challenges" in blank:
        first = blank["challenges"][0]
        words = {"point": said["point"], "challenge": said["challenge"], "evidence": ""}
        words["would_change_my_mind"] = "A load test on real events."
        reply["challenges"] = [first | words | {"claim": _claim(call, said["against"]) or first["claim"]}]
    if "answers" in blank:
        words = {"response": said["response"], "gives_up_claim": said.get("gives_up", False)}
        reply["answers"] = [each | words for each in blank["answers"]]
    if "to_people" in blank:
        words = {"view": "partly", "response": "That is a real risk, and a managed service would cover most of it."}
        reply["to_people"] = [each | words for each in blank["to_people"]]
    if "check" in said and "H1" in blank["ranking"]:
        stance = "for" if seat == "maintainability" else "against"
        reply["claims"] = [{"stance": stance, "option": "H1", "point": said["check"], "text": said["check"]}]
    return {name: value for name, value in reply.items() if name in blank}


def _claim(call, start):
    found = start and re.search(rf"^(c\d+), [^:\n]*: {start}", call.text, re.MULTILINE)
    return found[1] if found else None


class InOrder(Catalog):
    """The real provider, but replies land in the order asked for, and one can be held up in mid-sentence."""

    def __init__(self, settings):
        super().__init__(settings)
        self.held = {}
        """By seat: the words after which its reply stalls, until `release`."""
        self.stalled = set()
        self._released = asyncio.Event()
        self._last = None

    def release(self):
        self.held.clear()
        self.stalled.clear()
        self._released.set()
        self._released = asyncio.Event()

    def model(self, name):
        model = super().model(name)
        real = model.reply

        async def reply(request, show):
            before, landed = self._last, asyncio.Event()
            seat = seat_of(request.messages[0].parts[0].text)
            if seat in self.held:
                words, released = self.held[seat], self._released
                whole = await real(request, lambda _: None)
                show(Delta("text", "".join(whole.text.partition(words)[:2]) if words else ""))
                self.stalled.add(seat)
                await released.wait()
                return whole
            self._last = landed
            try:
                whole = await real(request, show)
                if before:
                    await before.wait()
                return whole
            finally:
                landed.set()

        model.reply = reply
        return model
