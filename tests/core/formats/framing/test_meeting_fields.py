"""Stakeholders, dossiers, `auto` and leading questions."""

import json

import pytest

from plenum.core.errors import BadInput
from plenum.core.formats.framing.model import Framing
from plenum.core.formats.framing.perspectives import perspective_names
from plenum.core.formats.framing.read import parse_framing
from plenum.core.formats.framing.slant import leading
from plenum.tui.cli.check import check_framing

MD, YAML = "## Question\nKafka or SQS?\n\n", "question: Kafka or SQS?\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.md", "b.md", "all.md", ".env"):
        (tmp_path / name).write_text("text")
    return lambda text: parse_framing(MD + text, "f.md") if text[0] == "#" else parse_framing(YAML + text, "f.yaml")


@pytest.mark.parametrize(
    "text",
    [
        "## Stakeholders\n- Payments: no lag, ever",
        "## Stakeholder concerns\nPayments: no lag, ever",
        "## Parties prenantes\n- Payments\n  - no lag, ever",
        "## Stakeholders\n| Who | Concern |\n|---|---|\n| Payments | no lag, ever |",
        "stakeholders:\n  Payments: no lag, ever",
        "stakeholders:\n- name: Payments\n  concern: no lag, ever",
    ],
)
def test_a_stakeholder_keeps_its_concern(read, text):
    assert read(text).stakeholders == ("Payments: no lag, ever",)


def test_an_own_record_gives_its_stakeholders_back():
    text = "---\nplenum-format: 1\n---\n# Q\n\n## Context and Problem Statement\n\nA or B?\n\n### Stakeholders\n\n"
    assert parse_framing(text + "* Ops: keep a\\_b\n", "r.md").stakeholders == ("Ops: keep a_b",)


@pytest.mark.parametrize(
    "text",
    [
        "## Evidence\n- all.md\n- cost=a.md\n- Cost: `b.md`",
        "## Evidence\nall.md, cost=a.md, b.md",
        "## Evidence\n- all.md\n- cost:\n  - a.md\n  - b.md",
        "## Evidence\n- all.md\n### Dossiers\n| Seat | Files |\n|---|---|\n| cost | a.md, b.md |",
        "## Evidence\n- all.md\n## Dossiers\n### Cost\n- a.md\n- b.md",
        "evidence: [all.md, cost=a.md, {cost: b.md}]",
        "evidence: [all.md, {seat: cost, path: [a.md, b.md]}]",
        "evidence: all.md\ndossiers: {cost: [a.md, b.md]}",
    ],
)
def test_a_dossier_stays_out_of_the_evidence(read, text):
    framing = read(text)
    assert (framing.evidence, framing.dossiers, framing.context) == (("all.md",), {"cost": ("a.md", "b.md")}, "")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("## Evidence\n- legal=gone.md", "no evidence file"),
        ("## Evidence\n- cost: gone.md", "no evidence file"),
        ("## Evidence\n- cost=.env", "secrets"),
        ("## Evidence\n- cost=a.md\n- a.md", "also within"),
        ("## Dossiers\n- a.md", "a seat and its files"),
    ],
)
def test_a_bad_dossier_is_refused_with_its_line(read, text, problem):
    with pytest.raises(BadInput, match=f"f.md:5.*{problem}"):
        read(text)


def test_auto_stands_alone(read):
    assert perspective_names("Auto") == read("perspectives: auto").perspectives == ("auto",)
    with pytest.raises(BadInput, match="alone"):
        perspective_names("auto,cost")


@pytest.mark.parametrize(
    ("question", "leads"),
    [
        ("Shouldn't we obviously move to Kafka?", True),
        ("Why is Kafka the best choice?", True),
        ("We move to Kafka, right?", True),
        ("Isn't it time we moved?", True),
        ("Should we finally ditch our terrible queue?", True),
        ("Should we move to Kafka?", False),
        ("Kafka or SQS? Why not both?", False),
        ("Which is best for us?", False),
        ("What should we do if it doesn't scale?", False),
    ],
)
def test_check_warns_of_a_leading_question_and_passes(question, leads, capsys):
    assert bool(leading(question)) == leads
    assert check_framing(question, as_json=True) == 0
    assert len(json.loads(capsys.readouterr().out)["warnings"]) == leads


def test_a_framing_stored_without_the_new_fields_loads():
    framing = Framing.model_validate_json('{"title": "Q", "question": "A or B?"}')
    assert (framing.stakeholders, framing.dossiers) == ((), {})
