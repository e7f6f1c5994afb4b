"""The record as someone who missed the meeting reads it, the minutes, the pre-read, and the plan that follows."""

import random
import re
from pathlib import Path

import pytest

from plenum.core.formats.export.pages import as_html, as_markdown
from plenum.core.formats.framing.read import parse_framing
from plenum.core.formats.records import revisit_triggers
from plenum.core.workflows.plan.briefs import brief_from
from tests.support.table import FRAMING, seat_of, seated, step, step_of, voting

WORDS = "the load test ran at 4,100 writes a second so it is no safe guide to our peak (c2) as x1 shows".split()  # noqa: SIM905
LENGTHS = {"point": 90, "name": 48, "rationale": 700, "guidance": 160, "metrics": 160, "triggers": 160}
AMENDMENT = "Postgres, but only if the January replay holds 8,500 writes a second"


def wordy(schema, dice, name=""):
    """A reply with every list full and every text as long as it may be."""
    if "anyOf" in schema:
        return wordy(schema["anyOf"][0], dice, name)
    if "enum" in schema:
        return dice.choice(schema["enum"])
    if name == "ranking":
        return dice.sample(schema["items"]["enum"], len(schema["items"]["enum"]))
    if "properties" in schema:
        return {key: wordy(field, dice, key) for key, field in schema["properties"].items()}
    if "items" in schema:
        return [wordy(schema["items"], dice, name) for _ in range(min(schema.get("maxItems", 3), 4))]
    if schema["type"] == "string":
        return " ".join(dice.choices(WORDS, k=200))[: LENGTHS.get(name, 300)].rpartition(" ")[0]
    return dice.random() < 0.3 if schema["type"] == "boolean" else 1


async def say(engine, *lines):
    for line in lines:
        engine.say(line)
        await engine.settle()


async def finish(engine):
    engine.run_on()
    await engine.settle()


def record(engine):
    return Path(engine.run.summary()["record"]).read_text(encoding="utf-8")


@pytest.mark.parametrize(("seed", "rounds", "people"), [(1, 2, 2), (2, 4, 20)])
async def test_however_long_the_debate_the_record_is_one_page_that_opens_with_what_matters(seed, rounds, people):
    dice = random.Random(seed)
    seats = ",".join(f"seat-{letter}" for letter in "abcdefghi")
    _, engine = seated(lambda call: wordy(call.schema, dice), perspectives=seats, rounds=rounds)
    await finish(engine)
    votes = [f"/vote Guest{n} {'BCA'[n % 3]}: {'it is what we know best and ' * 6}" for n in range(people)]
    actions = [f"/action Owner{n} 2099-02-01 Build replay number {n} from last year's traffic" for n in range(3)]
    await say(engine, *votes, "/reveal", "/decide A We can run it --by Chair", f"/amend {AMENDMENT}", *actions)
    text = record(engine)
    assert len(as_markdown(engine.run, "minutes").split()) > 10_000
    assert len(text.split()) <= 1000 + len(FRAMING.split())
    opening = " ".join(text.split()[:350])
    wanted = ["Decided: A, Postgres", "by Chair", "We can run it", AMENDMENT, "Guest0", "(AI)", "replay number 2 from"]
    assert [part for part in wanted if part not in opening] == []
    assert not re.findall(r"\b(?:[cxq]\d+|blind|earned|Borda)\b", text)
    again, given = parse_framing(text, "record.md"), parse_framing(FRAMING, "framing.md")
    assert (again.options[:3], again.constraints, again.context) == (given.options, given.constraints, given.context)
    assert revisit_triggers(text)


async def test_an_id_in_prose_is_dropped_or_explained_and_a_conceded_claim_is_no_pro():
    def answer(call):
        if step_of(call) == "positions" and seat_of(call) != "facilitator":
            return {"arguments": [{"text": f"Cheap says {seat_of(call)}"}]}
        if step_of(call) == "respond" and "answers" in call.schema["properties"]:
            asked = call.schema["properties"]["answers"]["items"]["properties"]["to"]["enum"]
            return {"answers": [{"to": id, "response": "True", "gives_up_claim": True} for id in asked]}
        return {"rationale": "It is quick (c1, c2) on a c5.xlarge (in Ohio). We doubt c1.", "hybrids": []}

    _, engine = seated(answer)
    await step(engine, 1)
    await say(engine, "/challenge c1 Nobody priced it")
    await finish(engine)
    first = engine.run.workflow.state.claims["c1"]
    assert (first.status, first.stance) == ("conceded", "for")
    assert f'It is quick on a c5.xlarge (in Ohio). We doubt the conceded claim "{first.text}".' in record(engine)
    assert f"because {first.text}" not in record(engine) + as_markdown(engine.run, "minutes")


async def test_the_minutes_hold_what_people_said_and_a_plan_starts_from_what_they_decided():
    session, engine = seated(voting(security="ABC", performance="ABC", simplicity="BAC"))
    await say(engine, "/against B Nobody here has run it", "/note Lunch came late")
    await finish(engine)
    await say(engine, "/vote Guest C: It is the fastest", "/reveal", "/decide accept", f"/amend {AMENDMENT}")
    await say(engine, "/action Platform 2099-02-01 Build the replay")
    said = ["Nobody here has run it", "security agrees", "Lunch came late", "It is the fastest", AMENDMENT]
    for minutes in (as_markdown(engine.run, "minutes"), as_html(engine.run, "minutes")):
        assert [part for part in [*said, "by 2099-02-01: Build the replay"] if part not in minutes] == []
    assert "Lunch" not in record(engine)
    risks = brief_from(record(engine), None).risks
    assert risks[0] == "Dissent: Guest, for C (ClickHouse): It is the fastest" and "simplicity (AI)" in risks[1]
    lead = session.start(engine.run.workflow.next_run("plan", session.settings))
    told = repr(lead.due().work[0].request(session.models.capacity))
    assert all(part in told for part in (AMENDMENT, "Build the replay", "The people amended", "Start from those"))


async def test_the_pre_read_is_the_same_before_and_after_the_debate_and_holds_no_dossier():
    Path("shared.md").write_text("```\nAll may read <b>this</b>\n```", encoding="utf-8")
    Path("own.md").write_text("Only one seat knows", encoding="utf-8")
    _, engine = seated(evidence=["shared.md", "security=own.md"])
    before = as_markdown(engine.run, "pre-read"), as_html(engine.run, "pre-read")
    await finish(engine)
    await say(engine, "/vote Guest C", "/reveal", "/decide accept")
    assert (as_markdown(engine.run, "pre-read"), as_html(engine.run, "pre-read")) == before
    for text in before:
        assert all(part in text for part in ("Where should we store", "C: ClickHouse", "under 200 ms", "All may read"))
        assert "Only one seat" not in text
    assert "<b>" not in before[1]


def test_export_takes_a_journal_and_refuses_flags_that_contradict(plenum, claude):
    done = plenum.debate()
    plenum("export", "-o", "meeting.jsonl")
    assert plenum("export", "meeting.jsonl").out == done.record
    assert "Ballots by round" in plenum("export", "meeting.jsonl", "--full").out
    for flags in (["--full"], ["--format", "jsonl"]):
        refused = plenum("export", "--pre-read", *flags)
        assert (refused.code, refused.out) == (2, "")
