"""Running debates in tests: through the command line and the real SDK, or quickly with a model that is a function."""

import asyncio
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from plenum.core.formats.framing.read import parse_framing
from plenum.core.models.protocol import Capacity, Price, Reply, Text, Usage
from plenum.core.session.session import Flags, Session
from plenum.core.settings.model import Settings
from plenum.core.workflows.debate.start import DebateFlags, new_debate
from plenum.tui import cli
from tests.support.filling import fill

FRAMING = """\
# Event storage

## Question
Where should we store events?

## Context
We expect 100M events a day within two years.

## Constraints
- Dashboards answer in under 200 ms

## Options
- Postgres
- Mongo
- ClickHouse

## Criteria
- Speed (30%)
- Upkeep (40%)
- Price (30%)
"""
PLENUM = [sys.executable, "-c", "from plenum.tui.cli import main; main()"]


def step_of(call):
    return re.search(r"^Your step now: (\w+)\.$", call.text, re.MULTILINE)[1]


def seat_of(call):
    if held := re.search(r"^You hold the (\S+) seat", call.text, re.MULTILINE):
        return held[1]
    return "advocate" if "You are the devil's advocate" in call.text else "facilitator"


def asked(service, step=None, seat=None):
    return [call for call in service.calls if step in (None, step_of(call)) and seat in (None, seat_of(call))]


def shown_first(call):
    return re.search(r"^The options:\n(\w+)\.", call.text, re.MULTILINE)[1]


def voting(**rankings):
    """An answer in which each named seat always ranks so, and no hybrid is offered."""

    def answer(call):
        if step_of(call) == "bridge":
            return {"hybrids": []}
        return {"ranking": list(rankings[seat_of(call)])} if seat_of(call) in rankings else None

    return answer


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def record(self):
        return Path(self.json["record"]).read_text(encoding="utf-8")


class Shell:
    """`plenum`, run in this process."""

    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, *arguments):
        self._capsys.readouterr()
        code = cli.run([str(argument) for argument in arguments])
        return Result(code, *self._capsys.readouterr())

    def debate(self, *flags, framing=FRAMING):
        Path("framing.md").write_text(framing, encoding="utf-8")
        return self("debate", "framing.md", "--json", *flags)


def spawn(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    return subprocess.Popen([*PLENUM, *arguments], encoding="utf-8", **pipes | options)


@dataclass
class Asked:
    model: str
    text: str
    schema: dict | None


class Functions:
    """Models that are one function, `Asked -> dict | None`, which may be a coroutine and may raise."""

    def __init__(self, answer=None):
        self.answer = answer
        self.calls = []
        self.capacity = Capacity(200_000)

    def default(self):
        return "function"

    def resolve(self, name):
        return name

    def price(self, name):
        return Price(1, 1, 1, 1)

    def model(self, name):
        return _Function(self, name)


@dataclass
class _Function:
    models: Functions
    name: str

    async def open(self, report):
        return self.models.capacity

    async def reply(self, request, show):
        parts = [*request.system, *(part for message in request.messages for part in message.parts)]
        self.models.calls.append(call := Asked(self.name, "\n".join(part.text for part in parts), request.reply_schema))
        answer = self.models.answer(call) if self.models.answer else None
        answer = await answer if asyncio.iscoroutine(answer) else answer
        text = json.dumps(fill(call.schema) | (answer or {}))
        return Reply(parts=(Text(text=text),), stop="finished", usage=Usage(input_tokens=1000, output_tokens=1000))

    async def close(self):
        pass


def seated(answer=None, framing=FRAMING, meeting=False, **flags):
    """The runs and the engine of a new debate whose models are one function."""
    session = Session(Settings(name="chair"), Functions(answer))
    opening = new_debate(parse_framing(framing, "framing.md"), session.settings, DebateFlags(**flags))
    return session, session.start(opening, Flags(meeting=meeting))


async def step(engine, times=1):
    for _ in range(times):
        engine.advance()
        await engine.settle()


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.002)
