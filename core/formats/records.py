"""Where a project keeps its decision records, and which of them are due another look."""

import os
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from itertools import count, takewhile
from pathlib import Path

from plenum.core.errors import BadInput
from plenum.core.formats.framing.headings import heading_key
from plenum.core.formats.framing.items import NOTHING, read_items
from plenum.core.formats.framing.markup import plain
from plenum.core.formats.framing.outline import scan
from plenum.core.formats.framing.records import REVISITED
from plenum.core.settings.places import check_output_folder, project_folder
from plenum.core.text.files import normal_line_ends, read_text
from plenum.core.text.front_matter import front_matter
from plenum.core.text.names import slug
from plenum.core.text.paths import nearest_existing, typed_path

RECORD = "record"
"""The name of a debate's document."""
_DEFAULT = "decisions"
_USUAL_NAMES = (
    "adr",
    "adrs",
    "decisions",
    "decision-records",
    "architecture-decisions",
    "architecture-decision-records",
)
_USUAL_PARENTS = ("docs", "doc", "docs/architecture", "doc/architecture", "architecture", "docs/source", "")
_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".adoc")
_DATED = re.compile(r"(?:19|20)\d\d(-?)[01]\d\1[0-3]\d[-_]")
_NUMBERED = re.compile(r"(?P<prefix>(?:[A-Za-z]{1,12}[-_ ]?){0,3}?)(?P<number>\d{1,6})(?P<joint>[-_ ]|\.)")
_HEADING = re.compile(r"#+ .*|\*\*[^*]+\*\*:?")
_CLOSED = ("superseded", "deprecated", "rejected")


@dataclass(frozen=True)
class DueRecord:
    path: Path
    title: str
    review_date: date
    triggers: tuple[str, ...]


def place_record(cwd: Path, title: str, today: date, out: Path | None = None) -> Path:
    """A path that no file has yet, named as the folder's other records are. Nothing is created."""
    if out is not None:
        folder, declared = cwd / typed_path(out), False
    else:
        folder, declared = next(iter(_record_folders(cwd)), (cwd / _DEFAULT, False))
        project = _repository(cwd) or project_folder(cwd)
        check_output_folder(folder, project, "Make it a plain folder, or name one with --out.")
    blocked = nearest_existing(folder)
    if not blocked.is_dir():
        raise BadInput("This is a file, so the record cannot go inside it. Name a folder with --out.", str(blocked))
    stem = _lead(_record_names(folder), today, declared) + slug(title)
    paths = (folder / f"{stem}{f'-{copy}' if copy > 1 else ''}.md" for copy in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def due_records(cwd: Path, today: date) -> list[DueRecord]:
    """Records still in force whose `review-date` has come, the longest overdue first."""
    due = []
    for folder in dict.fromkeys([*(folder for folder, _ in _record_folders(cwd)), cwd / _DEFAULT]):
        for name in _record_names(folder):
            # Other people's records share these folders; one that cannot be read has no review date to find.
            with suppress(BadInput):
                if record := _due(folder / name, today):
                    due.append(record)
    return sorted(due, key=lambda record: (record.review_date, record.path))


def revisit_triggers(text: str) -> list[str]:
    """The entries under a "Revisit triggers" heading of any level or style."""
    lines = scan(normal_line_ends(text).split("\n"))
    start = next((line.number for line in lines if not line.code and _opens_triggers(line.text)), len(lines))
    body = takewhile(lambda line: line.code or not _HEADING.fullmatch(line.text), lines[start:])
    items, _ = read_items(list(body), "constraints")
    return [plain(f"{item.text} {item.detail}") for item in items if not NOTHING.fullmatch(item.text)]


def _opens_triggers(line: str) -> bool:
    return heading_key(line) == "revisit triggers"


def _due(path: Path, today: date) -> DueRecord | None:
    text = read_text(path)
    matter, length = front_matter(text, str(path))
    keys = {heading_key(key): str(value or "") for key, value in (matter.value if matter else {}).items()}
    if "review date" not in keys or keys.get("status", "").casefold().startswith(_CLOSED):
        return None
    try:
        year, month, day = map(int, re.split(r"[-/.T ]", keys["review date"])[:3])
        review = date(year, month, day) if year > 1000 else date.max
    except (ValueError, OverflowError):
        return None
    if review > today or f"\n{REVISITED} " in text:
        return None
    heading = re.search(r"(?m)^# +(.+)", text.split("\n", length)[-1])
    title = plain(heading[1]) if heading else keys.get("title") or path.stem
    return DueRecord(path, title, review, tuple(revisit_triggers(text)))


def _repository(cwd: Path) -> Path | None:
    return next((folder for folder in (cwd, *cwd.parents) if (folder / ".git").exists()), None)


def _record_folders(cwd: Path) -> list[tuple[Path, bool]]:
    """Folders of records, nearest first, and whether `.adr-dir` declares each. The search ends at the repository."""
    upward = [cwd, *cwd.parents]
    depth = upward.index(_repository(cwd) or cwd)
    found: dict[Path, tuple[Path, bool]] = {}
    for base in upward[: depth + 1]:
        candidates = []
        with suppress(BadInput, ValueError):
            if named := read_text(base / ".adr-dir", 4096).strip():
                candidates.append((base / named.replace("\\", "/"), True))
        for parent in _USUAL_PARENTS:
            for name in _names_in(base / parent):
                folder = base / parent / name
                if name.lower() in _USUAL_NAMES and any(map(_pattern, _record_names(folder))):
                    candidates.append((folder, False))
        for folder, declared in candidates:
            # A cloned repository must not be able to send a file to somewhere outside itself.
            if (real := Path(os.path.realpath(folder))).is_relative_to(upward[depth].resolve()):
                found.setdefault(real, (folder, declared))
    return list(found.values())


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(path.name for path in folder.iterdir())
    except OSError:
        return []


def _record_names(folder: Path) -> list[str]:
    return [name for name in _names_in(folder) if name.lower().endswith(_SUFFIXES)]


def _pattern(name: str) -> re.Match[str] | None:
    if dated := _DATED.match(name):
        return dated
    numbered = _NUMBERED.match(name)
    # "oauth2-notes.md" and "2025-roadmap.md" are not the 2nd and the 2025th of a series.
    if numbered and (len(numbered["number"]) > 2 or not numbered["prefix"] or "dr" in numbered["prefix"].lower()):
        return None if re.fullmatch(r"20[12]\d", numbered["number"]) else numbered
    return None


def _lead(names: list[str], today: date, declared: bool) -> str:
    """What comes before the slug: the next number in the folder's series, or else the date."""
    patterns = [found for name in names if (found := _pattern(name))]
    numbered = [found for found in patterns if found.re is _NUMBERED]
    dated = [found for found in patterns if found.re is _DATED]
    real = [found for found in numbered if found.string[found.end() :].lower().partition(".")[0] != "template"]
    if real or (numbered and not dated):
        prefix = Counter(found["prefix"] for found in real or numbered).most_common(1)[0][0]
        series = [found for found in real or numbered if found["prefix"] == prefix]
        last = max(series, key=lambda found: int(found["number"]))
        number = int(last["number"]) + 1 if real else 1
        return f"{prefix}{number:0{len(last['number'])}}{'_' if last['joint'] == '_' else '-'}"
    if declared and not dated:
        return "0001-"
    return today.strftime("%Y%m%d-" if dated and not dated[-1][1] else "%Y-%m-%d-")
