from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plenum.core.formats.framing.model import Criterion
from plenum.core.workflows.debate.criteria import CriteriaTable, reweighted
from plenum.core.workflows.debate.tally import Ballot, Tally


def tally(*histories, options="ABC", claims=("c1",)):
    """Each history is a seat's ballots, such as `"ABC BAC:c1"`."""
    cast = [[word.partition(":") for word in history.split()] for history in histories]
    ballots = {f"seat{n}": [Ballot(tuple(r), why or None) for r, _, why in each] for n, each in enumerate(cast)}
    return Tally(list(options), ballots, claims)


def table(weights, **scores):
    return CriteriaTable.of([Criterion(name=f"k{n}", weight=w) for n, w in enumerate(weights)], scores, [scores])


def test_the_head_to_head_winner_leads_without_the_most_first_choices():
    counted = tally(*["ABC"] * 3, *["BCA"] * 2, *["CBA"] * 2)
    assert (counted.leader, counted.support("B"), counted.seats) == ("B", 2, 7)
    assert [counted.borda(option) for option in "ABC"] == [6, 9, 6]


def test_a_seat_that_came_over_unexplained_is_not_earned():
    counted = tally("ABC ABC", "ABC ABC", "BAC ABC:c1", "CAB ABC", "BCA BCA")
    assert (counted.leader, counted.support("A"), counted.blind("A"), counted.earned("A")) == ("A", 4, 2, 3)


def test_the_first_criterion_tips_the_worked_case_at_34_4_percent():
    scored = table([0.3, 0.4, 0.3], A=[2, 4, 5], B=[5, 2, 4])
    assert (scored.total("A"), scored.total("B")) == (Fraction("3.7"), Fraction("3.5"))
    assert f"{scored.tips_at(0):.1%}" == "34.4%"


def test_an_option_that_is_better_on_everything_has_no_tipping_weight():
    scored = table([0.5, 0.5], A=[5, 4], B=[2, 3])
    assert [scored.tips_at(0), scored.tips_at(1)] == [None, None]


def test_borda_settles_a_cycle_and_a_tie_has_no_leader():
    assert tally("ABC", "BCA", "CAB").leader is None
    assert tally("ABC", "ABC", "ABC", "BCA", "BCA", "CAB", "CAB").leader == "A"


def test_options_left_out_tie_for_last():
    counted = tally("B")
    assert [counted.borda(option) for option in "ABC"] == [0, 2, 0]
    assert counted.prefer("A", "C") == counted.prefer("C", "A") == 0


def test_a_move_stays_unearned_through_later_ballots_and_a_struck_claim_earns_nothing():
    assert tally("BAC ABC ABC:c1").earned("A") == 0
    assert tally("BAC ABC:c9").earned("A") == 0
    assert tally("BAC ABC:c1 ABC").earned("A") == 1


@pytest.mark.parametrize(
    ("histories", "blocking", "absent", "ceiling"),
    [
        (["ABC"] * 3, 0, 0, "high"),
        (["ABC", "ABC", "BAC"], 0, 0, "medium"),
        (["ABC"] * 3 + ["BAC"], 0, 0, "high"),
        (["ABC"] * 4, 1, 0, "medium"),
        (["ABC"] * 4 + [""], 0, 1, "medium"),
        (["ABC", "ABC", "BAC ABC", "BAC ABC"], 0, 0, "low"),
    ],
)
def test_code_sets_the_ceiling_on_confidence(histories, blocking, absent, ceiling):
    assert tally(*histories).ceiling("A", blocking, absent) == ceiling


rankings = st.tuples(st.permutations("ABCD"), st.integers(1, 4)).map(lambda pair: "".join(pair[0][: pair[1]]))
histories = st.lists(st.lists(rankings, max_size=3).map(" ".join), min_size=2, max_size=9)


@given(histories, st.randoms())
def test_no_figure_depends_on_the_order_of_seats_or_options(seats, random):
    one = tally(*seats, options="ABCD")
    other = tally(*random.sample(seats, len(seats)), options=random.sample("ABCD", 4))
    assert one.leader == other.leader
    assert 0 <= one.earned(one.leader) == other.earned(one.leader) <= one.support(one.leader) <= len(one.latest)
    assert one.quorum == (3 * len(one.latest) >= 2 * len(seats))


@given(histories)
def test_an_option_with_two_thirds_of_first_choices_always_leads(seats):
    counted = tally(*seats, options="ABCD")
    assert all(counted.leader == option for option in "ABCD" if 3 * counted.support(option) >= 2 * len(seats))


scores = st.lists(st.integers(1, 5), min_size=3, max_size=3)


@given(scores, scores, st.lists(st.integers(1, 9), min_size=3, max_size=3), st.integers(0, 2))
def test_the_top_two_are_level_at_a_tipping_weight(first, second, shares, index):
    before = table([share / sum(shares) for share in shares], A=first, B=second)
    if (tip := before.tips_at(index)) is not None:
        after = CriteriaTable(reweighted(before.criteria, index, tip), before.means)
        assert float(after.total("A")) == pytest.approx(float(after.total("B")), abs=1e-4)
