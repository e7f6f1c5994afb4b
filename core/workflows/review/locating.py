"""Checks a quote against the version under review, and says where it really is."""

import posixpath
import re
from collections.abc import Callable, Sequence

from plenum.core.text.quotes import SHORTEST_QUOTE, file_and_line, find_code, forms
from plenum.core.values import Frozen
from plenum.core.workflows.review.change.model import Change, FileChange

_LONGEST_LINE = 500


class Place(Frozen):
    file: str
    line: int
    end_line: int
    code: str
    """The whole lines that hold the quote."""
    around: tuple[str, str] = ("", "")
    """The nearest lines above and below that are not blank. They tell two like lines apart."""
    removed: bool = False
    """The change removes this code, and `line` is where it was."""

    def overlaps(self, other: "Place") -> bool:
        if (self.file, self.removed) != (other.file, other.removed):
            return False
        if self.removed and not set(self.code.split("\n")) & set(other.code.split("\n")):
            return False
        return self.line <= other.end_line and other.line <= self.end_line

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Locator:
    def __init__(self, change: Change, text_of: Callable[[str], str | None]) -> None:
        self._text_of = text_of
        self._root = change.version.root
        self._changed = {file.path: file for file in change.files}
        self._renamed = {file.was: file.path for file in change.files if file.was}

    def check(self, file: str, line: int | None, quote: str | None) -> Place | str:
        """The place, or why the quote could not be verified."""
        if not (quote := (quote or "").strip("\n")).strip():
            return "it quotes no code"
        path = self._path(file)
        line = line or file_and_line(file)[1]
        if self._text_of(path) is None and path not in self._changed:
            return "there is no such file to read in the version under review"
        for form in forms(quote, of_diff=True):
            if place := self._kept(path, form, line or 1) or self._removed(path, form):
                return place
        if len(" ".join(quote.split())) < SHORTEST_QUOTE:
            return "its quote is too short to check, and is not a whole line"
        return "its quote is not in that file"

    def follow(self, earlier: Place) -> Place | None:
        """Where the same lines are now. None once they have been edited."""
        path = self._renamed.get(earlier.file, earlier.file)
        if earlier.removed:
            return self._removed(path, earlier.code)
        lines = (self._text_of(path) or "").split("\n")
        bare = [line[:_LONGEST_LINE].strip() for line in lines]
        wanted = [line.strip() for line in earlier.code.split("\n")]
        starts = (at for at, line in enumerate(bare) if line == wanted[0] and bare[at : at + len(wanted)] == wanted)

        def likeness(place: Place) -> tuple[int, int]:
            return sum(map(str.__eq__, place.around, earlier.around)), -abs(place.line - earlier.line)

        return max((_place(path, lines, at + 1, at + len(wanted)) for at in starts), key=likeness, default=None)

    def _path(self, file: str) -> str:
        bare = posixpath.normpath(file_and_line(file)[0].replace("\\", "/")).removeprefix(f"{self._root}/")
        ends_so = [path for path in self._changed if path.endswith(f"/{bare}")]
        for path in (
            *({file} & self._changed.keys()),
            bare,
            re.sub(r"^[ab]?/", "", bare),
            *(ends_so if len(ends_so) == 1 else ()),
        ):
            if path in self._changed or self._text_of(path) is not None:
                return path
            if path in self._renamed:
                return self._renamed[path]
        return bare

    def _kept(self, path: str, quote: str, near: int) -> Place | None:
        lines = (self._text_of(path) or "").split("\n")
        return _place(path, lines, *found) if (found := find_code(lines, quote, near)) else None

    def _removed(self, path: str, quote: str) -> Place | None:
        file: FileChange | None = self._changed.get(path)
        last = max(1, (self._text_of(path) or "").removesuffix("\n").count("\n") + 1)
        for hunk in file.hunks if file else ():
            rows = [row for row in hunk.rows() if row[0] != "+"]
            if found := find_code([text for _, _, text in rows], quote, 1):
                quoted = rows[found[0] - 1 : found[1]]
                at, code = min(quoted[0][1], last), "\n".join(text[:_LONGEST_LINE] for _, _, text in quoted)
                return Place(file=path, line=at, end_line=at, code=code, removed=True)
        return None


def _place(path: str, lines: Sequence[str], first: int, last: int) -> Place:
    above = next((line.strip() for line in reversed(lines[: first - 1]) if line.strip()), "")
    below = next((line.strip() for line in lines[last:] if line.strip()), "")
    code = "\n".join(line[:_LONGEST_LINE] for line in lines[first - 1 : last])
    return Place(file=path, line=first, end_line=last, code=code, around=(above[:200], below[:200]))
