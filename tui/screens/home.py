"""Home: start a run, or find one to resume or replay."""

import asyncio
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget

from plenum.core.engine.board import Line, Span, Tone, line
from plenum.core.engine.engine import Engine
from plenum.core.errors import PlenumError
from plenum.core.formats.framing.samples import RECORDING, samples
from plenum.core.session.finding import WHAT_IF, Finder, Found, excerpt
from plenum.core.text.plain import counted, one_line
from plenum.tui import keys
from plenum.tui.drawing.rows import Row, Spot, apart, flat
from plenum.tui.screens.base import ALWAYS, BaseScreen
from plenum.tui.screens.dialog import answer
from plenum.tui.widgets.canvas import Canvas
from plenum.tui.widgets.field import Entry, Field
from plenum.tui.widgets.keybar import Hint
from plenum.tui.widgets.page import Note, NoticeBar
from plenum.tui.widgets.scroller import Scroller

NEW = "new"
OTHERS = {
    "review": "Reviewers read a branch, a commit or files",
    "plan": "From a decision or a request",
    "team": "Agents research, investigate or build",
}
RECENT, NAME_ROOM, EXCERPT = 200, 23, 70
BATCH = 10
"""Runs that are indexed between two frames."""
WORDMARK = ("┏━┓╻  ┏━╸┏┓╻╻ ╻┏┳┓", "┣━┛┃  ┣╸ ┃┗┫┃ ┃┃┃┃", "╹  ┗━╸┗━╸╹ ╹┗━┛╹ ╹")
MOTTO = ("", "Chair a table of AI agents.", "Models argue, code counts.")
STATUS_TONES: dict[str, Tone] = {"decided": "good", "failed": "bad", "paused": "plain", WHAT_IF: "dim"}


class ItemList(Scroller):
    """A list with a row to an item: its name at the left, and a detail at the right."""

    def __init__(self, title: str, items: Sequence[tuple[Line, Line]], id: str) -> None:
        super().__init__(id, "framed")
        self.items = items
        self.entitle([(title, "strong")])
        self.cursor = Spot(ref) if items and (ref := items[0][0].ref) else None

    def show(self, title: str, items: Sequence[tuple[Line, Line]]) -> None:
        """The cursor stays on its item if that is still there."""
        spots = [Spot(name.ref, index) for index, (name, _) in enumerate(items) if name.ref]
        kept = [spot for spot in spots if self.cursor and spot.ref == self.cursor.ref]
        self.items, self.cursor, self.can_focus = items, next(iter(kept or spots), None), bool(spots)
        self.following |= not kept
        self.entitle([(title, "strong")])
        self.redraw()

    def draw(self, width: int) -> Sequence[Row]:
        return [
            Row(apart(flat(name), flat(detail), width), (Spot(name.ref, index),) if name.ref else (), index)
            for index, (name, detail) in enumerate(self.items)
        ]

    def action_move(self, by: int) -> None:
        before = self.cursor, self.top
        super().action_move(by)
        if (self.cursor, self.top) == before:
            self.screen.focus_next() if by > 0 else self.screen.focus_previous()


