"""Works out a project's setup, test and lint commands from its committed files. Nothing of the project's is run."""

import re
import shutil
from pathlib import Path

from plenum.core.repository.committed import Committed
from plenum.core.repository.python_commands import python_commands
from plenum.core.settings.model import Commands

_WATCHES = re.compile(r"--watch(All)?(?![\w=-])|--watch(All)?=true|\bnodemon\b|\bvitest (watch|dev)\b|\bmocha\b.* -w\b")
_REWRITES = re.compile(r"--(fix|write)\b")
_NO_TEST = re.compile(r"\s*(echo\b[^&;|]*)?(&&|;)?\s*(exit \d+|true)?\s*")
_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "package-lock.json": "npm", "npm-shrinkwrap.json": "npm"}


def detect_commands(root: Path) -> Commands:
    """A project in several languages gets the commands of each, one after the other."""
    files = Committed(root)
    found = [each for detect in (python_commands, _node, _cargo, _go) if (each := detect(files))]
    # A package.json that only holds a formatter should not cost every worktree an install.
    found = [each for each in found if each.test] or found
    make = _make(files)
    return Commands(
        setup=_joined([each.setup for each in found]) or make.setup,
        test=_joined([each.test for each in found]) or make.test,
        lint=_joined([each.lint for each in found]) or (None if any(each.test for each in found) else make.lint),
    )


def _joined(commands: list[str | None]) -> str | None:
    return " && ".join(filter(None, commands)) or None


def _node(files: Committed) -> Commands | None:
    if not (package := files.table("package.json")):
        return None
    scripts = {name: text for name, text in files.table("package.json", "scripts").items() if isinstance(text, str)}
    named, _, version = str(package.get("packageManager", "")).partition("@")
    locked = [manager for lock, manager in _LOCKS.items() if files.has(lock)]
    usual = "pnpm" if files.has("pnpm-workspace.yaml") else "npm"
    manager = named if named in _LOCKS.values() else next(iter(locked), usual)
    program = manager
    if manager != "npm" and not shutil.which(manager) and shutil.which("corepack"):
        program = f"corepack {manager}"
    if manager == "npm":
        install = "ci" if manager in locked else "install --no-package-lock"
        install += " --no-audit --no-fund"
    elif manager == "pnpm":
        install = "install --frozen-lockfile" if manager in locked else "install --no-lockfile"
    elif files.has(".yarnrc.yml") or "__metadata:" in files.text("yarn.lock")[:500] or re.match(r"[2-9]", version):
        install = "install --immutable" if manager in locked else "install --no-immutable"
    else:
        install = "install --frozen-lockfile" if manager in locked else "install --no-lockfile"

    def script(*names: str, unfit: re.Pattern[str]) -> str | None:
        fit = (name for name in names if not (_NO_TEST.fullmatch(text := scripts.get(name, "")) or unfit.search(text)))
        name = next(fit, None)
        return name and f"{program} {'test' if name == 'test' else f'run {name}'}"

    test = script("test", "test:ci", "test:run", "test:unit", unfit=_WATCHES)
    if not test and (runner := re.match(r"(jest|vitest|mocha|ava)\b", scripts.get("test", ""))):
        test = f"node_modules/.bin/{runner[1]}{' run' * (runner[1] == 'vitest')}"
    lint = script("lint", "lint:check", unfit=re.compile(f"{_WATCHES.pattern}|{_REWRITES.pattern}"))
    needs = any(package.get(key) for key in ("dependencies", "devDependencies", "workspaces")) or manager != "npm"
    return Commands(setup=f"{program} {install}" if needs else None, test=test, lint=lint)


def _cargo(files: Committed) -> Commands | None:
    if not files.has("Cargo.toml"):
        return None
    manifest = files.text("Cargo.toml")
    every = " --workspace" * bool(re.search(r"(?m)^\[workspace[\].]", manifest))
    linted = files.has("clippy.toml", ".clippy.toml") or "lints.clippy" in manifest
    # Without --no-fail-fast, one old failure would hide every test binary after it.
    return Commands(
        setup="cargo fetch", test=f"cargo test{every} --no-fail-fast", lint=f"cargo clippy{every}" if linted else None
    )


def _go(files: Committed) -> Commands | None:
    if not files.has("go.mod"):
        return None
    linted = files.has(*(f".golangci.{ending}" for ending in ("yml", "yaml", "toml", "json")))
    return Commands(
        setup=None if files.has("vendor/modules.txt") else "go mod download",
        test="go test ./...",
        lint="golangci-lint run" if linted and shutil.which("golangci-lint") else None,
    )


def _make(files: Committed) -> Commands:
    """`make install` is never the setup: it installs onto the machine."""
    text = next(filter(None, map(files.text, ("GNUmakefile", "makefile", "Makefile"))), "")
    targets = {name for names in re.findall(r"(?m)^(\w[\w .-]*):(?!:?=)", text) for name in names.split()}

    def target(*names: str) -> str | None:
        return next((f"make {name}" for name in names if name in targets), None)

    return Commands(setup=target("setup", "deps"), test=target("test", "tests", "check"), lint=target("lint"))
