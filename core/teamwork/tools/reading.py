"""The tools that read: `list_files`, `search` and `read_file`."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from pydantic_core import SchemaError, SchemaValidator, core_schema

from plenum.core.engine.shapes import Fields, Flag, Maybe, Words
from plenum.core.repository.files import Refused, Tree
from plenum.core.teamwork.tools.spec import Exact, Number, ToolSpec, result
from plenum.core.text.plain import counted
from plenum.core.values import Json

LONGEST_PATTERN = 200
LONGEST_LINE = 2_000
LONGEST_MATCH = 240
SEARCH_SECONDS = 20

_UNDER = Maybe(Words("A folder or file, from the repository's root. The whole repository if left out.", 300))

READ_TOOLS = (
    ToolSpec(
        "list_files",
        "List the repository's files.",
        Fields({"path": _UNDER}),
        lambda given: f"listing {given['path'] or 'the files'}",
        parallel=True,
    ),
    ToolSpec(
        "search",
        "Find the lines that match a regular expression. Each comes as file:line: text.",
        Fields({"pattern": Exact("Without look-around.", 40), "path": _UNDER, "ignore_case": Flag()}),
        lambda given: f'searching {given["path"] + " " if given["path"] else ""}for "{given["pattern"]}"',
        parallel=True,
    ),
    ToolSpec(
        "read_file",
        "Read a text file. Each line comes after its number and a tab, which are no part of it.",
        Fields({"path": Words("From the repository's root.", 300), "line": Maybe(Number("The line to start at."))}),
        lambda given: f"reading {given['path']}" + (f" from line {given['line']}" if given["line"] else ""),
        parallel=True,
    ),
)


def list_files(tree: Tree, given: Json) -> Json:
    files = tree.files(given["path"] or "")
    shown = _within(files, given["limit"])
    if len(shown) < len(files):
        # What each folder holds says more than the first few names of the alphabet.
        under = tree.inside(given["path"] or "")
        depth = 1 if under == "." else under.count("/") + 2
        sizes = Counter("/".join(parts[:depth]) + "/" * (len(parts) > depth) for parts in (f.split("/") for f in files))
        rows = [f"{name} ({counted(size, 'file')})" if name.endswith("/") else name for name, size in sizes.items()]
        shown = _within(rows, given["limit"] - 100)
        shown.append(f"[{len(files):,} files are too many to list. Name a folder, or search.]")
    return result("\n".join(shown) or "There are no files here.", note=counted(len(files), "file"))


def read_file(tree: Tree, given: Json) -> Json:
    name, text = tree.read(given["path"])
    lines, first = text.removesuffix("\n").split("\n") if text else [], given["line"] or 1
    if first > max(len(lines), 1):
        raise Refused(f"{name} has only {counted(len(lines), 'line')}.")
    longest = min(LONGEST_LINE, given["limit"] // 2)
    numbered = (f"{number}\t{_cut(lines[number - 1], longest)}" for number in range(first, len(lines) + 1))
    shown = _within(numbered, given["limit"] - 100)
    last = first + len(shown) - 1
    note = counted(len(lines), "line") if len(shown) == len(lines) else f"lines {first}–{last} of {len(lines):,}"
    if last < len(lines):
        shown.append(f"[The file has {len(lines):,} lines. Read on with line={last + 1}.]")
    return result("\n".join(shown) or "The file is empty.", note=note) | {"file": name}


def search(tree: Tree, given: Json) -> Json:
    pattern, remarks = given["pattern"], []
    if not pattern.strip() or len(pattern) > LONGEST_PATTERN:
        raise Refused(f"Give a pattern of 1 to {LONGEST_PATTERN} characters.")
    flags = "(?mi)" if given["ignore_case"] else "(?m)"
    matches = _matcher(flags + pattern)
    if not matches:
        matches = _matcher(flags + re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", pattern)) or (lambda _: False)
        remarks.append("[That is no regular expression that can be used here, so it was searched for as plain text.]")
    files, deadline = tree.files(given["path"] or ""), time.monotonic() + SEARCH_SECONDS

    def hits() -> Iterator[str]:
        for name in files:
            try:
                text = tree.text(name)
            except Refused:
                continue
            for number, line in enumerate(text.split("\n") if matches(text) else (), 1):
                if matches(line):
                    yield f"{name}:{number}: {_cut(line.strip(), LONGEST_MATCH)}"
            if time.monotonic() > deadline:
                remarks.append(f"[Time ran out at {name}. Search a smaller folder.]")
                return

    found = hits()
    shown = _within(found, given["limit"] - 200)
    if more := any(found):
        remarks.append("[There are more matches. Narrow the pattern or the path.]")
    note = f"{'over ' if more else ''}{counted(len(shown), 'line')}"
    return result("\n".join([*(shown or ["Nothing matches."]), *remarks]), note=note) | {"searched": True}


def lines_shown(done: Json) -> Iterator[tuple[str, int, str]]:
    """The file, number and text of each line in a result of `read_file` or `search`."""
    for row in done["text"].split("\n") if "file" in done or done.get("searched") else ():
        if "file" in done and (read := re.fullmatch(r"(\d+)\t(.*)", row)):
            yield done["file"], int(read[1]), read[2]
        elif "file" not in done and (hit := re.fullmatch(r"(.+?):(\d+): (.*)", row)):
            yield hit[1], int(hit[2]), hit[3]


def _matcher(pattern: str) -> Callable[[str], bool] | None:
    """Rust's engine takes time in proportion to the text whatever the pattern, which Python's `re` does not."""
    try:
        return SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex")).isinstance_python
    except (SchemaError, ValueError):
        return None


def _within(rows: Iterable[str], limit: int) -> list[str]:
    """Rows up to and including the one that reaches the limit. None after it is taken from `rows`."""
    kept = []
    for row in rows:
        kept.append(row)
        limit -= len(row) + 1
        if limit <= 0:
            break
    return kept


def _cut(line: str, longest: int) -> str:
    return line if len(line) <= longest else f"{line[:longest]} [and {len(line) - longest:,} more characters]"
