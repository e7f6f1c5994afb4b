import os
from pathlib import Path

import pytest

from plenum.core.errors import BadInput
from plenum.core.settings.model import Settings
from plenum.core.teamwork.templates.library import Library
from tests.support.repository import repository, write

OWN = """\
claims: risks
teammates:
  - seat: Licence scout
    profile: reader
    work: scanning
    brief: Look only at licences.
  - {seat: security, work: security-audit}
stages:
  - {does: find, title: Look}
  - {does: vote, title: Vote}
"""
FILE = ".plenum/templates/risks.yaml"


def test_every_stock_template_loads_with_its_profiles():
    library = Library(Path.cwd())
    assert {"research", "investigation", "refinement", "council"} < set(library.names())
    assert all(library.roles(library.get(name), Settings()) for name in library.names())
    assert not library.profiles.notices


def test_a_new_team_needs_no_code(claude, plenum):
    repository(files={FILE: OWN, ".plenum/config.yaml": "prompt: Write British English.\n"})
    done = plenum("team", "What could bite us?", "--template", "risks", "--json")
    assert (done.code, done.json["meter"]["voters"]) == (0, 2)
    assert "## Risks" in Path(done.json["report"]).read_text(encoding="utf-8")
    assert {(call.model.split("-")[1], "only at licences" in call.text) for call in claude.calls} == {
        ("haiku", True),
        ("opus", False),
    }
    assert all("Write British English." in call.text for call in claude.calls)


def test_the_projects_template_goes_over_the_users_and_that_over_the_stock_one():
    write(os.environ["PLENUM_HOME"], {"templates/research.yaml": OWN})
    assert Library(Path.cwd()).get("research").claims == "risks"
    write(".", {".plenum/templates/research.yml": OWN.replace("risks", "worries")})
    assert Library(Path.cwd()).get("research").claims == "worries"


@pytest.mark.parametrize(
    ("old", "new", "line", "told"),
    [
        ("stages:", "".join(f"  - {{seat: r{n}, profile: reader}}\n" for n in range(4)) + "stages:", 11, "5 teammates"),
        ("profile: reader", "profile: raeder", 4, "Did you mean reader?"),
        ("seat: security", "seat: lead", 7, "cannot name a seat"),
        ("work: scanning", "model: openai:gpt", 5, "cannot choose a provider"),
        ("title: Look", "title: Look, seats: [securty]", 9, "Did you mean security?"),
        ("does: find", "does: challenge", 9, "nothing to"),
        ("does: vote", "does: test", 10, "needs hypotheses"),
        ("claims: risks", "verdicts: [ship, wait]", 1, 'End with a "rule"'),
        ("claims: risks", "claim: risks", 1, "Did you mean claims?"),
        ("claims: risks", "runs: reveiw", 1, "Did you mean review?"),
        ("claims: risks", "runs: review", 8, '"stages" is for "runs: stages"'),
        ("claims: risks", "runs: build\ntalks: false", 2, '"talks" is for "runs: stages"'),
        ("claims: risks", "approval: true", 1, '"approval" is for "runs: build"'),
    ],
)
def test_a_faulty_template_is_refused_with_its_line(old, new, line, told):
    write(".", {FILE: OWN.replace(old, new)})
    with pytest.raises(BadInput) as refusal:
        Library(Path.cwd()).get("risks")
    assert told in refusal.value.problem and refusal.value.line == line


def test_a_template_that_replaces_a_stock_one_keeps_its_sort(plenum):
    repository(files={".plenum/templates/review.yaml": OWN})
    done = plenum("review", "HEAD")
    assert done.code == 2 and 'needs "runs: review"' in done.err
    assert "so it is no review" in plenum("review", "HEAD", "--template", "migration").err


def test_a_teammate_may_be_just_a_name():
    write(".", {FILE: "runs: debate\nteammates: [Security, cost]"})
    assert [each.seat for each in Library(Path.cwd()).get("risks").teammates] == ["security", "cost"]


def test_check_shows_how_a_template_was_read(plenum):
    write(".", {FILE: OWN, "bad.yaml": OWN.replace("does: vote", "does: test")})
    read = plenum("check", FILE, "--json").json
    assert (read["kind"], read["runs"]) == ("template", "stages")
    assert [(each["seat"], each["model"]) for each in read["roster"]] == [
        ("licence-scout", "haiku"),
        ("security", "opus"),
    ]
    assert "2. Vote (vote)" in plenum("check", FILE).out
    assert "bad.yaml:10: " in plenum("check", "bad.yaml").err


@pytest.mark.parametrize("template", ["single", "council", "code"])
def test_every_team_gives_scripts_the_same_fields(claude, plenum, template):
    repository()
    write(".", {"new.py": "value = 1\n"})
    begun = plenum("team", "Shall we keep it, or drop it?", "--template", template, "--steps", "1", "--json").json
    for each in (begun, plenum("show", begun["run"], "--json").json):
        assert (each["route"], each["branch"]) == ("single" if template == "single" else "team", None)
        assert each["status"] and all({"id", "owner", "status"} <= task.keys() for task in each["tasks"])
