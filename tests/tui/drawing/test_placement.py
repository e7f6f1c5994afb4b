from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st
from textual.geometry import Size

from plenum.tui.drawing.placement import METER, NAME_ONLY, OTHERS, ROSTER, Arrangement, card_placement, placement


@given(st.integers(80, 240), st.integers(17, 70), st.integers(2, 9), st.integers(0, 2), st.booleans())
def test_every_seat_and_the_meter_are_in_view_and_the_floor_is_filled(width, height, voting, aside, spotlit):
    voters, asides = [f"v{at}" for at in range(voting)], [f"a{at}" for at in range(aside)]
    size = Size(width, height)
    places = placement(size, Arrangement(voters, asides, "v0", spotlight="a0" if spotlit and aside else None), 9)
    assert places[METER].height >= 6
    if ROSTER in places:
        assert (places[ROSTER].height, "v0" in places) == (voting + aside, True)
    else:
        assert {*voters, *asides} <= places.keys()
    assert not any(one.overlaps(other) for one, other in combinations(places.values(), 2))
    assert all(size.region.contains_region(region) for region in places.values())
    assert sum(region.area for region in places.values()) == size.area


@given(
    st.builds(Size, st.integers(60, 240), st.integers(12, 70)),
    st.lists(st.integers(0, 2), min_size=2, max_size=11),
    st.sampled_from(["first", "needed", "spare"]),
    st.integers(0, 40),
    st.integers(5, 30),
)
def test_each_option_has_a_readable_card_or_is_named_below_and_the_leader_has_a_card(size, claims, page, long, high):
    cards = [(f"c{at}", claim) for at, claim in enumerate(claims)]
    places = card_placement(size.region, Arrangement((), (), "", cards=cards, page=page), long and long + 3, high)
    shown = [name for name, _ in cards if name in places]
    assert (OTHERS in places) == (len(shown) < len(cards))
    assert max(cards, key=lambda card: card[1])[0] in shown
    assert all(places[name].width >= 24 and places[name].height >= NAME_ONLY - 1 for name in shown)
    assert not any(one.overlaps(other) for one, other in combinations(places.values(), 2))
    assert sum(region.area for region in places.values()) == size.area
