"""Meetings chaired by keys alone."""

import asyncio
import re
from pathlib import Path

from tests.support.service import Fail
from tests.tui.chair import seated, start
from tests.tui.script import answer, seat_of, step_of


def sent(calls, step, seat=None):
    return [call for call in calls if step_of(call.text) == step and seat in (None, seat_of(call.text))]


async def test_a_whole_meeting_with_every_act_reaches_the_seats_and_the_record(scripted, session, plenum):
    Path("load.md").write_text("The pilot held 90 ms at 2 billion rows.", encoding="utf-8")
    down = {"scalability"}
    scripted.answer = lambda call: Fail(400, "out of order") if seat_of(call.text) in down else answer(call)
    calls = scripted.calls
    async with seated(session, start(session, meeting=True, budget=20)) as chair:
        await chair.say("/question Where do the analytics events go?")
        await chair.step()
        assert "Only a column store" not in chair.text and "leads" not in chair.text
        down.clear()
        await chair.say("/retry scalability")

        await chair.type("vGuest\nb\nOps\nc")
        assert re.search(r"Choice +•", chair.text) and "sealed ballot for Guest" in chair.text
        await chair.type("\n")
        await chair.press("tab", "tab", "tab")
        await chair.type("A=3 C=1\n")
        assert "6 ballots sealed" in chair.text and "3 for A" not in chair.text
        await chair.press("ctrl+r")
        assert any(re.findall(r"People +(\d) of 6", row) == ["3", "1", "2"] for row in chair.rows)
        await chair.press("b")
        assert "Only a column store" in chair.text and "2/4" in chair.text

        await chair.say("@maintainability What would change your mind?")
        assert "One owner and a managed service." in chair.text
        await chair.say("/fact We have budget for one managed service")
        await chair.say("/fact The moon is made of cheese")
        await chair.press("u")
        await chair.say("/constraint Data stays in the EU")
        await chair.say("/evidence load.md")
        await chair.say("/option Managed Druid")
        await chair.say("/seat add security")
        await chair.say("/model performance haiku")
        await chair.say("/strike c3 Our own test says otherwise")
        await chair.say("/weight cost 40")
        await chair.press("m", "end")
        assert re.search(r"Cost at scale +40.0%", chair.text)
        await chair.press("escape")
        await chair.step(2)

        await chair.say("/advocate")
        assert "The whole case rests on one growth forecast" in chair.text
        await chair.say("/premortem")
        await chair.say("/seat drop security")
        await chair.say("@all Is there anything else?")
        await chair.say("/round")
        await chair.step(2)
        await chair.say("/revote")
        await chair.press("a")
        await chair.see("Recommended: C ClickHouse")
        await chair.rest()

        await chair.press("[")
        assert "Looking back" in chair.text and "Recommended" not in chair.text
        await chair.type("/fact Too late\n")
        assert "not changed" in chair.text
        await chair.press("ctrl+u", "escape")
        original = chair.engine.run.last_seq
        await chair.type("wtraffic stays flat\n")
        await chair.see("The fork is done")
        assert any(row.count("Recommended: C ClickHouse") == 2 for row in chair.rows)
        await chair.press("escape", "escape")
        assert chair.engine.run.last_seq == original

        await chair.press("enter", "down", "enter")
        assert "give a reason" in chair.text
        await chair.type("It is what we can staff")
        await chair.press("tab")
        await chair.type(", Guest\n")
        await chair.see("The record is")
        await chair.until(lambda: "status: accepted" in next(Path("decisions").iterdir()).read_text("utf-8"))

    assert "Where do the analytics events go?" in sent(calls, "positions")[-1].text
    assert len(sent(calls, "positions", "scalability")) > len(sent(calls, "positions", "cost"))
    (newcomer,) = sent(calls, "positions", "security")
    assert "one managed service" in newcomer.text and "Hourly rollups" not in newcomer.text
    assert "What would change your mind?" in sent(calls, "ask", "maintainability")[0].text
    assert len(sent(calls, "ask")) == 5 and len(sent(calls, "attack")) == 1 and len(sent(calls, "premortem")) == 5
    late = sent(calls, "challenge", "performance")[-1]
    assert "haiku" in late.model
    for known in (
        "We have budget for one managed service",
        "Data stays in the EU",
        "The pilot held 90 ms",
        "Managed Druid",
        "Our own test says otherwise",
        "One owner and a managed service.",
        "If growth stalls",
        "The one person who understood it left.",
    ):
        assert known in late.text
    for unknown in "40%", "cheese", "c3, against", "Guest", "Too late", "traffic stays flat":
        assert unknown not in late.text
    assert ["traffic stays flat" in call.text for call in sent(calls, "synthesis")][-2:] == [False, True]

    (record,) = (path.read_text(encoding="utf-8") for path in Path("decisions").iterdir())
    assert re.search(r"decision-makers:\W+chair\W+Guest", record) and "It is what we can staff" in record
    minutes = (await asyncio.to_thread(plenum, "export", chair.engine.run.id, "--full")).out
    for act in (
        "reworded the question",
        "tried scalability again",
        "revealed 6 ballots",
        "asked maintainability",
        "asked all",
        "We have budget for one managed service",
        "Data stays in the EU",
        "load.md",
        "added an option: Managed Druid",
        "added the seat security",
        "dropped the seat security",
        "gave performance the model",
        "struck c3: Our own test says otherwise",
        "Cost at scale to 40%",
        "devil's advocate",
        "pre-mortem",
        "added a round",
        "called a revote",
        "It is what we can staff",
    ):
        assert act in minutes
    assert "cheese" not in record + minutes and "traffic stays flat" not in record + minutes


