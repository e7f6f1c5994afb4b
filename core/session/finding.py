"""Finds stored runs by their words. A journal is read only if it has grown since its gist was stored."""

from collections.abc import Sequence
from contextlib import suppress

from plenum.core.errors import PlenumError
from plenum.core.frozen import frozen
from plenum.core.journal.gist import Gist
from plenum.core.journal.store import Listing, Store

WHAT_IF = "what_if"


@frozen
class Found(Listing):
    chosen: str | None
    matched: str | None
    """The line that holds most of the words, if the rest of the listing does not show them."""


class Finder:
    def __init__(self, store: Store) -> None:
        self._store, self._listings, self._gists = store, store.listings(), store.gists()
        self.unread = [listing.run for listing in reversed(self._listings) if listing.run not in self._gists]
        """The runs that are found only by their listing until they are read. The newest is last."""

    def read(self, most: int | None = None) -> None:
        for _ in self.unread[:most]:
            run = self.unread.pop()
            self._gists[run] = _read_gist(self._store, run)

    def find(self, words: Sequence[str] = ()) -> list[Found]:
        """Newest first. A run must hold every word, whole or as part of a longer one."""
        wanted, found = " ".join(words).casefold().split(), []
        for each in self._listings:
            gist = self._gists.get(each.run) or Gist()
            status = WHAT_IF if gist.hypothetical and each.status not in ("paused", "failed") else each.status
            shown = f"{each.run} {each.kind} {each.title} {status} {gist.chosen or ''}".casefold()
            matched = None
            if rest := [word for word in wanted if word not in shown]:
                text = "\n".join(gist.lines).casefold()
                if not all(word in text for word in rest):
                    continue
                held = [sum(word in line for word in rest) for line in text.split("\n")]
                matched = gist.lines[held.index(max(held))]
            found.append(Found(each.run, each.kind, each.title, status, each.started, gist.chosen, matched))
        return found


def run_named(store: Store, prefix: str | None) -> str:
    """The id that starts so, or the latest run's. A what-if counts only once a person has decided on it."""
    latest = store.find(prefix)
    if prefix or not store.is_fork(latest):
        return latest
    runs = (listing.run for listing in store.listings())
    return next((run for run in runs if not (store.is_fork(run) and _read_gist(store, run).hypothetical)), latest)


def _read_gist(store: Store, id: str) -> Gist:
    # The workflows take longer to import than thousands of stored gists take to search.
    from plenum.core.engine.writer import index_run
    from plenum.core.workflows import read_run

    # A run that cannot be opened must not hide the others. Opening it says what is wrong.
    with suppress(PlenumError, ValueError, LookupError):
        return index_run(store, read_run(store, id))
    return Gist()


def excerpt(found: Found, words: Sequence[str], width: int) -> str:
    """The matched line, cut so that the first word that it holds is in view."""
    text = found.matched or ""
    places = (text.casefold().find(word) for word in " ".join(words).casefold().split())
    first = min((at for at in places if at >= 0), default=0)
    if len(text) > width and first > width // 2:
        text = f"…{text[text.rfind(' ', 0, first - width // 4) + 1 :]}"
    return text if len(text) <= width else f"{text[: width - 1]}…"
