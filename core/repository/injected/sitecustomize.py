"""Makes a Python import the worktree's code where it would import the checkout's, or an installed copy of it.

Python runs this at start-up, after the .pth files, since a copy is on PYTHONPATH. The file `folders` beside that copy
names the worktree, then the checkouts.
"""

# Importing pathlib would slow every start.
# ruff: noqa: PTH100, PTH112, PTH113, PTH117, PTH118, PTH119, PTH120, PTH123, PTH206, PTH208
from __future__ import annotations

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SITES = {"site-packages", "dist-packages"}
_GENERATED = ("_version", "__version__")


def _inside(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder + os.sep)


def _file_spec(name: str, file: str) -> ModuleSpec | None:
    from importlib.util import spec_from_file_location

    return spec_from_file_location(name, file) if os.path.isfile(file) else None


def _text(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


class _Folders:
    def __init__(self, worktree: str, *checkouts: str) -> None:
        self.worktree, self._checkouts = worktree, checkouts

    def moved(self, path: str) -> str:
        real = os.path.realpath(path)
        if not os.path.isabs(path) or _SITES.intersection(real.split(os.sep)):
            return path
        if _inside(real, self.worktree):
            return path if _inside(path, self.worktree) else real
        for checkout in self._checkouts:
            if _inside(real, checkout):
                pythons = [os.path.realpath(prefix) for prefix in (sys.base_prefix, os.path.dirname(__file__))]
                if any(_inside(python, checkout) and _inside(real, python) for python in pythons):
                    return path
                return self.worktree + real[len(checkout) :]
        return path


class _Editable:
    """Stands in for a finder that a .pth file installed."""

    def __init__(self, finder: Any, folders: _Folders) -> None:
        self._finder, self._folders = finder, folders

    def __getattr__(self, name: str) -> Any:
        return getattr(self._finder, name)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec: ModuleSpec | None = self._finder.find_spec(name, path, target)
        if spec and spec.origin and self._folders.moved(spec.origin) != spec.origin:
            return _file_spec(name, self._folders.moved(spec.origin))
        return spec


class _Installed:
    """Passes over a copy of this project in site-packages, but for what only a build makes."""

    def __init__(self, worktree: str) -> None:
        self._worktree = worktree
        self._copies: dict[str, str] = {}
        self._sources = {
            entry[:-3] if entry.endswith(".py") else entry: source
            for source in (os.path.join(worktree, folder) for folder in ("", "python", "lib", "src"))
            if os.path.isdir(source)
            for entry in os.listdir(source)
        }

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        top, *rest = name.split(".")
        if rest and top in self._copies and not PathFinder.find_spec(name, path):
            built = PathFinder.find_spec(name, [os.path.join(self._copies[top], top, *rest[:-1])])
            if built and (rest[-1] in _GENERATED or (built.origin or "").endswith(tuple(EXTENSION_SUFFIXES))):
                return built
        if rest or top not in self._sources:
            return None
        theirs, ours = PathFinder.find_spec(top), PathFinder.find_spec(top, [self._sources[top]])
        if not (theirs and ours and (ours.origin or not theirs.origin)):
            return None
        places = list(theirs.submodule_search_locations or [theirs.origin or ""])
        site = next((site for site in map(os.path.dirname, places) if self._holds_a_copy(site, top)), None)
        if not site:
            return None
        self._copies[top] = site
        if not ours.origin:
            ours.submodule_search_locations = [os.path.join(self._sources[top], top), *places]
        return ours

    def _holds_a_copy(self, site: str, top: str) -> bool:
        """A name alone proves nothing: src/redis.py may well import the library."""
        if os.path.basename(site) not in _SITES:
            return False
        import re

        def plain(name: str) -> str:
            return re.sub(r"[-_.]+", "_", name).lower()

        files = [_text(os.path.join(self._worktree, file)) for file in ("pyproject.toml", "setup.cfg", "setup.py")]
        declared = (re.search(r"""(?im)(?:^|setup\()\s*name\s*=\s*["']?([\w.-]+)""", text) for text in files)
        names = {plain(found.group(1)) for found in declared if found}
        for entry in os.listdir(site):
            if entry.endswith((".dist-info", ".egg-info")) and plain(entry.split("-")[0]) in names:
                listed = "\n".join(_text(os.path.join(site, entry, file)) for file in ("RECORD", "top_level.txt"))
                if re.search(rf"(?m)^{re.escape(top)}(/|\.py|$)", listed):
                    return True
        return False


def _redirect(folders: _Folders) -> None:
    sys.path[:] = map(folders.moved, sys.path)
    for name, module in list(sys.modules.items()):
        held = getattr(module, "__dict__", {})
        if name.startswith("__editable__"):
            # setuptools serves namespace packages from these tables by a path hook, which no finder sees.
            for package, place in held.get("MAPPING", {}).items():
                held["MAPPING"][package] = folders.moved(place)
            for places in held.get("NAMESPACES", {}).values():
                places[:] = map(folders.moved, places)
        elif isinstance(held.get("__path__"), list):
            held["__path__"][:] = map(folders.moved, held["__path__"])
    for at, finder in enumerate(sys.meta_path):
        usual = getattr(finder, "__module__", "").startswith(("_frozen_importlib", "_distutils_hack", "_virtualenv"))
        if not usual and hasattr(finder, "find_spec"):
            sys.meta_path[at] = _Editable(finder, folders)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _Installed(folders.worktree))


def _start() -> None:
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if entry != here]
    with open(os.path.join(here, "folders"), "rb") as file:
        _redirect(_Folders(*os.fsdecode(file.read()).split("\0")))
    # This file took the place of any other of its name.
    other = PathFinder.find_spec("sitecustomize")
    if other and other.loader:
        from importlib.util import module_from_spec

        sys.modules["sitecustomize"] = module = module_from_spec(other)
        other.loader.exec_module(module)


if __name__ == "sitecustomize":
    _start()
