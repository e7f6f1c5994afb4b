"""The guests of a shared run and their queue, as the journal has them."""

from dataclasses import dataclass, field
from typing import Literal

from plenum.core.journal import events as e

ANONYMOUS = "Anonymous"


@dataclass(eq=False)
class Item:
    """Something that a guest sent. No model sees it until the chair admits it."""

    id: int
    sent: e.Sent
    author: str
    """The guest's name, or `ANONYMOUS`."""
    seconds: set[str] = field(default_factory=set)
    status: Literal["waiting", "admitted", "declined", "undone"] = "waiting"
    note: str = ""
    admitted_as: int | None = None
    """The place in the journal of the act, or of the line that waits for a step's end."""


class Guests:
    def __init__(self) -> None:
        self.link: e.Shared | None = None
        self.names: dict[str, str] = {}
        """Of those who are here, by the digest of their secret."""
        self.removed: dict[str, tuple[int, str]] = {}
        """Each with the place of the removal in the journal, and the name."""
        self.items: dict[int, Item] = {}

    @property
    def is_open(self) -> bool:
        return bool(self.link and self.link.open)

    def waiting(self) -> list[Item]:
        """The most seconded first, then the oldest."""
        return sorted((it for it in self.items.values() if it.status == "waiting"), key=lambda it: -len(it.seconds))

    def apply(self, entry: e.Entry) -> None:
        match event := entry.event:
            case e.Shared():
                self.link = event
            case e.Joined():
                self.names[event.guest] = event.name
            case e.Removed():
                self._remove(event.guest, entry.seq)
            case e.Sent():
                author = ANONYMOUS if event.anonymous else self._name(event.guest)
                id = len(self.items) + 1
                self.items[id] = Item(id, event, author)
            case e.Seconded():
                seconds = self.items[event.item].seconds
                seconds.add(event.guest) if event.on else seconds.discard(event.guest)
            case e.Ruled():
                item = self.items[event.item]
                item.status, item.note = "admitted" if event.admitted else "declined", event.note
                item.admitted_as = entry.seq - 1 if event.admitted else None
            case e.Acted() | e.Returned() if event.typed:
                for item in (it for it in self.items.values() if it.admitted_as == event.typed):
                    item.admitted_as = entry.seq
                    item.status = "admitted" if isinstance(event, e.Acted) else "undone"
            case e.Undone():
                for item in (it for it in self.items.values() if (it.admitted_as or 0) >= event.since):
                    item.status = "undone"
                for guest, (seq, name) in list(self.removed.items()):
                    if seq >= event.since and name.casefold() not in map(str.casefold, self.names.values()):
                        self.names[guest] = self.removed.pop(guest)[1]

    def _name(self, guest: str) -> str:
        """A look at the past folds no undo, so there one who was let back in still counts as removed."""
        return self.names.get(guest) or self.removed[guest][1]

    def _remove(self, guest: str, seq: int) -> None:
        """What they sent anonymously stays, since its going would name them."""
        self.removed[guest] = seq, self._name(guest)
        self.names.pop(guest, None)
        for item in self.waiting():
            item.seconds.discard(guest)
            if item.sent.guest == guest and not item.sent.anonymous:
                item.status = "declined"
