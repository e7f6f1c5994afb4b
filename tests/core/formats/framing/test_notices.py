"""What the person is told of a decided record."""

import pytest

from plenum.core.settings.model import Settings
from plenum.core.workflows.debate.start import HOW_TO_PUT_BACK, new_debate
from tests.core.formats.framing.test_withholding import CONTEXT, Y, read, record


def told(text, include=()):
    return new_debate(read(text, include=include), Settings()).notices


@pytest.mark.parametrize(
    ("context", "warning"),
    [
        ("## What hurts\n\nLogins are lost.\n\n", "no account of the problem. It may be at line 7."),
        ("## Context\n\nWe chose files once. Logins are lost.\n\n", "no account of the problem. It may be at line 9."),
        (
            "## Context\n\nA shop.\nWe chose files once. Logins are lost.\n\n",
            "under half of the account of the problem. It is cut at line 10.",
        ),
    ],
)
def test_a_problem_that_is_withheld_is_said_first_with_the_line_that_puts_it_back(context, warning):
    assert told(record(context=context))[0] == f"The seats get {warning}"
    line = warning.rstrip(".").split()[-1]
    assert "Logins are lost." in read(record(context=context), include=[line]).context
    assert len(told(record(context=context), [line])) == 1


def test_a_record_that_gives_no_problem_says_so():
    assert told(record(context=""))[0] == "The seats get no account of the problem."


@pytest.mark.parametrize("text", [record(), record(opening=Y, context="")])
def test_a_problem_that_the_seats_get_needs_no_warning(text):
    assert not read(text).warning


def test_each_kind_of_part_is_named_and_none_is_quoted():
    options = "## Options\n\n- Valkey: lasts\n- Memcached\n- Cookies\n\n"
    text = record("Use Valkey", context=CONTEXT + "We chose it.\n\n", options=options, after="## Valkey hosts\n\nTwo.")
    kinds = "title, option details, Decision, 1 passage that may show the choice, 1 other part"
    assert told(text) == [f"Withheld from the seats: {kinds}. {HOW_TO_PUT_BACK}"]
