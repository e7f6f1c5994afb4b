"""Earlier records as framings, and revisiting them."""

from contextlib import closing
from pathlib import Path

import pytest

from plenum.core.session.session import Session
from plenum.core.settings.load import load_settings
from tests.support.table import asked, step_of

RECORD = """\
---
status: accepted
review-date: 2020-01-01
---
# Pick a queue

## Context and Problem Statement

Which queue should carry our jobs?

## Considered Options

* SQS
* Kafka

## Decision Outcome

Chosen option: "SQS", because nobody has to run it.

### Revisit triggers

* SQS costs over $900 a month
* We need replay
"""


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_a_revisit_holds_facts_against_triggers_debates_blind_and_links_both_ways(plenum, claude, encoding, end):
    earlier = Path("docs/adr/0007-pick a queue.md")
    earlier.parent.mkdir(parents=True)
    earlier.write_bytes(before := RECORD.replace("\n", end).encode(encoding))
    assert plenum("revisit", "--json").json[0]["triggers"] == ["SQS costs over $900 a month", "We need replay"]
    verdicts = {"T1": {"fired": True, "text": "It is $2,000."}, "T2": {"fired": False, "text": "No sign of it."}}
    claude.answer = lambda call: {"verdicts": verdicts}
    result = plenum("revisit", earlier, "--fact", "The bill reached $2,000", "--json", "--rounds", 2)
    assert (result.code, result.json["record"]) == (0, "docs/adr/0008-pick-a-queue.md")
    assert step_of(claude.calls[0]) == "triggers" and "T1. SQS costs over" in claude.calls[0].text
    assert all("The bill reached $2,000" in call.text for call in claude.calls)
    assert not any("nobody has to" in call.text or "$900" in call.text for call in claude.calls[1:])
    assert "(0007-pick%20a%20queue.md). Of its 2 revisit triggers, 1 fired." in result.record
    plenum("say", result.json["run"], "/decide accept")
    added = earlier.read_bytes().decode(encoding).removeprefix(before.decode(encoding))
    assert added.startswith(f"{end}Revisited on ") and added.count("(0008-pick-a-queue.md)") == 1
    assert plenum("revisit", "--json").json == []


def test_a_record_that_lists_only_what_it_rejected_goes_to_the_facilitator(plenum, claude):
    claude.answer = lambda call: {"options": [{"name": "RabbitMQ"}]}
    found = plenum.debate("--steps", 1, framing=RECORD.replace('"SQS", because', '"RabbitMQ", because')).json
    assert len(asked(claude, "frame")) == 1
    assert [option["name"] for option in found["options"]] == ["Kafka", "RabbitMQ", "SQS"]


def test_no_request_names_the_file_or_the_title_of_the_winner_and_a_part_can_be_put_back(plenum, claude):
    earlier = Path("0007-sqs-everywhere.md")
    earlier.write_text(RECORD.replace("Pick a queue", "Use SQS everywhere") + "\n## Volumes\n\nNine jobs a day.\n")
    result = plenum("revisit", earlier, "--include", "volumes", "--steps", 1)
    assert "Withheld from the seats: title, Decision Outcome" in result.err
    assert claude.calls
    assert all("Nine jobs a day." in call.text and "everywhere" not in call.text for call in claude.calls)
    assert "everywhere" not in plenum("export", "--pre-read").out


def test_a_room_that_votes_blind_is_not_shown_the_triggers(plenum, claude):
    Path("0007-queue.md").write_text(RECORD)
    run = plenum("revisit", "0007-queue.md", "--fact", "The bill doubled", "--meeting", "--steps", 2, "--json").json[
        "run"
    ]
    session = Session(load_settings())
    with closing(session.store):
        assert "$900" not in repr(session.read(run).view("room").board())
        plenum("say", run, "/reveal")
        assert "$900" in repr(session.read(run).view("room").board())
