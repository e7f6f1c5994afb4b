"""The room, by keys and mouse."""

import io
import json
import re
from pathlib import Path

import pytest
from rich.cells import cell_len
from rich.console import Console
from textual import events

from plenum.core.errors import BadInput
from plenum.tui.app import Plenum
from tests.support.service import Fail
from tests.tui.chair import NINE, make_session, seated, start
from tests.tui.script import answer, seat_of

HOSTILE = "[/bold] [link=x \x1b[2J\x07 [@click=app.quit]x[/]"
AS_SHOWN = "[/bold] [link=x ␛[2J␇ [@click=app.quit]x[/]"


def painted(chair):
    """The codes that a terminal would be sent."""
    console = Console(file=io.StringIO(), force_terminal=True, color_system="truecolor", no_color=False, width=500)
    return chair.app.screen._compositor.render_full_update().render_segments(console)


async def test_markup_and_escape_codes_are_shown_as_text_wherever_they_come_from(scripted, session):
    said = {"headline": HOSTILE, "arguments": [{"point": f"{HOSTILE} end", "text": HOSTILE, "quote": None}]}
    scripted.answer = lambda call: answer(call) | said
    odd = {"title": "[/b] title [x", "question": "Is [b]it[/i]?", "options": ["[/] one", "[red two"]}
    Path("odd.yaml").write_text(json.dumps(odd), encoding="utf-8")
    async with seated(session, start(session, "odd.yaml", perspectives="cost,performance"), (200, 50)) as chair:
        session.models.held["cost"] = " end"
        await chair.press("space")
        await chair.see(f"{AS_SHOWN} end▌")
        session.models.release()
        await chair.rest()
        for words in "[/b] title [x", "Is [b]it[/i]?", "[/] one", "[red two":
            assert words in chair.text
        assert chair.text.count(AS_SHOWN) == 5
        assert "\x1b[2J" not in painted(chair) and "\x07" not in painted(chair)
        await chair.press("1", "down", "down", "enter")
        assert f"{AS_SHOWN} end" in chair.text and "esc Close" in chair.text
        await chair.press("escape", "o")
        assert "━ [/b] title [x ━" in chair.text
        await chair.press("escape")
        chair.app.post_message(events.Paste(f"/fact {HOSTILE}\nsecond line"))
        await chair.see(f"› /fact {AS_SHOWN} second line")
        await chair.press("enter", "t")
        assert f"added a fact: {AS_SHOWN}" in chair.text


@pytest.mark.parametrize("line", ["@all why", "/budget 2"])
async def test_a_whole_line_may_be_typed_after_the_key_that_steps_in(scripted, session, line):
    async with seated(session, start(session)) as chair:
        await chair.press("/", *line)
        await chair.see(f"› {line}")


async def test_a_pane_scrolled_up_stays_there_while_it_streams_and_end_follows_again(scripted, session):
    async with seated(session, start(session), (80, 24)) as chair:
        await chair.step(2)
        await chair.press("1", "home")
        before = [row[:45] for row in chair.rows if "for C A dashboard" in row]
        session.models.held["performance"] = "under 1% of the rows"
        await chair.press("space")
        await chair.until(lambda: session.models.stalled)
        await chair.see("reads under 1% of the rows")
        assert [row[:45] for row in chair.rows if "for C A dashboard" in row] == before != []
        assert "▌" not in chair.text
        await chair.press("end")
        assert "rows▌" in chair.text and "for C A dashboard" not in chair.text
        await chair.press("home")
        session.models.release()
        await chair.rest()
        await chair.resize(100, 26)
        assert "for C A dashboard" in chair.text


