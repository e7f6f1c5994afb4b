"""Whole reviews, through the command line and the real SDK."""

import asyncio
import json
import re
from pathlib import Path

import pytest

from plenum.core.engine.board import METER, OUTCOME, Bar
from plenum.core.session.session import Session
from plenum.core.settings.model import Settings
from plenum.core.workflows.review.start import new_review
from tests.support.repository import commit, git, repository, write
from tests.support.reviews import EMPTY, INJECTION, INVENTED, ORDERS, asked, feature, reviewing, stage_of
from tests.support.service import Fail, Hang, Say, Use
from tests.support.table import until

DEAD = Fail(400, "This request cannot be served.")


def titles(findings):
    return [each["title"] for each in findings]


def in_turn(*answers):
    """The last answer repeats."""
    left = list(answers)
    return lambda _: left.pop(0) if left[1:] else left[0]


def test_of_a_true_and_an_invented_finding_only_the_true_one_counts(claude, plenum):
    feature()
    claude.answer = reviewing(security=[INVENTED, INJECTION | {"line": 40}])
    done = plenum("review", "--json")
    [finding], [apart] = done.json["findings"], done.json["unverified"]
    assert (done.code, done.json["status"]) == (3, "findings")
    assert (finding["title"], finding["line"], finding["status"]) == (INJECTION["title"], 5, "upheld")
    assert finding["ruling"] and sorted(finding["agreed"]) == ["correctness", "performance", "security"]
    assert (apart["title"], apart["why"]) == (INVENTED["title"], "its quote is not in that file")
    assert not any(INVENTED["title"] in call.text for call in asked(claude, "refute") + asked(claude, "rule"))
    assert [len(asked(claude, stage)) for stage in ("find", "refute", "rule")] == [4, 2, 1]
    assert "opus" in asked(claude, "rule")[0].model and all("sonnet" in call.model for call in asked(claude, "find"))
    assert not any("send_message" in call.tools for call in asked(claude, "find"))
    assert git(".", "status", "--porcelain") == ""


@pytest.mark.parametrize(("template", "seat"), [("architecture", "architecture"), ("code", "code")])
def test_the_other_stock_templates_run_to_their_report(claude, plenum, template, seat):
    feature()
    claude.answer = reviewing(**{seat: [EMPTY]})
    done = plenum("review", "--template", template)
    assert done.code == 3 and done.out.startswith("# Review of feature against main\n") and EMPTY["title"] in done.out


def test_a_project_can_add_a_template_and_a_broken_one_names_its_line(claude, plenum):
    write(feature(), {".plenum/templates/money.yaml": "runs: review\nteammates:\n  - {seat: money, profile: no}\n"})
    assert "money.yaml:3: There is no profile" in plenum("review", "--template", "money").err
    mended = "runs: review\nteammates: [{seat: money, profile: code-reviewer, brief: Watch sums.}]"
    write(".", {".plenum/templates/money.yaml": mended})
    claude.answer = reviewing(money=[EMPTY])
    assert plenum("review", "HEAD", "--template", "money", "--json").json["findings"][0]["agreed"] == ["money"]
    assert "Watch sums." in claude.calls[0].text and not asked(claude, "refute")


def test_low_findings_alone_even_invented_ones_leave_a_review_clean(claude, plenum):
    feature()
    claude.answer = reviewing(security=[INVENTED | {"severity": "low"}], correctness=[EMPTY | {"severity": "low"}])
    done = plenum("review", "--format", "json")
    assert (done.code, done.json["status"], len(done.json["findings"])) == (0, "clean", 1)


def test_duplicates_merge_and_show_who_found_them(claude, plenum):
    feature()
    again = INJECTION | {
        "title": "Injection",
        "severity": "high",
        "quote": 'return db.execute("SELECT',
        "scenario": "x",
    }
    claude.answer = reviewing("unsure", security=[INJECTION], correctness=[again, EMPTY])
    first, second = plenum("review", "--json").json["findings"]
    assert (first["severity"], sorted(first["agreed"])) == ("critical", ["correctness", "security"])
    assert second["agreed"] == ["correctness"]


def test_a_security_finding_survives_every_vote_and_the_lead_and_another_does_not(claude, plenum):
    feature()
    claude.answer = reviewing("refute", "reject", {"regrade": "low"}, security=[INJECTION], correctness=[EMPTY])
    done = plenum("review", "--json")
    [kept] = done.json["findings"]
    assert (done.code, kept["status"], kept["severity"], len(kept["refuted"])) == (3, "disputed", "critical", 2)
    assert titles(done.json["rejected"]) == [EMPTY["title"]]
    assert "performance refutes it" in asked(claude, "rule")[0].text


