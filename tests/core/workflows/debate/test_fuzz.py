"""Any input line gets an act or advice, and any words from seats or people leave the record whole."""

import asyncio
import contextlib
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from plenum.core.engine import commands as lines
from plenum.core.errors import BadInput
from plenum.core.formats.framing.read import parse_framing
from plenum.core.journal.events import Acted, Entry
from plenum.core.text.plain import one_line
from tests.support.table import seated, step

WORDS = [
    *("add", "drop", "rename", "all", "accept", "defer", "--by", "security", "facilitator", "Speed", "Postgres"),
    *(
        "A",
        "b",
        "H1",
        "Z",
        "c1",
        "C999",
        "1",
        "0",
        "40",
        "0.5",
        "1,5",
        "100%",
        "²",
        "٣",
        "9" * 5000,
        "A=1",
        "A  1 " * 40,
    ),
    *(" ", " ", " ", " ", "\n", ":", ": ", ",", "=", '"', "'", "@", "/", "\x00", "\ud800", "東京", "İ", "ß"),
]
MARKS = [
    *("\n", "\n\n", "\n# ", "\n## Decision Outcome\n", "\n* ", "\n---\n", "\n===\n", "\n```\n", "```", "~~~", "    "),
    *("<script>", "<!--", "-->", "![a](b)", "[a](b)", "[a]: b", "&amp;", "**", "_", "`", "|", "\\", "#", ">", "1. "),
    *(
        "A: ",
        "Option 1: ",
        "Postgres",
        "None",
        "(40%)",
        ": ",
        " - ",
        " ",
        "word",
        "東京",
        "\x1b[2J",
        "\ufeff",
        "\u2028",
    ),
]
hostile = st.lists(st.sampled_from(MARKS), min_size=1, max_size=6).map("".join)
QUIET = settings(suppress_health_check=list(HealthCheck))


@pytest.mark.parametrize("steps", [0, 1, 5])
def test_any_line_gives_an_act_that_folds_or_else_advice(steps):
    session, engine = seated()
    asyncio.run(step(engine, steps))
    run = engine.run
    known = [command for command in run.workflow.commands() if command.name != "evidence"]

    @settings(QUIET, max_examples=250)
    @given(st.sampled_from(known), st.lists(st.sampled_from(WORDS), max_size=5), st.sampled_from(["", " "]))
    def holds(command, words, joint):
        try:
            found, text = lines.split(f"{command.usage.split()[0].replace('SEAT', '')} {joint.join(words)}", known)
            act, summary = run.workflow.parse(found.name, text)
        except BadInput as error:
            assert str(error).endswith((".", "?"))
            return
        workflow = run.fresh_workflow()
        workflow.apply(Entry(run.last_seq + 1, run.started_at, Acted(by="chair", act=act.stored, summary=summary)))
        found = workflow.summary()
        assert all(option["name"] for option in found["options"])
        assert sum(criterion["weight"] for criterion in found["criteria"]) == pytest.approx(1)

    holds()
    engine.release()
    session.store.close()


def saying(words, schema):
    if "anyOf" in schema:
        return saying(words, schema["anyOf"][0])
    if "enum" in schema:
        return schema["enum"][0]
    if "properties" in schema:
        return {name: saying(words, field) for name, field in schema["properties"].items()}
    return [saying(words, schema["items"])] if "items" in schema else words if schema["type"] == "string" else False


async def chaired(words):
    def answer(call):
        return saying(words, call.schema) | {"ranking": ["H1", "A"]}

    session, engine = seated(answer)
    for line in ("/fact", "/constraint", "/option", "/option Other:", "@1", None, "/decide B"):
        if line is None:
            engine.run_on()
        else:
            with contextlib.suppress(BadInput):
                engine.say(f"{line} {words}")
        await engine.settle()
    await engine.close()
    session.store.close()
    return engine.run


@settings(QUIET, max_examples=25)
@given(hostile.filter(lambda words: re.search(r"[^\W_]", words)))
@example("Postgres")
@example("Option 1: [a](b)")
def test_whatever_is_said_the_record_keeps_its_shape_and_reads_back(words):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        run = asyncio.run(chaired(words))
        record = Path(run.summary()["record"]).read_text(encoding="utf-8")
    tokens = MarkdownIt().enable("table").parse(record.split("\n---\n", 1)[1])
    kinds = {each.type for token in tokens for each in [token, *(token.children or ())]}
    assert not kinds & {"html_block", "html_inline", "image", "link_open", "fence", "code_block", "hr"}
    assert sum(token.type == "heading_open" and token.tag in ("h1", "h2") for token in tokens) == 7
    state, again = run.workflow.state, parse_framing(record, "record.md")
    assert [(option.name, option.detail) for option in again.options] == [
        (option.name, option.detail) for option in state.options.values()
    ]
    assert again.constraints == tuple(state.constraints.values())
    assert (again.question, again.criteria) == (state.question, state.criteria)
    assert again.context.endswith(f"* {one_line(state.claims['c1'].text)}")
