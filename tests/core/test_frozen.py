from dataclasses import asdict, dataclass, field, replace

import pytest

from plenum.core.frozen import frozen


def defined(decorate):
    @decorate
    class Spot:
        ref: str
        marks: tuple = ()
        start: int = field(default=0, compare=False)
        secret: str = field(default="", repr=False)

    @decorate
    class Found(Spot):
        line: int = 1

    return Spot, Found


@pytest.mark.parametrize("decorate", [frozen, dataclass(frozen=True)])
def test_it_compares_hashes_and_prints_as_a_frozen_dataclass_does(decorate):
    Spot, Found = defined(decorate)
    spot = Spot("c1", secret="key")
    assert spot == replace(spot, start=5) and len({spot, replace(spot, start=5)}) == 1
    assert spot != replace(spot, marks=(1,)) and spot != Found("c1", secret="key") and spot != ("c1", (), "key")
    assert Found("c1") == Found("c1") != Found("c1", line=2)
    assert repr(spot) == "defined.<locals>.Spot(ref='c1', marks=(), start=0)"
    assert asdict(spot) == {"ref": "c1", "marks": (), "start": 0, "secret": "key"}
    with pytest.raises(TypeError):
        hash(Spot("c1", []))
