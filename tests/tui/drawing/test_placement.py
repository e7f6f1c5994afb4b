from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st
from textual.geometry import Size

from plenum.tui.drawing.placement import METER, ROSTER, Arrangement, placement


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
