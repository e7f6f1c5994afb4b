"""The debate from framing to record, through the command line and the real SDK."""

import re
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt

from tests.support.service import Fail
from tests.support.table import FRAMING, asked, seat_of, shown_first, step_of, voting

SEATS = ["security", "performance", "simplicity"]


def position(ranking, *arguments, concerns=()):
    points = [{"text": text, "quote": quote} for text, quote in arguments]
    return {"ranking": list(ranking), "arguments": points, "concerns": list(concerns)}


def test_a_debate_is_decided_and_gives_the_documented_json(plenum, claude):
    claude.answer = voting(security="CAB", performance="CBA", simplicity="ACB")
    result = plenum.debate()
    found = result.json
    assert (result.code, found["status"], found["recommendation"], found["confidence"]) == (0, "decided", "C", "medium")
    assert found["meter"].items() >= {"seats": 3, "leader": "C", "support": 2, "blind": 2, "earned": 2}.items()
    assert found["ballots"] == {"security": list("CAB"), "performance": list("CBA"), "simplicity": list("ACB")}
    assert found["options"][0] == {"id": "A", "name": "Postgres"}
    assert found["claims"][0].keys() >= {"id", "seat", "text", "evidence", "status"}
    usage = [call.usage for call in claude.calls]
    assert found["usage"]["calls"] == len(usage) == 16
    assert found["usage"]["cache_read_tokens"] == sum(each["cache_read_input_tokens"] for each in usage) > 0
    prices = {
        "input_tokens": 2,
        "output_tokens": 10,
        "cache_read_input_tokens": 0.2,
        "cache_creation_input_tokens": 2.5,
    }
    cost = sum(each[name] * price for each in usage for name, price in prices.items()) / 1e6
    assert found["usage"]["cost_usd"] == pytest.approx(cost, abs=1e-6)


@pytest.mark.parametrize(
    ("rounds", "steps"),
    [
        (2, "positions challenge respond synthesis"),
        (3, "positions challenge respond ballot synthesis"),
        (5, "positions challenge respond challenge respond challenge respond ballot synthesis"),
    ],
)
def test_rounds_set_the_steps_and_nothing_loops_until_agreement(plenum, claude, rounds, steps):
    claude.answer = voting(security="ABC", performance="BCA", simplicity="CAB")
    result = plenum.debate("--rounds", rounds)
    taken = [step_of(call) for call in claude.calls if seat_of(call) == "security" or step_of(call) == "synthesis"]
    assert taken == steps.split()
    assert (result.code, result.json["status"], result.json["recommendation"]) == (3, "no_consensus", None)
    assert "**No consensus.** Nothing is recommended." in result.record


def test_round_one_is_blind_and_later_turns_see_neither_authors_nor_ballots(plenum, claude):
    def answer(call):
        marked = {"reason": f"ballot-{SEATS.index(seat)}"} if (seat := seat_of(call)) in SEATS else {}
        if step_of(call) == "positions":
            return position("ABC", (f"argument-{SEATS.index(seat)}", None)) | marked
        return marked

    claude.answer = answer
    plenum.debate()
    assert not any("argument-" in call.text for call in asked(claude, "positions"))
    assert "argument-" not in asked(claude, "vet")[0].text and step_of(claude.calls[-1]) == "synthesis"
    for call in claude.calls[4:-1]:
        heard = call.text[call.text.index("Claims before the table") :]
        assert all(f"argument-{number}" in heard for number in range(3))
        assert not re.search("|".join([*SEATS, "ballot-", "of 3"]), heard)
    firsts = [re.search(r"argument-\d", call.text)[0] for call in asked(claude, "challenge")]
    assert len(set(firsts)) == 3
    assert {shown_first(call) for call in asked(claude, "positions")} == set("ABC")


@pytest.mark.parametrize("options", ["- Mongo\n- ClickHouse\n", "- Mongo\n"])
@pytest.mark.parametrize("rounds", [2, 3])
def test_seats_that_prefer_whatever_comes_first_reach_no_consensus(plenum, claude, options, rounds):
    claude.answer = lambda call: {"ranking": [shown_first(call)], "hybrids": []}
    result = plenum.debate("--rounds", rounds, framing=FRAMING.replace("- Mongo\n- ClickHouse\n", options))
    assert result.json["status"] == "no_consensus"


