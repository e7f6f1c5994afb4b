"""From a finding, through a build, to the review of its fix."""

import pytest

from plenum.core.repository.sandbox import find_sandbox
from tests.support import builds
from tests.support.repository import git, write
from tests.support.reviews import EMPTY, INJECTION, MENDED, ORDERS, PROOF, PROVEN, asked, mending, runnable
from tests.support.service import Use

pytestmark = pytest.mark.skipif(not find_sandbox().name, reason="Reviewers run code only in a sandbox.")
MEND = builds.write("shop/orders.py", MENDED)
IDLE = builds.write("shop/orders.py", f"{ORDERS}# Looked at.\n")


def fates(review):
    return {each["id"]: each["status"] for each in review["earlier"]}


def test_a_finding_is_reproduced_fixed_on_a_branch_and_followed_by_two_clean_passes(claude, plenum):
    write(runnable(), {"notes.txt": "Not committed.\n"})
    head = git(".", "rev-parse", "HEAD")
    claude.answer = mending([[PROVEN]], {"f1": [MEND]})
    done = plenum("review", "--trust", "--fix", "--json")
    review, branch = done.json, done.json["branch"]
    assert (done.code, review["status"], fates(review)) == (0, "clean", {"f1": "fixed"})
    assert [each["clean"] for each in review["passes"]] == [True, True]
    assert review["merge"].endswith(f"git stash -u && git merge {branch}") and review["merge"] in done.err
    assert builds.shown(branch, "shop/orders.py") == MENDED.strip()
    assert builds.changes(branch).keys() == {"notes.txt", "shop/orders.py", PROOF["path"]}
    assert (git(".", "rev-parse", "HEAD"), git(".", "status", "--porcelain")) == (head, "?? notes.txt")
    # Three reviewers and the lead, an edit and its hand-in, and two passes.
    assert len(claude.calls) == 4 + 2 + 6 and not builds.worktrees()


def test_a_fixer_that_weakens_the_test_fixes_nothing(claude, plenum):
    runnable()
    weakening = Use(IDLE, builds.write(PROOF["path"], "assert True\n"))
    # The task that owns a test cannot edit it, so the next task does, and takes the fix back.
    claude.answer = mending([[PROVEN, INJECTION | {"severity": "low"}]], {"f1": [MEND], "f2": [weakening]})
    first = plenum("review", "--trust", "--json").json["run"]
    plenum("say", first, "/fix f1 f2")
    done = plenum("resume", first, "--json")
    assert done.code == 3 and "git merge" not in done.out + done.err and "f1" not in fates(done.json)
    [finding] = done.json["findings"]
    assert (finding["id"], finding["reproduced"], finding["test"]["altered"]) == ("f1", True, True)


def test_fixing_stops_at_its_cap_and_says_so(claude, plenum):
    runnable()
    scripts = {f"f{number}": [builds.write(f"try{number}.txt")] for number in range(1, 5)}
    claude.answer = mending([[EMPTY]] * 9, scripts)
    review = plenum("review", "--trust", "--fix", "--json").json
    assert (review["status"], review["round"], review["findings"][0]["id"]) == ("findings", 3, "f4")
    assert "Fixing stopped after 3 rounds" in review["verdict"] and len(asked(claude, "find")) == 4 * 3


def test_what_had_no_test_is_not_called_fixed_and_what_was_not_chosen_stays_open(claude, plenum):
    runnable()
    later = INJECTION | {"title": "Prices are looked up one by one", "quote": "from shop.prices import price_of"}
    claude.answer = mending([[EMPTY, INJECTION], [later]], {"f1": [MEND]})
    first = plenum("review", "--trust", "--json").json["run"]
    for line, problem in ("/fix", "Name the findings"), ("/fix f9", 'no finding "f9"'):
        assert problem in plenum("say", first, line).err
    assert plenum("say", first, "/fix f1").code == 0
    review = plenum("resume", first, "--json").json
    assert fates(review) == {"f1": "changed, no test"} and review["merge"] is None
    assert {each["id"]: each["title"] for each in review["findings"]} == {
        "f2": INJECTION["title"],
        "f3": later["title"],
    }
    assert any("no test shows that it is fixed" in call.text for call in claude.calls) and len(review["passes"]) == 1


def test_a_stored_review_is_fixed_once_and_two_tests_of_one_name_are_both_kept(claude, plenum):
    runnable()
    quoting = "from shop.orders import find_order\n\nclass Db:\n    execute = lambda *given: given[1]\n\n"
    injection = INJECTION | {"test": PROOF | {"content": f"{quoting}assert 'x' not in find_order(Db(), 'x')\n"}}
    safe = builds.write("shop/orders.py", MENDED.replace("""'" + name + "'")""", '?", [name])'))
    claude.answer = mending([[PROVEN, injection]], {"f1": [safe], "f2": [safe]})
    first = plenum("review", "--trust", "--json").json["run"]
    report = plenum("review", "--run", first, "--fix").out
    assert "f1 · **fixed**" in report and "f2 · **fixed**" in report and "changed it" not in report
    calls = len(claude.calls)
    assert plenum("review", "--run", first, "--fix").out == report and len(claude.calls) == calls


def test_a_finding_whose_fix_changed_nothing_stays_open_beside_one_that_was_fixed(claude, plenum):
    runnable()
    claude.answer = mending([[EMPTY, INJECTION]], {"f1": [MEND]})
    first = plenum("review", "--trust", "--json").json["run"]
    plenum("say", first, "/fix f1 f2")
    review = plenum("resume", first, "--json").json
    assert (review["status"], [each["id"] for each in review["findings"]]) == ("findings", ["f2"])


def test_a_build_that_cannot_start_leaves_one_json_object_with_the_findings(claude, plenum):
    runnable()
    claude.answer = mending([[EMPTY]], {})
    first = plenum("review", "--json").json["run"]
    git(".", "branch", "plenum")
    done = plenum("review", "--run", first, "--fix", "--json")
    assert (done.code, done.json["status"], len(done.json["findings"])) == (2, "failed", 1)
    assert "Rename it" in done.json["halted"] and "Rename it" in done.err
