"""The tools that read: `list_files`, `search`, `read_file`, `git_log` and `git_blame`."""

import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator

from plenum.core.engine.shapes import Fields, Flag, Maybe, Words
from plenum.core.repository import commits
from plenum.core.repository.files import Refused, Tree
from plenum.core.teamwork.tools.literals import matcher, required
from plenum.core.teamwork.tools.spec import Exact, Number, ToolSpec, result
from plenum.core.text.plain import counted, one_line
from plenum.core.values import Json

LONGEST_PATTERN = 200
LONGEST_LINE = 2_000
LONGEST_MATCH = 240
SEARCH_SECONDS = 20
MOST_COMMITS = 20
LONGEST_MESSAGE = 400

_UNDER = Maybe(Words("A folder or file, from the repository's root. The whole repository if left out.", 300))
_LINES = Fields(
    {
        "path": Words("From the repository's root.", 300),
        "line": Maybe(Number("The line to start at.")),
        "end_line": Maybe(Number("The last line to show."), spare=True),
    }
)


def _place(given: Json) -> str:
    first, last = given["line"], given["end_line"]
    return str(given["path"]) + (f", lines {first or 1}–{last}" if last else f" from line {first}" if first else "")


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
        _LINES,
        lambda given: f"reading {_place(given)}",
        parallel=True,
    ),
    ToolSpec(
        "git_log",
        f"The latest {MOST_COMMITS} commits that changed a path, each with its date, author and message.",
        Fields({"path": _UNDER}),
        lambda given: f"reading the history of {given['path'] or 'the repository'}",
        parallel=True,
        advanced=True,
    ),
    ToolSpec(
        "git_blame",
        "Read lines of a file, under the commits that last changed them.",
        _LINES,
        lambda given: f"tracing {_place(given)}",
        parallel=True,
        advanced=True,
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
    name, lines, wanted = _lines(tree, given)
    return _page(name, lines, wanted, given["limit"], {})


def git_blame(tree: Tree, given: Json) -> Json:
    name, lines, wanted = _lines(tree, given)
    blamed = commits.blame(tree.root, _head(tree), name, lines, wanted)
    headings = {
        number: f"[{_stamp(by)}: {_cut(one_line(by.message.partition(chr(10))[0]), 100)}]\n"
        if (by := blamed.get(number))
        else "[not committed]\n"
        for number in wanted
        if number == wanted.start or blamed.get(number) != blamed.get(number - 1)
    }
    return _page(name, lines, wanted, given["limit"], headings)


def git_log(tree: Tree, given: Json) -> Json:
    name = tree.inside(given["path"] or "")
    is_file = name != "." and not (tree.root / name).is_dir()
    found = commits.log(tree.root, _head(tree), name, MOST_COMMITS + 1, follow=is_file)
    rows = (f"{_stamp(one)}: {_cut(one_line(one.message), LONGEST_MESSAGE)}" for one in found[:MOST_COMMITS])
    shown = _within(rows, given["limit"] - 100)
    more = ["[There are older commits. Name a narrower path, or use git_blame.]"] * (len(found) > len(shown))
    text = "\n".join([*shown, *more]) or f"No commit has changed {name[:200]}."
    return result(text, note=counted(len(shown), "commit"))


def _head(tree: Tree) -> str:
    if not (head := tree.head()):
        raise Refused("There is no history: this is no git repository, or it has no commit. Go by the files alone.")
    return head


def _stamp(commit: commits.Commit) -> str:
    return f"{commit.id[:10]} {commit.date} {one_line(commit.author)[:60]}"


def _lines(tree: Tree, given: Json) -> tuple[str, list[str], range]:
    """A file's name, all its lines, and the numbers of those that were asked for."""
    name, text = tree.read(given["path"])
    lines, first = text.removesuffix("\n").split("\n") if text else [], given["line"] or 1
    if first > max(len(lines), 1):
        raise Refused(f"{name} has only {counted(len(lines), 'line')}.")
    if (last := given.get("end_line")) and last < first:
        raise Refused(f"end_line is {last}, which is before line {first}. Give the number of the last line to show.")
    return name, lines, range(first, min(last or len(lines), len(lines)) + 1)


def _page(name: str, lines: list[str], wanted: range, limit: int, headings: dict[int, str]) -> Json:
    longest = min(LONGEST_LINE, limit // 2)
    numbered = (f"{headings.get(number, '')}{number}\t{_cut(lines[number - 1], longest)}" for number in wanted)
    shown = _within(numbered, limit - 100)
    first, last = wanted.start, wanted.start + len(shown) - 1
    note = counted(len(lines), "line") if len(shown) == len(lines) else f"lines {first}–{last} of {len(lines):,}"
    if last < len(lines):
        shown.append(f"[The file has {len(lines):,} lines. Read on with line={last + 1}.]")
    return result("\n".join(shown) or "The file is empty.", note=note) | {"file": name}


def search(tree: Tree, given: Json) -> Json:
    pattern, remarks = given["pattern"], []
    if not pattern.strip() or len(pattern) > LONGEST_PATTERN:
        raise Refused(f"Give a pattern of 1 to {LONGEST_PATTERN} characters.")
    flags = "(?mi)" if given["ignore_case"] else "(?m)"
    if not (matches := matcher(flags + pattern)):
        pattern = re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", pattern)
        matches = matcher(flags + pattern) or (lambda _: False)
        remarks.append("[That is no regular expression that can be used here, so it was searched for as plain text.]")
    files = tree.candidates(given["path"] or "", required(pattern), given["ignore_case"])
    deadline = time.monotonic() + SEARCH_SECONDS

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
    """The file, number and text of each line in a result of `read_file`, `git_blame` or `search`."""
    for row in done["text"].split("\n") if "file" in done or done.get("searched") else ():
        if "file" in done and (read := re.fullmatch(r"(\d+)\t(.*)", row)):
            yield done["file"], int(read[1]), read[2]
        elif "file" not in done and (hit := re.fullmatch(r"(.+?):(\d+): (.*)", row)):
            yield hit[1], int(hit[2]), hit[3]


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
