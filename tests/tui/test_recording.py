"""The recorded meeting that comes with Plenum."""

import json
import re

from plenum.core.formats.export.pages import as_html, as_markdown
from plenum.core.formats.framing.samples import recording_folder
from plenum.core.session.journal_files import recorded_meeting
from plenum.tui.screens.home import Home
from plenum.tui.screens.recording import RecordingRoom, scenes
from plenum.tui.screens.replay import ReplayRoom
from tests.tui.chair import make_session, seated

NOTE = "A language model wrote its seats and its participants."
SEEN = {
    1: ["212 orders were lost", "Sweep for gaps", "Each AI seat voted alone", "✓ quoted"],
    2: ["AI seats 2 of 3", "+ 103 of the 212"],
    3: ["People   4 of 5", "When a fraud hold is released"],
    5: ["Payments answered q1: When a fraud hold is released", "We cannot change it"],
    6: ["A →  B", "I was wrong"],
    7: ["2 AI seats moved from A to B: When a fraud hold", "by direct SQL"],
    9: ["Outbox filled by a trigger leads with all 3 AI seats and 4 of 5"],
    12: ["As amended", "Support prefers C", "On-call, by 2027-01-22", "plenum debate"],
}


def shipped(name):
    return (recording_folder() / name).read_text(encoding="utf-8")


async def test_on_the_smallest_screen_every_scene_is_labelled_and_shows_what_it_is_about():
    async with seated(make_session(), lambda: RecordingRoom(recorded_meeting()), (80, 24)) as chair:
        await chair.press("]", "[")
        for number in range(1, len(scenes()) + 1):
            await chair.see(f"Recording {number}/")
            assert NOTE in chair.text
            for words in SEEN.get(number, ()):
                await chair.see(words)
            await chair.press("]")
        await chair.press(*"[" * 3, "m")
        assert "Recording · " in chair.text


async def test_with_no_key_home_offers_it_first_and_it_plays_to_its_end_and_stores_nothing():
    session = make_session()
    async with seated(session, Home, (80, 24)) as chair:
        await chair.press("enter")
        await chair.see("▶ Recording")
        await chair.type("+" * 6)
        await chair.see("■ Recording")
        await chair.press("escape")
        assert "Watch a meeting" in chair.text and not session.store.listings()


async def test_with_a_key_home_offers_it_after_the_new_runs(session):
    async with seated(session, Home, (80, 24)) as chair:
        assert chair.text.index("New team") < chair.text.index("Watch a meeting")


async def test_its_journal_is_labelled_in_a_plain_replay_too():
    async with seated(make_session(), lambda: ReplayRoom(recorded_meeting(), 1)) as chair:
        assert "Recording" in chair.text and NOTE in chair.text


def test_the_scenes_go_through_the_whole_journal_in_about_two_minutes():
    moments = [scene.moment for scene in scenes()]
    assert moments == sorted(moments) and moments[-1] == len(recorded_meeting().timeline) - 1
    assert all(scene.seconds for scene in scenes()[:-1]) and 100 <= sum(scene.seconds for scene in scenes()) <= 130


def test_the_record_is_what_the_journal_gives_and_every_export_says_who_wrote_it():
    run = recorded_meeting()
    assert as_markdown(run) == shipped("record.md"), "Write it again with `plenum export sample`."
    assert all(NOTE in form(run, kind) for form in (as_markdown, as_html) for kind in ("page", "minutes", "pre-read"))


def test_the_source_files_are_those_that_were_debated_and_the_journal_names_no_machine():
    setup = recorded_meeting().started.setup
    assert setup["framing"]["text"] == shipped("lost-orders.md")
    assert [each["text"] for each in setup["evidence"]] == [shipped("losses.csv")]
    turns = [json.loads(line)["event"] for line in shipped("journal.jsonl").splitlines()[1:]]
    everything = "".join(path.read_text(encoding="utf-8") for path in recording_folder().rglob("*.*"))
    quotes = re.findall(r'"quote": "([^"]+)"', json.dumps([turn.get("reply") for turn in turns]))
    sources = setup["framing"]["text"] + shipped("losses.csv") + shipped("record.md")
    sources += "".join(shipped(each["name"]) for (each,) in setup["dossiers"].values())
    assert len(quotes) > 20 and not [quote for quote in quotes if quote not in sources]
    assert not re.search(r'https?:|"/\w+/|"token"', everything)