async def test_wide_characters_keep_the_borders_straight_at_every_size(scripted, session):
    words = "Zürich 東京 🙂 " * 9
    scripted.answer = lambda call: answer(call) | {"headline": words, "reason": "東京" * 60}
    async with seated(session, start(session, perspectives=NINE)) as chair:
        await chair.step()
        for width, height in (80, 24), (120, 36), (200, 50), (61, 17):
            await chair.resize(width, height)
            assert {cell_len(row) for row in chair.rows} == {width}
            assert all(row[-1] in "│╮╯" for row in chair.rows if row.startswith("│"))
            assert "Zürich 東京 🙂" in chair.text
            assert all(seat in chair.text for seat in NINE.split(",")) or height < 24
            assert ("5/9" if width >= 80 else "5 of 9") in chair.text


async def test_what_is_typed_survives_a_step_a_dialog_a_resize_and_quitting(session):
    half = "/fact We have budget for " + "very " * 30 + "little"
    async with seated(session, engine := start(session)) as chair:
        await chair.type(half)
        assert "very little" in chair.rows[-2]
        await chair.press("escape")
        await chair.step()
        await chair.press("m", "escape")
        await chair.resize(80, 24)
        await chair.press("@", "escape", "q")
    async with seated(session, session.resume(engine.run.id)) as chair:
        await chair.type("/ time\n")
        assert [act.act["text"] for _, act in chair.engine.run.acts()] == [f"{half[6:]} time"]
    assert not list((session.store.folder / "drafts").iterdir())


async def test_a_mistake_gets_a_suggestion_keeps_the_line_and_changes_nothing(session):
    async with seated(session, start(session)) as chair:
        before = chair.engine.run.last_seq
        for typed, suggestion in ("/fcat it rains", "Did you mean /fact?"), ("@cots why?", "Did you mean cost?"):
            await chair.type(f"{typed}\n")
            assert suggestion in chair.text and f"› {typed}" in chair.rows[-2]
            await chair.press("ctrl+u", "escape")
        assert chair.engine.run.last_seq == before


async def test_lines_typed_during_a_step_wait_in_view_and_one_that_fails_comes_back(session):
    async with seated(session, start(session)) as chair:
        session.models.held["cost"] = ""
        await chair.press("space")
        await chair.until(lambda: session.models.stalled)
        await chair.type("/option Druid\n/option druid\n")
        assert "Waiting for the step to end: /option Druid  ·  /option druid" in chair.text
        session.models.release()
        await chair.rest()
        await chair.see("is already option D")
        assert "› /option druid" in chair.rows[-2] and " D  Druid" in chair.text and "Waiting" not in chair.text


async def test_escape_stops_the_turns_in_flight_and_the_bell_rings_only_when_a_step_ends(scripted, session):
    async with seated(session, start(session)) as chair:
        rung = []
        chair.app.bell = lambda: rung.append(True)
        session.models.held["cost"] = "we already"
        await chair.press("a")
        await chair.until(lambda: len(chair.engine.activities) == 1 and session.models.stalled)
        await chair.see("a Pause")
        await chair.press("escape")
        await chair.rest()
        assert "Only a column store" in chair.text and "we already" not in chair.text and not rung
        session.models.release()
        await chair.step()
        assert [seat_of(call.text) for call in scripted.calls[5:]] == ["cost"]
        assert len(rung) == 1


async def test_an_absent_seat_shows_its_cause_and_a_spent_budget_its_fix(scripted, session):
    scripted.answer = lambda call: Fail(400, "prompt [is] odd") if seat_of(call.text) == "cost" else answer(call)
    async with seated(session, start(session)) as chair:
        await chair.step()
        await chair.see("Choose another model")
        await chair.press("escape")
        assert "✗ Absent:" in chair.text and "[is]" in chair.text and "✗2" in chair.text
        await chair.say("/budget 0.01")
        await chair.step()
        assert "! Stopped:" in chair.text and "/budget" in chair.text


