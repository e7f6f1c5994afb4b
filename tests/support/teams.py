"""Driving tool loops in tests: by hand with no engine, or through the real SDK with scripted seats."""

import asyncio
import re
from datetime import UTC, datetime

from plenum.core.engine.steps import Chore, Turn
from plenum.core.formats.profiles import Profile
from plenum.core.journal.events import Acted, ChoreDone, Entry, TurnFailed, TurnFinished
from plenum.core.models.protocol import Capacity, Reply, Text, ToolCall, ToolResult, Usage
from plenum.core.teamwork.acts import ACTS
from plenum.core.teamwork.model import Member
from plenum.core.teamwork.team import Team
from plenum.core.teamwork.tools import chores
from tests.support.service import Use

LARGE = Capacity(200_000)
FINISH = ("finish_task", {"summary": "Done."})


def finished(turn, *said, capacity=LARGE, tokens=100):
    """The event for a reply whose parts are texts, (tool, input) pairs or ready-made parts."""
    parts = [
        Text(text=each)
        if isinstance(each, str)
        else ToolCall(id=f"{turn.key}#{at}", name=each[0], input=each[1])
        if isinstance(each, tuple)
        else each
        for at, each in enumerate(said)
    ]
    turn.request(capacity)
    reply = turn.read(Reply(parts=tuple(parts), stop="tool_use", usage=Usage()))
    return TurnFinished(key=turn.key, seat=turn.seat, model="m", reply=reply, usage=Usage(input_tokens=tokens))


def carried_out(chore):
    return ChoreDone(key=chore.key, result=asyncio.run(chores.perform(".", chore)))


def heard(turn, capacity=LARGE):
    """The text of the last message of a turn's request."""
    parts = turn.request(capacity).messages[-1].parts
    return "\n".join(part.text for part in parts if isinstance(part, Text | ToolResult))


class Hand:
    """A team whose turns the test takes."""

    def __init__(self, *members, **options):
        members = [Member(each, Profile(role=each)) if isinstance(each, str) else each for each in members]
        self.team = Team(members, **options)

    def apply(self, event):
        self.team.apply(Entry(0, datetime.now(UTC), event))

    def turn(self, seat):
        return next((each for each in self.team.work() if isinstance(each, Turn) and each.seat == seat), None)

    def chores(self, name):
        return [each for each in self.team.work() if isinstance(each, Chore) and each.name == name]

    def says(self, seat, *said):
        self.apply(finished(self.turn(seat), *said))

    def fails(self, seat, cause="No credit."):
        self.apply(TurnFailed(key=self.turn(seat).key, seat=seat, model="m", cause=cause))

    def types(self, command, text=""):
        kind = next(each for each in ACTS if each.command.name == command)
        act, summary = kind.parse(self, text)
        act.apply(self)
        self.apply(Acted(by="chair", act=act.stored, summary=summary))

    def heard(self, seat):
        return heard(self.turn(seat))

    @property
    def states(self):
        return {id: job.state for id, job in self.team.jobs.items()}


def seat_of(call):
    return re.search(r"^Your name is (\S+)\.$", call.text, re.MULTILINE)[1]


def task_of(call):
    found = re.search(r"^Your task \(\S+\): (.*)$", call.text, re.MULTILINE)
    return found and found[1]


def turn_of(call):
    return sum(message["role"] == "assistant" for message in call.body["messages"])


def scripted(scripts):
    """An answer. `scripts` maps (seat, task title) to that task's replies; a dict is laid over `finish_task`."""

    def answer(call):
        script = scripts.get((seat_of(call), task_of(call))) or scripts.get((None, task_of(call))) or []
        said = script[turn_of(call)] if turn_of(call) < len(script) else None
        if isinstance(said, dict):
            return Use(("finish_task", {"summary": "Done.", **said}))
        return Use(said) if isinstance(said, tuple) else said

    return answer
