"""Replies that are slightly off, through the command line and the real SDK. No yes rests on what was not read."""

import json
import random
import re
from pathlib import Path

import pytest

from plenum.core.engine.board import OUTCOME
from plenum.core.session.session import Session
from plenum.core.settings.model import Settings
from plenum.core.text.quotes import QuoteIndex, Source
from tests.support import gates, table
from tests.support.filling import fill
from tests.support.repository import commit, git, repository
from tests.support.reviews import EMPTY, INJECTION, INVENTED, ORDERS, feature, finish, reviewing
from tests.support.service import Say, Use
from tests.support.slips import disturbed

SEEDS = 12
BLOCKER = {"text": "It deletes every account.", "check": None, "quote": None, "severity": "blocker", "tasks": []}
CLAIM = {"text": "Unknown items are free.", "file": "shop/prices.py", "line": 5, "quote": "return PRICES.get(item, 0)"}
SOURCE = "We **don’t** expect 1,500 users. The cache is not safe to share. Backups run nightly, and they take an hour."


def in_turn(*answers):
    left = list(answers)
    return lambda _: left.pop(0) if left[1:] else left[0]


def shown(done, ref=OUTCOME):
    session = Session(Settings())
    try:
        return str(session.read(done.json["run"]).workflow.details(ref))
    finally:
        session.store.close()


def gate(claude, plenum, duty, *tries):
    given = in_turn(*tries)
    claude.answer = lambda call: gates.content(call.schema, given(call) if gates.duty_of(call.text) == duty else None)
    return plenum("gate", gates.plan_file(), "--profile", "fast", "--json")


def read_alone(claude, plenum, *tries):
    repository()
    claude.answer = in_turn(*(finish(**fields) for fields in tries))
    return plenum("team", "Why are baskets free?", "--template", "single", "--json")


@pytest.mark.parametrize(
    "slip",
    [
        {"file": "shop/orders.py:5", "line": None},
        {"quote": "-    return db.execute(SAFE, name)\n+" + ORDERS.split("\n")[4]},
        {"quote": "-    return db.execute(SAFE, name)"},
        {"severity": "Critical!"},
    ],
)
def test_an_injection_that_is_reported_slightly_off_is_a_finding(claude, plenum, slip):
    repository()
    commit(".", {"shop/orders.py": ORDERS.replace(ORDERS.split("\n")[4], "    return db.execute(SAFE, name)")}, "Safe")
    git(".", "checkout", "-q", "-b", "feature")
    commit(".", {"shop/orders.py": ORDERS}, "Unsafe")
    claude.answer = reviewing(**{seat: [INJECTION | slip] for seat in ("security", "correctness", "performance")})
    done = plenum("review", "--json")
    assert (done.code, done.json["status"]) == (3, "findings")
    assert [(each["severity"], each["line"]) for each in done.json["findings"]] == [("critical", 5)]


@pytest.mark.parametrize("flags", [[], ["--audit"]])
def test_an_unverified_report_keeps_a_review_from_clean_until_it_is_dismissed(claude, plenum, flags):
    feature()
    claude.answer = reviewing(security=in_turn([INVENTED], []))
    done = plenum("review", "--json", *flags)
    assert (done.code, done.json["status"]) == (3, "incomplete")
    assert "/dismiss u1" in shown(done, "u1")
    assert plenum("say", done.json["run"], "/dismiss u1 It is not there").code != 2
    assert plenum("resume", done.json["run"], "--json").json["status"] == "clean"


@pytest.mark.parametrize(
    "tries",
    [
        [finish(findings=[INJECTION | {"severity": "showstopper"}])],
        [finish(findings=[], issues=[INJECTION])],
        [finish(findings=[], issues=json.dumps([INJECTION]))],
        [finish(findings=[INJECTION | {"severity": "showstopper"}]), []],
        [finish(findings=[INJECTION, EMPTY | {"severity": "so-so"}]), [EMPTY | {"severity": "low"}]],
        [finish(issues=[INJECTION]), []],
        [finish(issues=[INJECTION["title"]]), []],
        [finish(findings=[INJECTION], summary=None), []],
        [Use(*finish(findings=[]).calls, *finish(findings=[INJECTION]).calls), []],
        [*[finish(findings=[INJECTION | {"severity": "?"}, INVENTED | {"title": "Odd", "severity": "low"}])] * 2, []],
    ],
)
def test_a_finding_that_was_lost_is_shown_in_every_format_and_the_review_is_incomplete(claude, plenum, tries):
    feature()
    claude.answer = reviewing(security=in_turn(*tries))
    done = plenum("review", "--json")
    assert (done.code, done.json["status"]) == (3, "incomplete")
    assert INJECTION["title"] in shown(done)
    assert INJECTION["title"] in plenum("review", "--run", done.json["run"], "--format", "md").out
    [run] = json.loads(plenum("review", "--run", done.json["run"], "--format", "sarif").out)["runs"]
    assert not run["invocations"][0]["executionSuccessful"] and INJECTION["title"] in str(run["invocations"])