def test_a_malformed_finding_is_sent_back_and_not_lost(claude, plenum):
    feature()
    claude.answer = reviewing(security=in_turn([INJECTION | {"severity": "awful"}], [INJECTION]))
    assert titles(plenum("review", "--json").json["findings"]) == [INJECTION["title"]]
    assert '"severity" is none of' in asked(claude, "find", "security")[-1].text


def test_reviewers_read_the_version_under_review_even_when_resumed_later(claude, plenum):
    here = feature()
    write(here, {"notes.txt": "as it was at the start\n", ".env": "A=hunter2\n"})
    paths = ("notes.txt", "shop/prices.py", ".env", "../outside")
    reads = Use(
        *(("read_file", {"path": path}) for path in paths), ("search", {"pattern": "PRICES ="}), ("list_files", {})
    )
    claude.answer = reviewing(security=in_turn(reads, [INJECTION]))
    paused = plenum("review", "--json", "--steps", "0")
    assert (paused.code, paused.json["status"], claude.calls) == (0, "paused", [])
    git(here, "checkout", "-q", "main")
    commit(here, {"notes.txt": "edited since\n", "shop/prices.py": "edited since\n"})
    done = plenum("resume", "--json")
    told = asked(claude, "find", "security")[-1].text
    assert titles(done.json["findings"]) == [INJECTION["title"]]
    for words in (
        "1\tas it was",
        "shop/prices.py:1: PRICES",
        "may hold secrets",
        "outside the repo",
        "\nshop/orders.py\n",
    ):
        assert words in told
    assert "edited since" not in told and "hunter2" not in told


def test_a_dismissal_follows_its_code_and_can_be_taken_back(claude, plenum):
    here = feature()
    claude.answer = reviewing(correctness=[EMPTY])
    first = plenum("review", "--json").json["run"]
    assert plenum("say", first, "@correctness Why?").out.startswith("correctness\n\nDone.")
    assert plenum("say", first, "/dismiss f9").code == 2
    assert plenum("say", first, "/dismiss f1 Callers check: null, 'Zürich'", "--json").json["status"] == "clean"
    write(here, {"shop/orders.py": "import os\n\n" + ORDERS})
    reworded = EMPTY | {"title": "Crash", "quote": "return sum(price_of(item)", "scenario": "It throws."}
    claude.answer = reviewing(performance=[reworded])
    later = plenum("review", "--json")
    [dismissed] = later.json["dismissed"]
    assert (later.code, dismissed["line"], dismissed["dismissal"]["reason"]) == (0, 11, "Callers check: null, 'Zürich'")
    assert [file["file"] for file in later.json["files"]] == ["shop/orders.py"]
    plenum("say", later.json["run"], "/restore f1")
    assert plenum("review", "--json").code == 3
    plenum("say", later.json["run"], "/undo")
    assert plenum("review", "--json").code == 0
    plenum("say", first, "/undo")
    assert plenum("review", "--json").code == 3


@pytest.mark.parametrize(
    ("text", "said"), [("version: 2\nnew: 1\n", "newer Plenum"), ("version: 1\ndismissed: 3\n", ":2:")]
)
def test_a_list_of_dismissals_that_cannot_be_read_is_refused(claude, plenum, text, said):
    write(feature(), {".plenum/dismissals/a.yaml": text})
    done = plenum("review")
    assert (done.code, claude.calls) == (2, []) and said in done.err


def test_an_audit_ends_after_two_clean_passes_in_a_row(claude, plenum):
    feature()
    claude.answer = reviewing(correctness=in_turn([], [EMPTY]))
    review = plenum("review", "--audit", "--json").json
    assert [each["clean"] for each in review["passes"]] == [True, False, True, True]
    assert (review["converged"], review["status"], len(review["findings"])) == (True, "findings", 1)
    assert EMPTY["title"] in asked(claude, "find", "security")[-1].text


def test_an_audit_with_a_failed_reviewer_is_not_called_clean(claude, plenum):
    feature()
    claude.answer = reviewing(security=lambda _: DEAD)
    done = plenum("review", "--audit", "--json")
    assert (done.code, done.json["status"], done.json["converged"]) == (3, "not_converged", False)
    assert [(each["clean"], each["failed"]) for each in done.json["passes"]] == [(False, ["security"])] * 5
    assert "did not converge" in done.err


