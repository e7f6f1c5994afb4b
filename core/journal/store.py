"""The journals of all runs, in one SQLite file."""

import secrets
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from plenum.core.errors import BadInput, CannotRun, suggestion
from plenum.core.frozen import frozen
from plenum.core.journal.events import Entry, Event, Started, parse_event
from plenum.core.journal.gist import GIST_VERSION, Gist

FORMAT_VERSION = 1
APPLICATION_ID = 0x504C4E4D
BUSY_SECONDS = 30

# Derived, and no part of the format. A row counts only while its journal is as long as when the row was made.
_GISTS = (
    "CREATE TABLE IF NOT EXISTS gists (run TEXT PRIMARY KEY, seq INTEGER NOT NULL, version INTEGER NOT NULL,"
    " chosen TEXT, hypothetical INTEGER NOT NULL, lines TEXT NOT NULL)"
)

SCHEMA = (
    "CREATE TABLE runs (number INTEGER PRIMARY KEY, id TEXT UNIQUE NOT NULL, kind TEXT NOT NULL,"
    " title TEXT NOT NULL, status TEXT NOT NULL, started TEXT NOT NULL, follows TEXT)",
    "CREATE TABLE events (run TEXT NOT NULL, seq INTEGER NOT NULL, at TEXT NOT NULL, event TEXT NOT NULL,"
    " PRIMARY KEY (run, seq))",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
# No part of the format: it can be dropped at any time, and a Plenum that does not know it only leaves rows stale.
_ABSTRACTS = (
    "CREATE TABLE IF NOT EXISTS abstracts (run TEXT PRIMARY KEY, seq INTEGER NOT NULL, version INTEGER NOT NULL,"
    " text TEXT NOT NULL)"
)


@frozen
class Listing:
    """A run as lists show it. The status is a copy, so that listing folds no journal."""

    run: str
    kind: str
    title: str
    status: str
    started: str


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "runs.db"
        with self._explained():
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            if self.path.exists():
                self._inspect()
            self._db = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            self._prepare()

    def close(self) -> None:
        self._db.close()

    def create(self, started: Started, events: Sequence[Event]) -> str:
        """Store a new run with its first events, all or nothing, and give its id."""
        with self._transaction():
            while self._db.execute("SELECT 1 FROM runs WHERE id = ?", (run := _new_id(),)).fetchone():
                pass
            entries = self._insert(run, 1, [started, *events])
            self._db.execute(
                "INSERT INTO runs (id, kind, title, status, started, follows) VALUES (?, ?, ?, 'paused', ?, ?)",
                (run, started.kind, started.title, entries[0].at.isoformat(timespec="seconds"), started.follows),
            )
        return run

    def append(self, run: str, seq: int, events: Sequence[Event]) -> list[Entry]:
        """Store events from `seq` on, all or nothing."""
        with self._transaction():
            return self._insert(run, seq, events)

    def set_status(self, run: str, status: str) -> None:
        with self._explained():
            self._db.execute("UPDATE runs SET status = ? WHERE id = ? AND status != ?", (status, run, status))

    def entries(self, run: str) -> list[Entry]:
        with self._explained():
            rows = self._db.execute("SELECT seq, at, event FROM events WHERE run = ? ORDER BY seq", (run,)).fetchall()
        try:
            entries = [Entry(seq, datetime.fromisoformat(at), parse_event(event)) for seq, at, event in rows]
        except (ValueError, TypeError):
            entries = []
        if not entries or entries[-1].seq != len(entries) or not isinstance(entries[0].event, Started):
            raise CannotRun(
                f"{self.path}: run {run} is damaged, or a newer Plenum wrote it. It was left as it is. "
                "Upgrade Plenum, or restore the file from a backup."
            )
        return entries

    def listings(self, words: Sequence[str] = ()) -> list[Listing]:
        """Newest first. Every word must be in a run's id, kind, title or status."""
        with self._explained():
            rows = self._db.execute("SELECT id, kind, title, status, started FROM runs ORDER BY number DESC").fetchall()
        wanted = " ".join(words).casefold().split()
        return [Listing(*row) for row in rows if all(word in " ".join(row[:4]).casefold() for word in wanted)]

    def abstracts(self, kind: str, title: str, version: int, make: Callable[[str, list[Entry]], str]) -> list[str]:
        """What `make` says of each such run, newest first.

        An answer is kept with the length of the journal that it was made from. A journal only grows, even on undo,
        so an answer is either true of the whole journal or is made again.
        """
        with self._explained():
            self._db.execute(_ABSTRACTS)
            rows = self._db.execute(
                "SELECT id, text FROM runs LEFT JOIN abstracts ON abstracts.run = id AND version = ?"
                " AND abstracts.seq = (SELECT max(seq) FROM events WHERE events.run = id)"
                " WHERE kind = ? AND title = ? ORDER BY number DESC",
                (version, kind, title),
            ).fetchall()
        texts = []
        for run, text in rows:
            if text is None:
                text = make(run, entries := self.entries(run))
                with suppress(sqlite3.Error):
                    row = (run, entries[-1].seq, version, text)
                    self._db.execute("INSERT OR REPLACE INTO abstracts VALUES (?, ?, ?, ?)", row)
            texts.append(text)
        return texts

    def next_run_of(self, follows: str) -> str | None:
        with self._explained():
            row = self._db.execute("SELECT id FROM runs WHERE follows = ?", (follows,)).fetchone()
        return str(row[0]) if row else None

    def find(self, prefix: str | None) -> str:
        """The id that starts so, or the latest run's."""
        with self._explained():
            rows = self._db.execute("SELECT id FROM runs ORDER BY number DESC LIMIT ?", (-1 if prefix else 1,))
            ids: list[str] = [run for (run,) in rows]
        if not ids:
            raise BadInput("There are no runs yet. Start one with: plenum debate sample_decisions/data-storage.md")
        if not prefix:
            return ids[0]
        found = [run for run in ids if run.startswith(prefix.strip().lower())]
        if not found:
            raise BadInput(f'No run\'s id starts with "{prefix}". {suggestion(prefix, ids)} "plenum list" shows them.')
        if len(found) > 1:
            raise BadInput(f'"{prefix}" starts {len(found)} runs: {", ".join(found[:5])}. Type more of the id.')
        return found[0]

    def is_fork(self, run: str) -> bool:
        with self._explained():
            query = "SELECT json_extract(event, '$.forked_from') FROM events WHERE run = ? AND seq = 1"
            row = self._db.execute(f"{query} AND json_valid(event)", (run,)).fetchone()
        return bool(row and row[0])

    def gists(self) -> dict[str, Gist]:
        """By run: those that are up to date."""
        with self._explained():
            if not self._db.execute("SELECT 1 FROM sqlite_master WHERE name = 'gists'").fetchone():
                return {}
            rows = self._db.execute(
                "SELECT run, lines, chosen, hypothetical FROM gists WHERE version = ?"
                " AND seq = (SELECT max(seq) FROM events WHERE events.run = gists.run)",
                (GIST_VERSION,),
            )
            return {run: Gist(tuple(lines.splitlines()), chosen, bool(what_if)) for run, lines, chosen, what_if in rows}

    def keep_gist(self, run: str, seq: int, gist: Gist) -> None:
        """One that cannot be stored is made again when it is next wanted."""
        row = (run, seq, GIST_VERSION, gist.chosen, gist.hypothetical, "\n".join(gist.lines))
        try:
            self._db.execute(_GISTS)
            self._db.execute("INSERT OR REPLACE INTO gists VALUES (?, ?, ?, ?, ?, ?)", row)
        except sqlite3.Error:
            return

    def _insert(self, run: str, seq: int, events: Sequence[Event]) -> list[Entry]:
        now = datetime.now().astimezone()
        entries = [Entry(seq + offset, now, event) for offset, event in enumerate(events)]
        try:
            rows = [(run, entry.seq, now.isoformat(), entry.event.model_dump_json()) for entry in entries]
        except ValueError:
            problem = "The name of this folder, or of a file that was given, is not text in this locale. Rename it"
            raise BadInput(f"{problem}, or set LANG to a UTF-8 locale if the name is UTF-8.") from None
        self._db.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", rows)
        return entries

    def _inspect(self) -> None:
        """Read-only, since closing a writable connection would move a foreign file's log into it."""
        with closing(sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=ro", uri=True, timeout=BUSY_SECONDS)) as db:
            application, version, tables = db.execute(
                "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
            ).fetchone()
        if version > FORMAT_VERSION:
            raise CannotRun(
                f"{self.path} was written by a newer Plenum (format {version}; this one reads {FORMAT_VERSION}). "
                "It was left as it is. Upgrade Plenum, or set PLENUM_HOME to another folder."
            )
        if tables and application != APPLICATION_ID:
            raise CannotRun(f"{self.path} is not Plenum's. It was left as it is. Set PLENUM_HOME to another folder.")

    def _prepare(self) -> None:
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
                break
            except sqlite3.OperationalError as error:
                # Changing the mode does not wait for a lock, and several processes may meet on a new store.
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
        self._db.execute("PRAGMA synchronous = NORMAL")
        if not self._version():
            with self._transaction():
                for statement in () if self._version() else SCHEMA:
                    self._db.execute(statement)

    def _version(self) -> int:
        return int(self._db.execute("PRAGMA user_version").fetchone()[0])

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._explained():
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._db.execute("COMMIT")
            finally:
                if self._db.in_transaction:
                    self._db.execute("ROLLBACK")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise CannotRun(
                f"Runs cannot be stored in {self.folder}: {error.strerror}. Mend that, or set PLENUM_HOME elsewhere."
            ) from error
        except sqlite3.Error as error:
            raise CannotRun(f"{self.path}: {_advice(error)}") from error


def _new_id() -> str:
    """It starts with a letter, so that no YAML or spreadsheet reads it as a number."""
    return secrets.choice("abcdef") + secrets.token_hex(4)[:7]


def _advice(error: sqlite3.Error) -> str:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return f"the disk is full or failing ({error}). Every finished turn is kept. Free some space, then resume."
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return f"another program has held it for {BUSY_SECONDS} s. Close that program, then try again."
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
            return f"it cannot be written ({error}). Check its permissions and the free space, or set PLENUM_HOME."
        case sqlite3.SQLITE_CONSTRAINT:
            return "another process has added to this run. Resume it to see where it stands."
    return f"it is damaged ({error}). It was left as it is. Restore it from a backup, or move it away to start afresh."
