"""Finds the user's toolchains: what must stay readable when the rest of their home is hidden.

Only the user's own variables and files are read. A link that a command leaves in a worktree must never show it more.
"""

# os.path, unlike pathlib, takes a folder that may not be read for one that is not there.
# ruff: noqa: PTH110, PTH112, PTH113
import copy
import os
import re
import sys
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

TOOL_FOLDERS = re.compile(
    r"VIRTUAL_ENV|CONDA_PREFIX|PYTHONHOME|(PYENV|RBENV|NODENV|DOTNET)_ROOT|(NVM|FNM|SDKMAN|ASDF|ASDF_DATA|MISE_DATA)_DIR|"
    r"(PNPM|VOLTA|RUSTUP|JAVA|MAVEN|ANDROID|GEM|COREPACK|PIPX)_HOME|GO(ROOT|MODCACHE)|UV_(PYTHON_INSTALL|TOOL)_DIR|"
    r"SDKROOT|DEVELOPER_DIR|PLAYWRIGHT_BROWSERS_PATH"
)
CERTIFICATES = re.compile(r"(NIX_)?SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE|NODE_EXTRA_CA_CERTS|PIP_CERT")
_LIBRARY_PATHS = ("PYTHONPATH", "NODE_PATH", "GEM_PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PKG_CONFIG_PATH")
_IN_HOME = (
    ".pyenv .rbenv .nodenv .goenv .asdf .nvm .fnm .volta .rustup .sdkman .rvm .tool-versions .python-version "
    ".node_modules .m2/repository .m2/wrapper .gradle/caches .gradle/wrapper .gradle/jdks .nuget/packages .local/lib "
    ".local/pipx/venvs .local/pipx/shared .config/mise/config.toml .config/git/ignore .config/git/attributes "
    ".cache/node/corepack Library/Python Library/pnpm"
)
_IN_DATA = "uv/python uv/tools pipx/venvs pipx/shared pypoetry/venv mise fnm pnpm gem"
_OF_A_PREFIX = ("bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg")
_SETTINGS_WITH_KEYS = ("pip.conf", ".condarc", "etc/npmrc")


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []


def search_path(variable: str) -> list[Path]:
    return [Path(entry) for entry in os.environ.get(variable, "").split(os.pathsep) if entry.startswith("/")]


def is_environment(folder: Path) -> bool:
    return os.path.exists(folder / "pyvenv.cfg") or os.path.exists(folder / "conda-meta")


def cargo_home() -> Path:
    return next(iter(search_path("CARGO_HOME")), Path.home() / ".cargo")


def cargo_settings() -> str:
    return text_of(cargo_home() / "config.toml") or text_of(cargo_home() / "config")


def go_settings() -> str:
    """What `go env -w` has set."""
    usual = (each / "go/env" for each in (config_home(), Path.home() / "Library/Application Support"))
    return next(filter(None, map(text_of, search_path("GOENV") or usual)), "")


def config_home() -> Path:
    return next(iter(search_path("XDG_CONFIG_HOME")), Path.home() / ".config")


def data_home() -> Path:
    return next(iter(search_path("XDG_DATA_HOME")), Path.home() / ".local/share")


def text_of(file: Path, limit: int = 100_000) -> str:
    try:
        if not os.path.isfile(file):
            return ""
        with file.open("rb") as opened:
            return os.fsdecode(opened.read(limit))
    except OSError:
        return ""