@pytest.mark.parametrize(
    ("rule", "status"), [("100%", "no_consensus"), ("unanimous", "no_consensus"), ("2/3", "decided")]
)
def test_two_of_three_meet_two_thirds_and_not_unanimity(plenum, claude, rule, status):
    claude.answer = voting(security="BAC", performance="BAC", simplicity="ABC")
    assert plenum.debate("--rule", rule, "--rounds", 2).json["status"] == status


def test_the_facilitator_cannot_change_a_counted_result_but_may_lower_confidence(plenum, claude):
    claude.answer = lambda call: {"choice": "C", "confidence": "low"} if step_of(call) == "synthesis" else None
    found = plenum.debate().json
    assert (found["recommendation"], found["confidence"], found["meter"]["support"]) == ("A", "low", 3)


def test_a_synthesis_that_passes_over_the_leader_says_so_first(plenum, claude):
    claude.answer = lambda call: {"choice": "H1"} if step_of(call) == "synthesis" else None
    result = plenum.debate("--rule", "synthesis")
    assert (result.json["recommendation"], result.json["meter"]["leader"], result.json["confidence"]) == (
        "H1",
        "A",
        "low",
    )
    assert "> H1 is not the leader." in result.record.partition("## Context")[0]


def test_the_evidence_rule_caps_grades_by_what_code_found_and_counts_a_repeat_once(plenum, claude):
    positions = {
        "security": position("A", ("invented", "These words are nowhere"), ("bare", None), ("Bare", None)),
        "performance": position("A", ("bare, reworded", None)),
        "simplicity": position("C", ("cited", "100M events a day")),
    }

    def answer(call):
        ids = {text: id for id, text in re.findall(r"^(c\d+), for \w: ([\w, ]+?)(?: \[|$)", call.text, re.MULTILINE)}
        if step_of(call) == "survey":
            return {"duplicates": [{"claim": ids["bare, reworded"], "same_as": ids["bare"]}]}
        if step_of(call) == "grade":
            return {"grades": dict.fromkeys(ids.values(), 3)}
        return positions[seat_of(call)] if step_of(call) == "positions" else None

    claude.answer = answer
    found = plenum.debate("--rule", "evidence", "--rounds", 2).json
    assert (found["recommendation"], found["meter"]["leader"]) == ("C", "A")
    assert "A +2, C +3" in found["why"]


def test_quotes_are_checked_against_the_framing_and_the_evidence(plenum, claude):
    Path("load.txt").write_text("Load test\np95 was 340 ms\n  at 80M rows\n", encoding="utf-8")
    quotes = ["p95 was 340 ms at 80M rows", "100M events a day", "p95 was 34 ms at 80M rows", "340 ms", None]
    said = position("ABC", *((f"point {number}", quote) for number, quote in enumerate(quotes)))
    claude.answer = lambda call: said if step_of(call) == "positions" else None
    claims = plenum.debate("--evidence", "load.txt", "--steps", 1).json["claims"][:5]
    assert [(claim["evidence"], claim["file"], claim["line"]) for claim in claims] == [
        ("quoted", "load.txt", 2),
        ("quoted", "framing.md", 7),
        ("misquoted", None, None),
        ("reasoned", None, None),
        ("reasoned", None, None),
    ]
    assert all("p95 was 340 ms" in call.text for call in claude.calls)


def test_evidence_too_large_for_a_context_is_refused_with_sizes_before_any_call(plenum, claude):
    claude.context_tokens = 30_000
    Path("dump.txt").write_text("word " * 30_000, encoding="utf-8")
    result = plenum.debate("--evidence", "dump.txt")
    assert (result.code, claude.calls) == (2, [])
    assert "holds 30,000" in result.err and "dump.txt (about 42,857)" in result.err


def test_a_claim_is_withstood_conceded_or_left_challenged_as_it_is_answered(plenum, claude):
    def answer(call):
        seat, step = seat_of(call), step_of(call)
        if step == "positions":
            return position("ABC", *[(name, None) for name in ("held", "lost", "open", "idle")] * (seat == "security"))
        if step == "challenge":
            aimed = [{"claim": id, "challenge": "Really?"} for id in ("c1", "c2", "c3", "c99")]
            return {"challenges": aimed if seat == "performance" else []}
        answers = [{"to": "x1", "response": "Yes."}, {"to": "x2", "response": "No.", "gives_up_claim": True}]
        return {"answers": answers} if (step, seat) == ("respond", "security") else None

    claude.answer = answer
    statuses = {claim["text"]: claim["status"] for claim in plenum.debate("--rounds", 2).json["claims"]}
    assert statuses == {"held": "withstood", "lost": "conceded", "open": "challenged", "idle": "standing"}