@pytest.mark.parametrize("failure", [DEAD, Say("")])
def test_a_review_with_a_failed_reviewer_is_incomplete_until_it_is_retried(claude, plenum, failure):
    feature()
    claude.answer = reviewing(security=lambda _: failure)
    done = plenum("review", "--json")
    [gap] = done.json["not_reviewed"]
    assert (done.code, done.json["status"], gap["file"], gap["by"]) == (3, "incomplete", "shop/orders.py", ["security"])
    claude.answer = reviewing(security=[INJECTION])
    plenum("say", done.json["run"], "/retry")
    again = plenum("review", "--run", done.json["run"], "--json").json
    assert (again["not_reviewed"], again["findings"][0]["status"]) == ([], "upheld")
    assert len(asked(claude, "find", "performance")) == 1


def test_a_failed_lead_loses_no_finding_and_resume_repeats_its_turn_alone(claude, plenum):
    feature()
    well = reviewing(security=[INJECTION])
    claude.answer = lambda call: DEAD if stage_of(call) == "rule" else well(call)
    done = plenum("review", "--format", "sarif")
    [run] = done.json["runs"]
    assert (done.code, len(run["results"]), run["invocations"][0]["executionSuccessful"]) == (1, 1, False)
    claude.answer, before = well, len(claude.calls)
    assert (plenum("resume", "--json").code, len(claude.calls)) == (3, before + 1)


def test_a_diff_too_large_for_one_context_is_divided_and_all_of_it_is_seen(claude, plenum):
    write(repository(), {"big.py": "".join(f"value_{number} = {number}\n" for number in range(1500))})
    claude.context_tokens, claude.answer = 10_000, reviewing()
    done = plenum("review", "--json")
    whole = [call.text for call in asked(claude, "find", "security") if "characters are left out" not in call.text]
    assert (done.json["status"], len(whole) > 1) == ("clean", True)
    assert re.findall(r"value_(\d+)", "".join(whole)) == [str(number) for number in range(1500)]


def test_what_is_past_the_last_part_is_listed_and_the_review_is_not_clean(claude, plenum, monkeypatch):
    monkeypatch.setattr("plenum.core.workflows.review.state.PART", 3_000)
    monkeypatch.setattr("plenum.core.workflows.review.state.MOST_PARTS", 2)
    write(repository(), {"big.py": "".join(f"value_{number} = {number}\n" for number in range(1, 501))})
    write(".", {"a.lock": "pinned\n"})
    claude.answer = reviewing()
    done = plenum("review", "--json")
    last = max(int(number) for call in claude.calls for number in re.findall(r"value_(\d+)", call.text))
    assert (done.code, done.json["status"]) == (3, "incomplete")
    assert {gap["file"]: gap["lines"] for gap in done.json["not_reviewed"]} == {
        "big.py": [last + 1, 500],
        "a.lock": None,
    }


def test_a_binary_file_passes_but_is_listed(claude, plenum):
    write(feature(), {"logo.png": b"\x89PNG\0"})
    claude.answer = reviewing()
    done = plenum("review")
    assert done.code == 0 and "1 file not fully reviewed" in done.out and "- logo.png: binary" in done.out


def test_no_repository_no_change_or_a_bad_revision_costs_nothing(claude, plenum):
    refused = [plenum("review", "--format", "sarif")]
    repository()
    refused += [plenum("review"), plenum("review", "nope"), plenum("review", "HEAD", "--template", "research")]
    for done, said in zip(
        refused, ("not in a git repository", "nothing to review", "no revision", "no review"), strict=True
    ):
        assert (done.code, done.out) == (2, "") and said in done.err
    assert claude.calls == [] and plenum("list", "--json").json == []


def test_markdown_puts_the_top_seven_first_and_keeps_outside_text_as_text(claude, plenum):
    write(repository(), {"many.py": "".join(f"value_{number} = '```'\n" for number in range(9))})
    many = [EMPTY | {"file": "many.py", "quote": f"value_{number} = '```'", "line": number} for number in range(9)]
    many[8] |= {"severity": "high", "title": "# <img src=x> [a](b) \x1b[2J"}
    claude.answer = reviewing(correctness=many)
    report = plenum("review", "--format", "md").out
    assert re.findall(r"^### (f\d)", report, re.MULTILINE) == ["f9", "f1", "f2", "f3", "f4", "f5", "f6"]
    assert re.findall(r"^\| (f\d)", report, re.MULTILINE) == ["f7", "f8"]
    assert "````\nvalue_8" in report and not any(active in report for active in ("<img", "[a](b)", "\x1b"))


