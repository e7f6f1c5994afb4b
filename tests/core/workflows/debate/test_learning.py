"""What a debate does with anything that is learnt after round 1."""

import asyncio
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plenum.core.engine.board import METER, OUTCOME
from plenum.core.errors import BadInput
from plenum.core.formats.export.journal import as_jsonl, read_jsonl
from plenum.core.formats.export.pages import as_html, as_markdown
from plenum.core.models.protocol import Capacity, ModelError
from plenum.core.workflows import run_of
from tests.support.table import FRAMING, asked, seat_of, seated, step, step_of

SEATS = ("security", "performance", "simplicity")


def claim(point, **more):
    return {"point": point, "text": f"Because {point}", "quote": None, "breaks": None, **more}


def scores(**by_option):
    return {option: dict.fromkeys(("crit1", "crit2", "crit3"), score) for option, score in by_option.items()}


def script(**by_step):
    """A step's reply is a dict, or a function of the seat. The facilitator offers no hybrid and finds no fault."""

    def answer(call):
        given = by_step.get(step_of(call), {"hybrids": []} if step_of(call) == "bridge" else None)
        return given(seat_of(call)) if callable(given) else given

    return answer


def ranks(order, **more):
    return {"ranking": list(order), **more}


def outcome(engine):
    return "\n".join(line.text for line in engine.view().details(OUTCOME).blocks)


async def test_a_fact_that_sinks_an_option_shows_in_the_table_the_synthesis_and_what_turned_it():
    session, engine = seated(script(positions=ranks("ABC", scores=scores(A=5, B=3, C=1))))
    await step(engine, 2)
    engine.say("/fact The outbox cannot leave the database")
    fact = engine.summary()["claims"][-1]["id"]
    assert engine.summary()["old_scores"] == list(SEATS)
    assert "from before the latest fact" in repr(engine.view().details(METER))
    later = ranks("BAC", scores=scores(A=1, B=4, C=1), moved_by=fact, reason="Only B keeps the outbox")
    session.models.answer = script(respond=later, ballot=later, synthesis={"winning": [fact]})
    await step(engine, 3)
    found, (synthesis,) = engine.summary(), asked(session.models, "synthesis")
    assert (found["recommendation"], found["old_scores"]) == ("B", [])
    assert found["criteria"][0]["scores"] == {"A": 1, "B": 4, "C": 1}
    moves = [{"seat": seat, "from": "A", "to": "B"} for seat in SEATS]
    assert found["turned_by"] == [{"id": fact, "point": "The outbox cannot leave the database", "moves": moves}]
    assert "First choices: A 0, B 3" in synthesis.text and "Only B keeps the outbox" in synthesis.text
    assert "The doubt of security" in synthesis.text and not found["lost"]
    assert outcome(engine).index("The outbox cannot leave") < outcome(engine).index("Sample rationale")
    assert not any("First choices" in call.text for call in session.models.calls if call is not synthesis)


async def test_late_claims_and_a_hybrids_gains_can_be_challenged_and_cited():
    hybrid = {"name": "Both", "combines": "A and B", "gains": [claim("It is safe")], "costs": [claim("It is dear")]}
    new = claim("Slim the outbox", stance="for", option="A")
    session, engine = seated(
        script(respond=lambda seat: {"claims": [new]} if seat == "security" else None, bridge={"hybrids": [hybrid]})
    )
    await step(engine, 3)
    ids = {each["point"]: each["id"] for each in engine.summary()["claims"]}
    gain = f"c{len(engine.summary()['claims']) + 1}"
    doubts = [{"claim": id, "challenge": "Untested"} for id in (ids["Slim the outbox"], gain)]
    session.models.answer = script(
        bridge={"hybrids": [hybrid]},
        ballot=lambda seat: {"challenges": doubts} if seat == "simplicity" else None,
        synthesis={"winning": [gain]},
    )
    await step(engine, 2)
    claims = {each["point"]: each for each in engine.summary()["claims"]}
    assert [claims[point]["status"] for point in ("Slim the outbox", "It is safe")] == ["challenged"] * 2
    assert (claims["It is dear"]["option"], claims["It is dear"]["stance"]) == ("H1", "against")
    assert not engine.summary()["lost"]
    engine.say("/round")
    await step(engine, 2)
    assert asked(session.models, "respond", "facilitator")


async def test_a_point_is_never_longer_than_ninety_characters():
    _, engine = seated(script(positions={"arguments": [claim("word " * 40), claim("字" * 200), claim("")]}))
    await step(engine)
    assert all(0 < len(each["point"]) <= 90 for each in engine.summary()["claims"])


