import pytest

from plenum.core.text.quotes import QuoteIndex, Source

pytestmark = pytest.mark.parametrize("kind", ["", "PDF"])


def mark(kind, text, quote):
    return QuoteIndex([Source(name="a", text=text, kind=kind)]).find(quote).mark


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("Margin was –12.5% last year", "12.5% last year"),
        ("Margin was\n-12.5% last year", "12.5% last year"),
        ("Margin (-5 points last year)", "5 points last year"),
        ("margin=-5 points last year", "5 points last year"),
        ("Margin was -.5 points last year", ".5 points last year"),
        ("Margin was 1.5 points last year", ".5 points last year"),
        ("Margin was 5 points last year", ".5 points last year"),
        ("It costs $.50 for each call", "50 for each call"),
        ("Income was -₹300 each year", "₹300 each year"),
        ("Income was -$300 in each year", "300 in each year"),
        ("Income was -CHF 300 each year", "CHF 300 each year"),
        ("Net income | 1,200- | 300", "Net income | 1,200"),
        ("Net income | - | 300", "Net income -300"),
        ("Delivery takes 10-15 working days", "Delivery takes 10"),
        ("Delivery takes 10–15 working days", "15 working days"),
        ("The cost is 12'500 CHF a year", "The cost is 12"),
        ("The cost is 12'500 CHF a year", "500 CHF a year"),
        ("The fee is non-refundable in all cases", "refundable in all cases"),
        ("Nodes by zone: 1 5", "Nodes by zone: 15"),
        ("Nodes by zone: 15", "Nodes by zone: 1 5"),
        ("The service is now here", "The service is nowhere"),
    ],
)
def test_a_quote_that_drops_a_sign_or_part_of_a_number_is_misquoted(kind, text, quote):
    assert mark(kind, text, text) == "quoted"
    assert mark(kind, text, quote) == "misquoted"


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("Margin was .5 points last year", ".5 points last year"),
        ("Margin was –12.5% last year", "-12.5% last year"),
        ("We need:\n- 12 nodes in each zone", "12 nodes in each zone"),
        ("One cost—12 nodes in each zone", "12 nodes in each zone"),
        ("One cost--12 nodes in each zone", "12 nodes in each zone"),
        ("It failed.12 nodes were lost", "12 nodes were lost"),
        ("total = price*count + 1", "total=price * count+1"),
        ("The fee is _never_ paid back", "the fee is never paid back"),
    ],
)
def test_punctuation_that_is_no_sign_is_still_forgiven(kind, text, quote):
    assert mark(kind, text, quote) == "quoted"
