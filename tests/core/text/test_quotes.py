from hypothesis import given
from hypothesis import strategies as st

from plenum.core.text.quotes import Quoted, QuoteIndex, Source

NOTES = Source(name="notes.md", text="# Load\n\nThe primary peaks\n   at 71% CPU.\n")


def test_a_quote_is_found_across_lines_and_spacing():
    found = QuoteIndex([NOTES]).find(" primary  peaks at\t71% ")
    assert found == Quoted(mark="quoted", file="notes.md", line=3, end_line=4)


def test_accents_match_however_they_are_stored():
    assert QuoteIndex([Source(name="f", text="Hosted in Zu\u0308rich")]).find("Hosted in Z\u00fcrich").mark == "quoted"


def test_any_other_difference_is_a_misquote():
    index = QuoteIndex([NOTES])
    assert {index.find(quote).mark for quote in ("the primary peak", "peaks at 17% CPU")} == {"misquoted"}


def test_a_quote_under_twelve_characters_counts_as_none():
    marks = [QuoteIndex([NOTES]).find(quote).mark for quote in (None, "  The    primary  ", "primary peaks")]
    assert marks == ["reasoned", "reasoned", "quoted"]


def test_the_first_source_wins_and_added_ones_are_searched():
    index = QuoteIndex([NOTES])
    index.add(Source(name="fact", text="The primary peaks on Mondays"))
    assert [index.find(quote).file for quote in ("The primary peaks", "peaks on Mondays")] == ["notes.md", "fact"]


@given(st.lists(st.text("ab東 \t", max_size=20), max_size=8), st.text("xyz", min_size=12, max_size=20))
def test_a_quote_is_cited_at_its_own_line(before, quote):
    found = QuoteIndex([Source(name="f", text="\n".join([*before, quote, "", "end"]))]).find(quote)
    assert found.line == found.end_line == len(before) + 1


def test_a_comma_parts_cells_only_in_a_file_of_comma_separated_values():
    def mark(name, text):
        return QuoteIndex([Source(name=name, text=text)]).find("Yearly licence,12").mark

    rows = "item,seats,price\nYearly licence,12,500"
    assert (mark("a.csv", rows), mark("a.txt", rows)) == ("quoted", "misquoted")
    assert mark("a.csv", 'item,price\nx,"Yearly licence,12,500"') == "misquoted"
    assert mark("a.csv", "item;price\nYearly licence,12,500;3") == "misquoted"
