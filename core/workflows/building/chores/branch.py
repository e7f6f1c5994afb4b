"""The chores that make, move and read a run's branches."""

import asyncio
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from plenum.core.engine.steps import Chore
from plenum.core.repository.branches import Conflict, Repository
from plenum.core.repository.workspace import Place, blocking
from plenum.core.repository.worktree_folders import remove_worktrees
from plenum.core.settings.places import project_folder
from plenum.core.settings.trust import trust, trust_project
from plenum.core.text.plain import printable
from plenum.core.values import Json
from plenum.core.workflows.building.chores.performer import Performer, Worktrees


async def note_trust(worktrees: Worktrees, chore: Chore) -> Json:
    trust(project := project_folder(worktrees.directory), chore.arguments["commands"])
    if chore.arguments["project"]:
        trust_project(project)
    return {}


async def prepare(worktrees: Worktrees, chore: Chore) -> Json:
    start = worktrees.setup.origin.commit

    async def make(name: str) -> None:
        async with worktrees.at(Place(name, start, start)):
            pass

    for branch in chore.arguments["branches"]:
        await blocking(worktrees.repository.point, branch, start)
    for error in await asyncio.gather(*map(make, chore.arguments["worktrees"]), return_exceptions=True):
        if error:
            raise error
    return {}


async def check_out(worktrees: Worktrees, chore: Chore) -> Json:
    async with worktrees.at(chore.arguments["place"]):
        return {}


async def merge(worktrees: Worktrees, chore: Chore) -> Json:
    return await blocking(_merged, worktrees.repository, chore.arguments)


async def land(worktrees: Worktrees, chore: Chore) -> Json:
    repository, given = worktrees.repository, chore.arguments

    def work() -> Json:
        # Tasks land one at a time and their followers wait, so the branch is looked up during the merge.
        with ThreadPoolExecutor(1) as pool:
            tip = pool.submit(repository.tip, given["branch"]) if given["branch"] else None
            merged = _merged(repository, given)
            return merged if "conflict" in merged else _commit(repository, merged["tree"], given, tip)

    return await blocking(work)


async def squash(worktrees: Worktrees, chore: Chore) -> Json:
    given = chore.arguments
    if not (await blocking(worktrees.repository.diff, given["onto"], given["tree"])).files:
        return {"commit": given["onto"]}
    return await blocking(_commit, worktrees.repository, given["tree"], given)


async def diff(worktrees: Worktrees, chore: Chore) -> Json:
    return (await blocking(worktrees.repository.diff, chore.arguments["before"], chore.arguments["after"])).model_dump()


async def clean_up(worktrees: Worktrees, chore: Chore) -> Json:
    """For each branch, where something else had moved it to."""
    heads = chore.arguments["heads"]
    await blocking(remove_worktrees, worktrees.folder, Path(worktrees.setup.origin.git_dir))
    found = {name: await blocking(worktrees.repository.point, name, head) for name, head in heads.items()}
    return {name: was for name, was in found.items() if was != heads[name]}


def _merged(repository: Repository, given: Json) -> Json:
    try:
        return {"tree": repository.merged(given["base"], given["tree"], given["onto"])}
    except Conflict as conflict:
        return {"conflict": printable(str(conflict))}


def _commit(repository: Repository, tree: str, given: Json, tip: Future[tuple[str, str]] | None = None) -> Json:
    commit = repository.commit(tree, given["onto"], given["message"], given["date"])
    was = given["branch"] and repository.point(given["branch"], commit, tip.result() if tip else None)
    return {"commit": commit, "moved": None if was in (given["onto"], commit) else was}


CHORES: dict[str, Performer] = {
    "trust": note_trust,
    "prepare": prepare,
    "check_out": check_out,
    "merge": merge,
    "land": land,
    "squash": squash,
    "diff": diff,
    "clean_up": clean_up,
}
