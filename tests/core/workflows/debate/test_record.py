"""What the synthesis is told, what the record says, and where it goes."""

import json
from pathlib import Path

import pytest

from plenum.core.errors import BadInput
from plenum.core.formats.export.pages import as_markdown
from plenum.core.formats.framing.read import parse_framing
from tests.support.table import FRAMING, asked, seated, step, step_of


def record(engine):
    return Path(engine.run.summary()["record"]).read_text(encoding="utf-8")


async def test_the_facilitator_hears_each_claim_about_a_hybrid_before_it_sums_up():
    late = {"claims": [{"stance": "against", "option": "H1", "text": "Two stores to patch"}]}
    session, engine = seated(lambda call: late if step_of(call) == "ballot" else None, rule="synthesis")
    await step(engine, 5)
    (synthesis,) = asked(session.models, "synthesis")
    assert synthesis.text.count("against H1: Two stores to patch") == 3


async def test_an_argument_is_listed_once_with_the_side_that_it_is_on():
    def answer(call):
        blind = {"arguments": [{"text": "Known"}], "concerns": [{"option": "A", "text": "Slow"}]}
        return blind if step_of(call) == "positions" else {"winning": ["c1"], "against": ["c1", "c2"]}

    _, engine = seated(answer)
    await step(engine, 5)
    won, against = as_markdown(engine.run, "minutes").split("### Arguments that won")[1].split("###")[:2]
    assert ("for A: Known (c1" in won, "c2" in won) == (True, False)
    assert ("against A: Slow (c2" in against, "c1" in against) == (True, False)


async def test_a_short_graded_debate_records_each_grade_the_challenges_whole_and_what_is_agreed():
    _, engine = seated(rounds=2, rule="evidence")
    await step(engine, 4)
    text = as_markdown(engine.run, "minutes")
    assert all(part in text for part in ("counts +1", "Would be persuaded by: Sample", "* Sample agreement 1"))


async def test_nine_options_with_long_details_and_a_hybrid_read_back():
    detail = "Fast.\n\n* Good, because `a_b` < 1\n\n```\n## Options\n* A: not one\n```"
    framing = json.dumps(
        {"question": "Which?", "options": [{"name": f"Store {n}", "detail": detail} for n in range(9)]}
    )
    _, engine = seated(framing=f"---\n{framing}\n---\n")
    engine.run_on()
    await engine.settle()
    again = parse_framing(record(engine), "record.md")
    assert [(each.name, each.detail) for each in again.options] == [(f"Store {n}", detail) for n in range(9)]
    assert "Also considered:\n- Sample name 1" in again.context


@pytest.mark.parametrize(
    ("title", "kept"),
    [
        ("18. Job handling", "Job handling"),
        ("ADR-0018: Job handling", "Job handling"),
        ("[ADR 18] Job handling", "Job handling"),
        ("0018 - Job handling", "Job handling"),
        ("3 regions or 5", "3 regions or 5"),
    ],
)
def test_a_record_that_is_debated_again_loses_its_old_number(title, kept):
    _, engine = seated(framing=f"# {title}\n## Status\nAccepted\n## Context\nSlow.\n## Decision\nWe queue.\n")
    assert engine.run.started.title == kept


def test_a_record_with_nowhere_to_go_is_refused_before_the_debate():
    Path("decisions").write_text("A file", encoding="utf-8")
    with pytest.raises(BadInput, match="--out"):
        seated()


def test_the_link_to_a_later_record_is_kept_from_the_seats():
    linked = FRAMING + "\n## Notes\nSome.\n\nRevisited on 2026-03-09 in [0002-use-mongo.md](0002-use-mongo.md).\n"
    assert "use-mongo" not in parse_framing(linked, "0001.md").model_dump_json()


def test_a_revisit_at_which_no_seat_sat_leaves_the_earlier_record_unlinked(plenum, claude):
    Path("old.md").write_text(FRAMING, encoding="utf-8")
    claude.answer = lambda call: {"ranking": []}
    assert plenum("revisit", "old.md", "--json").json["status"] == "no_quorum"
    assert Path("old.md").read_text(encoding="utf-8") == FRAMING