def test_sarif_holds_the_findings_that_count_with_stable_fingerprints(claude, plenum):
    write(here := repository(), {"my shop/Zürich#1.py": ORDERS, "logo.png": b"\x89PNG\0"})
    found = [each | {"file": "my shop/Zürich#1.py"} for each in (INJECTION, EMPTY | {"title": "{0}"}, INVENTED)]
    claude.answer = reviewing(correctness=found)
    log = plenum("review", "--format", "sarif").json
    [run] = log["runs"]
    rules, (first, second) = run["tool"]["driver"]["rules"], run["results"]
    where = first["locations"][0]["physicalLocation"]
    assert (log["version"], first["level"], second["level"]) == ("2.1.0", "error", "warning")
    assert (where["artifactLocation"]["uri"], where["region"]["startLine"]) == ("my%20shop/Z%C3%BCrich%231.py", 5)
    assert [rules[each["ruleIndex"]]["id"] for each in run["results"]] == [first["ruleId"], second["ruleId"]]
    assert rules[0]["properties"]["security-severity"] == "9.5" and second["message"]["text"].startswith("{{0}}")
    assert "logo.png" in json.dumps(run["invocations"]) and INVENTED["title"] in json.dumps(run["invocations"])
    write(here, {"my shop/Zürich#1.py": "\n\n" + ORDERS})
    moved = plenum("review", "--format", "sarif").json["runs"][0]["results"][0]
    assert moved["partialFingerprints"] == first["partialFingerprints"]


async def test_the_person_can_message_stop_and_reassign_while_reviewers_work(claude):
    feature()
    read = Use(("read_file", {"path": "shop/orders.py"}))
    claude.answer = reviewing(security=lambda _: Hang(), correctness=in_turn(read, [EMPTY]))
    session = Session(Settings())
    engine = session.start(new_review([], session.settings))
    serving = asyncio.create_task(engine.serve())
    try:
        engine.advance()
        await until(lambda: [task["status"] for task in engine.summary()["tasks"]] == ["working", "done", "done"])
        engine.say("/stop security")
        await until(lambda: not engine.step)
        assert engine.summary()["not_reviewed"][0]["by"] == ["security"]
        engine.say("/reassign find-security performance")
        engine.run_on()
        await until(engine.run.workflow.outcome)
        engine.say("@correctness Is it reachable?")
        await until(lambda: "Is it reachable?" in claude.calls[-1].text and not engine.due())
    finally:
        serving.cancel()
        await engine.close()
    review = engine.run.workflow
    board = review.board()
    pane = "\n".join(line.text for line in board.panes[2].lines)
    assert engine.summary()["not_reviewed"] == [] and "ways to abuse" in asked(claude, "find", "performance")[-1].text
    assert all(words in pane for words in ("reading shop/orders.py", "f1 medium", "← person", "→ person"))
    assert Bar("agreed by all", 0, 1) in board.meter.rows
    assert all(node.state == "done" and review.details(node.ref) for node in board.graph)
    assert len(board.graph[-2].after) == 3 and review.details(METER) and review.details(OUTCOME)
    assert any(line.text.startswith("▸   9") for line in review.details("f1").blocks)
    assert not Path(".plenum").exists()


def test_what_plenum_wrote_is_not_reviewed_but_what_is_hidden_beside_it_is(claude, plenum):
    own = (".plenum/reports/why.md", ".plenum/gates/plan-1/round-1/01-plan-evaluator.yaml")
    write(feature(), dict.fromkeys((*own, ".plenum/gates/hidden.py", ".plenum/config.yaml"), "# text\n"))
    files = {each["file"] for each in plenum("review", "--json").json["files"]}
    assert {file for file in files if file.startswith(".plenum")} == {".plenum/gates/hidden.py", ".plenum/config.yaml"}


def test_a_reviewer_has_no_vote_on_its_own_finding(claude, plenum):
    feature()
    claude.answer = reviewing(verdict="refute", security=[INJECTION], correctness=[EMPTY])
    findings = plenum("review", "--json").json["findings"]
    assert {each["title"]: sorted(vote["seat"] for vote in each["refuted"]) for each in findings} == {
        INJECTION["title"]: ["correctness", "performance"],
        EMPTY["title"]: ["performance", "security"],
    }
    for seat, own, other in ("security", INJECTION, EMPTY), ("correctness", EMPTY, INJECTION):
        (call,) = asked(claude, "refute", seat)
        assert other["title"] in call.text and own["title"] not in call.text
