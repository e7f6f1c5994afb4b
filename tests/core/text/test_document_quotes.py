import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plenum.core.text.quotes import QuoteIndex, Source

CONTRACT = """\
[page 1]
The office may share data with a third-
party host. It is un-
lawful to resell it, and the buyer can-
not assign it. Refunds take 10-
20 days or cost 15% more. Notice of termi-
[margin] Page 1 of 2
[page 2]
[margin] Supply agreement
nation is now here in writing.
 [page 9]
Renewal is automatic."""
COSTS = """\
[sheet Costs]
[row 4] Yearly licence | 12 | 500 | $1,200.50
[row 6] Early payment | | -300 | (45)
[sheet Other]
[row 1] Hosting abroad | 70"""
INDEX = QuoteIndex([Source(name="a", text=CONTRACT, kind="PDF"), Source(name="b", text=COSTS, kind="Excel workbook")])


@pytest.mark.parametrize(
    ("quote", "place", "words"),
    [
        ("the ofﬁce may sh\xadare data", "page 1", "The office may share data"),
        ("with a third-party host", "page 1", "with a third-party host"),
        ("It is un- lawful to resell", "page 1", "It is unlawful to resell"),
        ("Refunds take 10-20 days", "page 1", "Refunds take 10- 20 days"),
        ("Notice of termination is now here", "pages 1–2", "Notice of termination is now here"),
        ("Notice of termi-\n[page 2]\nnation is now", "pages 1–2", "Notice of termination is now"),
        ("Notice of ... in writing", "pages 1–2", "Notice of termination is now here in writing"),
        ("Renewal is automatic", "page 2", "Renewal is automatic"),
        ("Early payment: -300; (45)", "sheet Costs, row 6", "Early payment | | -300 | (45)"),
        ("$1,200.50 [row 6] Early payment", "sheet Costs, rows 4–6", "$1,200.50 Early payment"),
    ],
)
def test_a_quote_is_found_at_its_place_and_shown_in_whole_words(quote, place, words):
    found = INDEX.find(quote)
    assert (found.place, found.words) == (place, words)


@pytest.mark.parametrize("between", [" | ", "|", "\t", " ", ", ", ",", "; ", " - ", " — ", " / ", '","'])
@pytest.mark.parametrize("before", ["", "[row 4] ", "Row 4: ", "| "])
def test_cells_may_be_separated_in_any_usual_way(before, between):
    assert INDEX.find(before + between.join(["Yearly licence", "12", "500", "$1,200.50"])).place == "sheet Costs, row 4"


@pytest.mark.parametrize(
    "quote",
    [
        "lawful to resell it",
        "and the buyer can",
        "nation is now here",
        "and the buyer ... assign it",
        "Refunds take 1020 days",
        "20 days or cost 15",
        "termination is nowhere in writing",
        "Yearly licence | 12,500",
        "Yearly licence 12500",
        "Yearly licence -12",
        "Yearly licence > 12",
        "Yearly licence | 500",
        "12 | 500 | $1 | 200.50",
        "12 | 500 | $1,200",
        "Early payment | 300",
        "Early payment - 300",
        "Early payment | -300 | 45",
        "(45) Hosting abroad",
    ],
)
def test_a_changed_word_or_number_is_misquoted(quote):
    assert INDEX.find(quote).mark == "misquoted"


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.text("abcdé", min_size=4, max_size=8), min_size=3, max_size=6), st.data())
def test_a_quote_survives_any_breaks_and_no_changed_letter(words, data):
    breaks = st.sampled_from(["", "-\n", "-\n[margin] 7\n[page 8]\n"])
    text = "[page 7]\n" + " ".join(word[:2] + data.draw(breaks) + word[2:] for word in words)
    index, quote = QuoteIndex([Source(name="a", text=text, kind="PDF")]), " ".join(words)
    at = data.draw(st.integers(0, len(quote) - 1))
    assert index.find(quote).words == quote
    assert index.find(f"{quote[:at]}z{quote[at + 1 :]}").mark == "misquoted"
