"""Decides which of the machine's files a command in the sandbox sees, and which it may write."""

# ruff: noqa: PTH110, PTH112, PTH113, PTH114
import os
import sys
import tempfile
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from plenum.core.repository.checkout import Checkout
from plenum.core.repository.git_folder import history, with_included, without_passwords
from plenum.core.repository.installed_tools import entries, installed_tools, real, search_path
from plenum.core.repository.installer_settings import git_settings, without_publishing_tokens
from plenum.core.repository.sandbox import View
from plenum.core.repository.worktree_folders import remove
from plenum.core.settings.places import config_folder, data_folder

_SOCKET_FOLDERS = ("/tmp", "/var/tmp", "/run", "/var/run")
_KEY_FOLDERS = (".ssh", ".aws", ".gnupg", ".kube", ".docker", ".config/anthropic", ".config/gh", ".config/gcloud")


def view_for(
    worktree: Path,
    checkout: Checkout | None,
    *,
    writable: Iterable[Path],
    support: Path,
    readable: Iterable[Path] = (),
    opened: Sequence[Path] = (),
    named: Iterable[Path] = (),
    installers: Sequence[Path] = (),
) -> View:
    """`named` are paths that the person gave. `support` is a folder for Plenum's files, which no command can write.

    Only setup is given the settings of `installers`, and what is `opened` to it, keys and all.
    """
    roots, home = checkout.roots if checkout else [], Path.home()
    git_dirs = [checkout.git_dir] if checkout else []
    private = [config_folder(), data_folder(), *roots, *git_dirs, home, *(home / name for name in _KEY_FOLDERS)]
    private += map(Path, (*_SOCKET_FOLDERS, tempfile.gettempdir()))
    private += [path for name in ("RUNTIME_DIR", "CONFIG_HOME", "DATA_HOME") for path in search_path(f"XDG_{name}")]
    hidden = {real(folder) for folder in private if os.path.isdir(folder)} - {Path("/")}
    tools = installed_tools(hidden, roots).plus(named)
    given = {real(path) for path in opened}
    hidden -= given - {*roots, *git_dirs, real(config_folder()), real(data_folder())}
    users_git = with_included(git_settings()) if installers else []
    spelled = {*tools.paths, *tools.narrow([*installers, *users_git]), support, *readable, *opened}
    spelled.add(Path("/etc/resolv.conf"))
    spelled.update(path for git_dir in git_dirs for path in history(git_dir, worktree))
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
    own_git = [each / name for each in git_dirs for name in ("config", f"worktrees/{worktree.name}/config.worktree")]
    configs = [*with_included([*own_git, Path("/etc/gitconfig")]), *users_git]
    # macOS can only deny a file, and git does not start if one of its configs is denied.
    texts = {} if sys.platform == "darwin" else {file: without_passwords(file) for file in configs}
    texts |= {file: without_publishing_tokens(file) for file in installers if file not in texts}
    texts |= {} if installers else dict.fromkeys(tools.key_files, "")
    cleaned = {
        file: text
        for path, text in texts.items()
        if text is not None and os.path.isfile(file := real(path)) and not _is_hidden(file, hidden, shown)
        if file not in given
    }
    replaced = dict(_copies(cleaned, support / "settings"))
    sealed = frozenset(hidden & {*roots, *git_dirs})
    return View(frozenset(writes), frozenset(hidden), frozenset(shown), links, replaced, sealed)


def _is_hidden(path: Path, hidden: set[Path], shown: set[Path]) -> bool:
    """The nearest folder above it that is one or the other decides."""
    return next((folder in hidden for folder in (path, *path.parents) if folder in hidden or folder in shown), False)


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


def _copies(texts: Mapping[Path, str], folder: Path) -> Iterator[tuple[Path, Path]]:
    """Those of the last command go, since setup's may hold more than the next command may see."""
    remove(folder)
    for number, (file, text) in enumerate(texts.items()):
        folder.mkdir(parents=True, exist_ok=True)
        (copy := folder / str(number)).write_bytes(os.fsencode(text))
        yield file, copy
