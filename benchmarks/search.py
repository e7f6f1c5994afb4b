"""A teammate's search against `git grep`, in a repository made of the Python source of the installed packages."""

import resource
import shutil
import statistics
import subprocess
import sysconfig
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.figure import Figure
from plenum.core.repository.files import Tree
from plenum.core.teamwork.tools.reading import search
from plenum.core.workflows.review.change.model import Version
from plenum.core.workflows.review.change.version import VersionTree
from tests.support.repository import git

REPEATS = 7
LIMIT = 20_000
PATTERNS = {
    "a rare name": "get_terminal_size",
    "no match": "no_such_name_anywhere",
    "a common word": "import",
    "a pattern": r"def \w+_timeout\(",
    "either name": r"\b(urlsplit|mkdtemp)\b",
    "a hash": "[0-9a-f]{40}",
    "classes beyond ASCII": r"\d{40}[a-f]{9}",
}


def seconds(work: Callable[[], object]) -> float:
    """Of the processor, for this process and its children."""

    def used() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = used()
    work()
    return used() - start


def ratio(tree: Callable[[], Tree], pattern: str, *commit: str) -> tuple[float, float]:
    """The two take turns. Gives the median ratio, and git's median time."""
    given = {"pattern": pattern, "path": None, "ignore_case": False, "limit": LIMIT}
    command = ["git", "-C", str(tree().root), "grep", "-nIP", pattern, *commit]
    pairs = [
        (seconds(lambda: search(tree(), given)), seconds(lambda: subprocess.run(command, capture_output=True)))
        for _ in range(REPEATS)
    ]
    return statistics.median(ours / its for ours, its in pairs), statistics.median(its for _, its in pairs)


def measure() -> list[Figure]:
    root, source = Path("searched").absolute(), Path(sysconfig.get_path("purelib"))
    for file in (files := list(source.rglob("*.py"))):
        (copy := root / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    for command in (("init", "-q"), ("add", "."), ("-c", "gc.auto=0", "commit", "-qm", "Start")):
        git(root, *command)
    head, figures = git(root, "rev-parse", "HEAD"), []
    version = partial(VersionTree, Version(root=str(root), commit=head))
    for where, tree, commit in (("a checkout", partial(Tree, root), ()), ("a commit", version, (head,))):
        for name, pattern in PATTERNS.items():
            value, its = ratio(tree, pattern, *commit)
            figures.append(Figure(f"search of {where}: {name}", value, 2, f"git: {its:.2f} s, {len(files):,} files"))
    return figures
