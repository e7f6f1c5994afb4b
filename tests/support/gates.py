"""Plans to inspect, replies for each lane, and a gate that runs with no engine or network."""

import json
import re
from datetime import datetime
from importlib.resources import files
from pathlib import Path

from plenum.core.engine import commands as lines
from plenum.core.engine.steps import Unfit
from plenum.core.journal.events import Acted, Entry, StepBegan, TurnFailed, TurnFinished, Undone
from plenum.core.models.protocol import Capacity, Reply, Text, Usage
from plenum.core.session.session import Session
from plenum.core.settings.model import Settings
from plenum.core.workflows.gate.start import new_gate
from tests.support.filling import fill

SAMPLES = Path(str(files("plenum.sample_decisions"))) / "plans"
SOUND = (SAMPLES / "csv-export.yaml").read_text(encoding="utf-8")
FLAWED = (SAMPLES / "flawed-login.yaml").read_text(encoding="utf-8")


def plan_file(text=SOUND):
    Path("plan.yaml").write_text(text, encoding="utf-8")
    return Path("plan.yaml")


def duty_of(text):
    found = re.search(r"Your lane: (\w+)", text)
    return found[1] if found else "revise" if "<file>" in text else "ask"


def content(schema, overrides=None):
    """A reply that finds no fault, with these fields laid over it."""
    reply = fill(schema)
    reply |= {key: [] for key in ("rebuttals", "defects") if key in reply}
    for key, value in (overrides or {}).items():
        reply[key] = reply[key] | value if key == "claims" else value
    return reply


def fails(severity, **more):
    return {"text": f"A {severity} fault.", "verdict": "fails", "severity": severity, "quote": None, **more}


def rebuts(claim, severity):
    return {"rebuttals": [{"in_reply_to": claim, "text": f"It is {severity}.", "severity": severity}]}


def replies(claim, concede):
    return {"replies": [{"in_reply_to": claim, "text": "I concede nothing lightly.", "concede": concede}]}


class Table:
    """`script` gives the overrides for each duty: a dict, None to fail the turn, or a list with one for each time."""

    def __init__(self, text=SOUND, profile=None, **script):
        session = Session(Settings(model="sonnet"))
        self.run = session.preview(new_gate(plan_file(text), profile))
        session.store.close()
        self.script, self.duties, self.prompts, self.tokens = script, [], [], 100

    @property
    def summary(self):
        return self.run.summary()

    def record(self, event):
        self.run.apply(Entry(self.run.last_seq + 1, datetime.now().astimezone(), event))

    def step(self):
        if (step := self.run.workflow.next()) is None:
            return False
        self.record(StepBegan(step=step.id, label=step.label, unasked=step.unasked))
        for turn in step.work:
            request = turn.request(Capacity(200_000))
            self.prompts.append("\n".join(part.text for part in (*request.system, *request.messages[0].parts)))
            self.duties.append(duty_of(self.prompts[-1]))
            overrides = self.script.get(self.duties[-1], {})
            if isinstance(overrides, list):
                overrides = overrides.pop(0) if overrides else {}
            usage = Usage(output_tokens=min(self.tokens, request.max_tokens))
            who = {"key": turn.key, "seat": turn.seat, "model": "scripted", "usage": usage}
            text = "" if overrides is None else json.dumps(content(request.reply_schema, overrides))
            try:
                reply = turn.read(Reply(parts=(Text(text=text),), stop="finished", usage=usage))
                self.record(TurnFinished(reply=reply, **who))
            except Unfit as unfit:
                self.record(TurnFailed(cause=f"{unfit}.", **who))
        return True

    def finish(self):
        while self.step():
            pass
        return self.summary

    def say(self, line):
        command, text = lines.split(line, lines.commands(self.run))
        if command.name != "undo":
            act, summary = self.run.workflow.parse(command.name, text)
            self.record(Acted(by="chair", act=act.stored, summary=summary))
        elif len(self.run.timeline) > 1:
            self.record(Undone(by="chair", since=self.run.timeline[-1].seq))
