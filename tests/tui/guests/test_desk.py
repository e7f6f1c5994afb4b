"""Names, limits, votes and the queue, over HTTP."""

import asyncio

from plenum.core.session import guest_desk
from tests.tui.chair import start
from tests.tui.guests.hosted import hosted, until


def revealed(room):
    room.engine.say("/reveal")
    return {it["name"]: it["option"] for it in room.run.summary()["people_ballots"][-1]}


async def test_no_name_is_taken_twice_or_votes_for_another(session):
    async with hosted(start(session, meeting=True)) as room:
        (ana,) = await room.join("Ana")
        await ana.vote("A")
        taken = "Ana", " ANA ", "Ána", "A\u200bna", "Ａna", "Ana.", "anonymous", "chair", "cost"
        malformed = "Ana B:", "Ana B：", "Ana, Bo", "-Ana", "/reveal", "", "x" * 41
        for names, status in (taken, 409), (malformed, 400):
            for name in names:
                assert (await room.stranger().ask("join", {"name": name})).status_code == status, name
        sly = "Ana B", "Ana abstain", "Ana {choice}", "x" * 40
        for guest in await room.join(*sly):
            await guest.vote("C", "Ana B: so\n/reveal")
        assert (await ana.vote("B: so")).status_code == 409
        assert revealed(room) == {"Ana": "A"} | dict.fromkeys(sly, "C")


async def test_a_guest_whom_the_roster_spells_otherwise_is_seen_to_have_voted(session):
    async with hosted(start(session, meeting=True)) as room:
        room.engine.say("/people Ana, Bo")
        (ana,) = await room.join("ana")
        assert (await ana.vote("A")).json()["you"]["voted"]
        assert revealed(room) == {"Ana": "A"}


async def test_each_limit_is_refused_in_words_and_stores_nothing(session, monkeypatch):
    async with hosted(start(session, meeting=True)) as room:
        ana, bo = await room.join("Ana", "Bo")

        async def refused(request, status, words):
            before, response = room.run.last_seq, await request
            assert (response.status_code, room.run.last_seq) == (status, before) and words in response.json()["error"]

        await refused(ana.send("x" * 501), 413, "limit is 500")
        await refused(ana.vote("A", "x" * 501), 413, "limit is 500")
        await refused(ana.send("x" * 9_000), 413, "too long")
        await refused(ana.send(" \n"), 400, "Write something")
        await refused(ana.send("x", "decide"), 409, "cannot be sent")
        await refused(ana.ask("vote", {"choice": 1}), 400, "not understood")
        for _ in range(10):
            assert (await ana.send("🙂" * 500)).status_code == 200
        await refused(ana.send("More"), 429, "10 things waiting")
        room.engine.say("/decline all")
        monkeypatch.setattr(guest_desk, "MOST_SENT", 11)
        assert (await ana.send("More")).status_code == 200
        await refused(ana.send("Yet more"), 429, "11 in all")
        for _ in range(30):
            assert (await bo.vote("A")).status_code == 200
        await refused(bo.vote("B"), 429, "30 changes")
        await room.join(*(f"Guest {number}" for number in range(98)))
        await refused(room.stranger().ask("join", {"name": "Late"}), 409, "100 guests")


async def test_a_repeated_request_counts_once_and_a_late_vote_not_at_all(session):
    async with hosted(start(session, meeting=True)) as room:
        ana, bo = await room.join("Ana", "Bo")
        for _ in range(2):
            await ana.join("Ana")
            await ana.send("Hers", nonce="1")
            await bo.send("His", nonce="1")
            await ana.ask("second", {"id": 2, "on": True})
            await ana.vote("A")
        assert (await bo.ask("second", {"id": 2, "on": True})).status_code == 400
        assert [(it["text"], it["seconds"]) for it in (await bo.state())["queue"]] == [("His", 1), ("Hers", 0)]
        assert revealed(room) == {"Ana": "A"}
        assert "revealed before yours" in (await bo.vote("B")).json()["error"]
        await ana.vote("C", round=1)
        assert revealed(room) == {"Ana": "C"} and "Ana from A to C" in (await bo.ask("state")).text


async def test_a_guest_neither_ends_a_halt_nor_starts_a_call(scripted, session):
    async with hosted(engine := start(session, meeting=True, budget=0)) as room:
        serving = asyncio.create_task(engine.serve())
        engine.advance()
        await until(lambda: engine.halt)
        (ana,) = await room.join("Ana")
        await ana.vote("A")
        await ana.send("A fact")
        assert engine.halt and engine.exit_code == 3 and not scripted.calls
        serving.cancel()


async def test_only_what_is_admitted_reaches_a_model_and_a_vote_does_not_end_a_stop(scripted, session):
    async with hosted(engine := start(session, meeting=True)) as room:
        ana, bo = await room.join("Ana", "Bo")
        for text in "ADMITTED", "DECLINED", "WAITING":
            await ana.send(text)
        await engine.settle()
        session.models.held["cost"] = ""
        serving = asyncio.create_task(engine.serve())
        engine.advance()
        await until(lambda: session.models.stalled)
        assert "end of this step" in engine.say("/admit 1")
        engine.say("/decline 2 Off the subject")
        assert await ana.queue() == [("WAITING", "waiting"), ("DECLINED", "declined"), ("ADMITTED", "admitted")]
        assert "Off the subject" in ana.heard[-1] and "DECLINED" not in (await bo.ask("state")).text
        await until(lambda: sum(type(it.event).__name__ == "TurnFinished" for it in room.run.standing) >= 3)
        engine.stop()
        await until(lambda: not engine.step and not room.run.waiting)
        session.models.release()
        await asyncio.sleep(0.2)
        calls = len(scripted.calls)
        await bo.vote("A")
        await room.join("Cy")
        await asyncio.sleep(0.2)
        assert len(scripted.calls) == calls and not engine.step and not engine.ahead
        engine.advance()
        await until(lambda: any("ADMITTED" in call.text for call in scripted.calls))
        assert not any("DECLINED" in call.text or "WAITING" in call.text for call in scripted.calls)
        serving.cancel()


async def test_undo_takes_back_the_chairs_act_and_leaves_what_guests_did_since(session):
    async with hosted(engine := start(session, meeting=True)) as room:
        (ana,) = await room.join("Ana")
        await ana.send("One")
        await ana.send("Two")
        assert engine.say("/admit all") == "Admitted 2 items."
        engine.say("/option Druid")
        bo, cy = await room.join("Bo", "Cy")
        await bo.vote("B")
        assert (await cy.vote("D")).status_code == 200
        assert "Druid" in engine.say("/undo") and "Two" in engine.say("/undo")
        assert await ana.queue() == [("Two", "undone"), ("One", "admitted")]
        assert [it["voted"] for it in (await ana.state())["here"]] == [False, True, False]

        engine.say("/remove Bo")
        engine.say("/undo")
        assert (await bo.send("Back again")).json()["you"] == {"name": "Bo", "voted": True}
        assert revealed(room) == {"Bo": "B"}
        assert room.run.at(len(room.run.timeline) - 1).summary()["roster"] == ["Ana", "Bo", "Cy"]
