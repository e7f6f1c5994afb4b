"""Reads any linter's report well enough to tell the errors that a team made from those that it found there."""

import re
import shlex
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from plenum.core.repository.shell import Ran
from plenum.core.values import Frozen

FILES = "{files}"
_PLACE = re.compile(r"[:(] ?(?:line )?\d+(?:[:,]\d+)*\)?:?")
_UNDER_A_HEADER = re.compile(r"\s+(?:line )?\d+[:,]")


class LintError(Frozen):
    path: str | None
    """None if the report names no file."""
    text: str


def over(command: str, files: Sequence[str]) -> str | None:
    """The command with the files in the place of `{files}`. None if it wants files and there are none."""
    if FILES in command and not files:
        return None
    return command.replace(FILES, shlex.join(f"./{file}" if file.startswith("-") else file for file in files))


def sort_errors(now: Ran | None, before: Ran | None, files: Collection[str]) -> tuple[list[LintError], int]:
    """The new errors, and the count of old ones. Positions are ignored, since an edit above an error moves it."""
    if not now or now.code == 0:
        return [], 0
    was_clean = not before or before.code == 0
    known = Counter(_same(error) for error in _errors(before.output, files)) if before and not was_clean else Counter()
    new, old = [], 0
    for error in _errors(now.output, files):
        known[_same(error)] -= 1
        if known[_same(error)] < 0:
            new.append(error)
        else:
            old += 1
    if not new and (was_clean or now.code is None):
        new.append(LintError(path=None, text=f"{now.command} {now.ending}: {now.brief(600).output.strip()}"))
    return new, old


def _same(error: LintError) -> tuple[str | None, str]:
    return error.path, " ".join(re.sub(r"\d+", "", error.text).split())


def _errors(output: str, files: Collection[str]) -> Iterator[LintError]:
    """`a.py:1:2: message`; the message, then `--> a.py:1:2`; or a file's name above its indented errors."""
    spaced = [file for file in files if " " in file]
    header, previous = None, ""
    for row in output.split("\n"):
        words = (word.removeprefix("./") for word in re.findall(r"[^\s:(),'\"]+", row))
        path = next((file for file in spaced if file in row), None) or next((w for w in words if w in files), None)
        if header and _UNDER_A_HEADER.match(row):
            yield LintError(path=header, text=f"{header}: {row.strip()}")
        elif path and row.strip().startswith("-->"):
            yield LintError(path=path, text=f"{row.strip().removeprefix('--> ')}: {previous.strip()}")
        elif path and row.strip().removeprefix("./") == path:
            header = path
        elif path and (_PLACE.match(row.partition(path)[2]) or not re.match(r"\s*\d* *\|", row)):
            yield LintError(path=path, text=row.strip())
        elif not row.strip():
            header = None
        previous = row
