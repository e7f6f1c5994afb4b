"""A record that Plenum wrote gives back the framing that was debated."""

from datetime import UTC, datetime

import pytest

from plenum.core.formats.framing.read import describe, parse_framing, read_framing
from plenum.core.formats.framing.samples import samples
from plenum.core.journal.events import Entry, Started, TurnFailed
from plenum.core.settings.model import Settings
from plenum.core.workflows import run_of
from plenum.core.workflows.debate.start import new_debate

AWKWARD = r"""
title: "Decision: *stars* & <b>tags</b> 東京"
question: "Is `a_b` or <T> better? Status: open."
context: |
  Files match C:\*.log, and List<T> is used.

  Decision: none yet
  ```
  ## Options
  ```
constraints: ["1. Keep __init__.py", "Under 5 | 6 &amp; <i>"]
options: ["Go: the language", {name: "**Rust** - [x](y)", detail: "- fast, <safe>"}]
criteria: {"Uptime (99%)": 3, "a*b": 1}
perspectives: [cost, Защита данных]
"""


def written(framing):
    """The record of a debate in which every seat was absent."""
    opening, now = new_debate(framing, Settings()), datetime(2026, 3, 9, tzinfo=UTC)
    started = Started(kind=opening.kind, title=opening.title, setup=opening.setup, directory=".")
    run = run_of("run", [Entry(1, now, started)])
    for turn in run.workflow.next().work:
        failed = TurnFailed(key=turn.key, seat=turn.seat, model="m", cause="OUTCOME")
        run.apply(Entry(run.last_seq + 1, now, failed))
    return run.workflow.documents()[0].text


def essence(framing):
    reading = describe(framing)
    reading["options"] = [(option.id, option.name, option.detail.split()) for option in framing.options]
    reading["criteria"] = [(criterion.name, round(criterion.weight, 3)) for criterion in framing.criteria]
    return {key: value for key, value in reading.items() if key not in ("record", "evidence", "withheld")}


@pytest.mark.parametrize("name", [*(sample.name for sample in samples() if "flaky" not in sample.name), "awkward"])
def test_a_record_reads_back_whole_without_its_outcome(name):
    framing = parse_framing(AWKWARD, "f.yaml") if name == "awkward" else read_framing(f"sample_decisions/{name}")
    record = written(framing)
    again = parse_framing(record, "record.md")
    assert essence(again) == essence(framing)
    assert "OUTCOME" in record
    assert "OUTCOME" not in again.model_dump_json()
    assert again.text.count("\n") == record.count("\n")


def test_a_section_added_to_a_record_afterwards_is_withheld_until_it_is_put_back():
    record = written(read_framing("sample_decisions/data-storage.md")) + "\n## Rollout\n\nMoved in May.\n"
    assert "Moved in May." not in parse_framing(record, "record.md").model_dump_json()
    assert "Moved in May." in parse_framing(record, "record.md", ["Rollout"]).context