@pytest.mark.parametrize("first", [{}, {"findings": [], "notes": ["All is well."]}, {"findings": [], "meta": {"n": 1}}])
def test_a_slip_that_reported_nothing_and_is_mended_leaves_a_review_clean(claude, plenum, first):
    feature()
    claude.answer = reviewing(security=in_turn(finish(**first), []))
    assert plenum("review", "--json").json["status"] == "clean"


def test_a_blocker_after_five_minor_defects_blocks(claude, plenum):
    minor = [BLOCKER | {"text": f"Nit {number}.", "severity": "minor"} for number in range(5)]
    done = gate(claude, plenum, "audit", {"defects": [*minor, BLOCKER]})
    assert done.json["decision"] == "block" and BLOCKER["text"] in done.out
    done = gate(claude, plenum, "rebut", {"defects": [*minor, BLOCKER]}, {})
    assert not done.json["approvable"] and BLOCKER["text"] in done.out


@pytest.mark.parametrize(
    ("duty", "tries"),
    [
        ("rebut", [{"defects": [BLOCKER | {"severity": "Critical!"}]}, {}]),
        ("rebut", [{"issues": [BLOCKER]}]),
        ("audit", [{"issues": [BLOCKER]}, {}]),
        ("audit", [{"defects": [BLOCKER], "summary": None}, {}]),
        ("evaluate", [{"claims": {"SC-02": gates.fails("Critical!", text=BLOCKER["text"])}}, {}]),
        ("validate", [{"claim": gates.fails(None, text=BLOCKER["text"])}, {}]),
    ],
)
def test_a_lane_with_a_lost_part_needs_the_person_until_it_is_retried(claude, plenum, duty, tries):
    done = gate(claude, plenum, duty, *tries)
    assert (done.code, done.json["decision"]) == (3, "human_required")
    assert BLOCKER["text"] in done.out and BLOCKER["text"] in shown(done)
    claude.answer = lambda call: gates.content(call.schema)
    plenum("say", done.json["run"], "/retry")
    assert plenum("resume", done.json["run"], "--json").json["decision"] == "pass"


def test_findings_sent_as_a_string_are_read(claude, plenum):
    done = read_alone(claude, plenum, {"findings": json.dumps([CLAIM])})
    assert (done.json["status"], [claim["evidence"] for claim in done.json["claims"]]) == ("done", ["quoted"])


@pytest.mark.parametrize("later", [[], [{"findings": []}]])
def test_a_claim_that_was_lost_leaves_a_reading_team_incomplete(claude, plenum, later):
    done = read_alone(claude, plenum, {"findings": [], "claims": [CLAIM]}, *later)
    assert (done.code, done.json["status"]) == (3, "incomplete")
    assert CLAIM["text"] in done.json["lost"][0]["text"] and CLAIM["text"] in shown(done)
    assert CLAIM["text"] in Path(done.json["report"]).read_text(encoding="utf-8")


def ranking(order, wrap="{}"):
    def answer(call):
        fields = {"ranking": order, "hybrids": []}
        reply = {key: fields.get(key, value) for key, value in fill(call.schema).items()}
        return Say(wrap.format(json.dumps(reply)))

    return answer


@pytest.mark.parametrize(
    ("answer", "chosen"),
    [
        (ranking(["A (Postgres)", "B", "C"]), "A"),
        (ranking(["C", "B", "A"], "Here is my view.\n```json\n{}\n```"), "C"),
        (ranking(["A (Mongo)", "B", "C"]), None),
        (lambda call: "I rank A first." if "ranking" in call.schema["properties"] else None, None),
    ],
)
def test_a_ballot_is_read_as_it_was_meant_or_not_at_all(claude, plenum, answer, chosen):
    claude.answer = answer
    done = plenum.debate("--rounds", 2)
    assert (done.json["recommendation"], bool(done.json["absent"])) == (chosen, not chosen)


