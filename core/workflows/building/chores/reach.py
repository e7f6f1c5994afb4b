"""Proves that the tests test the branch: a changed file is broken in a scratch worktree, and they must notice."""

import re
import time
from collections.abc import Sequence
from pathlib import PurePosixPath

from plenum.core.engine.steps import Chore
from plenum.core.repository.workspace import Place, blocking
from plenum.core.values import Json
from plenum.core.workflows.building.chores.performer import Worktrees
from plenum.core.workflows.building.chores.suite import run_tests
from plenum.core.workflows.building.results import Reach, Tested, is_test

SECONDS = 60
"""After this, the files that are left are broken together or not at all."""
MOST_RUNS = 12
# Where it can be, the wreck is valid code. A linter or a compiler among the tests then says nothing about imports.
_WRECKS = {
    ".py": 'raise RuntimeError("broken on purpose")\n',
    ".rb": 'raise "broken on purpose"\n',
    ".php": '<?php throw new Exception("broken on purpose");\n',
    **dict.fromkeys([".sh", ".bash"], "#!/bin/sh\nexit 97\n"),
    **dict.fromkeys([".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"], 'throw new Error("broken");\n'),
}
_NONSENSE = "}] broken on purpose <{(\n"
_CODE = {*_WRECKS, *re.findall(r"\S+", ".go .rs .c .h .cc .cpp .hpp .java .kt .scala .cs .swift .ex .vue .svelte .lua")}
_PROSE = re.compile(r"(?i)\.(md|rst|adoc|pyi|d\.[cm]?ts|png|jpe?g|gif|svg)$|^docs?/|(^|/)(\.|licen[cs]e|change(log|s))")


async def reach(worktrees: Worktrees, chore: Chore) -> Json:
    place: Place = chore.arguments["place"]
    changed = await blocking(worktrees.repository.changed, worktrees.setup.origin.commit, place.base)
    async with worktrees.at(place) as worktree:
        files = [path for path in changed if (worktree.path / path).is_file() and not _PROSE.search(path)]
        files = [path for path in files if not (worktree.path / path).is_symlink()]
    code = [path for path in files if PurePosixPath(path).suffix in _CODE]
    # What the tests must reach is the change's code. Only a change with none is judged by its data or its own tests.
    main = [path for path in code if not is_test(path)] or [path for path in files if not is_test(path)] or code
    left, noticed, missed = list(dict.fromkeys([*main, *code])), list[str](), list[str]()
    deadline = time.monotonic() + SECONDS
    while left and time.monotonic() < deadline and len(noticed) + len(missed) < MOST_RUNS:
        path = left.pop(0)
        (noticed if await _noticed(worktrees, place, [path], chore.arguments["whole"]) else missed).append(path)
    reaches = any(path in main for path in noticed)
    if not reaches and (rest := [path for path in left if path in main]):
        reaches = await _noticed(worktrees, place, rest, chore.arguments["whole"])
    found = Reach(noticed=tuple(noticed), missed=tuple(missed), untried=tuple(left), reaches=reaches if main else None)
    return found.model_dump()


async def _noticed(worktrees: Worktrees, place: Place, paths: Sequence[str], whole: Tested) -> bool:
    async with worktrees.at(place) as worktree:
        worktree.holds = None
        for file in (worktree.path / path for path in paths):
            mode = file.stat().st_mode
            file.unlink()
            file.write_text(_WRECKS.get(file.suffix, _NONSENSE), encoding="utf-8")
            file.chmod(mode)
        return not (await run_tests(worktrees, worktree, whole.harmless_steps)).is_like(whole)
