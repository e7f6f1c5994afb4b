"""The chores that make, move and read a run's branches."""

import asyncio
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from plenum.core.engine.workflow import Chore
from plenum.core.models.protocol import Json
from plenum.core.plain import printable
from plenum.core.settings.places import project_folder
from plenum.core.settings.trust import trust
from plenum.core.teams.build.chores.site import Performer, Site, blocking
from plenum.core.teams.build.state import Place
from plenum.core.teams.build.workspace.removal import remove_worktrees
from plenum.core.teams.build.workspace.repository import Conflict, Repository


async def note_trust(site: Site, chore: Chore) -> Json:
    trust(project_folder(site.directory), site.setup.untrusted)
    return {}


async def prepare(site: Site, chore: Chore) -> Json:
    start = site.setup.origin.commit

    async def make(name: str) -> None:
        async with site.at(Place(name, start, start)):
            pass

    for branch in chore.arguments["branches"]:
        await blocking(site.repository.point, branch, start)
    for error in await asyncio.gather(*map(make, chore.arguments["worktrees"]), return_exceptions=True):
        if error:
            raise error
    return {}


async def check_out(site: Site, chore: Chore) -> Json:
    async with site.at(chore.arguments["place"]):
        return {}


async def merge(site: Site, chore: Chore) -> Json:
    return await blocking(_merged, site.repository, chore.arguments)


async def land(site: Site, chore: Chore) -> Json:
    repository, given = site.repository, chore.arguments

    def work() -> Json:
        # Tasks land one at a time and their followers wait, so the branch is looked up during the merge.
        with ThreadPoolExecutor(1) as pool:
            tip = pool.submit(repository.tip, given["branch"]) if given["branch"] else None
            merged = _merged(repository, given)
            return merged if "conflict" in merged else _commit(repository, merged["tree"], given, tip)

    return await blocking(work)


async def squash(site: Site, chore: Chore) -> Json:
    given = chore.arguments
    if not (await blocking(site.repository.diff, given["onto"], given["tree"])).files:
        return {"commit": given["onto"]}
    return await blocking(_commit, site.repository, given["tree"], given)


async def diff(site: Site, chore: Chore) -> Json:
    return (await blocking(site.repository.diff, chore.arguments["before"], chore.arguments["after"])).model_dump()


async def clean_up(site: Site, chore: Chore) -> Json:
    """For each branch, where something else had moved it to."""
    heads = chore.arguments["heads"]
    await blocking(remove_worktrees, site.folder, Path(site.setup.origin.git_dir))
    found = {name: await blocking(site.repository.point, name, head) for name, head in heads.items()}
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
