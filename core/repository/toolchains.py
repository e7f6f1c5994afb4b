"""Works out a project's setup, test and lint commands from its committed files. Nothing of the project's is run."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path

from plenum.core.repository.committed import Committed
from plenum.core.repository.node_commands import node_commands, node_member
from plenum.core.repository.python_commands import PYTHON_MANIFESTS, is_uv_workspace, python_commands
from plenum.core.repository.subprojects import Part, as_argument, folders_with, inside
from plenum.core.settings.model import Commands

_MOST_SUBPROJECTS = 12
"""Of one language. Beyond that, a repository has its own way to run its tests, and a guess would take too long."""


def detect_commands(root: Path) -> Commands:
    """A repository with several languages or projects gets the commands of each, one after the other."""
    files = Committed(root)
    make = _make(files)
    languages = [
        _python(files),
        _projects(
            files,
            node_commands(files),
            "node",
            ["package.json"],
            lambda part: node_member(part, files) or node_commands(part),
        ),
        _projects(files, _cargo(files), "cargo", ["Cargo.toml"], _cargo),
        _projects(files, _go(files), "go", ["go.mod"], _go),
    ]
    found = [_together(each) for each in languages if each]
    # A package.json that only holds a formatter should not cost every worktree an install.
    all_of = _together([each for each in found if each.test] or found)
    return Commands(
        setup=all_of.setup or make.setup,
        test=all_of.test or make.test,
        lint=all_of.lint or (None if all_of.test else make.lint),
    )


def _projects(
    files: Committed,
    root: Commands | None,
    program: str,
    manifests: list[str],
    detect: Callable[[Committed], Commands | None],
) -> list[Commands]:
    """The root's commands if it has tests. Otherwise those of each subfolder that has, if its toolchain is here."""
    below: dict[str, Commands] = {}
    for folder in folders_with(files, manifests) if shutil.which(program) and not (root and root.test) else ():
        nested = any(folder.startswith(f"{other}/") for other in below)
        if not nested and (found := detect(Part(files, folder))) and found.test:
            below[folder] = found
        if len(below) > _MOST_SUBPROJECTS:
            below = {}
            break
    # One with no setup of its own is a member of the root's workspace.
    needed = [root] if root and not (below and all(each.setup for each in below.values())) else []
    return needed + [_moved(commands, folder) for folder, commands in below.items()]


def _moved(commands: Commands, folder: str) -> Commands:
    lint = inside(folder, commands.lint)
    if (commands.lint or "").startswith(".venv/bin/ruff "):
        # From the root, so that its report names files as the repository does.
        lint = f"{as_argument(folder)}/{(commands.lint or '').removesuffix('.')}{as_argument(folder)}"
    return Commands(setup=inside(folder, commands.setup), test=inside(folder, commands.test), lint=lint)


def _together(parts: list[Commands]) -> Commands:
    steps = ("setup", "test", "lint")
    return Commands(
        **{step: " && ".join(filter(None, (getattr(each, step) for each in parts))) or None for step in steps}
    )


def _python(files: Committed) -> list[Commands]:
    folders, shared = folders_with(files, PYTHON_MANIFESTS), is_uv_workspace(files)

    def detect(part: Committed) -> Commands | None:
        if shared and not part.has("uv.lock"):
            return (found := python_commands(part)) and Commands(test=found.test)
        return python_commands(part, programs=".venv/bin/")

    # Tests in another project's folder are not the root's, which cannot import what they need.
    alone = python_commands(Part(files, without=folders))
    root = python_commands(files)
    if root and not (alone and alone.test):
        without_tests = root.model_copy(update={"test": None})
        found = _projects(files, without_tests, "python3", PYTHON_MANIFESTS, detect)
        return [root] if found == [without_tests] else found
    return _projects(files, root, "python3", PYTHON_MANIFESTS, detect)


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

    setup = target("setup", "deps")
    # A linter that is not installed would stop the build, which can do without one.
    linter = re.search(r"(?m)^lint:.*\n\t@?([a-z][\w-]*)\s", text)
    usable = setup or not linter or linter[1] in ("cd", "for", "if", "set", "export") or shutil.which(linter[1])
    return Commands(setup=setup, test=target("test", "tests", "check"), lint=target("lint") if usable else None)
