"""Home: start a debate, or resume or replay a run."""

import asyncio
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widget import Widget

from plenum.core.engine.board import Line, Span, Tone, line
from plenum.core.engine.engine import Engine
from plenum.core.errors import PlenumError
from plenum.core.formats.framing.samples import samples
from plenum.core.journal.store import Listing
from plenum.core.text.plain import one_line
from plenum.tui import keys
from plenum.tui.drawing.rows import Row, Spot, apart, flat
from plenum.tui.screens.base import ALWAYS, BaseScreen
from plenum.tui.screens.dialog import answer
from plenum.tui.widgets.canvas import Canvas
from plenum.tui.widgets.keybar import Hint
from plenum.tui.widgets.page import Note, NoticeBar
from plenum.tui.widgets.scroller import Scroller

NEW = "new"
RECENT, NAME_ROOM = 200, 23
WORDMARK = ("┏━┓╻  ┏━╸┏┓╻╻ ╻┏┳┓", "┣━┛┃  ┣╸ ┃┗┫┃ ┃┃┃┃", "╹  ┗━╸┗━╸╹ ╹┗━┛╹ ╹")
MOTTO = ("", "Chair a table of AI agents.", "Models argue, code counts.")
STATUS_TONES: dict[str, Tone] = {"decided": "good", "failed": "bad", "paused": "plain"}


class ItemList(Scroller):
    """A list with a row to an item: its name at the left, and a detail at the right."""

    def __init__(self, title: str, items: Sequence[tuple[Line, Line]], id: str) -> None:
        super().__init__(id, "framed")
        self.items = items
        self.entitle([(title, "strong")])
        self.cursor = Spot(ref) if (ref := items[0][0].ref) else None

    def draw(self, width: int) -> Sequence[Row]:
        return [
            Row(apart(flat(name), flat(detail), width), (Spot(name.ref, index),) if name.ref else (), index)
            for index, (name, detail) in enumerate(self.items)
        ]

    def action_move(self, by: int) -> None:
        before = self.cursor
        super().action_move(by)
        if self.cursor == before:
            self.screen.focus_next() if by > 0 else self.screen.focus_previous()


class Home(BaseScreen):
    SCOPE = keys.HOME
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(SCOPE)

    def __init__(self) -> None:
        super().__init__()
        self._notice_bar = NoticeBar()
        try:
            listings = self.plenum.session.store.listings()[:RECENT]
        except PlenumError as error:
            listings, self._notice_bar = [], NoticeBar(answer(str(error), bad=True))
        none = (line(Span("None yet. Each debate is kept here as it goes.", "dim")), Line())
        self._starts = ItemList("Start, or try a sample", _starts({}), "starts")
        self._recent = ItemList("Recent runs", [_listed(listing) for listing in listings] or [none], "recent")
        self._recent.can_focus = bool(listings)

    def compose(self) -> ComposeResult:
        banner = (
            line(Span(mark, "strong", 0), Span(f"   {words}", "dim"))
            for mark, words in zip(WORDMARK, MOTTO, strict=True)
        )
        yield Widget(Note(*banner, id="banner"), Note(*self._about_models()), self._starts, self._recent, id="hall")
        yield self._notice_bar
        yield self.keybar

    def on_mount(self) -> None:
        self.set_focus(self._starts)
        self.show_keys()
        self.call_after_refresh(self.run_worker, self._read_samples)

    def offered(self) -> Mapping[str, str]:
        replay = {"replay": "Replay"} if self.focused is self._recent and self._recent.cursor else {}
        return {**replay, "new": "New debate", **ALWAYS}

    def hints(self) -> list[Hint]:
        label = "Resume" if self.focused is self._recent else "Set up"
        return [("open", "enter", label), ("app.focus_next", "tab", "Other list"), *super().hints()]

    async def on_canvas_opened(self, event: Canvas.Opened) -> None:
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
        self._starts.items = _starts(await asyncio.to_thread(_questions))
        self._starts.redraw()

    def _enter(self, engine: Engine) -> None:
        from plenum.tui.screens.live import LiveRoom

        self.app.push_screen(LiveRoom(engine))

    def _about_models(self) -> list[Line]:
        session = self.plenum.session
        if session.settings.model or session.models.default() != "local":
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


def _starts(questions: Mapping[Path, str]) -> list[tuple[Line, Line]]:
    names = {path: path.stem.replace("-", " ").capitalize() for path in samples()}
    rows = [(Span("+ New debate".ljust(NAME_ROOM), "strong"), "Your own question or framing", NEW)]
    rows += [(Span(f"  {name} ".ljust(NAME_ROOM)), questions.get(path, ""), str(path)) for path, name in names.items()]
    return [(line(name, Span(question, "dim"), ref=ref), Line()) for name, question, ref in rows]


def _questions() -> dict[Path, str]:
    from plenum.core.formats.framing.read import read_framing

    return {path: read_framing(str(path)).question for path in samples()}


def _listed(listing: Listing) -> tuple[Line, Line]:
    status = Span(listing.status.replace("_", " "), STATUS_TONES.get(listing.status, "warn"))
    when = listing.started[:16].replace("T", " ")
    return line(one_line(listing.title), ref=listing.run), line(status, Span(f"  {listing.kind}  {when}", "dim"))
