"""A debate whose seats read a repository first."""

from tests.support.repository import repository
from tests.support.service import Fail, Use
from tests.support.table import asked, seat_of, step_of
from tests.support.teams import turn_of

PRICES = "return PRICES.get(item, 0)"
BASKET = "return sum(price_of(item) for item in items)"


def answer(call):
    if (step_of(call), seat_of(call)) == ("read", "performance"):
        script = [
            Use(
                ("read_file", {"path": "shop/prices.py"}),
                ("search", {"pattern": "basket that"} | {"ignore_case": True}),
            ),
            Use(("finish_task", {"summary": "Prices sit in a dict."})),
        ]
        return script[turn_of(call)]
    if (step_of(call), seat_of(call)) == ("positions", "performance"):
        quotes = (PRICES, "A basket that adds up prices.", BASKET)
        return {"arguments": [{"text": f"Point {at}", "quote": quote} for at, quote in enumerate(quotes)]}
    return None


def test_what_a_seat_read_is_quotable_and_no_other_seat_hears_of_it_while_blind(claude, plenum):
    repository("shop")
    claude.answer = answer
    done = plenum.debate("--repo", "shop")
    marks = [claim["evidence"] for claim in done.json["claims"] if claim["text"].startswith("Point")]
    assert marks == ["quoted", "quoted", "misquoted"]
    minutes = plenum("export", "--full").out
    assert "shop/prices.py:5" in minutes and "README.md:3" in minutes
    for call in [*asked(claude, "positions"), *asked(claude, "read", "cost")]:
        own = seat_of(call) == "performance"
        assert (PRICES in call.text, "Prices sit in a dict." in call.text) == (own, own)
    assert all(bool(call.tools) == (step_of(call) == "read") for call in claude.calls)


def test_a_seat_whose_reading_fails_still_takes_its_position(claude, plenum):
    claude.answer = lambda call: Fail(400, "No.") if step_of(call) == "read" else None
    done = plenum.debate("--repo", repository())
    assert done.json["status"] == "decided" and all(done.json["ballots"].values())
    assert len(asked(claude, "read")) == len(done.json["ballots"])


def test_seats_read_for_the_question_as_it_stands_when_they_begin(claude, plenum):
    run = plenum.debate("--repo", repository(), "--steps", "0").json["run"]
    plenum("say", run, "/question Where do receipts go?")
    plenum("resume", "--steps", "1")
    assert asked(claude, "positions") and all("Where do receipts go?" in call.text for call in asked(claude, "read"))


def test_a_repository_that_is_not_there_costs_nothing(claude, plenum):
    done = plenum.debate("--repo", "nowhere")
    assert (done.code, claude.calls) == (2, []) and "not a folder" in done.err
