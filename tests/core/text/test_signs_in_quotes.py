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
        ("It costs 12 500 EUR for each year", "500 EUR for each year"),
        ("It costs CHF12 500 for each year", "500 for each year"),
        ("It costs 10 000-12 500 EUR for each year", "500 EUR for each year"),
        ("In 2024 500 000 users signed up", "000 users signed up"),
        ("The licence for all our sites costs 12\n500 EUR for each year", "500 EUR for each year"),
        ("The licence for all our sites costs 12\n500 EUR for each year", "all our sites costs 12"),
        ("It weighs 0.000 125 kg at the most", "125 kg at the most"),
        ("The budget is 12 million a year", "The budget is 12"),
        ("Only 1/3 of the users came", "3 of the users came"),
        ("It failed at 12:30 on Monday night", "30 on Monday night"),
        ("The rate is 1e-5 for each request", "5 for each request"),
        ("The outage took 2½ days", "The outage took 2"),
        ("Income was − 300 in each year", "300 in each year"),
        ("Income was -US$300 in each year", "$300 in each year"),
        ("Income was minus 300 in each year", "300 in each year"),
        ("Income was -300 in each year", "Income was - 300 in each year"),
        ("Income - 300 in each year", "Income -300 in each year"),
        ("The error is ±5 points each way", "5 points each way"),
        ("It takes <5 ms for each call", "5 ms for each call"),
        ("We tried version 1. 5 nodes failed", "version 1.5 nodes failed"),
        ("Of the first 12, 500 were lost", "Of the first 12,500 were lost"),
        ("The fee is non-refundable in all cases", "refundable in all cases"),
        ("Latency < 200 ms at the peak", "200 ms at the peak"),
        ("Latency > 200 ms at the peak", "200 ms at the peak"),
        ("The budget is $5 M a year", "The budget is $5"),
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
        ("They wrote:\n> > 12 nodes in each zone", "12 nodes in each zone"),
        ("Peak load -> 12 nodes in each zone", "12 nodes in each zone"),
        ("One cost—12 nodes in each zone", "12 nodes in each zone"),
        ("One cost--12 nodes in each zone", "12 nodes in each zone"),
        ("It failed.12 nodes were lost", "12 nodes were lost"),
        ("We had in 2024 500 users a day", "500 users a day"),
        ("We had in 2024 500 users a day", "We had in 2024"),
        ("We had in Q3 500 users a day", "500 users a day"),
        ("On 2024-03-12 500 users came back", "500 users came back"),
        ("At 10:15 500 users came back", "500 users came back"),
        ("It takes 12 5000 series cards", "5000 series cards"),
        ("Licence | 12 | 500 EUR a year", "500 EUR a year"),
        ("Yearly licence\t12\t500 EUR", "Yearly licence 12"),
        ("Yearly licence  12  500 EUR", "Yearly licence 12"),
        ("Seats 12\n500 EUR for each year", "500 EUR for each year"),
        ("It costs 12\u202f500 EUR a year", "12 500 EUR a year"),
        ("total = price*count + 1", "total=price * count+1"),
        ("The fee is _never_ paid back", "the fee is never paid back"),
    ],
)
def test_punctuation_that_is_no_sign_is_still_forgiven(kind, text, quote):
    assert mark(kind, text, quote) == "quoted"


@pytest.mark.parametrize("group", [" ", "\xa0", "\u2009", "\u202f", "'", "’", ",", ".", "_", "&nbsp;"])
def test_a_number_is_quoted_whole_whatever_groups_it(kind, group):
    before, number, after = "The licence costs ", group.join(["1", "212", "500"]), " EUR for each year"
    text = before + number + after
    assert mark(kind, text, before + number) == mark(kind, text, number + after) == "quoted"
    for at in range(1, len(number)):
        assert mark(kind, text, before + number[:at]) == mark(kind, text, number[at:] + after) == "misquoted", at
