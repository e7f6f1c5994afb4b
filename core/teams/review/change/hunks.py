"""Diffs decoded text, under names of our own and with no config, so that nothing in the user's setup can bend it."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from plenum.core.git import git
from plenum.core.teams.review.change.model import FileChange, Hunk, Status

CONTEXT = 8
_HEADER = re.compile(r"diff --git a/(?:old|new)/(\d+) b/(?:old|new)/(\d+)")
_HUNK = re.compile(r"@@ -\S+ \+(\d+)(,0)?\S* @@")
_FLAGS = ("--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text", "--histogram", "-M", f"-U{CONTEXT}")


def file_changes(old: Mapping[str, str], new: Mapping[str, str]) -> list[FileChange]:
    paths = sorted(old.keys() | new.keys())
    changes = []
    for before, after, hunks in _sections(_diff(paths, old, new)):
        path, was = paths[after], paths[before]
        status: Status = "deleted" if path not in new else "modified" if path in old else "added"
        if was != path:
            changes.append(FileChange(path=path, status="renamed", hunks=hunks, was=was))
        else:
            changes.append(FileChange(path=path, status=status, hunks=hunks))
    return sorted(changes, key=lambda change: change.path)


def whole_file(path: str, text: str) -> FileChange:
    lines = tuple(f" {line}" for line in text.removesuffix("\n").split("\n"))
    return FileChange(path=path, status="whole", hunks=(Hunk(start=1, lines=lines),) if text else ())


def _diff(paths: list[str], old: Mapping[str, str], new: Mapping[str, str]) -> str:
    with TemporaryDirectory(prefix="plenum-diff-") as name:
        folder = Path(name).resolve()
        for side, texts in (("old", old), ("new", new)):
            (folder / side).mkdir()
            for number, path in enumerate(paths):
                if path in texts:
                    (folder / side / str(number)).write_bytes(texts[path].encode("utf-8"))
        alone = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_COUNT": "0"}
        alone |= {"GIT_CONFIG_PARAMETERS": "", "GIT_CEILING_DIRECTORIES": str(folder.parent)}
        printed = git(folder, "diff", *_FLAGS, "--src-prefix=a/", "--dst-prefix=b/", "old", "new", env=alone, ok=(0, 1))
    return printed.decode("utf-8", "replace")


def _sections(diff: str) -> Iterator[tuple[int, int, tuple[Hunk, ...]]]:
    sections: list[tuple[int, int, list[tuple[int, list[str]]]]] = []
    for line in diff.split("\n"):
        if header := _HEADER.fullmatch(line):
            sections.append((int(header[1]), int(header[2]), []))
        elif hunk := _HUNK.match(line):
            sections[-1][2].append((int(hunk[1]) + bool(hunk[2]), []))
        elif line.startswith(("+", "-", " ")) and sections[-1][2]:
            sections[-1][2][-1][1].append(line)
    for before, after, hunks in sections:
        yield before, after, tuple(Hunk(start=start, lines=tuple(lines)) for start, lines in hunks)
