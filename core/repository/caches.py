"""Where package managers keep their files in the sandbox, in which the user's home cannot be written."""

import os
import re
from pathlib import Path

from plenum.core.repository.installed_tools import (
    cargo_home,
    cargo_settings,
    data_home,
    entries,
    go_settings,
    search_path,
)
from plenum.core.repository.worktree_folders import support_folder

_DOWNLOADS = {"PIP_CACHE_DIR": "pip", "UV_CACHE_DIR": "uv", "npm_config_cache": "npm", "POETRY_CACHE_DIR": "poetry"}
"""Needed only to install."""
_STORES = {
    "GOMODCACHE": "go/pkg/mod",
    "GOPATH": "go",
    "COREPACK_HOME": "corepack",
    "YARN_GLOBAL_FOLDER": "yarn",
    "npm_config_store_dir": "pnpm",
    "pnpm_config_store_dir": "pnpm",
}
"""Tests read from them."""
_SETTINGS = {"UV_LINK_MODE": "copy"}
"""Each folder is a mount of its own, and a hard link cannot cross from one to another."""
_SETUP_SETTINGS = {"npm_config_prefer_offline": "true", "npm_config_update_notifier": "false"}
"""Nothing in a run's cache is older than the run, so the registry need not be asked about each package again."""
_HOW_GO_BUILDS = re.compile(r"(?m)^(?:GO(?:FLAGS|TOOLCHAIN|EXPERIMENT|AMD64|ARM64)|CGO_\w+|CC|CXX)=.*\n?")
_HOW_CARGO_BUILDS = re.compile(r"(?m)^\[(?:build|target|profile|alias|unstable)[.\]].*\n?(?:(?!\[)(?:.+\n?|\n))*")


def cache_variables(temp: Path, shared: Path, installs: bool) -> dict[str, str]:
    """A run's worktrees have one folder `shared`. Only a command that `installs` may write to it."""
    own = temp / "cache"
    folders = {"XDG_CACHE_HOME": own, "XDG_STATE_HOME": temp / "state", "GOCACHE": compiled(shared)}
    folders |= {name: (shared if installs else own) / folder for name, folder in _DOWNLOADS.items()}
    stores = _STORES | {"CARGO_HOME": "cargo"}
    pythons = next(iter(search_path("UV_PYTHON_INSTALL_DIR")), data_home() / "uv/python")
    if not any(entry.name[0] != "." for entry in entries(pythons)):
        stores["UV_PYTHON_INSTALL_DIR"] = "pythons"
    if installs:
        _carry_cargo_settings(shared / "cargo")
        folders["npm_config_devdir"] = shared / "node-gyp"
        # Yarn 1 reads this. Its own name for it would move the cache that a Yarn 2 project commits.
        folders["npm_config_cache_folder"] = shared / "yarn-1"
    else:
        settings = {"GOENV": _go_settings(support_folder(temp)), "CARGO_HOME": _cargo_settings(support_folder(temp))}
        folders |= {name: path for name, path in settings.items() if path}
    # Where no setup has filled a store, the user's own serves, read-only.
    filled = {name: shared / folder for name, folder in stores.items()}
    folders |= {name: folder for name, folder in filled.items() if installs or _holds_a_folder(folder)}
    if "COREPACK_HOME" not in folders and "COREPACK_HOME" not in os.environ:
        folders["COREPACK_HOME"] = Path.home() / ".cache/node/corepack"
    return {name: str(folder) for name, folder in folders.items()} | _SETTINGS | (_SETUP_SETTINGS if installs else {})


def compiled(shared: Path) -> Path:
    """Every command may write here: with a cache of its own, each worktree would compile Go's whole library."""
    return shared.with_name(f"{shared.name}.go-build")


def _holds_a_folder(folder: Path) -> bool:
    return any(entry.is_dir(follow_symlinks=False) for entry in entries(folder))


def _go_settings(folder: Path) -> Path | None:
    """What `go env -w` has set for builds. The rest of that file is for downloads, and may hold a password."""
    if not (kept := "".join(_HOW_GO_BUILDS.findall(go_settings()))):
        return None
    folder.mkdir(parents=True, exist_ok=True)
    (file := folder / "go-env").write_bytes(os.fsencode(kept))
    return file


def _cargo_settings(folder: Path) -> Path | None:
    """Until setup downloads a crate: a home with the user's own crates, and of their settings those for builds."""
    if not (kept := "".join(_HOW_CARGO_BUILDS.findall(cargo_settings()))):
        return None
    (home := folder / "cargo").mkdir(parents=True, exist_ok=True)
    (home / "config.toml").write_bytes(os.fsencode(kept))
    for name in ("bin", "registry", "git"):
        if not (home / name).is_symlink():
            (home / name).symlink_to(cargo_home() / name)
    return home


def _carry_cargo_settings(home: Path) -> None:
    """Cargo looks for its mirrors beside its downloads. The tokens stay behind a link that only setup can follow."""
    try:
        home.mkdir(parents=True)
    except FileExistsError:
        return
    settings = cargo_settings()
    (home / "config.toml").write_bytes(os.fsencode(re.sub(r"(?m)^.*\b(token|secret-key)\s*=.*$", "", settings)))
    (home / "credentials.toml").symlink_to(cargo_home() / "credentials.toml")