class Home(BaseScreen):
    SCOPE = keys.HOME
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings(SCOPE),
        Binding("escape", "end_search", show=False, priority=True),
        Binding("down", "results", show=False, priority=True),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._notice_bar = NoticeBar()
        self._finder: Finder | None = None
        try:
            self._finder = Finder(self.plenum.session.store)
            self._finder.read(BATCH)
        except PlenumError as error:
            self._notice_bar = NoticeBar(answer(str(error), bad=True))
        self._words = Field(placeholder="Words from a title, an option, a fact or an outcome")
        self._search = Entry(" Search", self._words)
        self._search.display = self._words.can_focus = False
        session = self.plenum.session
        self._no_model = not session.settings.model and session.models.default() == "local"
        self._starts = ItemList("Start, or try a sample", _starts({}, self._no_model), "starts")
        self._recent = ItemList("Recent runs", (), "recent")

    def compose(self) -> ComposeResult:
        banner = (
            line(Span(mark, "strong", 0), Span(f"   {words}", "dim"))
            for mark, words in zip(WORDMARK, MOTTO, strict=True)
        )
        lists = self._starts, self._search, self._recent
        yield Widget(Note(*banner, id="banner"), Note(*self._about_models()), *lists, id="hall")
        yield self._notice_bar
        yield self.keybar

    def on_mount(self) -> None:
        self._list_runs()
        self.set_focus(self._starts)
        self.show_keys()
        self.once_painted(self.run_worker, self._read_samples)
        self.once_painted(self.run_worker, self._index_the_rest)

    def offered(self) -> Mapping[str, str]:
        replay = {"replay": "Replay"} if self.focused is self._recent and self._recent.cursor else {}
        return {**replay, "search": "Search", "new": "New debate", **ALWAYS}

    def hints(self) -> list[Hint]:
        back = ("end_search", "esc", "End search")
        if self.typing:
            return [("results", "enter", "Go to the runs"), back]
        label = "Resume" if self.focused is self._recent else "Open"
        other = back if self._search.display else ("app.focus_next", "tab", "Other list")
        return [("open", "enter", label), other, *super().hints()]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        searching = {"results": self.typing, "end_search": self._search.display}
        return searching[action] if action in searching else super().check_action(action, parameters)

    def action_search(self) -> None:
        self._search.display = self._words.can_focus = True
        self.set_focus(self._words)
        self._starts.display = False

    def action_end_search(self) -> None:
        self._starts.display = True
        self.set_focus(self._starts)
        self._search.display = self._words.can_focus = False
        self._words.put("")

    def action_results(self) -> None:
        self._list_runs()
        if self._recent.cursor:
            self.set_focus(self._recent)

    def on_input_submitted(self) -> None:
        self.action_results()

    def on_input_changed(self) -> None:
        self._recent.cursor = None
        self._list_runs()

    async def on_canvas_opened(self, event: Canvas.Opened) -> None:
        if event.canvas is self._starts and event.ref == RECORDING:
            from plenum.core.session.journal_files import recorded_meeting
            from plenum.tui.screens.recording import RecordingRoom

            return await self.app.push_screen(RecordingRoom(recorded_meeting(), back_to="Home"))
        if event.canvas is self._starts and event.ref in OTHERS:
            from plenum.tui.screens.new_run import FORMS

            return await self.app.push_screen(FORMS[event.ref](self._enter))
        if event.canvas is self._starts:
            return await self.action_new("" if event.ref == NEW else event.ref)
        try:
            self._enter(self.plenum.session.resume(event.ref))
        except PlenumError as error:
            self._notice_bar.show(answer(str(error), bad=True))

    def action_open(self) -> None:
        if isinstance(self.focused, ItemList):
            self.focused.action_open()

    async def action_new(self, framing: str = "") -> None:
        from plenum.tui.screens.new_debate import NewDebateDialog

        await self.app.push_screen(NewDebateDialog(framing, self._enter))

    async def action_replay(self) -> None:
        from plenum.tui.screens.replay import ReplayRoom

        assert self._recent.cursor
        try:
            await self.app.push_screen(ReplayRoom(self.plenum.session.read(self._recent.cursor.ref), 1, from_home=True))
        except PlenumError as error:
            self._notice_bar.show(answer(str(error), bad=True))

    async def _read_samples(self) -> None:
        self._starts.items = _starts(await asyncio.to_thread(_questions), self._no_model)
        self._starts.redraw()

    async def _index_the_rest(self) -> None:
        while self._finder and self._finder.unread:
            self._finder.read(BATCH)
            self._list_runs()
            await asyncio.sleep(0.02)

    def _list_runs(self) -> None:
        words = self._words.value.split()
        found = self._finder.find(words) if self._finder else []
        title = f"{counted(len(found), 'run')} found" if words else "Recent runs"
        if self._finder and self._finder.unread:
            title += f", with {len(self._finder.unread):,} yet to index"
        none = "No run holds all of those words." if words else "None yet. Each run is kept here as it goes."
        rows = [row for each in found[:RECENT] for row in _listed(each, words)]
        self._recent.show(title, rows or [(line(Span(none, "dim")), Line())])

    def _enter(self, engine: Engine) -> None:
        from plenum.tui.screens.live import LiveRoom

        self.app.push_screen(LiveRoom(engine))

    def _about_models(self) -> list[Line]:
        session = self.plenum.session
        if not self._no_model:
            return [
                line(Span("Seats use ", "dim"), session.models.default(), Span(" unless you choose another.", "dim"))
            ]
        return [
            line(
                Span("No model is set up. ", "warn"),
                "A run starts by offering what this machine can use: a key such as ANTHROPIC_API_KEY, "
                "a coding CLI, or a local model that needs no key.",
            )
        ]


def _starts(questions: Mapping[Path, str], recording_first: bool) -> list[tuple[Line, Line]]:
    names = {path: path.stem.replace("-", " ").capitalize() for path in samples()}
    rows = [(Span("+ New debate".ljust(NAME_ROOM), "strong"), "Your own question or framing", NEW)]
    rows += [(Span(f"+ New {kind}".ljust(NAME_ROOM), "strong"), about, kind) for kind, about in OTHERS.items()]
    watch = Span("▶ Watch a meeting".ljust(NAME_ROOM), "strong"), "A two-minute recording. It needs no key", RECORDING
    rows.insert(0 if recording_first else len(rows), watch)
    rows += [(Span(f"  {name} ".ljust(NAME_ROOM)), questions.get(path, ""), str(path)) for path, name in names.items()]
    return [(line(name, Span(question, "dim"), ref=ref), Line()) for name, question, ref in rows]


def _questions() -> dict[Path, str]:
    from plenum.core.formats.framing.read import read_framing

    return {path: read_framing(str(path)).question for path in samples()}


def _listed(listing: Found, words: Sequence[str]) -> list[tuple[Line, Line]]:
    status = Span(listing.status.replace("_", " "), STATUS_TONES.get(listing.status, "warn"))
    when = listing.started[:16].replace("T", " ")
    rows = [(line(one_line(listing.title), ref=listing.run), line(status, Span(f"  {listing.kind:6}  {when}", "dim")))]
    if listing.chosen:
        rows.append((line(Span(f"  → {listing.chosen}", "good")), Line()))
    if listing.matched:
        rows.append((line(Span(f"  {excerpt(listing, words, EXCERPT)}", "dim")), Line()))
    return rows
