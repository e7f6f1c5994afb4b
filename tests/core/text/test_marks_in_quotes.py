import pytest

from plenum.core.text.quotes import QuoteIndex, Source


@pytest.mark.parametrize(
    ("text", "quote", "mark"),
    [
        ("The fee rose by 40%^4 and fell later", "rose by 40% and fell", "quoted"),
        ("It is sold in the EU^4 and in Japan", "in the EU and in Japan", "quoted"),
        ("It is Acme (the seller)^4 that pays", "(the seller) that pays", "quoted"),
        ("As others have shown^4,^5 it works", "others have shown it works", "quoted"),
        ("It holds 10^6 rows on 40 m^2 in all", "10⁶ rows on 40 m² in all", "quoted"),
        ("It holds 10^6 rows in all", "It holds 10⁹ rows in all", "misquoted"),
        ("It covers 40 miles^2 in all", "It covers 40 miles^3 in all", "misquoted"),
        ("It covers 40 miles^2 in all", "It covers 40 miles^3", "misquoted"),
        ("It covers 40 miles^2 in all", "It covers 40 miles^2", "quoted"),
        ("It covers 40 miles in all", "It covers 40 miles^2 in all", "misquoted"),
        ("It takes (n + 1)^2 steps in all", "(n + 1) steps in all", "misquoted"),
    ],
)
def test_a_footnotes_mark_may_be_left_out_and_a_power_may_not(text, quote, mark):
    assert QuoteIndex([Source(name="a.pdf", text=text, kind="PDF")]).find(quote).mark == mark


@pytest.mark.parametrize(
    ("name", "mark"), [("access.log", "quoted"), ("access_log.1", "quoted"), ("blog.md", "misquoted")]
)
def test_in_a_log_a_space_parts_two_numbers(name, mark):
    source = Source(name=name, text='::1 - - "GET /api HTTP/1.1" 503 512 "-" curl')
    assert QuoteIndex([source]).find('"GET /api HTTP/1.1" 503').mark == mark
