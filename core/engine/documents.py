"""Keeps a run's documents in step with it, and never writes over a file that is not its own."""

import contextlib
import hashlib
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from plenum.core.engine.workflow import Document
from plenum.core.engine.writer import JournalWriter
from plenum.core.errors import CannotRun
from plenum.core.journal.events import Filed, Progress, Started, Unfiled


def file_documents(journal: JournalWriter) -> None:
    documents = journal.run.workflow.documents()
    for name in sorted(journal.run.doubted - {document.name for document in documents}):
        _withdraw(journal, name)
    for document in documents:
        try:
            _file(journal, document)
        except OSError as error:
            raise CannotRun(
                f"The {document.name} could not be written to {error.filename or 'its folder'}: {error.strerror}. "
                "The run is kept. Mend that, then resume."
            ) from error


def _withdraw(journal: JournalWriter, name: str) -> None:
    """A file must not go on saying what was undone. One that somebody has edited is theirs, and stays."""
    earlier = journal.run.documents[name]
    path = Path(earlier[-1].path)
    with contextlib.suppress(OSError):
        if _digest(path.read_bytes()) in {filed.digest for filed in earlier}:
            path.unlink()
    journal.record(Unfiled(name=name))


def _file(journal: JournalWriter, document: Document) -> None:
    data = document.text.encode()
    digest = _digest(data)
    earlier = journal.run.documents[document.name]
    if earlier and earlier[-1].written and earlier[-1].digest == digest:
        return
    ours = {filed.digest for filed in earlier}
    first = Path(earlier[-1].path) if earlier else journal.run.workflow.place(document.name)
    if gone := _gone(Path(journal.run.started.directory), first):
        last = next(it.event for it in reversed(journal.run.standing) if _bears_on(it.event, document.name))
        if isinstance(last, Filed) and last.written:
            return None
        raise CannotRun(
            f"The {document.name} was not written, since {gone} is no longer there. The run is kept. "
            "Resume it from where that folder is now."
        )
    first.parent.mkdir(parents=True, exist_ok=True)
    for path in _names(first):
        # Another run's record, or ours after someone edited it, keeps its place.
        exists = os.path.lexists(path)
        if exists and not (path.is_file() and _digest(path.read_bytes()) in ours):
            continue
        # Journaled first, so that after a crash the file is known to be ours.
        intent = Filed(name=document.name, path=str(path), digest=digest, written=False)
        journal.record(intent)
        with contextlib.suppress(FileExistsError):
            _write_whole(path, data, journal.run.id, replace=exists)
            return journal.record(intent.model_copy(update={"written": True}))


def _gone(directory: Path, file: Path) -> Path | None:
    """The run's own folder, or one above it, if writing the file would make it again."""
    return next((each for each in (directory, *directory.parents) if each in file.parents and not each.exists()), None)


def _bears_on(event: object, document: str) -> bool:
    return isinstance(event, Started | Progress) or (isinstance(event, Filed) and event.name == document)


def _names(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))


def _write_whole(path: Path, data: bytes, run: str, replace: bool) -> None:
    draft = path.with_name(f".plenum-{run}.tmp")
    try:
        # A draft left by a crash may be a second name of the finished file.
        draft.unlink(missing_ok=True)
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if not replace:
            try:
                return os.link(draft, path)
            except OSError:
                # Some file systems have no hard links; there, taking the name is the best that can be done.
                path.touch(exist_ok=False)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _digest(data: bytes) -> str:
    # Git may have changed the line ends of a file that is otherwise untouched.
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
