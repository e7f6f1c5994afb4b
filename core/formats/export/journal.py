"""A run as JSON lines: a header, then an entry a line."""

import json
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import Field

from plenum.core.engine.board import METER, OUTCOME
from plenum.core.engine.run import Run
from plenum.core.errors import BadInput, PlenumError
from plenum.core.journal import events as e
from plenum.core.text.files import MEGABYTE, read_text
from plenum.core.values import Frozen

FORMAT_VERSION = 1
LIMIT = 50 * MEGABYTE
BOARDS_TRIED = 300


class _Header(Frozen):
    plenum_journal: int = Field(ge=1)
    run: str


def as_jsonl(run: Run) -> str:
    """What the room saw. Undone steps, turns held back, sealed ballots and this machine's folders are left out."""
    lines: list[Any] = [_Header(plenum_journal=FORMAT_VERSION, run=run.id).model_dump()]
    lines += [{"seq": entry.seq, "at": entry.at.isoformat(), "event": event} for entry, event in _shareable(run)]
    return "".join(json.dumps(line) + "\n" for line in lines)


def read_jsonl(path: Path, run_of: Callable[[str, list[e.Entry]], Run]) -> Run:
    """The run in a file. It is folded and drawn here once, so that a fault is reported with its line."""
    name = str(path)
    whole = read_text(path, LIMIT)
    # One at a time: a list of millions of short lines would take many times the file's size.
    lines = ((number, row[0]) for number, row in enumerate(re.finditer(r"(?m)^.*$", whole), 1) if row[0].strip())
    stride = 1 + whole.count("\n") // BOARDS_TRIED
    try:
        header = _Header.model_validate_json(next(lines)[1])
    except (ValueError, StopIteration):
        raise BadInput('This is not a journal. Make one with "plenum export RUN --format jsonl".', name, 1) from None
    if header.plenum_journal > FORMAT_VERSION:
        raise BadInput(f"A newer Plenum wrote this (format {header.plenum_journal}). Upgrade to open it.", name, 1)
    number = 2
    try:
        number, text = next(lines)
        run = run_of(header.run, [_entry(text)])
        for index, (number, text) in enumerate(lines):  # noqa: B007 (the handler reports it)
            if (entry := _entry(text)).seq <= run.last_seq or isinstance(
                entry.event, e.Undone | e.Started | e.Moved | e.OfGuests
            ):
                raise ValueError("out of order")
            run.apply(entry)
            if index % stride == 0:
                run.workflow.board()
        run.summary()
        for ref in (OUTCOME, METER, *(node.ref for node in run.workflow.board().graph[:BOARDS_TRIED] if node.ref)):
            run.workflow.details(ref)
    except PlenumError as error:
        raise BadInput(str(error), name, number) from None
    except Exception:
        # A workflow trusts its journal, so an edited one can make it fail in any way.
        raise BadInput(
            "This entry is damaged or does not fit those before it. Export the run again.", name, number
        ) from None
    return run


def _entry(text: str) -> e.Entry:
    line = json.loads(text)
    at = datetime.fromisoformat(line["at"])
    return e.Entry(int(line["seq"]), at if at.tzinfo else at.astimezone(), e.parse_event(json.dumps(line["event"])))


def _shareable(run: Run) -> Iterator[tuple[e.Entry, Any]]:
    for entry in run.view(run.audience).shareable():
        if not isinstance(event := entry.event, e.Held | e.Typed | e.Returned | e.OfGuests):
            data = event.model_dump(mode="json", exclude={"inode"})
            yield entry, _relative(data, run.started.directory) if isinstance(event, e.Started | e.Filed) else data


def _relative(value: Any, directory: str) -> Any:
    if isinstance(value, dict):
        return {key: _relative(inner, directory) for key, inner in value.items()}
    if isinstance(value, str) and "\n" not in value and Path(value).is_relative_to(directory):
        return Path(value).relative_to(directory).as_posix()
    return value
