"""Diffs decoded text, under names of our own and with no config, so that nothing in the user's setup can bend it."""

import os
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from plenum.core.repository.diffs import parse_diff
from plenum.core.repository.git import git
from plenum.core.workflows.review.change.model import FileChange, Hunk, Status

CONTEXT = 8
_FLAGS = ("--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text", "--histogram", "-M", f"-U{CONTEXT}")


def file_changes(old: Mapping[str, str], new: Mapping[str, str]) -> list[FileChange]:
    paths = sorted(old.keys() | new.keys())
    changes = []
    for file in parse_diff(_diff(paths, old, new)):
        renamed = (note for note in file.notes if note.startswith("rename from "))
        path, was = (paths[int(name.rpartition("/")[2])] for name in (file.path, next(renamed, file.path)))
        hunks = tuple(
            Hunk(start=hunk.start, lines=tuple(row for row in hunk.rows if row.startswith(("+", "-", " "))))
            for hunk in file.hunks
        )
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
