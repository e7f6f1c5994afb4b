from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plenum.core.errors import BadInput
from plenum.core.formats.evidence import load_evidence
from plenum.core.formats.framing.perspectives import perspective_names
from plenum.core.formats.framing.read import parse_framing, read_framing
from plenum.core.formats.framing.samples import samples
from plenum.core.text.quotes import QuoteIndex, Source


@pytest.mark.parametrize(
    "question",
    [
        "Kafka or SQS?",
        "Pick a CI/CD tool",
        "Postgres/MySQL?",
        "Should we keep README.md",
        "使用するデータベース",
        "x " * 300 + "?",
    ],
    ids=lambda question: question[:20],
)
def test_a_bare_question_is_a_framing(question):
    framing = read_framing(question)
    assert (framing.question, framing.options) == (question, ())
    assert 0 < len(framing.title) <= 80


def test_text_around_a_bare_question_is_its_context():
    framing = parse_framing("We lose jobs.\n\nKafka or SQS?\n\nWe are on AWS.\n", "stdin")
    assert (framing.question, framing.context) == ("Kafka or SQS?", "We lose jobs.\n\nWe are on AWS.")


@pytest.mark.parametrize(
    ("argument", "hint"),
    [
        ("qeue.md", "Did you mean queue.md?"),
        ("queue", "Did you mean queue.md?"),
        ("my big notes.md", "Check the path"),
        ("nowhere/at-all", "folder nowhere"),
        ("sample_decisions/data-storge.md", "Did you mean sample_decisions/data-storage.md?"),
    ],
)
def test_a_missing_file_is_never_debated_as_a_question(argument, hint):
    Path("queue.md").write_text("Which?", encoding="utf-8")
    with pytest.raises(BadInput, match="no such file") as caught:
        read_framing(argument)
    assert hint in str(caught.value)


@pytest.mark.parametrize("sample", samples(), ids=lambda sample: sample.name)
def test_a_sample_reads_from_any_folder_and_its_fields_can_be_quoted(sample):
    framing = read_framing(f"sample_decisions/{sample.name}")
    assert len(framing.perspectives) >= 3
    assert sum(criterion.weight for criterion in framing.criteria) == pytest.approx(1)
    assert len(load_evidence(framing.evidence).sources) == len(framing.evidence)
    index = QuoteIndex([Source(name=framing.file, text=framing.text)])
    assert {index.find(text).mark for text in (framing.question, framing.context, *framing.constraints)} == {"quoted"}


def test_a_file_of_ones_own_beats_the_bundled_sample():
    Path("sample_decisions").mkdir()
    Path("sample_decisions/data-storage.md").write_text("Zürich or 東京?", encoding="utf-16")
    assert read_framing("sample_decisions/data-storage.md").question == "Zürich or 東京?"


def test_evidence_paths_start_from_the_framings_folder():
    Path("notes").mkdir()
    for name in ("load test.csv", ".env"):
        Path("notes", name).touch()
    text = "Question: Which?\nEvidence:\n- `load test.csv` from May\n"
    assert parse_framing(text, "notes/f.md").evidence == ("notes/load test.csv",)
    with pytest.raises(BadInput, match=r"notes/f.md:4: .*Did you mean load test.csv"):
        parse_framing(text + "- load-test.csv", "notes/f.md")
    with pytest.raises(BadInput, match=r"notes/f.md:4: .*secrets"):
        parse_framing(text + "- .env", "notes/f.md")


def test_perspectives_come_from_a_preset_or_a_list():
    assert perspective_names("3") == ("security", "performance", "simplicity")
    assert perspective_names("7")[5:] == ("scalability", "cost")
    assert perspective_names("UX, Data privacy,user experience,") == ("user-experience", "data-privacy")


@pytest.mark.parametrize("typed", ["", "4", "cost", "cost,facilitator", "cost,!!", ",".join("abcdefghij")])
def test_perspectives_that_cannot_be_seated_are_refused(typed):
    with pytest.raises(BadInput):
        perspective_names(typed)


def test_more_than_a_megabyte_is_refused():
    with pytest.raises(BadInput, match="1 MB"):
        parse_framing("Which? " * 200_000, "stdin")


PIECES = [
    *("\n", "\n\n", "\n# ", "\n## ", "\n### ", "\n- ", "\n  - ", "\n1. ", "\n---\n", "\n===\n", "\n```\n", "\n|-|-|\n"),
    *("Question", "question", "Options", "options", "criteria", "perspectives", "Constraints", "evidence", "Context"),
    *("Decision", "Status", "Title", "Pros and cons", "Option A", "name", "weight", "Which?", "Go", "東京", "0", "40%"),
    *(":", ": ", " ", ", ", "**", "|", "[", "]", "(", ")", "{", "}", "<!--", "-->", "\t", "~", "\x00", "\x0c", "."),
]


@settings(max_examples=400)
@given(
    st.sampled_from(["", "question: Which?\n", "# T\n## Decision\nGo.\n", "---\nplenum-format: 1\n---\n"]),
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(),
    st.sampled_from(["f.md", "f.yaml", "stdin"]),
)
def test_any_text_gives_a_sound_framing_or_a_message(opening, text, name):
    try:
        framing = parse_framing(opening + text, name)
    except BadInput as error:
        assert error.file == name
    else:
        assert framing.title and framing.question
        assert len(framing.options) <= 9
        assert not framing.criteria or sum(criterion.weight for criterion in framing.criteria) == pytest.approx(1)


SHAPES = [
    "## Options",
    "## Criteria",
    "## Constraints",
    "## Perspectives",
    "## Evidence",
    "## Other",
    "### {}",
    "**{}**",
]
SHAPES += ["{}", "{} {}.", "{}, {}", "{}:", "{}: {}", "- {}", "- {}: {}", "  - {}", "1. {}", "| {} | {} |", "|-|-|", ""]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(SHAPES), max_size=14))
def test_no_word_is_ever_dropped(shapes):
    body = "\n".join(shapes)
    words = [f"Word{number}z" for number in range(body.count("{}"))]
    try:
        framing = parse_framing("# T\n## Question\nWhich?\n\n" + body.format(*words), "f.md")
    except BadInput as error:
        assert error.line
    else:
        fields = framing.model_dump_json(exclude={"text"}).lower()
        # A table's header names its columns, and is not content.
        assert "|-|-|" in shapes or [word for word in words if word.lower() not in fields] == []


def test_check_names_the_cause_when_the_evidence_is_a_damaged_pdf(plenum):
    Path("load.pdf").write_bytes(b"%PDF-1.7\n1 0 obj\n<< /Type /Catalog /Pages 2 0")
    Path("queue.md").write_text("# Kafka or SQS?\n\n## Evidence\n- load.pdf\n")
    result = plenum("check", "queue.md")
    assert result.code == 2
    assert "load.pdf" in result.err
    assert "damaged or cut short. Download it again" in result.err