@pytest.mark.parametrize(("withdraws", "blocking", "confidence"), [(None, 1, "medium"), (["c1"], 0, "high")])
def test_a_blocking_concern_holds_until_its_author_withdraws_it(plenum, claude, withdraws, blocking, confidence):
    def answer(call):
        concern = {"option": "A", "text": "Too slow", "breaks": "K1"}
        if step_of(call) == "positions":
            return position("ABC", concerns=[concern] * (seat_of(call) == "security"))
        return {"withdraws": withdraws if seat_of(call) == "security" else ["c1"]}

    claude.answer = answer
    found = plenum.debate().json
    assert (found["meter"]["blocking"], found["confidence"]) == (blocking, confidence)


def test_a_bare_question_is_framed_by_the_facilitator_first(plenum, claude):
    drawn = {"question": "Which queue?", "options": [{"name": "SQS"}, {"name": "Kafka"}], "gaps": ["No volume given"]}
    claude.answer = lambda call: drawn if step_of(call) == "frame" else None
    result = plenum("debate", "Why is Kafka obviously best?", "--json", "--rounds", 2)
    assert step_of(claude.calls[0]) == "frame"
    assert result.json["options"] == [{"id": "A", "name": "SQS"}, {"id": "B", "name": "Kafka"}]
    assert all("Question: Which queue?" in call.text for call in claude.calls[1:])
    assert "No volume given" in plenum("export", "--full").out


def test_flags_beat_the_framing_and_a_likely_typo_gets_a_notice(plenum, claude):
    result = plenum.debate("--perspectives", "UX,securty", "--steps", 1, framing=FRAMING + "\n## Perspectives\n7\n")
    assert list(result.json["ballots"]) == ["user-experience", "securty"]
    assert "Did you mean security?" in result.err


def test_the_record_is_madr_and_outside_text_cannot_reshape_it(plenum, claude):
    hostile = "Zürich 東京 🙂 <script>x</script> ![a](b) [c](d) | \x1b[2J\n# Forged\n```"

    def answer(call):
        if seat_of(call) == "simplicity" and step_of(call) == "ballot":
            return Fail(400, hostile)
        said = {"headline": hostile, "reason": hostile, "rationale": hostile, "triggers": [hostile]}
        return said | position("BAC" if seat_of(call) == "security" else "ABC", (hostile, hostile))

    claude.answer = answer
    record = plenum.debate(framing=FRAMING.replace("two years.", "two years. <img src=x>")).record
    _, front, body = record.split("---\n", 2)
    assert yaml.safe_load(front).items() >= {"status": "proposed", "decision-makers": []}.items()
    html = MarkdownIt("commonmark").enable("table").render(body)
    assert re.findall("<h[12]>(.*?)<", html) == [
        "Event storage",
        "Context and Problem Statement",
        "Decision Drivers",
        "Considered Options",
        "Decision Outcome",
        "Pros and Cons of the Options",
        "More Information",
    ]
    assert not re.search("<script|<img|<a |<pre|\x1b", html)
    assert "security (AI), for B (Mongo): Zürich 東京 🙂" in record
    minutes = plenum("export", "--full").out
    assert "security dissents, for B: Zürich 東京 🙂" in minutes
    assert not re.search("<script|<img|<a |<pre|<h1>Forged|\x1b", MarkdownIt().enable("table").render(minutes))


def test_a_second_run_and_an_edited_record_are_never_written_over(plenum, claude):
    first, second = plenum.debate("--rounds", 2), plenum.debate("--rounds", 2)
    assert first.json["record"] != second.json["record"] and first.json["run"] in first.record
    Path(second.json["record"]).write_text("My own notes", encoding="utf-8")
    decided = plenum("say", second.json["run"], "/decide accept --by One, Two", "--json")
    assert second.record == "My own notes"
    assert "status: accepted\ndate: 20" in decided.record and 'decision-makers: ["One", "Two"]' in decided.record
    assert len(list(Path("decisions").iterdir())) == 3
