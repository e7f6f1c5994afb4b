"""`plenum share`, and the room that takes its link up again."""

import json
import socket

from plenum.core.session.session import Flags
from tests.support.table import spawn
from tests.tui.chair import seated, start
from tests.tui.guests.hosted import Guest, client


async def test_the_link_the_guests_and_the_queue_outlive_a_kill_and_go_on_in_the_room(scripted, session):
    (engine := start(session)).release()
    id, command = engine.run.id, ("share", engine.run.id, "--json", "--port", "0")
    async with client() as http:
        with spawn(*command) as first:
            try:
                url = json.loads(first.stdout.readline())["url"]
                assert url.startswith("http://127.0.0.1:")
                ana = await Guest(http, url).join("Ana")
                await ana.vote("B", "SEALED")
                await ana.send("The contract ends in June", nonce="1")
            finally:
                first.kill()
        with spawn(*command) as second:
            try:
                assert json.loads(second.stdout.readline())["url"] == url
                assert (await ana.send("The contract ends in June", nonce="1")).json()["you"]["voted"]
                said = session.say(id, "/admit all")
                assert said.engine is None and "Ana added a fact" in said.answer
                assert await ana.queue() == [("The contract ends in June", "admitted")]
                await ana.send("[bold]Legal[/] \x1b[2Jobjects")
                await ana.send("Off the subject")
            finally:
                second.terminate()
            told = second.stderr.read()
        assert "Ana (voted)" in told and "number 1, from Ana" in told and "SEALED" not in told and "\x1b" not in told
        assert not scripted.calls

        async with seated(session, session.resume(id, Flags(meeting=True))) as chair:
            await chair.until(lambda: chair.app.screen.sharing.server)
            await chair.see("[bold]Legal[/]")
            await chair.rest()
            await chair.press("y")
            await chair.see("Fact: Off the subject")
            await chair.press("n")
            assert [status for _, status in await ana.queue()] == ["declined", "admitted", "admitted"]
            await chair.see("Guests: 1, 1 voted")
            await chair.press("s")
            await chair.see("1 guest, 1 voted")
            await Guest(http, url).join("Bo")
            await chair.see("2 guests, 1 voted")
            assert url in chair.text


def test_a_port_in_use_and_a_bad_address_get_a_plain_message(session, plenum):
    start(session).release()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = plenum("share", "--port", port := taken.getsockname()[1])
    assert result.code == 1 and f"Port {port} is in use" in result.err
    result = plenum("share", "--port", 0, "--public-url", "meeting")
    assert result.code == 2 and "is not an address" in result.err
    assert session.read(None).guests.link is None


def test_a_run_that_is_no_debate_is_refused_and_left_as_it_was(session, plenum):
    plenum("plan", "Add an ingest route", "--steps", 0, "--json")
    before = session.read(None).last_seq
    result = plenum("share", "--port", 0)
    assert result.code == 2 and "Only a debate can be shared" in result.err
    assert session.read(None).last_seq == before
