"""The variables that keep a worktree's commands on its own code, and its installs out of the user's environments."""

import os
import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from plenum.core.repository.checkout import Checkout
from plenum.core.repository.installed_tools import cargo_settings, entries
from plenum.core.repository.worktree_folders import remove

_INJECTED = Path(__file__).with_name("injected")
_INSTALLS = re.compile(r"\b(pip[\d.]*|poetry|pdm|flit|uv)\b.*\b(install|sync|add)\b|\bsetup\.py\b|\bmaturin\b")
_MAKES_A_VENV = re.compile(r"-m venv \.venv\b|\buv (sync|venv)\b|\bpoetry (install|sync)\b")
_ELSEWHERE = (
    *("UV_PROJECT_ENVIRONMENT", "UV_PROJECT", "UV_WORKING_DIR", "UV_SYSTEM_PYTHON", "PIP_TARGET", "PIP_PREFIX"),
    *("PIP_PYTHON", "CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR", "OLDPWD"),
)
_ACTIVE = ("VIRTUAL_ENV", "CONDA_PREFIX", "POETRY_ACTIVE")


def installs_packages(command: str) -> bool:
    return bool(_INSTALLS.search(command))


def isolated(
    variables: Mapping[str, str],
    command: str,
    worktree: Path,
    temp: Path,
    support: Path,
    checkout: Checkout,
    installs: bool,
) -> dict[str, str]:
    """`support` is a folder for Plenum's files, which commands can read and not write."""
    _fill(support, worktree, checkout)
    given = {name: value for name, value in checkout.turned(variables, worktree).items() if name not in _ELSEWHERE}
    below = _venvs_below(worktree)
    venvs = [worktree / ".venv", *below, temp / "venv"]
    own = next((venv for venv in venvs if os.path.exists(venv / "pyvenv.cfg")), None)  # noqa: PTH110
    if installs or own:
        given = {name: value for name, value in given.items() if name not in _ACTIVE}
        given |= {"PIP_USER": "0", "POETRY_VIRTUALENVS_CREATE": "true", "POETRY_VIRTUALENVS_IN_PROJECT": "true"}
        if "/" in given.get("UV_PYTHON", ""):
            del given["UV_PYTHON"]
    if own and not installs:
        # With several, uv and Poetry must pick by the folder that they run in.
        given |= {} if below[1:] else {"VIRTUAL_ENV": str(own)}
    elif "uv pip" in command and not (_MAKES_A_VENV.search(command) or below[1:]):
        # uv does not look on the PATH for where to install.
        given["VIRTUAL_ENV"] = str(own or temp / "venv")
    node_programs = [worktree / "node_modules/.bin", *_in_subfolders(worktree, "node_modules/.bin")]
    first = {
        "PATH": [*(venv / "bin" for venv in venvs), *node_programs, support / "bin"],
        "PYTHONPATH": [support / "python"],
        "NODE_PATH": [folder for folder in [support / "node_modules"] if folder.exists()],
    }
    given.setdefault("PATH", os.defpath)
    for name, folders in first.items():
        if folders:
            given[name] = os.pathsep.join(filter(None, [*map(str, folders), given.get(name)]))
    if (work := given.get("GOWORK")) and not (work.startswith(f"{worktree}/") and os.path.exists(work)):  # noqa: PTH110
        given["GOWORK"] = "" if os.path.lexists(worktree / "go.work") else "off"
    if os.path.lexists(worktree / "Cargo.toml"):
        # Set, and not just dropped, since Cargo's own settings may name a folder that the checkout builds in too.
        given["CARGO_TARGET_DIR"] = str(worktree / "target")
        if not os.path.lexists(worktree / "target"):
            (worktree / "target").mkdir()
            (worktree / "target/.gitignore").write_text("*\n", encoding="utf-8")
    elif "target-dir" in cargo_settings():
        # A crate in a subfolder is built from there.
        given["CARGO_TARGET_DIR"] = "target"
    return given | {"PWD": str(worktree)}


def venv_step(command: str, worktree: Path, temp: Path, support: Path) -> str | None:
    """A command to run before one that installs, if that would otherwise install into the user's own Python."""
    files = ("pyproject.toml", "setup.py", "requirements.txt")
    python = installs_packages(command) or any(os.path.lexists(worktree / file) for file in files)
    has_one = has_a_venv(worktree) or os.path.lexists(temp / "venv/ready")
    if not python or has_one or _MAKES_A_VENV.search(command):
        return None
    script, venv = shlex.quote(str(support / "layered_venv.py")), shlex.quote(str(temp / "venv"))
    return f"rm -rf {venv}; if command -v python3 >/dev/null; then python3 {script} {venv}; fi"


def has_a_venv(worktree: Path) -> bool:
    return os.path.lexists(worktree / ".venv/pyvenv.cfg") or bool(_venvs_below(worktree))


def _venvs_below(worktree: Path) -> list[Path]:
    """A `.venv` with no programs is some test's data."""
    return [programs.parent for programs in _in_subfolders(worktree, ".venv/bin")]


def _in_subfolders(worktree: Path, name: str) -> list[Path]:
    """What the setup of each project in a subfolder made, so that a plain `pytest` or `jest` is found."""

    def folders(parent: Path) -> list[Path]:
        found = (each for each in entries(parent) if each.name[0] != "." and each.name != "node_modules")
        return sorted(
            Path(each) for each in found if each.is_dir(follow_symlinks=False) and os.pathsep not in each.name
        )

    near = folders(worktree)
    below = [*near, *(inner for folder in near for inner in folders(folder))]
    return [folder / name for folder in below if os.path.isdir(folder / name)][:50]  # noqa: PTH112


def follow_corepack(command: str, support: Path) -> None:
    """Where the project's command runs a manager through Corepack, so does whatever calls it by its own name."""
    for manager in re.findall(r"\bcorepack (pnpm|yarn)\b", command):
        (program := support / "bin" / manager).parent.mkdir(exist_ok=True)
        remove(program)
        program.write_text(f'#!/bin/sh\nexec corepack {manager} "$@"\n', encoding="utf-8")
        program.chmod(0o755)


def _fill(support: Path, worktree: Path, checkout: Checkout) -> None:
    wanted = {
        "python/folders": b"\0".join(map(bytes, (worktree.resolve(), *checkout.roots))),
        "python/sitecustomize.py": (_INJECTED / "sitecustomize.py").read_bytes(),
        "layered_venv.py": (_INJECTED / "layered_venv.py").read_bytes(),
    }
    (support / "python").mkdir(parents=True, exist_ok=True)
    for name, content in wanted.items():
        if not (file := support / name).exists() or file.read_bytes() != content:
            file.write_bytes(content)
    checkout.mirror_links(worktree, support)
