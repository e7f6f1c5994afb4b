"""Debating an earlier decision again in the light of new facts, and linking the two records."""

import codecs
import os
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from urllib.parse import quote

from plenum.core.errors import BadInput, CannotRun
from plenum.core.formats.framing.records import REVISITED
from plenum.core.formats.records import revisit_triggers
from plenum.core.text.files import decode, read_text
from plenum.core.text.plain import one_line
from plenum.core.workflows.debate.setup import Revisit

_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def revisit_of(record: Path, facts: Sequence[str], by: str) -> Revisit:
    triggers = revisit_triggers(read_text(record))
    if not all(fact.strip() for fact in facts):
        raise BadInput("A --fact is empty. Say what has changed, or leave the flag out.")
    return Revisit(record=os.path.relpath(record), triggers=tuple(triggers), facts=tuple(map(one_line, facts)), by=by)


def link_between(source: Path, target: Path) -> str:
    """A Markdown link that works from the file `source`. It is ASCII, so it fits any file that it is added to."""
    address = quote(Path(os.path.relpath(target, source.parent)).as_posix())
    return f"[{quote(target.name)}]({address})"


def link_back(earlier: Path, later: Path, day: date) -> None:
    """Add one line to the earlier record, once, in its own encoding and line ends. Nothing else in it changes."""
    link = link_between(earlier, later)
    try:
        data = earlier.read_bytes()
        if link in decode(data, str(earlier)):
            return
        encoding = _WIDE.get(data[:2]) or ("utf-16-le" if data[1:2] == b"\0" else "ascii")
        end = "\r\n" if "\r\n".encode(encoding) in data else "\n"
        gap = end if data.endswith("\n".encode(encoding)) else end * 2
        with earlier.open("ab") as file:
            file.write(f"{gap}{REVISITED} {day} in {link}.{end}".encode(encoding))
    except FileNotFoundError:
        return
    except OSError as error:
        raise CannotRun(
            f"{earlier} could not be linked to its successor: {error.strerror}. Mend that, then resume."
        ) from error