async def test_a_table_that_finds_no_option_good_enough_has_low_confidence():
    _, engine = seated(
        script(positions=ranks("ABC", none_works=claim("All are too slow")), respond=ranks("ABC"), ballot=ranks("ABC"))
    )
    await step(engine, 5)
    assert engine.summary()["confidence"] == "low" and "against every option All are too slow" in outcome(engine)


def asking(seat):
    text = "Is the contract signed?" if seat == "security" else "Was the test on real traffic?"
    return ranks("ABC", question={"text": text, "if": "It was not", "then": "B"})


async def test_questions_are_listed_by_the_ballots_that_hang_on_them_and_cap_the_confidence():
    session, engine = seated(script(positions=asking, respond=ranks("ABC"), ballot=ranks("ABC")))
    await step(engine, 5)
    found = engine.summary()
    first, second = found["questions"]
    assert (first["text"], len(first["ballots"]), len(second["ballots"])) == ("Was the test on real traffic?", 2, 1)
    assert (found["status"], found["confidence"]) == ("decided", "low")
    assert "Was the test on real traffic?" in Path(found["record"]).read_text(encoding="utf-8")
    with pytest.raises(BadInput, match="Name the question"):
        engine.say("/answer Yes")
    engine.say(f"/answer {first['id']} Yes")
    await step(engine, 2)
    assert "Was the test on real traffic? Yes" in asked(session.models, "ballot")[-1].text
    assert engine.summary()["confidence"] == "medium"
    engine.say(f"/answer {second['id']} It is")
    await step(engine, 2)
    assert engine.summary()["confidence"] == "high"


async def test_an_answer_is_shown_with_its_question_wherever_it_appears():
    asks = "Will the vendor's second data centre in Frankfurt be certified before our own audit begins?"
    session, engine = seated(script(positions=ranks("ABC", question={"text": asks, "if": "It will", "then": "B"})))
    await step(engine, 2)
    both = f"{asks} — Yes, by March at the latest"
    assert engine.say("/answer q1 Yes, by March at the latest").endswith(both)
    assert any(both in line.text for line in engine.view().board().standing)
    fact = engine.summary()["claims"][-1]
    later = ranks("BAC", moved_by=fact["id"])
    session.models.answer = script(respond=later, ballot=later)
    await step(engine, 3)
    record = Path(engine.summary()["record"]).read_text(encoding="utf-8")
    assert fact["point"] == both and both in outcome(engine) and both in record.partition("What turned it")[2]
    assert f"Fact: {both}" in engine.view().gist().lines


def quoting(text):
    return {"arguments": [claim("It matters", quote=text)]}


async def test_a_quote_counts_only_against_what_its_author_was_shown():
    Path("cost.md").write_text("Terms\nThe discount ends in March.\nThe penalty is secret.\n")
    Path("idle.md").write_text("Nothing here matters to anyone.\n")
    again = {"claims": [claim("Again", stance="for", option="A", quote="discount ends in March")]}
    _, engine = seated(
        script(positions=quoting("The discount ends in March."), respond=again),
        evidence=["security=cost.md", "simplicity=idle.md"],
    )
    await step(engine, 5)
    found = engine.summary()
    marks = {(each["seat"], each["point"]): (each["evidence"], each["line"]) for each in found["claims"]}
    assert marks["security", "It matters"] == marks["performance", "Again"] == ("quoted", 2)
    assert marks["performance", "It matters"] == ("misquoted", None)
    assert [each["used"] for each in found["dossiers"]] == [True, False]
    assert "idle.md, of simplicity" in Path(found["record"]).read_text(encoding="utf-8")


def test_a_dossier_for_nobody_is_refused_and_one_in_a_shared_folder_stays_private(plenum, claude):
    Path("docs").mkdir()
    Path("docs/open.md").write_text("Everyone knows this.")
    Path("docs/own.md").write_text("Only security knows this.")
    assert "Did you mean security" in plenum.debate("--evidence", "secrity=docs/own.md").err
    done = plenum.debate("--evidence", "docs", "--evidence", "security=docs/own.md", "--steps", 1)
    assert "own.md is in a dossier" in done.err
    assert {seat_of(call) for call in claude.calls if "Only security" in call.text} == {"security"}


