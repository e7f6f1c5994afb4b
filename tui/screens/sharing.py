"""The chair's side of a shared run: the link, who is here, and the queue."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Static

from plenum.core.engine.board import Line, Span, heading, line
from plenum.core.engine.engine import Engine
from plenum.core.engine.guests import Item
from plenum.core.errors import PlenumError
from plenum.core.text.plain import counted
from plenum.tui.guests.address import EVERYWHERE, Address, qr_rows
from plenum.tui.screens.dialog import Dialog, Reading, answer
from plenum.tui.widgets.canvas import Canvas
from plenum.tui.widgets.keybar import Hint
from plenum.tui.widgets.page import Note

if TYPE_CHECKING:
    from plenum.tui.guests.server import GuestServer


_KEYS = {
    "y": "rule('admit')",
    "n": "rule('decline')",
    "a": "all",
    "x": "remove",
    "l": "lan",
    "r": "relink",
    "c": "copy",
}


class Sharing:
    def __init__(self, engine: Engine) -> None:
        self.engine, self.guests = engine, engine.run.guests
        self.server: GuestServer | None = None
        self.on_top: Item | None = None
        """The item in view, which one key admits even if another has just overtaken it."""
        self._label = 0, ""

    @property
    def label(self) -> str:
        """For the key bar, which asks at every key, so it is made once for each change."""
        run, names = self.engine.run, self.guests.names.values()
        if self._label[0] != run.last_seq:
            voted = sum(map(run.view("room").for_guests().has_voted, names))
            self._label = run.last_seq, f"Guests: {len(names)}" + f", {voted} voted" * bool(voted)
        return self._label[1]

    @property
    def url(self) -> str:
        return self.server.url if self.server else ""

    async def open(self, address: Address) -> None:
        from plenum.tui.guests.server import GuestServer

        if address != Address() or not (self.server and self.guests.is_open):
            await self.close()
            self.server = GuestServer(self.engine, address)

    async def close(self) -> None:
        if server := self.server:
            self.server = None
            await server.close()

    def notices(self, admit: str, decline: str) -> list[Line]:
        waiting = self.guests.waiting()
        if self.on_top not in waiting or len(waiting[0].seconds) > len(self.on_top.seconds):
            self.on_top = next(iter(waiting), None)
        if not self.on_top:
            return []
        keys = Span(f"  {admit} admits, {decline} declines{f'; {len(waiting) - 1} more' * (len(waiting) > 1)}", "dim")
        return [line(Span("Waiting  ", "warn"), *_said(self.on_top, 160), keys, hang=9)]


class ShareDialog(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, action, show=False, priority=True) for key, action in _KEYS.items()
    ]

    def __init__(self, sharing: Sharing, say: Callable[[str], str]) -> None:
        super().__init__("Join from a phone or a browser")
        self._sharing, self._say = sharing, say
        self._link, self._note, self._code = Note(), Note(Line()), Static(id="qr")
        self._list, self._drawn = Reading((), spare=7), ""

    def parts(self) -> Sequence[Widget]:
        self.reload()
        return [self._link, Widget(self._code, self._list, id="guests"), self._note]

    def hints(self) -> list[Hint]:
        queue = [("rule('admit')", "y", "Admit"), ("rule('decline')", "n", "Decline"), ("all", "a", "Admit all")]
        return [
            *queue,
            ("remove", "x", "Remove"),
            ("lan", "l", "LAN"),
            ("relink", "r", "New link"),
            ("copy", "c", "Copy"),
        ]

    def reload(self) -> None:
        if (url := self._sharing.url) != self._drawn:
            self._drawn = url
            self._link.show(line(Span(url, "strong")))
            self._code.update(Text("\n".join(qr_rows(url)), "#ffffff on #000000", no_wrap=True))
        self._list.show(list(self._lines()))

    def on_canvas_opened(self, event: Canvas.Opened) -> None:
        event.stop()

    def action_rule(self, command: str) -> None:
        """On the marked item, or else on the first."""
        first = next(iter(self._sharing.guests.waiting()), None)
        self._try(f"/{command} {self._marked('item:') or (first.id if first else '')}")

    def action_all(self) -> None:
        self._try("/admit all")

    def action_remove(self) -> None:
        if name := self._marked("guest:"):
            return self._try(f"/remove {name}")
        self._note.show(answer("Mark a guest with ↑ and ↓ first.", bad=True))

    def action_relink(self) -> None:
        self._try("/share new")

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._sharing.url)
        self._note.show(answer("Copied the link."))

    async def action_lan(self) -> None:
        try:
            await self._sharing.open(Address(host=EVERYWHERE))
        except PlenumError as error:
            self._note.show(answer(str(error), bad=True))
        self.reload()

    def _marked(self, kind: str) -> str | None:
        ref = self._list.cursor.ref if self._list.cursor else ""
        return ref.removeprefix(kind) if ref.startswith(kind) else None

    def _try(self, text: str) -> None:
        try:
            self._note.show(answer(self._say(text)))
        except PlenumError as error:
            self._note.show(answer(str(error), bad=True))
        self.reload()

    def _lines(self) -> Iterator[Line]:
        from plenum.tui.guests.server import PLAIN_HTTP

        server, guests = self._sharing.server, self._sharing.guests
        if server and server.exposed:
            yield line(Span(PLAIN_HTTP, "warn"))
        elif not (guests.link and guests.link.public_url):
            yield line(Span("Only this computer can open it. Press l to let in phones on the local network.", "warn"))
        side = self._sharing.engine.run.view("room").for_guests()
        if not (self._sharing.engine.meeting or side.round):
            yield line(Span("Guests see the AI's positions only after /reveal.", "dim"))
        yield heading(f"Waiting: {len(guests.waiting())}")
        yield from (line(*_said(item, 500), ref=f"item:{item.id}", hang=2) for item in guests.waiting())
        voted = sum(side.has_voted(name) for name in guests.names.values())
        yield heading(f"Here: {counted(len(guests.names), 'guest')}, {voted} voted")
        for name in guests.names.values():
            yield line(Span("✓ ", "good") if side.has_voted(name) else Span("· ", "dim"), name, ref=f"guest:{name}")


def _said(item: Item, most: int) -> list[Span]:
    said = f"{item.sent.label}: {item.sent.text}"
    seconds = [Span(f" +{len(item.seconds)}", "good")] * bool(item.seconds)
    return [Span(item.author, "strong"), *seconds, Span(f" · {said[:most]}{'…' * (len(said) > most)}")]