async def test_a_prepared_step_needs_no_call_and_one_that_a_fact_discards_never_appears(scripted, session, monkeypatch):
    monkeypatch.setattr("plenum.core.engine.scheduler.QUIET_SECONDS", 0.01)

    def dated(call):
        return answer(call) | {"headline": "Knows the fact" if "a contract" in call.text else "Stale words"}

    scripted.answer = dated
    async with seated(session, start(session, meeting=True)) as chair:
        await chair.say("/reveal")
        await chair.press("b")
        await chair.see("next step ready")
        assert re.search(r" 0:\d\d ", chair.rows[0]) and "Stale" not in chair.text
        await chair.say("/fact We have a contract")
        await chair.until(lambda: re.search(r"next step ready · \$0\.0*[1-9]\d* discarded", chair.text))
        await chair.step()
        assert len(sent(scripted.calls, "positions")) == 8
        assert chair.text.count("Knows the fact") == 5 and "Stale" not in chair.text


async def test_nothing_of_a_position_shows_before_the_reveal(session):
    async with seated(session, start(session, meeting=True), (200, 50)) as chair:
        await chair.see("next step ready")
        session.models.held["cost"] = "pay for it"
        await chair.step()
        seen = chair.text
        await chair.press("b", "a")
        await chair.see("◐ writing")
        await chair.press("a")
        seen += chair.text
        session.models.release()
        await chair.rest()
        for keys in "m", "o", "[", "b", "2z":
            await chair.press(*keys)
            seen += chair.text
            await chair.press("escape")
        assert not re.search("forecast|column store|rollup|leads|Ballot ", seen)
        await chair.type("vAnn\nmongo\n")
        assert "not an option" in chair.text and "mongo" not in chair.text


async def test_going_on_with_a_fork_makes_it_the_run_in_hand(session):
    async with seated(session, original := start(session, rounds=2)) as chair:
        await chair.step()
        await chair.type("wthe team doubles\n")
        await chair.see("The fork is done")
        await chair.click("Go on with the fork")
        await chair.see("space  Decide")
        assert chair.engine.run.started.forked_from == original.run.id
    assert session.resume(original.run.id).due().label.endswith("challenge")