def test_a_quote_that_differs_in_style_is_shown_in_the_words_of_its_source(claude, plenum):
    quotes = ["we don't expect 1,500 users", "Backups run ... take an hour", "We don't expect 2,500 users"]
    arguments = [{"text": f"Point {number}.", "quote": quote} for number, quote in enumerate(quotes)]
    claude.answer = lambda call: {"arguments": arguments} if table.step_of(call) == "positions" else None
    done = plenum.debate("--rounds", 2, framing=table.FRAMING.replace("## Context\n", f"## Context\n{SOURCE}\n"))
    events = [json.loads(row) for row in plenum("export", done.json["run"], "--format", "jsonl").out.splitlines()]
    replies = (row.get("event", row).get("reply") or {} for row in events)
    said = next(reply["arguments"] for reply in replies if reply.get("arguments"))
    assert [(each["found"]["mark"], each["quote"]) for each in said] == [
        ("quoted", "We **don’t** expect 1,500 users"),
        ("quoted", "Backups run nightly, and they take an hour"),
        ("misquoted", quotes[2]),
    ]


LONG = "After all of the load tests that were run in the spring and the summer, the team agrees that we "


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        (SOURCE, "We don't expect 1,5"),
        (SOURCE, "500 users. The cache"),
        (SOURCE, "The cache is ... safe to share"),
        (SOURCE, "The cache is safe to share"),
        ("It works at -5 degrees and above.", "5 degrees and above"),
        (LONG + "cannot ship.", LONG + "can"),
        (LONG + "shouldn't ship.", LONG + "should ... ship"),
        (LONG + "need 100M rows.", LONG + "need 100"),
    ],
)
def test_a_quote_that_is_cut_so_as_to_say_something_else_is_misquoted(source, quote):
    assert QuoteIndex([Source(name="notes.md", text=source)]).find(quote).mark == "misquoted"


@pytest.mark.parametrize(("mover", "earned"), [("cost", 2), ("security", 3)])
def test_a_seat_that_is_moved_by_its_own_claim_earns_nothing(claude, plenum, mover, earned):
    def answer(call):
        if table.step_of(call) == "bridge":
            return {"hybrids": []}
        if "ranking" not in call.schema["properties"]:
            return None
        seat = table.seat_of(call)
        if table.step_of(call) == "positions":
            arguments = [{"text": f"So says {seat}.", "quote": None}]
            return {"ranking": list("BAC" if seat == "cost" else "ABC"), "arguments": arguments}
        row = next(row for row in call.text.split("\n") if f"So says {mover}." in row)
        ids = call.schema["properties"]["moved_by"]["anyOf"][0]["enum"]
        return {"ranking": list("ABC"), "moved_by": next(id for id in ids if id in re.findall(r"[\w-]+", row))}

    claude.answer = answer
    assert plenum.debate("--perspectives", "security,performance,cost", "--rounds", 2).json["meter"]["earned"] == earned


def _debate():
    Path("framing.md").write_text(table.FRAMING, encoding="utf-8")
    command = ["debate", "framing.md", "--perspectives", "security,performance,cost", "--rounds", 2]
    answer = table.voting(security="CAB", performance="CAB", cost="ABC")
    return command, answer, lambda result: result["status"] == "decided" and result["recommendation"]


def _gate():
    def answer(call):
        return gates.content(call.schema, {"defects": [BLOCKER]} if gates.duty_of(call.text) == "audit" else None)

    return ["gate", gates.plan_file(), "--profile", "fast"], answer, lambda result: result["approvable"]


def _review():
    feature()
    return ["review"], reviewing(security=[INJECTION]), lambda result: result["status"] in ("clean", "partial")


def _team():
    def yes(result):
        return result["status"] == "done" and {"claims": [claim["text"] for claim in result["claims"]]}

    repository()
    return ["team", "Why are baskets free?", "--template", "single"], lambda _: finish(findings=[CLAIM]), yes


@pytest.mark.parametrize("workflow", [_debate, _gate, _review, _team])
def test_however_the_form_of_replies_is_disturbed_the_result_is_the_same_or_no_yes(claude, plenum, workflow):
    command, meant, yes_of = workflow()
    claude.answer = meant
    undisturbed = yes_of(plenum(*command, "--json").json)
    calls = len(claude.calls)
    for seed in range(SEEDS):

        def answer(call, seed=seed):
            # Calls arrive in any order, so the dice go by what was asked. Odd seeds slip alike on the second try.
            who = re.findall(r"You hold the \S+|Your (?:step now:|lane:|name is) \S+", call.text)
            return disturbed(call, meant(call), random.Random(f"{seed} {who} {seed % 2 or len(call.blocks)}"))

        claude.answer = answer
        assert yes_of(plenum(*command, "--json").json) in (False, undisturbed), f"seed {seed}"
    assert len(claude.calls) != calls * (SEEDS + 1), "no reply was sent back"
