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