class InstalledTools:
    """`private` are the folders that will be hidden. None of them is ever shown whole."""

    def __init__(self, private: Iterable[Path], checkouts: Iterable[Path] = ()) -> None:
        home, private = Path.home(), list(private)
        self._private = tuple(f"{folder}/" for folder in private)
        self._checkouts = tuple(f"{root}/" for root in checkouts if not real(home).is_relative_to(root))
        mixed = map(real, (home / ".local", home / ".config", data_home(), cargo_home()))
        self._wide = {str(each) for folder in (*private, *mixed) for each in (folder, *folder.parents)}
        self._seen: set[Path] = set()
        self.paths: set[Path] = set()
        """As they are spelled, links and all."""
        self.key_files: set[Path] = set()
        """Settings among them that may hold a registry's password."""
        self._show(*(home / name for name in _IN_HOME.split()), *(data_home() / name for name in _IN_DATA.split()))
        self._show(*(cargo_home() / name for name in ("bin", "registry", "git")))
        self._show(*(folder / "pkg/mod" for folder in search_path("GOPATH") or [home / "go"]))
        for name in os.environ:
            if TOOL_FOLDERS.fullmatch(name) or CERTIFICATES.fullmatch(name):
                self._show(*search_path(name))
            elif name in _LIBRARY_PATHS:
                self._show(*(path for path in search_path(name) if not self._in_checkout(path)))
        for folder in (
            *search_path("PATH"),
            *(each / "bin" for each in search_path("VIRTUAL_ENV")),
            Path(sys.prefix, "bin"),
        ):
            self._programs(folder)
        self._editables(home / ".local")

    def plus(self, named: Iterable[Path]) -> "InstalledTools":
        more = copy.copy(self)
        more.paths, more.key_files, more._seen = set(self.paths), set(self.key_files), set(self._seen)
        for path in named:
            more._add(path)
        return more

    def narrow(self, paths: Iterable[Path]) -> list[Path]:
        """Those that are there, and are neither the checkout's nor a folder that holds all sorts."""
        return [
            path for path in paths if os.path.exists(path) and not (self._too_wide(path) or self._in_checkout(path))
        ]

    def _add(self, path: Path) -> None:
        """Something that the person named. A program comes with what it needs."""
        if not self._in_checkout(path) or any(map(is_environment, path.parents)):
            self._show(path)
            if path.parent.name == "bin":
                self._programs(path.parent)

    def _in_checkout(self, path: Path) -> bool:
        return f"{os.path.realpath(path)}/".startswith(self._checkouts)

    def _is_private(self, path: Path) -> bool:
        return f"{path}/".startswith(self._private)

    def _too_wide(self, path: Path) -> bool:
        return os.path.realpath(path) in self._wide

    def _show(self, *paths: Path) -> None:
        self.paths.update(path for path in paths if os.path.exists(path) and not self._too_wide(path))

    def _programs(self, folder: Path) -> None:
        prefix = real(folder).parent
        if folder in self._seen or not os.path.isdir(folder):
            return
        self._seen.add(folder)
        if self._in_checkout(folder) and not is_environment(prefix):
            return
        self._show(folder)
        if folder.name in ("bin", "sbin", "condabin"):
            self._prefix(prefix)
        if folder.name == "shims":
            return
        if self._too_wide(folder) or not self._is_private(real(folder)):
            # The system's folders are large, and only a link can lead from them to something hidden.
            links = (os.readlink(each) for each in entries(folder) if each.is_symlink())  # noqa: PTH115
            for target in links:
                if target.startswith(self._private):
                    self._program(Path(target))
            return
        for entry in entries(folder):
            if entry.is_symlink() and "/" in os.readlink(entry):  # noqa: PTH115
                self._program(folder / os.readlink(entry))  # noqa: PTH115
            if found := re.match(r"#! ?(/\S+)", text_of(Path(entry), 300)):
                self._program(Path(found[1]))

    def _program(self, file: Path) -> None:
        if file in self._seen or not (os.path.isfile(file) and os.access(file, os.X_OK)):
            return
        self._seen.add(file)
        self._add(file)
        if (target := real(file)) != file:
            self._add(target)
        if not self._in_checkout(target):
            self._show(*(folder for folder in target.parents if folder.name == "node_modules"))

    def _prefix(self, prefix: Path) -> None:
        """The folder above a bin. It may be anyone's project, so it is shown whole only if it is known for a tool."""
        self._show(*(prefix / name for name in _OF_A_PREFIX))
        if is_environment(prefix) or any(os.path.isdir(prefix / mark) for mark in ("pkg/tool", "lib/node_modules")):
            self._show(prefix)
        if os.path.isfile(prefix / "bin/java"):
            self._show(prefix / "conf", prefix / "release")
        self.key_files.update(file for name in _SETTINGS_WITH_KEYS if os.path.isfile(file := prefix / name))
        if base := re.search(r"(?m)^home *= *(/.*)", text_of(prefix / "pyvenv.cfg")):
            self._programs(Path(base[1].strip()))
        self._editables(prefix)

    def _editables(self, prefix: Path) -> None:
        """Of another project that is installed for editing, only the Python code is shown."""
        sites = [Path(each, "site-packages") for each in entries(prefix / "lib") if each.name.startswith("python")]
        places: list[str] = []
        for entry in (entry for site in sites for entry in entries(site)):
            if entry.name.endswith(".pth"):
                places += re.findall(r"(?m)^/.*", text_of(Path(entry)))
            elif entry.name.startswith("__editable__") and entry.name.endswith(".py"):
                places += re.findall(r"': '(/[^']+)'", text_of(Path(entry)))
        for place in map(Path, places):
            if self._in_checkout(place):
                continue
            if place.name == "site-packages" or os.path.exists(place / "__init__.py"):
                self._show(place)
            else:
                code = (Path(each) for each in entries(place))
                self._show(Path(f"{place}.py"))
                self._show(*(each for each in code if each.suffix == ".py" or os.path.exists(each / "__init__.py")))


def installed_tools(private: Iterable[Path], checkouts: Iterable[Path]) -> InstalledTools:
    """Looked for once, and again after `forget_tools`."""
    return _found(frozenset(private), tuple(checkouts), frozenset(os.environ.items()))


def forget_tools() -> None:
    _found.cache_clear()


@lru_cache(maxsize=4)
def _found(private: frozenset[Path], checkouts: tuple[Path, ...], _variables: object) -> InstalledTools:
    return InstalledTools(private, checkouts)
