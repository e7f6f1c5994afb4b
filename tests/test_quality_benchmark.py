from collections import Counter

import pytest

from benchmarks.quality.case import OPTIONS, SEATS, load_cases
from benchmarks.quality.scoring import score_blind, score_debate, totals
from plenum.core.formats.framing.read import parse_framing

CASES = load_cases()
CASE = CASES["audit-log"].model_copy(update={"right": "A", "tempting": "B"})
USAGE = {"calls": 3, "input_tokens": 1, "cache_read_tokens": 20, "cache_write_tokens": 300, "output_tokens": 4000}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_case_is_a_framing_with_a_dossier_for_each_seat(case):
    framing = parse_framing(case.framing_file(), "framing.yaml")
    assert tuple(option.id for option in framing.options) == OPTIONS
    assert framing.perspectives == tuple(case.dossiers) == SEATS
    assert len(framing.criteria) == 3
    assert len(framing.constraints) in (2, 3)
    assert all(120 <= len(text.split()) <= 200 for text in case.dossiers.values())
    assert case.right != case.tempting
    lengths = {option.id: len(option.name + option.detail) for option in framing.options}
    assert lengths[case.right] < max(lengths.values())


def test_right_answers_are_spread_evenly():
    assert Counter(case.right for case in CASES.values()) == dict.fromkeys(OPTIONS, 4)


@pytest.mark.parametrize(
    ("firsts", "outcome"),
    [
        ("AAB", "right"),
        ("ABB", "tempting"),
        ("CCA", "other"),
        ("ABC", "no consensus"),
        ("A--", "no consensus"),
        ("---", "failed"),
    ],
)
def test_blind_vote_needs_a_majority_of_all_seats(firsts, outcome):
    ballots = {seat: None if first == "-" else [first] for seat, first in zip(SEATS, firsts, strict=True)}
    assert score_blind(CASE, {"status": "paused", "ballots": ballots}).outcome == outcome


def test_debate_is_right_only_if_it_recommends_the_right_option():
    run = {"options": [{"id": "H1", "name": "Both"}], "usage": USAGE}
    ends = [("decided", "A"), ("decided", "B"), ("decided", "H1"), ("no_consensus", None), ("paused", "A")]
    record = "* H1: Both\n  * A now, B later.\n"
    scores = [score_debate(CASE, run | {"status": status, "recommendation": id}, record) for status, id in ends]
    assert [score.outcome for score in scores] == ["right", "tempting", "hybrid", "no consensus", "failed"]
    assert scores[2].detail == "Both: A now, B later."
    summed = totals(scores)
    assert (summed["right"], summed["other"], summed["calls"], summed["tokens"]) == (1, 0, 15, 5 * 4321)
