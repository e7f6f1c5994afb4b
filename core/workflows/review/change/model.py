"""The change as the journal keeps it."""

from typing import Literal

from pydantic import Field

from plenum.core.values import Frozen

Status = Literal["added", "modified", "deleted", "renamed", "whole"]
Side = Literal["commit", "index", "files"]
"""Where the version under review is: in a commit, or in the index or the files on top of it."""


class Hunk(Frozen):
    start: int
    lines: tuple[str, ...]
    """Each begins with its mark: `+`, `-` or a space."""

    def rows(self) -> list[tuple[str, int, str]]:
        """Mark, line and text. A removed row has the number of the line that took its place."""
        rows, number = [], self.start
        for line in self.lines:
            rows.append((line[0], number, line[1:]))
            number += line[0] != "-"
        return rows


class FileChange(Frozen):
    path: str
    status: Status
    hunks: tuple[Hunk, ...] = ()
    was: str | None = None
    """Its name before it was renamed."""
    note: str = ""
    """Such as a change of mode."""


class Skipped(Frozen):
    path: str
    why: str
    reviewable: bool = False
    """It is text that a reviewer should have seen, so the review is incomplete without it."""


class Version(Frozen):
    """The files as they were when the run started: a commit, and whatever differed from it."""

    root: str
    commit: str | None
    texts: dict[str, str] = Field(default_factory=dict)
    withheld: dict[str, str] = Field(default_factory=dict)
    """Files that cannot be shown, each with the reason."""
    removed: tuple[str, ...] = ()
    side: Side = "commit"


class Change(Frozen):
    what: str
    """Such as `feature against main`."""
    base: str | None
    version: Version
    files: tuple[FileChange, ...]
    skipped: tuple[Skipped, ...] = ()
    subjects: tuple[str, ...] = ()
    """Of its commits, newest first."""

    def keeping(self, cited: set[str]) -> "Change":
        """Without the uncommitted files that were stored only in case a reviewer asked for them."""
        kept, version = cited | {file.path for file in self.files}, self.version
        texts = {path: text for path, text in version.texts.items() if path in kept}
        return self.model_copy(update={"version": Version(root=version.root, commit=version.commit, texts=texts)})
