"""Tells the files that a program wrote, or that were copied in, from those that a person wrote."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from plenum.core.repository.git import git
from plenum.core.workflows.review.change.target import Target

_GENERATED = re.compile(
    r"(\.(lock|lockb|lockfile|lock\.hcl|min\.[cm]?js|min\.css|js\.map|css\.map)|[-.]lock\.(json|yaml))$"
    r"|(^|/)(go\.sum|go\.work\.sum|npm-shrinkwrap\.json|Package\.resolved|pylock\.toml)$"
    r"|(^|/)(vendor|_vendor|node_modules|third_party)/"
)


def generated_among(target: Target, paths: Sequence[str]) -> set[str]:
    marked = _marked(target, paths)
    return {path for path in paths if marked.get(path, bool(_GENERATED.search(path)))}


def named_among(target: Target, paths: Sequence[str], generated: set[str]) -> set[str]:
    """The generated files that were asked for: by name, or by a folder that holds nothing else to review."""
    named: set[str] = set()
    for typed in target.paths:
        if (under := {path for path in paths if f"{path}/".startswith(f"{typed}/")}) <= generated:
            named |= under
    return named


def _marked(target: Target, paths: Sequence[str]) -> dict[str, bool]:
    """By the attributes from before the change, so that a change cannot excuse itself from review."""
    asked = b"".join(os.fsencode(path) + b"\0" for path in paths)
    question = ("-z", "--stdin", "linguist-generated", "linguist-vendored")
    if target.whole:
        said = git(target.root, "check-attr", *question, stdin=asked)
    elif target.base:
        with TemporaryDirectory(prefix="plenum-index-") as folder:
            env = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
            plain = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false")
            git(target.root, *plain, "read-tree", target.base, env=env)
            said = git(target.root, *plain, "check-attr", "--cached", *question, stdin=asked, env=env)
    else:
        return {}
    fields = os.fsdecode(said).split("\0")
    marked: dict[str, bool] = {}
    for path, value in zip(fields[::3], fields[2::3], strict=False):
        if value != "unspecified":
            marked[path] = marked.get(path, False) or value not in ("unset", "false")
    return marked
