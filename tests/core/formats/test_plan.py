from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plenum.core.errors import BadInput
from plenum.core.formats.plan import (
    Plan,
    parse_plan,
    plan_hash,
    plan_yaml,
    read_plan,
    read_plan_file,
    scope_problem,
    sensitive_area,
)
from plenum.core.formats.plan.gate_profiles import choose_profile
from tests.support.gates import SAMPLES

PLAN = """\
title: Count words
stack: Python
acceptance: {A1: Words are counted, A2: The count is shown}
owners: {core: ["lib/**"], ui: ["web/**"]}
tasks:
  - {id: 1, title: Split the text, owner: core, files: [lib/a.py], covers: [A1], check: pytest}
  - {id: 2, title: Count the words, owner: core, files: [lib/b.py], depends_on: [1], covers: [A1], done_when: Counted}
  - {id: 3, title: Show the count, owner: ui, files: [web/c.ts], covers: [A2], done_when: Shown}
"""


def changed(old, new):
    assert old in PLAN
    return parse_plan(PLAN.replace(old, new), "plan.yaml")


def test_the_sound_sample_has_no_problem_and_the_flawed_one_has_those_planted():
    sound = read_plan_file(SAMPLES / "csv-export.yaml")
    assert (sound.problems, sound.plan.critical_path()) == ([], ["2", "3", "5"])
    flawed = read_plan_file(SAMPLES / "flawed-login.yaml").problems
    assert sorted(problem.check for problem in flawed) == ["QL-01", "SC-01", "SH-04", "WB-03", "WB-04"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("depends_on: [1]", "depends_on: 1"),
        ("depends_on: [1]", 'depends_on: "#01"'),
        ("{id: 1, title: Split the text,", '{title: "Split the text", days: 1 day, depends_on: none, id: "1",'),
        ("covers: [A2]", "covers: a2"),
        ("owner: ui", "owner: UI"),
        ('["web/**"]', "web/**"),
        ("{A1: Words are counted, A2: The count is shown}", "[Words are counted, The count is shown]"),
        ("{A1: Words are counted, A2: The count is shown}", "\n  - A2: The count is shown\n  - A1: Words are counted"),
        ("stack: Python", "stack: [Python]  # for now\nrisk: Medium\nforks:\nopen_questions: None"),
        ("title: Count words", "\ufefftitle: >\n  Count\n  words"),
        ("\n", "\r\n"),
        ("Split the text", "Split\xa0the text"),
        (PLAN, f"```yaml\n{PLAN}```\n"),
    ],
)
def test_a_plan_reads_the_same_however_it_is_typed(old, new):
    assert plan_hash(changed(old, new).plan) == plan_hash(parse_plan(PLAN, "").plan)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("{id: 1,", "{id: 1, depends_on: 2,", "plan.yaml:6: The tasks 1 → 2 → 1 are a cycle"),
        ("id: 3", "id: 02", "plan.yaml:8: The id 2 is repeated"),
        ("depends_on: [1]", "depends_on: [9]", 'plan.yaml:7: Task 2 depends on "9"'),
        ("owner: core, files: [lib/b", "owner: cor, files: [lib/b", r"plan.yaml:7: .*Did you mean core\?"),
        ('"web/**"', '"**/*.ts"', "plan.yaml:4: .* would both own lib/x.ts"),
        ('"web/**"', '"web/[a"', "plan.yaml:4: The pattern"),
        ("depends_on", "depend_on", r"plan.yaml:7: .*Did you mean depends_on\?"),
        ("stack: Python", "stak:", r"plan.yaml:2: .*Did you mean stack\?"),
        ("stack: Python", "risk: huge", "plan.yaml:2: .*'low', 'medium' or 'high'"),
        ("{id: 3,", "{id: 3, days: -1,", "plan.yaml:8: .*days"),
        ("{id: 3,", "{", 'plan.yaml:8: "id" is missing'),
        ("tasks:\n", "tasks:\n" + "  - {id: x, title: y}\n" * 498, "limit is 500 tasks"),
    ],
)
def test_a_broken_plan_is_refused_with_its_line(old, new, said):
    Path("plan.yaml").write_text(PLAN.replace(old, new), encoding="utf-8")
    with pytest.raises(BadInput, match=said):
        read_plan(Path("plan.yaml"))


@pytest.mark.parametrize(
    ("old", "new", "checks"),
    [
        ("covers: [A2]", "covers: [A1]", ["SC-01"]),
        ("covers: [A2]", "covers: [A2, A9]", ["SC-01"]),
        ("covers: [A1], check", "check", ["SC-01"]),
        ("web/c.ts", "docs/c.md", ["WB-03"]),
        ("web/c.ts", "web/../../c.ts", ["WB-03"]),
        ("web/c.ts", "'**/*.ts'", ["WB-03"]),
        ("web/c.ts", "'web/[id]/*.ts', 'web/[id].ts'", []),
        ("owner: ui, files: [web/c.ts]", "files: [web/c.ts, lib/c.py]", ["WB-03"]),
        ("owner: ui, ", "", []),
        ("Show the count", "Show it", ["WB-04"]),
        ("Show the count", "Show, description: Show the count", []),
        ("[lib/b.py], depends_on: [1]", "[LIB/a.py]", ["SH-04"]),
        ("[lib/b.py], depends_on: [1]", "[lib/]", ["SH-04"]),
        ("lib/b.py", "lib/a.py", []),
        (", done_when: Shown", "", ["QL-01"]),
        ("check: pytest", "done_when: Split", ["QL-02"]),
    ],
)
def test_code_finds_each_fault_and_no_other(old, new, checks):
    assert [problem.check for problem in changed(old, new).problems] == checks


@pytest.mark.parametrize(
    ("old", "new", "profile"),
    [
        ("stack: Python", "stack: Python", "fast"),
        ("stack: Python", "stack: TBD", "standard"),
        ("lib/a.py", "lib/authToken.py", "standard"),
        ("stack: Python", "risk: low\nresearch: high", "light"),
        ("stack: Python", "risk: low\nresearch: high\nopen_questions: Which tokenizer?", "full"),
        ("stack: Python", "stack: Python\nforks: [Use wc]", "full"),
        ("stack: Python", "stack: Python\nrisk: high", "full"),
    ],
)
def test_the_first_profile_that_fits_is_chosen(old, new, profile):
    assert choose_profile(changed(old, new).plan)[0] == profile


def test_only_verbs_that_open_a_clause_count_against_scope():
    assert scope_problem("Add the build, test and release notes to the deploy script's update check") is None
    assert "5 action verbs" in scope_problem("Add a form, fix the menu, then test it, document it and deploy it")


@pytest.mark.parametrize(
    ("text", "file", "area"),
    [
        ("Add an email column to the users table", "a.py", "a schema"),
        ("Store it", "db/001.sql", "a schema"),
        ("Fix sign-in", "a.py", "authentication"),
        ("Extend the GraphQL types", "a.py", "a public API"),
        ("Show the author in the rapid table", "capital.py", None),
    ],
)
def test_sensitive_work_is_told_by_whole_words(text, file, area):
    assert sensitive_area(text, [file]) == area


@given(st.text(min_size=1).filter(str.strip), st.sampled_from(["1", "1.10", "no", "~", "a b", "0x1"]))
def test_a_written_plan_reads_back_the_same(text, id):
    tasks = [{"id": id, "title": text, "days": 2}, {"id": "z", "title": "t", "depends_on": [id, "z"], "check": text}]
    plan = Plan.model_validate({"title": text, "risks": [text], "out_of_scope": [text], "tasks": tasks})
    assert parse_plan(plan_yaml(plan), "").plan == plan
