"""`plenum check` of a document, or of a folder of evidence."""

from collections.abc import Sequence
from pathlib import Path

from plenum.core.formats.evidence import Evidence, load_evidence, reading_notes
from plenum.core.text.files import readable_size
from plenum.core.text.plain import counted, one_line, printable
from plenum.core.text.quotes import Source
from plenum.core.values import Json
from plenum.tui.cli.printing import print_json


def check_evidence(path: Path, as_json: bool) -> int:
    """A document is shown whole, as the seats get it. A folder is a line for each file."""
    evidence, whole = load_evidence([str(path)]), not path.is_dir()
    if as_json:
        files = [described(source) | ({"text": source.text} if whole else {}) for source in evidence.sources]
        print_json({"kind": "evidence", "files": files, "notices": other_notices(evidence)})
    else:
        lines = [*how_read(evidence.sources), *other_notices(evidence)]
        print(
            printable("\n\n".join(["\n  ".join(["Evidence", *lines]), *(it.text for it in evidence.sources if whole)]))
        )
    return 0


def described(source: Source) -> Json:
    return {"file": source.name, "read_as": source.kind or "text", "note": source.note or None, "bytes": _size(source)}


def how_read(sources: Sequence[Source]) -> list[str]:
    def plain(source: Source) -> str:
        return f"text, {counted(len(source.text.splitlines()), 'line')}."

    return [one_line(f"{it.name} ({readable_size(_size(it))} of text): {it.note or plain(it)}") for it in sources]


def other_notices(evidence: Evidence) -> list[str]:
    """Those that `how_read` does not already give."""
    return [notice for notice in evidence.notices if notice not in reading_notes(evidence.sources)]


def _size(source: Source) -> int:
    return len(source.text.encode())