async def test_tab_completes_commands_claims_seats_and_paths(session):
    Path("notes").mkdir()
    Path("notes/load test.md").write_text("It held.", encoding="utf-8")
    async with seated(session, start(session)) as chair:
        await chair.step()
        for typed, keys, whole in (
            ("/str", ["tab", "down", "down", "enter"], "/strike c2"),
            ("@ma", ["tab"], "@maintainability"),
            ("/evi", ["tab", "n", "tab", "tab"], "/evidence notes/load test.md"),
        ):
            await chair.type(typed)
            await chair.press(*keys)
            assert chair.rows[-2].strip() == f"› {whole}"
            await chair.press("ctrl+u", "escape")


async def test_the_mouse_steps_opens_scrolls_and_closes(session):
    async with seated(session, start(session), (80, 24)) as chair:
        await chair.click("Next: positions")
        await chair.see("Next: challenge")
        await chair.click("3 maintainability")
        for _ in range(6):
            await chair.pilot._post_mouse_events([events.MouseScrollUp], offset=(10, 16))
        await chair.click("for A Backups")
        assert "c7 · maintainability" in chair.text and "The team knows PostgreSQL and has not" in chair.text
        await chair.click("esc Close")
        await chair.click("leads")
        assert "Ballots, best first" in chair.text


async def test_zoom_the_graph_and_copy(session):
    async with seated(session, start(session)) as chair:
        await chair.step()
        await chair.press("2", "z")
        assert (
            "1 performance" not in chair.text and "No option leads" in chair.text and "against B Sharded" in chair.text
        )
        await chair.press("down", "down", "c")
        assert chair.app.clipboard.startswith("for A One larger instance") and "\n" not in chair.app.clipboard
        await chair.press("escape", "g", "down", "down", "right", "enter")
        assert "cost · positions" in chair.text


async def test_the_palette_offers_only_what_works_now_and_runs_it(session):
    async with seated(session, start(session)) as chair:
        await chair.type(["ctrl+p", "pagedown"])
        await chair.see("Take the next step")
        assert "Undo" not in chair.text
        await chair.type("constraint")
        await chair.until(lambda: "Take the next step" not in chair.text and "Add a requirement" in chair.text)
        await chair.type("\n\n")
        await chair.see("› /constraint")
        await chair.say("Data stays in the EU")
        assert "added a constraint: Data stays in the EU" in chair.text


async def test_rebound_keys_work_and_are_the_ones_shown(scripted):
    session = make_session(keys={"next": "n", "meter": "F2", "help": "h,?"}, theme="Projector")
    async with seated(session, start(session)) as chair:
        assert " n  Next" in chair.rows[-1] and "f2 Meter" in chair.rows[-1] and chair.app.theme == "projector"
        await chair.press("space", "m")
        assert not chair.engine.step and not scripted.calls and "esc Close" not in chair.text
        await chair.press("n")
        await chair.see("Next: challenge")
        await chair.press("h")
        assert re.search(r"f2 +Open the meter", chair.text)


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"theme": "projecter"}, "Did you mean projector?"),
        ({"keys": {"zom": "x"}}, "Did you mean zoom?"),
        ({"keys": {"zoom": "ctrl+spcae"}}, "is not a key"),
        ({"keys": {"zoom": ""}}, "is not a key"),
        ({"keys": {"zoom": "a"}}, "both auto and zoom"),
        ({"keys": {"zoom": "slash"}}, "both intervene and zoom"),
        ({"keys": {"zoom": "3"}}, "fixed meaning"),
    ],
)
def test_a_bad_theme_or_key_is_refused_before_the_screen_opens(chosen, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        Plenum(make_session(**chosen), lambda: None)


async def test_no_color_sends_no_colour_and_a_theme_repaints_everything(session, monkeypatch):
    async with seated(session, engine := start(session)) as chair:
        await chair.step()
        dark = "48;2;17;21;28"
        assert dark in painted(chair)
        await chair.press("ctrl+t")
        assert dark not in painted(chair)
    monkeypatch.setenv("NO_COLOR", "1")
    async with seated(session, session.resume(engine.run.id)) as chair:
        await chair.press("1", "down")
        assert not re.search(r"[34]8;[25];", painted(chair))
        assert "┏━ 1 performance" in chair.text
