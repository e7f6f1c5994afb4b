"""What never reaches a guest, an export or the record."""

import json
import os
from pathlib import Path

from plenum.core.formats.export.journal import as_jsonl
from tests.tui.chair import start
from tests.tui.guests.hosted import hosted
from tests.tui.script import SCRIPT, VOICES

POSITIONS = [
    words
    for said in (SCRIPT[seat]["positions"] for seat in VOICES)
    for words in (said["headline"], said["reason"], *(it["text"][:30] for it in said["arguments"] + said["concerns"]))
]


async def test_no_response_at_any_step_of_a_meeting_holds_what_is_sealed_or_private(scripted, session):
    Path("payroll.md").write_text("ZEBRA earns the most.", encoding="utf-8")
    Path("layoffs.md").write_text("OKAPI leaves in May.", encoding="utf-8")
    Path("load.md").write_text("The pilot held 90 ms.", encoding="utf-8")
    engine = start(session, meeting=True, budget=20, evidence=["load.md", "cost=payroll.md"])
    never = ["ZEBRA", "OKAPI", "payroll", "layoffs", "WITHDRAWN", "MINUTED", str(Path.cwd()), os.environ["PLENUM_HOME"]]
    async with hosted(engine) as room:
        ana, bo, eve = await room.join("Ana", "Bo", "Eve")

        async def look(*sealed):
            """Everything that Eve and someone who has not joined can ask for."""
            state = engine.run.workflow.state
            refs = ["framing", "meter", "outcome", "../payroll.md", *state.claims, *state.challenges, *state.questions]
            refs += [stage.key("cost") for stage in state.agenda.done]
            eve.heard.clear()
            for ref in refs:
                await eve.ask("open", ref=ref)
            for number in -1, 0, 1:
                await eve.ask("evidence", n=number)
            assert (await eve.state())["you"]["name"] == "Eve"
            heard = "".join([*eve.heard, (await room.stranger().ask("state")).text])
            assert [words for words in (*never, *sealed, *engine.run.guests.names) if words in heard] == []
            assert not [row for text in eve.heard for row in rows(json.loads(text)) if "TIP" in row and "Bo" in row]
            return heard

        async def unchanged_by(vote):
            before = await eve.state()
            assert (await vote).status_code == 200
            assert await eve.state() | {"version": 0} == before | {"version": 0}

        await bo.send("TIP the contract ends in June", anonymous=True)
        await ana.vote("B", "WITHDRAWN")
        await unchanged_by(ana.vote("A", "FIRST-REASON"))
        await bo.vote(None, "ABSTAINING")
        hidden = "FIRST-REASON", "ABSTAINING", *POSITIONS
        assert "The pilot held" in (heard := await look(*hidden)) and "TIP" in heard
        for line in "/admit all", "/evidence performance=layoffs.md", "/note MINUTED":
            await room.say(line)
            await look(*hidden)
        await room.step()
        await look(*hidden)
        await room.say("/reveal")
        assert "A dashboard reads 4 of 60" in await look()

        await ana.vote("A", round=1)
        await unchanged_by(ana.vote("C", "SECOND-REASON", round=1))
        await bo.send("TIP nobody can run it", "against", about="C", anonymous=True)
        await room.say("/admit all")
        while engine.due():
            await room.step()
            await look("SECOND-REASON")
        await room.say("/decide accept")
        await bo.send("TIP I still object", "dissent", anonymous=True)
        await ana.send("We cannot <b>staff</b> it", "dissent")
        await room.say("/admit all")
        assert "I still object" in await look("SECOND-REASON")

    record, export = Path(engine.run.path_of("record")).read_text(encoding="utf-8"), as_jsonl(engine.run)
    minutes = engine.view().handout("minutes")
    assert "Anonymous dissents: TIP I still object" in record
    assert "Ana dissents: We cannot" in record and "<b>" not in record.replace("\\<", "")
    assert "FIRST-REASON" in export and "TIP nobody" in export
    for text in record, minutes, export, *(call.text for call in scripted.calls):
        assert not [row for row in text.splitlines() if "TIP" in row and ("Bo " in row or '"Bo"' in row)]
        secret = engine.run.guests.link.token, *engine.run.guests.names, "WITHDRAWN", "SECOND-REASON"
        assert [words for words in secret if words in text] == []


def rows(value):
    """Each line and each item of the queue in a response."""
    if isinstance(value, dict) and ("spans" in value or "seconds" in value):
        return [json.dumps(value)]
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [row for each in inner for row in rows(each)]


async def test_the_ballot_of_a_removed_guest_is_neither_counted_nor_exported(session):
    async with hosted(start(session, meeting=True)) as room:
        ana, bo = await room.join("Ana", "Bo")
        await ana.vote("A", "KEPT")
        await bo.vote("B", "WITHDRAWN")
        room.engine.say("/remove bo")
        room.engine.say("/reveal")
        assert (await bo.state())["removed"] and (await bo.vote("B", round=1)).status_code == 403
        assert (await bo.ask("join", {"name": "Bob"})).status_code == 403
    assert room.run.summary()["people_ballots"] == [[{"name": "Ana", "option": "A", "reason": "KEPT"}]]
    assert "KEPT" in as_jsonl(room.run) and "WITHDRAWN" not in as_jsonl(room.run)


async def test_nothing_is_served_without_the_link_of_the_day_or_to_another_site(session):
    async with hosted(start(session, meeting=True)) as room:
        (ana,) = await room.join("Ana")
        link, before = ana.url, room.run.last_seq
        vote = {"choice": "A", "round": 0}
        for headers in {"sec-fetch-site": "cross-site"}, {"sec-fetch-site": "same-site"}, {"x-guest": ""}:
            assert (await ana.ask("vote", vote, headers)).status_code == 403
        preflight = await room.http.options(link + "vote", headers={"origin": "https://other.example"})
        assert "access-control-allow-origin" not in preflight.headers
        for path in "open", "evidence":
            assert (await room.stranger().ask(path, n=0)).status_code == 403
        for path in "admit", "say", "decide":
            assert (await ana.ask(path, {})).status_code == 400

        async def is_shut(url):
            ana.url = url
            responses = [await ana.ask(""), await ana.ask("state"), await ana.ask("vote", vote)]
            return all(it.status_code == 404 and "Storage" not in it.text for it in responses)

        root = link.rsplit("/", 2)[0]
        for url in f"{root}/", f"{root}/{'0' * 24}/", f"{link[:-2]}/", f"{root}/é/":
            assert await is_shut(url)
        assert room.run.last_seq == before
        room.engine.say("/share new")
        assert await is_shut(link)
        ana.url = room.server.url
        assert (await ana.state())["you"]["name"] == "Ana"
        room.engine.say("/share off")
        assert await is_shut(ana.url)
