"""What a review tells its seats and the person fits the case in hand."""

import asyncio

import pytest

from plenum.core.engine.board import Bar
from plenum.core.repository.sandbox import find_sandbox
from plenum.core.session.session import Session
from plenum.core.settings.load import load_settings
from plenum.core.workflows.review.handover import Intent
from plenum.core.workflows.review.start import ReviewFlags, new_review
from tests.support.reviews import EMPTY, INJECTION, PROVEN, asked, feature, handed_in, reviewing, runnable


def board_of(**flags):
    session = Session(load_settings())
    engine = session.start(new_review(["main..feature"], session.settings, ReviewFlags(**flags)))
    engine.run_on()
    return asyncio.run(session.drive(engine, chain=False)).run.workflow.board()


def test_a_later_pass_is_told_to_look_elsewhere(claude, plenum):
    feature()
    claude.answer = reviewing()
    plenum("review", "--audit")
    assert ["a further pass" in call.text for call in asked(claude, "find", "security")] == [False, True]


@pytest.mark.parametrize("found", [[EMPTY], [EMPTY, INJECTION]])
def test_the_lead_hears_of_duplicates_only_if_it_can_name_one(claude, plenum, found):
    feature()
    claude.answer = reviewing(correctness=found)
    plenum("review")
    [call] = asked(claude, "rule")
    assert ("second's same_as" in call.text) == ("same_as" in str(handed_in(call))) == (len(found) > 1)


def test_a_build_is_named_by_its_plan_and_a_finder_does_not_agree_with_itself(claude):
    feature()
    claude.answer = reviewing(correctness=[EMPTY])
    board = board_of(intent=Intent(title="The whole feature"))
    assert board.question.endswith("· The whole feature")
    [credit] = [block.text for block in board.page.blocks if "Found by" in block.text]
    finder, others = credit.split("Agreed:")
    assert "correctness" in finder and "correctness" not in others and "security" in others


@pytest.mark.skipif(not find_sandbox().name, reason="Reviewers run code only in a sandbox.")
def test_a_reproduced_finding_is_not_shown_as_short_of_agreement(claude):
    runnable()
    claude.answer = reviewing(correctness=[PROVEN])
    assert [row for row in board_of(trust=True).meter.rows if isinstance(row, Bar)] == [Bar("reproduced", 1, 1)]
