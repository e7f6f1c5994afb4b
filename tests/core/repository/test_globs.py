import itertools
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plenum.core.errors import BadInput
from plenum.core.repository.globs import FileSet, Reservations, literal, read_reservations

NAME = st.lists(st.sampled_from(["a", "B", "*", "?", "[ab]", "[!a]", "{a,bb}"]), min_size=1, max_size=2).map("".join)
PATTERN = st.lists(NAME.filter(lambda name: name != "**") | st.just("**"), min_size=1, max_size=3).map("/".join)
OWNED = st.builds(
    lambda kept, carved: kept + [f"!{one}" for one in carved],
    st.lists(PATTERN, min_size=1, max_size=2),
    st.lists(PATTERN, max_size=2),
)
NAMES = ["a", "b", "c", "aa", "ab", "ba", "bb", "ca"]
PATHS = ["/".join(names) for depth in (1, 2, 3) for names in itertools.product(NAMES, repeat=depth)]


def names_match(pattern, names):
    if not pattern or not names:
        return not pattern and not names
    if pattern[0] == "**":
        return len(pattern) == 1 or names_match(pattern[1:], names) or names_match(pattern, names[1:])
    return fnmatchcase(names[0], pattern[0]) and names_match(pattern[1:], names[1:])


def matches(pattern, path):
    if "{" in pattern:
        return any(matches(pattern.replace("{a,bb}", choice, 1), path) for choice in ("a", "bb"))
    return names_match(pattern.lower().split("/"), path.split("/"))


def owns(patterns, path):
    hits = {pattern.startswith("!") for pattern in patterns if matches(pattern.removeprefix("!"), path)}
    return hits == {False}


@given(OWNED)
def test_matching_agrees_with_a_plain_recursive_matcher(patterns):
    files = FileSet(patterns)
    assert [path for path in PATHS if path.upper() in files] == [path for path in PATHS if owns(patterns, path)]


@given(OWNED, OWNED)
def test_an_overlap_has_a_true_witness_and_none_is_missed(ours, theirs):
    if overlaps := Reservations({"us": ours, "them": theirs}).overlaps():
        assert owns(ours, overlaps[0].path) and owns(theirs, overlaps[0].path)
    else:
        assert not any(owns(ours, path) and owns(theirs, path) for path in PATHS)


@given(OWNED, OWNED)
def test_a_path_outside_another_set_is_found_if_there_is_one(ours, theirs):
    if path := FileSet(ours).outside(FileSet(theirs)):
        assert owns(ours, path) and not owns(theirs, path)
    else:
        assert not any(owns(ours, path) and not owns(theirs, path) for path in PATHS)


@given(st.text("a*?[]{},!\\ é", min_size=1, max_size=8))
def test_any_name_can_be_written_as_a_pattern(name):
    files = FileSet([literal(name)])
    assert name in files and f"{name}a" not in files


def test_patterns_collide_on_a_file_that_does_not_exist_until_one_is_carved_out():
    (overlap,) = Reservations({"backend": "pack/**/server/**", "tester": "**/*.test.ts"}).overlaps()
    assert overlap.path == "pack/server/x.test.ts"
    mended = Reservations({"backend": ["pack/**/server/**", "!**/*.test.ts"], "tester": "**/*.test.ts"})
    assert mended.overlaps() == []
    assert [mended.owner_of(f"pack/server/{name}") for name in ("a.ts", "a.test.ts")] == ["backend", "tester"]


@pytest.mark.parametrize(
    ("path", "owner"),
    [("WEB/../Src/a.py", "src"), ("../src/a", None), ("/src/a", None), ("src", None), ("ZU\u0308RICH/[id]", "city")],
)
def test_paths_are_compared_resolved_and_in_any_case(path, owner):
    assert Reservations({"src": "./src/", "city": r"zürich\?[i]d\]"}).owner_of(path) == owner


def test_names_that_no_file_can_have_are_no_overlap():
    assert Reservations({"a": "x/.?", "b": "x/?."}).overlaps() == []


@pytest.mark.parametrize("pattern", ["", "a/[b", "a/{b", "b}", "../a", "[z-a]", "a" * 201, "{a,b}" * 40])
def test_a_bad_pattern_is_refused(pattern):
    with pytest.raises(BadInput, match="The pattern"):
        FileSet([pattern])


def test_nasty_patterns_end_in_an_answer_or_a_refusal():
    assert "a" * 5000 not in FileSet(["*a" * 99 + "b"])
    assert Reservations({"a": "*a" * 60 + "*", "b": "*b" + "?" * 60 + "*"}).overlaps()
    with pytest.raises(BadInput, match="too intricate"):
        Reservations({"a": ["?" * 60, "!*a" + "?" * 30, "!*b" + "?" * 29], "b": "*"}).overlaps()


def test_a_reservations_file_reads_back_and_an_overlap_names_its_line():
    file = Path("reservations.json")
    file.write_text(Reservations({"a": "a/**", "b": ["b/**", "!b/x"]}).as_json(), encoding="utf-8")
    assert read_reservations(file).owner_of("b/y") == "b"
    file.write_text('{\n\t"a": "src/**",\n\t"b":"**/*.py"\n}', encoding="utf-8")
    with pytest.raises(BadInput, match=r"reservations.json:3: .* both own src/x.py"):
        read_reservations(file)