LINES = st.lists(st.integers(0, 5), max_size=3)


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.tuples(LINES, LINES, LINES), st.booleans(), st.sampled_from(["/advocate", "@all Why?", "/seat add cost"]))
def test_no_request_and_nothing_shown_holds_a_dossiers_text_that_its_seat_did_not_quote(quoted, late, act):
    def marks(seat, number):
        return f"alpha-{seat}-{number}x", f"middle-{seat}-{number}x", f"omega-{seat}-{number}x"

    for seat in SEATS:
        Path(f"{seat}.md").write_text("".join(" ".join(marks(seat, number)) + ".\n" for number in range(6)))
    chosen = dict(zip(SEATS, quoted, strict=True))

    def bring(seat):
        quotes = ["{} ... {}".format(*marks(seat, number)[::2]) for number in chosen.get(seat, ())]
        return {"findings": [claim("A fact", quote=quote) for quote in quotes]} if quotes else None

    async def debate():
        flags = [f"{seat}={seat}.md" for seat in SEATS]
        session, engine = seated(script(positions=bring), evidence=flags[late:])
        if late:
            engine.say(f"/evidence {flags[0]}")
        await step(engine)
        engine.say(act)
        await step(engine, 6)
        await engine.close()
        return session.models.calls, engine.run

    calls, run = asyncio.run(debate())
    Path("out.jsonl").write_text(as_jsonl(run))
    view, summary = run.view(), run.summary()
    refs = [METER, OUTCOME, *(each["id"] for each in summary["claims"]), *(node.ref for node in view.board().graph)]
    opened = [view.details(ref) for ref in refs]
    shown = repr([view.board(), opened, summary, view.documents(), as_html(run), as_markdown(run), as_jsonl(run)])
    assert read_jsonl(Path("out.jsonl"), run_of).summary()["claims"] == summary["claims"]
    for seat in SEATS:
        others = "".join(call.text + json.dumps(call.schema) for call in calls if seat_of(call) != seat)
        own = [call.text for call in calls if seat_of(call) == seat]
        for number in range(6):
            start, middle, _ = marks(seat, number)
            assert all(middle in text for text in own) and middle not in others + shown
            assert (start in others) == (start in shown) == (number in chosen[seat])


def test_a_leading_question_is_reworded_before_any_seat_hears_it(plenum, claude):
    claude.answer = script(frame={"question": "Which broker fits?", "options": []})
    framing = "question: Shouldn't we obviously move to Kafka?\noptions: [Kafka, RabbitMQ]\n"
    Path("f.yaml").write_text(framing)
    assert plenum("debate", "f.yaml", "--json").json["question"] == "Which broker fits?"
    assert [step_of(call) for call in claude.calls if "obviously" in call.text] == ["frame"]


def test_the_facilitator_checks_any_other_framing_beside_round_one(plenum, claude):
    claude.answer = script(vet={"missing_options": ["Keep files"], "too_small": "It is undone in a day"})
    found = plenum.debate("--steps", 1, framing=FRAMING + "\n## Stakeholders\n- Support: exports must last\n").json
    assert found["framing_warnings"] == ["Missing option: Keep files", "Too small to debate: It is undone in a day"]
    assert sorted(map(step_of, claude.calls)) == ["positions"] * 3 + ["vet"] and found["meter"]["voted"] == 3
    assert all("Support: exports must last" in call.text for call in claude.calls)


def test_with_auto_the_facilitator_picks_the_seats_and_a_dossier_keeps_its_own(plenum, claude):
    Path("law.md").write_text("The law says so.")
    picked = [{"name": name, "why": "It matters"} for name in ("Cost", "data privacy", "facilitator")]
    claude.answer = script(frame={"seats": picked, "options": []})
    found = plenum.debate("--perspectives", "auto", "--evidence", "legal=law.md").json
    assert list(found["ballots"]) == ["legal", "cost", "data-privacy"] and all(found["ballots"].values())


PICKING = {"seats": [{"name": name, "why": "It matters"} for name in ("cost", "legal", "security")], "options": []}


def test_with_auto_a_seat_that_may_be_picked_can_be_given_a_model(plenum, claude):
    claude.answer = script(frame=PICKING)
    found = plenum.debate("--perspectives", "auto", "--model", "cost=haiku", "--steps", 2).json
    assert found["models"]["cost"] == "claude-haiku-5-5" != found["models"]["legal"]


async def test_picked_seats_are_undone_with_the_frame_and_a_persons_changes_hold():
    _, engine = seated(script(frame=PICKING), perspectives="auto")
    await step(engine)
    engine.say("/undo")
    assert list(engine.summary()["ballots"]) == list(SEATS)
    for line in ("/seat add privacy", "/seat drop security", "@simplicity Why?"):
        engine.say(line)
        await engine.settle()
    await step(engine, 6)
    assert list(engine.summary()["ballots"]) == ["privacy", "cost", "legal"] and engine.summary()["record"]
    assert engine.view().board().panes


