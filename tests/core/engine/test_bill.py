"""What runs are billed by a service that follows the prompt cache's rules, and the caps that bound it."""

import json
from pathlib import Path

import pytest

from plenum.core.engine import warming
from plenum.core.engine.spend import Reserve
from plenum.core.formats.framing.read import parse_framing
from plenum.core.session.session import Flags, Session
from plenum.core.settings.model import Settings
from plenum.core.workflows.debate.estimate import estimate
from plenum.core.workflows.debate.start import DebateFlags, new_debate
from tests.core.engine.test_engine import serving
from tests.core.models.asking import BALLOT, asking
from tests.support import gates, reviews
from tests.support.bulk import prose, wordy
from tests.support.repository import commit
from tests.support.service import Fail, Say, billed, fill
from tests.support.table import FRAMING, asked, seat_of, until

EVIDENCE = 17_500
"""The tokens of `notes`."""


@pytest.fixture
def notes():
    Path("notes.txt").write_text(prose(), encoding="utf-8")
    return "notes.txt"


def opening(session, *evidence):
    flags = DebateFlags(evidence=evidence)
    return new_debate(parse_framing(FRAMING, "framing.md"), session.settings, flags)


def writers(calls):
    return [call for call in calls if call.usage.get("cache_creation_input_tokens", 0) >= EVIDENCE]


def test_a_debate_pays_for_its_evidence_once(plenum, claude, notes):
    claude.latency, claude.answer = 0.05, wordy
    assert plenum.debate("--evidence", notes).json["status"] == "decided"
    assert writers(claude.calls) == claude.calls[:1]
    assert billed(claude.calls) <= 0.25


@pytest.mark.parametrize("large", [False, True])
def test_the_estimate_of_the_input_is_close_to_its_bill(plenum, claude, notes, large):
    session = Session(Settings(prices={"sonnet": {"input": 2, "output": 0}}))
    expected = estimate(session.preview(opening(session, *[notes] * large)), session.models)
    session.store.close()
    claude.latency, claude.answer = 0.05, wordy
    usage = plenum.debate(*["--evidence", notes] * large).json["usage"]
    assert expected.calls == usage["calls"]
    # The test server counts four characters to a token, and Claude about 2.5.
    billed = usage["cost_usd"] - usage["output_tokens"] * 10 / 1e6
    assert 0.8 * billed < expected.cost < billed * 4 / 2.5


def test_when_the_first_call_fails_another_warms_the_cache(plenum, claude, notes):
    claude.latency = 0.05
    claude.answer = lambda call: Fail(400, "Not this one") if call is claude.calls[0] else None
    plenum.debate("--evidence", notes, "--steps", 1)
    assert (len(claude.calls), writers(claude.calls)) == (4, [claude.calls[1]])


@pytest.mark.parametrize("large", [False, True])
async def test_no_seat_waits_for_a_small_prefix_nor_long_for_a_silent_call(claude, notes, monkeypatch, large):
    monkeypatch.setattr(warming, "LONGEST_WAIT", 0.05 if large else 600)
    claude.latency = 600
    session = Session(Settings())
    engine = session.start(opening(session, *[notes] * large), Flags())
    async with serving(engine):
        engine.advance()
        await until(lambda: len(claude.calls) == 4)
    session.store.close()
    assert len({seat_of(call) for call in claude.calls}) == 4


async def test_in_a_meeting_the_evidence_outlasts_a_long_talk(claude, notes):
    session = Session(Settings())
    engine = session.start(opening(session, notes), Flags(meeting=True))
    async with serving(engine):
        await until(lambda: engine.ahead == "ready")
        claude.skipped = 1_200
        engine.advance()
        await until(lambda: len(claude.calls) == 8 and engine.ahead == "ready")
    session.store.close()
    assert writers(claude.calls) == claude.calls[:1]
    assert engine.run.spend.usage.hour_write_tokens == claude.calls[0].for_an_hour >= EVIDENCE


def test_reviewers_share_the_diff(plenum, claude, monkeypatch):
    commit(folder := reviews.feature(), {"shop/notes.txt": prose()}, "Add notes")
    monkeypatch.chdir(folder)
    claude.latency, claude.answer = 0.05, reviews.reviewing()
    assert plenum("review", "--json").code == 0
    assert (len(claude.calls), writers(claude.calls)) == (3, claude.calls[:1])


def test_a_gate_pays_for_its_plan_once(plenum, claude):
    claude.answer = lambda call: gates.content(call.schema)
    plan = gates.plan_file(gates.SOUND.replace("title: ", f"title: {' '.join(prose(9_000).split())} ", 2))
    plenum("gate", plan, "--profile", "standard", "--json")
    assert len(claude.calls) >= 14
    assert all(call.usage["cache_read_input_tokens"] > 2_000 for call in claude.calls[2:])


def test_a_cut_reply_is_asked_for_again_with_a_higher_cap(plenum, claude):
    claude.answer = lambda call: Say("", stop="max_tokens") if call.body["max_tokens"] < 20_000 else None
    plenum.debate("--steps", 1)
    assert sorted(call.body["max_tokens"] for call in claude.calls) == [10_000] * 4 + [20_000] * 4


def test_only_the_try_after_prose_is_held_to_a_format_and_its_history_is_unchanged(plenum, claude):
    claude.answer = lambda call: None if call.format or seat_of(call) != "security" else "I cannot decide."
    plenum.debate("--steps", 1)
    first, second = asked(claude, seat="security")
    assert [call for call in claude.calls if call.format] == [second]
    assert second.text.startswith(first.text) and not any("cache_control" in block for block in second.blocks)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [("words " * 5_000, 12_000), ("東京" * 5_000, 20_000), ("да " * 5_000, 15_000), ("7," * 5_000, 10_000)],
    ids=["English", "Japanese", "Russian", "digits"],
)
def test_the_worst_case_allows_for_dense_text_and_the_schema(text, tokens):
    plain, shaped = (Reserve.for_call(asking(text, reply_schema=schema), None) for schema in (None, BALLOT))
    assert tokens < plain.tokens < shaped.tokens - 100


def test_evidence_that_fits_is_not_refused_for_its_worst_case(plenum, claude, notes):
    claude.context_tokens = 38_000
    assert plenum.debate("--evidence", notes).json["status"] == "decided"


@pytest.mark.parametrize(
    ("said", "calls"),
    [
        ("Here is my position: WHOLE Thank you.", 4),
        ('I abstain, and will not say {"ranking": ["A"]}.', 8),
        ("Say WHOLE or WHOLE", 8),
    ],
)
def test_one_whole_reply_among_sentences_needs_no_second_call(plenum, claude, said, calls):
    claude.answer = lambda call: said.replace("WHOLE", json.dumps(fill(call.schema)))
    plenum.debate("--steps", 1)
    assert len(claude.calls) == calls
