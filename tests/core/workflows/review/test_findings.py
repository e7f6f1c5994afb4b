"""Checking quotes, and the rules by which findings merge and count."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plenum.core.workflows.review.change.hunks import file_changes
from plenum.core.workflows.review.change.model import Change, Version
from plenum.core.workflows.review.finding import SEVERITIES, Dismissal
from plenum.core.workflows.review.findings import Findings
from plenum.core.workflows.review.locating import Locator
from tests.support.reviews import EMPTY, INJECTION, ORDERS

TWICE = "def a():\n    return run(command)\n" + "\n" * 20 + "def b():\n    return run(command)\neval(x)\n"


def locator(new, old=None):
    files = tuple(file_changes(old, new)) if old else ()
    return Locator(Change(what="", base=None, version=Version(root="/repo", commit=None), files=files), new.get)


def checked(finding):
    place = locator({"shop/orders.py": ORDERS}).check(finding["file"], finding["line"], finding["quote"])
    return {"fix": None, "found": {"place": place.model_dump()}} | finding


def ruling(id, ruling="uphold", regrade=None, same_as=None):
    return {"finding": id, "ruling": ruling, "reason": "Traced.", "regrade": regrade, "same_as": same_as}


@pytest.mark.parametrize(
    ("file", "line", "quote", "found"),
    [
        ("a.py", 21, "return run(command)", 24),
        ("./a.py", 4, "return  run( command )", 2),
        ("/repo/a.py", 999, "def a():\n    return run(command)", 1),
        ("a.py", None, "   23 + def b():\n   24 +     return run(command)", 23),
        ("a.py", 1, "`return run(command)`", 2),
        ("a.py", 1, "eval(x)", 25),
        ("a.py", 1, "run(", "too short"),
        ("a.py", 1, None, "quotes no code"),
        ("a.py", 2, "return run(Command)", "not in that file"),
        ("b.py", 2, "return run(command)", "not in that file"),
        ("c.py", 2, "return run(command)", "no such file"),
    ],
)
def test_a_quote_is_placed_where_it_really_is_or_set_apart(file, line, quote, found):
    place = locator({"a.py": TWICE, "b.py": "pass\n"}).check(file, line, quote)
    assert found in place if isinstance(found, str) else (place.file, place.line) == ("a.py", found)


def test_removed_code_can_be_quoted_and_is_placed_where_it_was():
    old = {"a.py": "def drop(user):\n    require_admin(user)\n    wipe()\n", "gone.py": "check_the_token()\n"}
    check = locator({"a.py": "def drop(user):\n    wipe()\n"}, old).check
    places = check("a.py", 9, "require_admin(user)"), check("gone.py", 1, "check_the_token()")
    assert [(place.line, place.removed) for place in places] == [(2, True), (1, True)]


@given(st.integers(0, 60))
def test_a_dismissed_line_is_followed_and_not_taken_for_its_twin(inserted):
    earlier = locator({"a.py": TWICE}).check("a.py", 24, "return run(command)")
    assert locator({"a.py": "pass\n" * inserted + TWICE}).follow(earlier).line == 24 + inserted


def test_a_dismissal_follows_a_rename_and_lapses_when_its_line_is_edited():
    earlier = locator({"a.py": TWICE}).check("a.py", 25, "eval(x)")
    assert locator({"b.py": TWICE}, {"a.py": TWICE}).follow(earlier).file == "b.py"
    assert locator({"a.py": TWICE.replace("eval(x)", "eval(x + y)")}).follow(earlier) is None


def test_a_dismissal_does_not_silence_another_kind_of_defect_on_its_line():
    slow = checked(INJECTION | {"category": "performance", "title": "No index", "scenario": "It scans."})
    place = slow["found"]["place"]
    findings = Findings(
        [Dismissal(id="d", title="No index", categories=["performance"], reason="", by="", date="", place=place)]
    )
    findings.take_reports("performance", [slow], 1)
    findings.take_reports("security", [checked(INJECTION)], 1)
    assert [finding.standing for finding in findings.by_id.values()] == ["dismissed", "open"]


def test_a_rejected_finding_is_heard_again_only_as_a_graver_one():
    findings = Findings([])
    [finding] = findings.take_reports("code", [checked(EMPTY)], 1).values()
    findings.take_rulings([ruling("f1", "reject")])
    findings.take_reports("code", [checked(EMPTY)], 2)
    assert finding.standing == "rejected"
    findings.take_reports("code", [checked(EMPTY | {"severity": "high"})], 3)
    assert (finding.standing, finding.found_in) == ("open", 3)


def test_the_lead_can_merge_what_code_could_not():
    findings = Findings([])
    findings.take_reports("code", [checked(EMPTY), checked(EMPTY | {"quote": "def average(items):"})], 1)
    findings.take_rulings([ruling("f1", same_as="f2"), ruling("f2", same_as="f1")])
    assert [len(finding.reports) for finding in findings.counted()] == [2]


IDS = st.sampled_from(["f1", "f2"])
RULINGS = st.builds(
    ruling, IDS, st.sampled_from(["uphold", "reject"]), st.sampled_from([None, *SEVERITIES]), st.none() | IDS
)


@given(st.lists(RULINGS), st.sampled_from(["agree", "refute", "unsure"]))
def test_no_vote_or_ruling_takes_a_security_finding_off_the_count(rulings, verdict):
    findings = Findings([])
    findings.take_reports("security", [checked(INJECTION)], 1)
    findings.take_reports("code", [checked(EMPTY)], 1)
    findings.take_verdict("code", {"finding": "f1", "verdict": verdict, "reason": "Traced."})
    findings.take_rulings(rulings)
    assert any(finding.serious and finding.place.line == 5 for finding in findings.counted())
