"""The view by option, and the dialogs in which people argue, vote and decide."""

import json
import re
from pathlib import Path

import pytest

from tests.tui.chair import NINE, make_session, seated, start


async def test_b_turns_the_room_and_a_seats_key_turns_it_back(session):
    async with seated(session, start(session)) as chair:
        await chair.step()
        assert "1 performance" in chair.text and "b By option" in chair.rows[-1]
        await chair.press("b")
        assert "1 performance" not in chair.text and "b By seat" in chair.rows[-1]
        assert any(re.findall(r"AI seats (\d) of 4", row) == ["2", "0", "2"] for row in chair.rows)
        assert "✗ Breaks “The team knows" in chair.text
        await chair.press("down", "down", "down", "enter")
        assert "replica and backups included" in chair.text
        await chair.press("escape", "2")
        assert "┏━ 2 cost" in chair.text


@pytest.mark.parametrize("view", ["By option", "By seat"])
async def test_tab_and_the_arrows_stay_in_the_view_and_on_what_can_be_seen(session, view):
    async with seated(session, start(session), (80, 24)) as chair:
        await chair.step()
        await chair.press(*"b" * (view == "By option"))
        reached, panels = set(), chair.app.screen.panels
        for key in ["down", *["tab"] * 9, "shift+tab"]:
            await chair.press(key)
            reached.add(focused := chair.app.focused)
            assert focused.region.area and panels.by_choice == (view == "By option")
        assert reached >= (set(panels.cards.values()) if panels.by_choice else {panels.meter})


async def test_of_nine_options_none_is_lost_on_a_narrow_screen(session):
    names = [f"Store {word}" for word in ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]]
    Path("nine.yaml").write_text(json.dumps({"question": "Which store?", "options": names}), encoding="utf-8")
    async with seated(session, start(session, "nine.yaml", perspectives=NINE), (60, 24)) as chair:
        await chair.step()
        await chair.press("b")
        for size in (160, 45), (80, 24), (60, 24):
            await chair.resize(*size)
            frames = [row for row in chair.rows if re.match("[╭┏]| Also", row)]
            assert sorted(re.findall(r" ([A-I]) ", " ".join(frames).partition("What the")[0])) == list("ABCDEFGHI")
        await chair.click(" I ")
        assert "Store nine" in chair.text and "Also" not in chair.text
        await chair.press("escape")
        assert "Also" in chair.text


async def test_a_config_that_gives_b_and_p_away_keeps_them(scripted):
    session = make_session(keys={"next": "b", "meter": "p"})
    async with seated(session, start(session)) as chair:
        await chair.press("b")
        await chair.see("Next: challenge")
        await chair.press("p")
        assert "Ballots, best first" in chair.text
        await chair.press("escape", "f7")
        assert "AI seats 2 of 4" in chair.text
        await chair.press("f8")
        assert "A point from the room" in chair.text


async def test_a_point_is_taken_down_under_its_speakers_name_and_reaches_the_seats(scripted, session):
    async with seated(session, start(session), (160, 45)) as chair:
        await chair.step()
        await chair.say("/people Payments, Platform")
        await chair.type("bppl\n")
        await chair.press("up")
        assert "against C ClickHouse" in chair.text
        await chair.say("Nobody is on call")
        await chair.say("/Payments: /for A We run it today")
        await chair.see("− Platform says: Nobody is on call")
        await chair.see("+ Payments says: We run it today")
        await chair.say("/fact Disks: /var is full")
        await chair.see("added a fact: Disks: /var is full")
        await chair.step(2)
        assert "Nobody is on call" in scripted.calls[-1].text and "(AI: 4 partly" in chair.text


async def test_the_roster_is_called_in_turn_and_the_decision_shows_both_votes(session):
    async with seated(session, start(session, meeting=True, rounds=2), (80, 24)) as chair:
        await chair.say("/people Payments, Platform, Search")
        await chair.step()
        assert "Take the room's vote" in chair.rows[-1]
        await chair.press("space")
        assert re.search("Yet to vote +Payments, Platform, Search", chair.text)
        await chair.type("a")
        await chair.press("tab")
        await chair.type("We know it")
        assert "We know it" not in chair.text
        await chair.type("\n")
        assert re.search("Name +Platform", chair.text) and re.search("Yet to vote +Platform, Search", chair.text)
        await chair.type("a\n-\n")
        assert "Everyone on the roster has voted." in chair.text
        await chair.press("escape", "space")
        assert "2 for A, 1 abstained" in chair.text
        await chair.press("a")
        await chair.see("space  Decide")
        await chair.press("space")
        assert re.search(r"Accept +AI seats 3 of 4 · people 0 of \d +C ClickHouse", chair.text)
        assert re.search(r"Overrule +AI seats 1 of 4 · people 2 of \d +A PostgreSQL", chair.text)
