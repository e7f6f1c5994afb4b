"""Decides which of the machine's files a command in the sandbox sees, and which it may write."""

# ruff: noqa: PTH110, PTH112, PTH114
import os
import re
import tempfile
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from plenum.core.repository.checkout import Checkout
from plenum.core.repository.installed_tools import entries, installed_tools, real, search_path, text_of
from plenum.core.repository.sandbox import View
from plenum.core.settings.places import config_folder, data_folder

_SOCKET_FOLDERS = ("/tmp", "/var/tmp", "/run", "/var/run")
_KEY_FOLDERS = (".ssh", ".aws", ".gnupg", ".kube", ".docker", ".config/anthropic", ".config/gh", ".config/gcloud")
_SIGNED_IN = re.compile(r"(?im)(?<=://)[^/\s@]+@|^[ \t]*(extraheader|password|token|helper)\b.*$")


def view_for(
    worktree: Path,
    checkout: Checkout | None,
    *,
    writable: Iterable[Path],
    readable: Iterable[Path] = (),
    named: Iterable[Path] = (),
    with_home: bool = False,
    support: Path | None = None,
) -> View:
    """`named` are paths that the person gave. `support` is a folder for Plenum's files, which no command can write."""
    roots, home = checkout.roots if checkout else [], Path.home()
    private = [config_folder(), data_folder(), *roots]
    if not with_home:
        private += [
            home,
            *map(Path, (*_SOCKET_FOLDERS, tempfile.gettempdir())),
            *(home / name for name in _KEY_FOLDERS),
        ]
        private += [path for name in ("RUNTIME_DIR", "CONFIG_HOME", "DATA_HOME") for path in search_path(f"XDG_{name}")]
    hidden = {real(folder) for folder in private if os.path.isdir(folder)} - {Path("/")}
    tools = installed_tools(hidden, roots).plus(named)
    spelled = {*tools.paths, *readable, Path("/etc/resolv.conf"), *(_git_folders(checkout.git_dir) if checkout else ())}
    writes = {real(folder) for folder in (worktree, *writable)}
    shown: set[Path] = set()
    steps = set(map(str, (home, worktree, *writable, *spelled)))
    followed = dict(_links_among(steps))
    # Most paths go through no link, and resolving each of them again would take most of this function's time.
    resolved = (real(path) if _through(str(path), followed) else path for path in spelled if os.path.exists(path))
    for path in sorted(set(resolved) - hidden):
        if _is_hidden(path, hidden, shown | writes):
            shown.add(path)
    links = {
        link: target
        for found in followed.values()
        for link, target in found
        if _is_hidden(link, hidden, shown | writes)
    }
    taken = {*hidden, *shown, *writes, *links}
    for root in hidden.intersection(roots):
        links |= dict(_stand_ins(root, real(worktree), taken))
    replaced: dict[Path, Path] = {}
    if support and not with_home:
        files = [*map(real, tools.key_files), *([checkout.git_dir / "config"] if checkout else [])]
        seen = sorted(file for file in files if not _is_hidden(file, hidden, shown))
        replaced = dict(_without_keys(seen, support / "settings"))
    return View(frozenset(writes), frozenset(hidden), frozenset(shown), links, replaced, frozenset(hidden & {*roots}))


def _is_hidden(path: Path, hidden: set[Path], shown: set[Path]) -> bool:
    """The nearest folder above it that is one or the other decides."""
    return next((folder in hidden for folder in (path, *path.parents) if folder in hidden or folder in shown), False)


def _git_folders(git_dir: Path) -> list[Path]:
    borrowed = text_of(git_dir / "objects/info/alternates").splitlines()
    return [git_dir, *(git_dir / "objects" / line for line in borrowed if line and not line.startswith("#"))]


def _above(path: str) -> Iterator[str]:
    """The path and each folder above it."""
    while len(path) > 1:
        yield path
        path = path.rpartition("/")[0]


def _links_among(paths: set[str]) -> Iterator[tuple[str, list[tuple[Path, Path]]]]:
    """Each link that is one of these paths or above one, with all that is followed from it."""
    for step in sorted({step for path in paths for step in _above(path)}):
        if os.path.islink(step):
            yield step, list(_links_to(Path(step)))


def _through(path: str, links: Container[str]) -> bool:
    return ".." in path or not path.startswith("/") or any(step in links for step in _above(path))


def _links_to(path: Path, depth: int = 0) -> Iterator[tuple[Path, Path]]:
    """Every link that is followed on the way to it."""
    for step in (path, *path.parents):
        if depth < 20 and os.path.islink(step):
            link = real(step.parent) / step.name
            yield link, (target := link.readlink())
            yield from _links_to(link.parent / target, depth + 1)


def _stand_ins(folder: Path, twin: Path, taken: set[Path]) -> Iterator[tuple[Path, Path]]:
    """Links in the place of the checkout's files, so that whatever still names one reaches the worktree's."""
    above = {parent for path in taken for parent in path.parents}
    for entry in entries(twin):
        if (place := folder / entry.name) in taken:
            continue
        if place not in above:
            yield place, Path(entry)
        elif entry.is_dir(follow_symlinks=False):
            yield from _stand_ins(place, Path(entry), taken)


def _without_keys(files: list[Path], folder: Path) -> Iterator[tuple[Path, Path]]:
    for number, file in enumerate(files):
        text = text_of(file)
        if (clean := _SIGNED_IN.sub("", text) if file.name == "config" else "") != text:
            folder.mkdir(parents=True, exist_ok=True)
            (copy := folder / str(number)).write_bytes(os.fsencode(clean))
            yield file, copy
