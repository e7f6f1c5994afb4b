from pathlib import Path

RECORD = """\
# Use Valkey

## Context
Sessions are lost at each deploy.

## Options
- Valkey: survives a restart
- Memcached: needs little memory

## Decision
Valkey.

## Rollout
In May.
"""


def test_check_shows_what_the_seats_get_and_what_they_do_not(plenum):
    Path("0007-use-valkey.md").write_text(RECORD)
    out = plenum("check", "0007-use-valkey.md").out
    assert "A Memcached\n      needs little memory" in out
    assert "line 13: Rollout (not known to come before the decision)" in out
    assert 'line 1: title (names the choice: "Use Valkey")' in out
    assert "--include NAME" in out
    assert "incomplete" in out
    assert "In May." not in out
    again = plenum("check", "0007-use-valkey.md", "--include", "rollout", "--json").json
    assert "In May." in again["context"]
    assert [part["name"] for part in again["withheld"]] == ["title", "Decision"]


def test_check_points_a_plan_in_markdown_to_the_plan_command(plenum):
    Path("move.md").write_text("# Move the sessions\n\nStatus: draft\n\n## Tasks\n\n- [ ] Set up the store\n")
    result = plenum("check", "move.md")
    assert result.code == 2
    assert "plenum plan move.md" in result.err
    Path("plan.md").write_text("# Plan\n\n## Question\n\nNow or later?\n\n## Steps\n\n- [ ] Ask\n")
    assert plenum("check", "plan.md").code == 0


def test_check_says_how_a_framings_evidence_was_read(plenum):
    Path("load.txt").write_text("900 a second\n")
    Path("price.html").write_text("<html><body><p>It costs $40.</p></body></html>")
    Path("f.yaml").write_text("question: Which store?\nevidence: [load.txt]\ndossiers: {cost: [price.html]}\n")
    out = plenum("check", "f.yaml").out
    assert "of text): text, 1 line." in out
    assert "cost: price.html (" in out
    files = plenum("check", "f.yaml", "--json").json["evidence_files"]
    assert [(each["file"], each["seat"]) for each in files] == [("load.txt", None), ("price.html", "cost")]


def test_a_document_given_as_the_framing_is_pointed_to_evidence(plenum):
    for name, head in (("the contract.pdf", b"%PDF-1.7\n"), ("the design.docx", b"PK\x03\x04\x00")):
        Path(name).write_bytes(head)
        result = plenum("debate", name, "--json")
        assert result.code == 2
        assert f"--evidence '{name}'" in result.err
