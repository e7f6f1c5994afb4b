"""The commands of a project that has a package.json."""

import json
import re
import shutil
from pathlib import Path

from plenum.core.repository.committed import Committed
from plenum.core.repository.installed_tools import real, text_of
from plenum.core.settings.model import Commands

_NEVER_ENDS = r"--watch(All)?(?![\w=-])|--watch(All)?=true|\bnodemon\b|\bvitest (watch|dev)\b|\bmocha\b.* -w\b"
_NEEDS_A_BROWSER = r"\bplaywright test\b|\bcypress (run|open)\b"
_REWRITES = r"--(fix|write)\b(?![=-])"
_NO_TEST = re.compile(r"\s*(echo\b[^&;|]*)?(&&|;)?\s*(exit \d+|true)?\s*")
_RUNS = re.compile(r"\b(?:npm run|(?:pnpm|yarn)(?: run)?) ([\w:.-]+)")
_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "package-lock.json": "npm", "npm-shrinkwrap.json": "npm"}


def node_commands(files: Committed) -> Commands | None:
    if not (package := files.table("package.json")):
        return None
    manager, program, version = _manager(files)
    locked = any(files.has(lock) for lock in _LOCKS if _LOCKS[lock] == manager)
    berry = files.has(".yarnrc.yml") or "__metadata:" in files.text("yarn.lock")[:500] or re.match(r"[2-9]", version)
    if manager == "npm":
        install = f"{'ci' if locked else 'install --no-package-lock'} --no-audit --no-fund"
    elif manager == "yarn" and berry:
        install = "install --immutable" if locked else "install --no-immutable"
    else:
        install = "install --frozen-lockfile" if locked else "install --no-lockfile"
    needs = any(package.get(key) for key in ("dependencies", "devDependencies", "workspaces")) or manager != "npm"
    return _scripts(files, program).model_copy(update={"setup": f"{program} {install}" if needs else None})


def node_member(files: Committed, root: Committed) -> Commands | None:
    """The commands of a package that the root's install covers. None if it stands alone."""
    workspace = root.has("pnpm-workspace.yaml") or root.table("package.json").get("workspaces")
    return _scripts(files, _manager(root)[1]) if workspace and not files.has(*_LOCKS) else None


def _manager(files: Committed) -> tuple[str, str, str]:
    """Its name, the words that run it, and the version that the project asks for."""
    named, _, version = str(files.table("package.json").get("packageManager", "")).partition("@")
    locked = (manager for lock, manager in _LOCKS.items() if files.has(lock))
    manager = named if named in _LOCKS.values() else next(locked, "pnpm" if files.has("pnpm-workspace.yaml") else "npm")
    version = version.partition("+")[0] if manager == named else ""
    # Another pnpm refuses the project, or downloads the right one into a home that the sandbox forgets.
    carries_its_own = manager == "yarn" and (version.startswith("1.") or "yarnPath" in files.text(".yarnrc.yml"))
    fits = manager == "npm" or _is_installed(manager, "" if carries_its_own else version)
    return manager, manager if fits or not shutil.which("corepack") else f"corepack {manager}", version


def _is_installed(manager: str, version: str) -> bool:
    if not (path := shutil.which(manager)) or not version:
        return bool(path)
    try:
        package = json.loads(text_of(real(Path(path)).parent.parent / "package.json"))
    except ValueError:
        return False
    return isinstance(package, dict) and (package.get("name") == "corepack" or package.get("version") == version)


def _scripts(files: Committed, program: str) -> Commands:
    scripts = {name: text for name, text in files.table("package.json", "scripts").items() if isinstance(text, str)}
    unfit = "|".join([_NEVER_ENDS, _NEEDS_A_BROWSER, *[r"\bbunx?\s"] * (not shutil.which("bun"))])

    def whole(name: str, seen: set[str]) -> str:
        """With the scripts that it runs."""
        seen.add(name)
        text = scripts.get(name, "")
        return "\n".join([text, *(whole(other, seen) for other in _RUNS.findall(text) if other not in seen)])

    def script(*names: str, unfit: str) -> str | None:
        real_ones = (name for name in names if not _NO_TEST.fullmatch(scripts.get(name, "")))
        name = next((name for name in real_ones if not re.search(unfit, whole(name, set()))), None)
        return name and f"{program} {'test' if name == 'test' else f'run {name}'}"

    test = script("test", "test:ci", "test:run", "test:unit", unfit=unfit)
    if not test and (runner := re.match(r"(jest|vitest|mocha|ava)\b", scripts.get("test", ""))):
        start = "npx --no-install" if program == "npm" else program
        test = f"{start} {runner[1]}{' run' * (runner[1] == 'vitest')}"
    return Commands(test=test, lint=script("lint", "lint:check", unfit=f"{unfit}|{_REWRITES}"))
