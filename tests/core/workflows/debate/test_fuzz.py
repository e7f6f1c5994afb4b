"""Any input line gets an act or advice, and any words from seats or people leave the record whole."""

import asyncio
import contextlib
import random
import re
import tempfile
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from plenum.core.engine import commands as lines
from plenum.core.engine.board import METER, OUTCOME
from plenum.core.errors import BadInput
from plenum.core.formats.framing.read import parse_framing
from plenum.core.journal.events import Acted, Entry
from plenum.core.models.protocol import ModelError
from plenum.core.text.plain import one_line
from tests.core.workflows.debate.test_one_page import wordy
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
    *("abstain", "2027-02-01", "2027-02-30", "0000-1-1"),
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


MEETING = [
    *("/for B We know it", "/against A It is slow", "/for H1 It is both", "/note Late", "/people Ops, Sales"),
    *(f"/challenge c{number} Not so" for number in (1, 2, 5, 20)),
    *("/vote Ops B: We know it", "/vote Sales abstain: No view", "/vote Guest H1", "/hands A=2 C=0", "/reveal"),
    *("/fact Load doubled", "/strike c1 Wrong", "/option Files", "/seat add cost", "/seat drop security"),
    *("/weight Speed 80", "/answer q1 Yes", "/retry all", "/undo", "/action Ops 2027-02-01 Try it"),
]
CLOSING = ["/decide accept", "/decide C We know it", "/decide defer", "/amend Only in part", "/review 2027-06-01"]


@pytest.mark.parametrize("seed", range(2))
async def test_at_any_point_of_any_meeting_the_board_and_its_details_and_the_record_can_be_shown(seed):
    dice = random.Random(seed)

    def answer(call):
        if dice.random() < 0.1:
            raise ModelError("The model is away.")
        return wordy(call.schema, dice)

    _, engine = seated(answer, rounds=2 + seed % 2)
    for moment in range(36):
        if moment % 4 == 3:
            engine.retry() if engine.halt else engine.advance()
        else:
            with contextlib.suppress(BadInput):
                engine.say(dice.choice(CLOSING if engine.view().outcome() and dice.random() < 0.6 else MEETING))
        await engine.settle()
        for view in (engine.run.view("chair"), engine.run.view("room")):
            board = view.board()
            assert [card.choice.id for card in board.cards] == list(view.state.options)
            shown = [*board.standing, board.notice, *(each for card in board.cards for each in card.lines)]
            shown += board.page.blocks if board.page else ()
            assert all(view.details(ref) for ref in {METER, OUTCOME, *(each.ref for each in shown if each.ref)})
            over = bool(view.outcome()) and not board.hidden
            assert bool(view.handout("page")) == bool(view.handout("minutes")) == over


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
    titles = [text.content for it, text in pairwise(tokens) if it.type == "heading_open" and it.tag in ("h1", "h2")]
    # It is left out when no claim about another option stands.
    assert [title for title in titles if title != "Pros and Cons of the Options"] == [
        *("Event storage", "Context and Problem Statement", "Decision Drivers"),
        *("Considered Options", "Decision Outcome", "More Information"),
    ]
    state, again = run.workflow.state, parse_framing(record, "record.md")
    assert [(option.name, option.detail) for option in again.options] == [
        (option.name, option.detail) for option in state.options.values()
    ]
    assert again.constraints == tuple(state.constraints.values())
    assert (again.question, again.criteria) == (state.question, state.criteria)
    assert again.context.endswith(f"* {one_line(state.claims['c1'].text)}")
