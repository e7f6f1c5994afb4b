import json
import random
import re
import tracemalloc
from html.parser import HTMLParser
from pathlib import Path

import pytest

from plenum.core.errors import BadInput
from plenum.core.formats.export.journal import read_jsonl
from plenum.core.workflows import run_of
from tests.support.table import FRAMING, seat_of, step_of

HOSTILE = """"'></style></title><script>document.title='owned'</script><img src=x onerror=alert(1)> \x1b[2J 東京"""


def hostile(schema):
    if "anyOf" in schema:
        return hostile(schema["anyOf"][0])
    if "enum" in schema:
        return schema["enum"][0]
    if "properties" in schema:
        return {name: hostile(field) for name, field in schema["properties"].items()}
    return [hostile(schema["items"])] if "items" in schema else HOSTILE if schema["type"] == "string" else False


@pytest.fixture
def meeting(plenum, claude):
    """A finished debate with hostile text in every field, in which one seat changes its vote."""

    def answer(call):
        blind = (seat_of(call), step_of(call)) == ("security", "positions")
        return hostile(call.schema) | {"ranking": ["B" if blind else "A"]}

    claude.answer = answer
    safe = HOSTILE.replace("\x1b", "")
    framing = FRAMING.replace("storage", safe).replace("Mongo", safe).replace("Upkeep", safe).replace("events?", safe)
    run = plenum.debate(framing=framing).json["run"]
    for line in [f"/vote {HOSTILE} B", "/reveal", "/vote Secretive C", f"/decide accept {HOSTILE} --by {HOSTILE}"]:
        assert plenum("say", run, line).code == 0
    return run


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_the_page_puts_the_decision_first_and_hostile_text_stays_text(plenum, meeting):
    page = Page(plenum("export", meeting, "--format", "html", "--full").out)
    assert not page.tags & {"script", "img", "link", "iframe", "a"}
    assert not [name for name, _ in page.attributes if name.startswith("on") or name in ("src", "href")]
    assert "<script>document.title='owned'</script>" in page.text and "\x1b" not in page.text
    parts = ["Decided: A, Postgres", "How the votes moved", "Minutes: ", "Ballots by round"]
    assert sorted(parts, key=page.text.index) == parts
    assert sum("moved" in value for name, value in page.attributes if name == "class") == 1


def test_markdown_is_the_record_or_else_where_the_run_stands(plenum, claude):
    run = plenum.debate("--steps", 1).json["run"]
    assert "Not finished" in plenum("export", run).out
    finished = plenum("resume", "--json")
    assert plenum("export").out == finished.record
    assert plenum("export", "-o", finished.json["record"]).code == 2


def test_a_journal_replays_elsewhere_and_holds_no_path_key_or_sealed_ballot(
    plenum, claude, meeting, monkeypatch, tmp_path
):
    shown = plenum("show", meeting, "--json").json
    plenum("export", meeting, "-o", "meeting.jsonl")
    text = Path("meeting.jsonl").read_text(encoding="utf-8")
    assert not [secret for secret in (str(tmp_path), claude.env["ANTHROPIC_API_KEY"], "Secretive") if secret in text]
    monkeypatch.setenv("PLENUM_HOME", str(tmp_path / "elsewhere"))
    assert plenum("replay", "meeting.jsonl", "--json").json == shown


def test_a_damaged_journal_gives_a_result_or_a_message_with_its_line(plenum, meeting):
    lines = plenum("export", meeting, "--format", "jsonl").out.splitlines()
    dice, refused = random.Random(7), 0

    def spoil(value):
        if isinstance(value, dict | list) and value and dice.random() < 0.85:
            key = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
            value[key] = spoil(value[key])
            return value
        return dice.choice([None, -1, 10**12, "", "Z", [], {}, [[]], True])

    for _ in range(80):
        at = dice.randrange(len(lines))
        changed = dice.choice(
            [[], [lines[at][:40]], [lines[at]] * 2, *[[json.dumps(spoil(json.loads(lines[at])))]] * 5]
        )
        Path("spoilt.jsonl").write_text("\n".join(lines[:at] + changed + lines[at + 1 :]), encoding="utf-8")
        result = plenum("replay", "spoilt.jsonl")
        assert result.code == 0 or (result.code == 2 and result.err.startswith("spoilt.jsonl:"))
        refused += result.code == 2
    assert refused > 30


def test_a_file_of_many_short_lines_is_refused_in_little_memory():
    Path("lines.jsonl").write_text('{"plenum_journal": 1, "run": "a"}\n' + "1\n" * 1_000_000, encoding="utf-8")
    tracemalloc.start()
    try:
        with pytest.raises(BadInput, match=r"lines\.jsonl:2"):
            read_jsonl(Path("lines.jsonl"), run_of)
        assert tracemalloc.get_traced_memory()[1] < 70 * 2**20
    finally:
        tracemalloc.stop()


def test_json_and_exports_keep_positions_from_a_meeting_that_has_yet_to_vote(plenum, claude):
    Path("f.yaml").write_text("question: Which indent?\noptions: [Tabs, Spaces]\ncriteria: [Habit]\n")
    shown = plenum("debate", "f.yaml", "--meeting", "--json").json
    exported = lambda: [plenum("export", shown["run"], "--format", form).out for form in ("md", "html", "jsonl")]  # noqa: E731
    assert (shown["sealed"], shown["recommendation"]) == (True, None)
    assert not re.search("Sample (headline|rationale)", "".join([json.dumps(shown), *exported()]))
    for line in ("/fact It rains", "/whatif it snows", "@all Why?"):
        assert plenum("say", shown["run"], line, "--json").json["sealed"]
    assert "Sample answer" not in plenum("say", shown["run"], "@all Why?").out
    assert "has yet to vote" in plenum("export", shown["run"]).err
    plenum("say", shown["run"], "/reveal")
    plenum("resume", shown["run"], "--meeting", "--json")
    assert all("Sample rationale" in text for text in exported())
