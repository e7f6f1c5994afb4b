import pytest
from hypothesis import given
from hypothesis import strategies as st

from plenum.core.text.rewriting import CannotHold, SavedText

WESTERN, JAPANESE = (
    "# Le café est fermé\r\nprix = 1\r\n",
    "# これは日本語のコメントです。価格を計算します。\nprix = 1\n",
)
UNREADABLE = b"a = '\x81\xfe'; b = 1\nc = '\x8d\xfe'\n"


@pytest.mark.parametrize(
    ("text", "encoding", "new"),
    [
        (WESTERN, "cp1252", "€"),
        (JAPANESE, "cp932", "円"),
        ("\ufeff" + WESTERN, "utf-8", "円"),
        ("\ufeff" + WESTERN, "utf-16-be", "円"),
        (WESTERN, "utf-16-le", "円"),
        ("# coding: latin-1\nprix = 1\n", "latin-1", "é"),
    ],
)
def test_a_file_keeps_its_encoding_and_its_mark(text, encoding, new):
    saved, expected = SavedText(text.encode(encoding)), text.replace("= 1", f"= {new}").encode(encoding)
    assert saved.replaced("= 1\n", f"= {new}\n") == expected
    assert saved.rewritten(saved.text.replace("= 1", f"= {new}")) == expected


def test_a_character_that_the_encoding_lacks_is_refused_by_name():
    with pytest.raises(CannotHold, match=r'Windows-1252, which cannot hold "→" \(U\+2192\)'):
        SavedText(WESTERN.encode("cp1252")).replaced("1", "→")
    with pytest.raises(CannotHold, match="cannot be told"):
        SavedText(UNREADABLE).replaced("1", "é")


def test_bytes_that_cannot_be_read_or_have_two_spellings_stay():
    saved, shown = SavedText(UNREADABLE), UNREADABLE.decode("utf-8", "replace")
    assert saved.replaced(shown, shown.replace("1", "2")) == UNREADABLE.replace(b"1", b"2")
    assert saved.rewritten(f"{shown}d = 2\n") == UNREADABLE + b"d = 2\n"
    data = JAPANESE.encode("cp932") + b"# \x87\x90\n"
    assert SavedText(data).replaced("= 1", "= 2") == data.replace(b"= 1", b"= 2")


def test_a_new_line_ends_as_its_neighbour_does():
    assert SavedText(b"a\r\nb\nc\r\nd").replaced("b\nc\n", "b\nx\nc\ny\n") == b"a\r\nb\nx\nc\r\ny\r\nd"


@given(st.lists(st.sampled_from(["\n", "\r\n", "\r", "\u2028"]), min_size=1, max_size=8), st.data())
def test_changing_a_line_changes_no_line_end(ends, data):
    text = "".join(f"line {number}{end}" for number, end in enumerate(ends))
    old, saved = f"line {data.draw(st.integers(0, len(ends) - 1))}", SavedText(text.encode())
    expected = text.replace(old, "new").encode()
    assert saved.replaced(f"{old}\n", "new\n") == saved.rewritten(saved.text.replace(old, "new")) == expected