async def test_a_frame_that_picks_too_few_seats_halts_until_it_is_taken_again():
    session, engine = seated(script(frame={"seats": PICKING["seats"][:1], "options": []}), perspectives="auto")
    await step(engine)
    assert "fewer than 2 different perspectives" in engine.summary()["halted"]
    session.models.answer = script(frame=PICKING)
    await step(engine, 2)
    assert engine.summary()["ballots"] == {seat: list("ABC") for seat in ("cost", "legal", "security")}


async def test_a_failed_check_of_the_framing_leaves_no_seat_absent_and_can_be_retried():
    def refuse(seat):
        raise ModelError("It is down.")

    session, engine = seated(script(vet=refuse))
    await step(engine)
    assert (engine.summary()["meter"]["voted"], engine.summary()["framing_warnings"]) == (3, [])
    session.models.answer = script(vet={"too_small": "It is undone in a day"})
    engine.say("/retry facilitator")
    await engine.settle()
    engine.say("/seat add cost")
    await step(engine, 5)
    found = engine.summary()
    assert "Too small to debate: It is undone in a day" in found["framing_warnings"] and not found["absent"]
    assert [len(asked(session.models, each)) for each in ("vet", "positions")] == [2, 4] and found["record"]


async def test_a_struck_answer_opens_its_question_again_and_explains_no_move():
    session, engine = seated(script(positions=asking))
    await step(engine, 2)
    engine.say("/answer q1 It is not")
    fact = engine.summary()["claims"][-1]["id"]
    session.models.answer = script(respond=ranks("BAC", moved_by=fact))
    await step(engine)
    assert [each["id"] for each in engine.summary()["turned_by"]] == [fact]
    engine.say(f"/strike {fact} That was another contract")
    found = engine.summary()
    assert [(each["status"], each["answer"]) for each in found["questions"]] == [("open", None)] * 2
    assert [each["id"] for each in found["turned_by"]] == [None] and found["meter"]["earned"] == 0


async def test_a_question_that_repeats_another_shares_its_one_answer():
    same = [{"question": "q3", "same_as": "q2"}, {"question": "q2", "same_as": "q1"}]
    own = script(
        positions=lambda seat: ranks("ABC", question={"text": f"Is {seat} met?", "if": "No", "then": "B"}),
        survey={"same_questions": same},
    )
    _, engine = seated(own)
    await step(engine, 2)
    engine.say("/answer q3 It is")
    assert [(each["id"], each["answer"]) for each in engine.summary()["questions"]] == [("q1", "It is")]
    with pytest.raises(BadInput, match="No question waits"):
        engine.say("/answer q2 It is not")


async def test_a_folder_that_is_shared_later_leaves_out_a_dossier_inside_it():
    Path("docs").mkdir()
    Path("docs/open.md").write_text("Everyone knows this.")
    Path("docs/own.md").write_text("Only security knows this.")
    session, engine = seated(evidence=["security=docs/own.md"])
    engine.say("/evidence docs")
    await step(engine)
    assert all("Everyone knows" in call.text for call in session.models.calls)
    assert {seat_of(call) for call in session.models.calls if "Only security" in call.text} == {"security"}
    engine.say("/evidence docs/own.md")
    await step(engine)
    assert "Only security" in asked(session.models, "challenge", "simplicity")[0].text


def test_a_dossier_with_no_path_is_refused(plenum, claude):
    done = plenum.debate("--evidence", "security=")
    assert done.code == 2 and "security=PATH" in done.err and not claude.calls


@pytest.mark.parametrize("small", [False, True])
async def test_the_fullest_ballot_keeps_within_claudes_sixteen_unions_on_any_model(small):
    Path("own.md").write_text("Only security knows this.")
    blocking = [claim("Too slow", option="B", breaks="K1")]
    session, engine = seated(
        script(positions=lambda seat: ranks("ABC", concerns=blocking) if seat == "security" else asking(seat)),
        evidence=["security=own.md"],
    )
    session.models.capacity = Capacity(32_000, small=small)
    await step(engine, 5)
    assert engine.summary()["record"] and not engine.summary()["lost"]
    assert 10 < max(json.dumps(call.schema).count('"anyOf"') for call in session.models.calls) <= 16
