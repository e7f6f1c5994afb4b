"""The version under review as a commit, so that it can be checked out somewhere else."""

from pathlib import Path
from tempfile import TemporaryDirectory

from plenum.core.repository.files import is_own_output
from plenum.core.repository.filters import attribute, encrypts, explained, why_unusable
from plenum.core.repository.git import GitFailed, commit_of
from plenum.core.repository.git import git as run_git
from plenum.core.repository.strict_git import Git, separated
from plenum.core.text.rewriting import CannotHold, SavedText
from plenum.core.workflows.review.change.model import Version
from plenum.core.workflows.review.change.trees import (
    PLAIN,
    SECRET,
    SUBMODULE,
    Entry,
    Tree,
    checkout_tree,
    commit_tree,
    index_tree,
    read_all,
    shown,
)

_MESSAGE = b"Uncommitted work, as it was reviewed\n"


def commit_of_version(version: Version) -> str:
    """Its own commit, or one on top of it that holds the uncommitted work and that no ref names.

    The same work gives the same commit. Uncommitted secrets stay out of it. Call it as the review starts: a file that
    has changed since goes in with the text that was reviewed, but its exact bytes are no longer known.
    """
    root = Path(version.root)
    head = commit_tree(root, version.commit)
    now = head if version.side == "commit" else index_tree(root) if version.side == "index" else checkout_tree(root)
    with TemporaryDirectory(prefix="plenum-index-") as folder:
        git = Git(root, GIT_INDEX_FILE=str(Path(folder, "index")))
        wanted = _wanted(git, version, head, now)
        removed = set(version.removed)
        gone = [path for path in head if shown(path) in removed]
        if version.commit and not gone and all(entry == head.get(path) for path, entry in wanted.items()):
            return version.commit
        git("read-tree", version.commit or "--empty")
        git("update-index", "--force-remove", "-z", "--stdin", stdin=separated(gone))
        # A file on disk is entered first with its mode, for where git does not trust the disk's, and with its old
        # content, by which git decides whether to leave its line ends alone.
        empty = git("hash-object", "-w", "--stdin")
        old = {path: entry.blob for path, entry in head.items() if entry.mode != SUBMODULE}
        rows = (f"{entry.mode} {entry.blob or old.get(path) or empty}\t{path}" for path, entry in wanted.items())
        git("update-index", "-z", "--index-info", stdin=separated(rows))
        on_disk = separated(path for path, entry in wanted.items() if not entry.blob)
        try:
            git("update-index", "--add", "--replace", "-z", "--stdin", stdin=on_disk)
        except GitFailed as error:
            raise explained(error) from None
        tree = git("write-tree", "--missing-ok")
    if version.commit and tree == git("rev-parse", f"{version.commit}^{{tree}}"):
        return version.commit
    return _commit(git, tree, version.commit)


def _wanted(git: Git, version: Version, head: Tree, now: Tree) -> dict[str, Entry]:
    root, paths = Path(version.root), {shown(path): path for path in (*head, *now)}
    wanted: dict[str, Entry] = {}
    for name, why in version.withheld.items():
        if not why.startswith(SECRET) and (entry := now.get(path := paths.get(name, name))):
            if entry.mode != SUBMODULE or entry.blob:
                wanted[path] = entry
            elif path in head and (commit := commit_of(root / path, "HEAD")):
                wanted[path] = Entry(SUBMODULE, commit)
    texts = {paths.get(name, name): text for name, text in version.texts.items() if not is_own_output(name)}
    found = read_all(root, {path: now[path] for path in texts if path in now}, texts)
    for path, text in texts.items():
        if found.get(path) == text:
            wanted[path] = now[path]
        else:
            blob = git("hash-object", "-w", "--stdin", stdin=_like(root, head.get(path), text))
            wanted[path] = Entry(head[path].mode if path in head else PLAIN, blob)
    drivers = attribute(git, "filter", (path for path, entry in wanted.items() if not entry.blob))
    locked = {driver for driver in set(drivers.values()) if encrypts(driver) and why_unusable(git, driver)}
    return {path: entry for path, entry in wanted.items() if drivers.get(path) not in locked}


def _like(root: Path, committed: Entry | None, text: str) -> bytes:
    """In the encoding and with the line ends of the committed file."""
    try:
        before = run_git(root, "cat-file", "blob", committed.blob) if committed and committed.blob else b""
        return SavedText(before).rewritten(text)
    except (CannotHold, GitFailed):
        return text.encode("utf-8", "replace")


def _commit(git: Git, tree: str, parent: str | None) -> str:
    seconds = git("rev-list", "--timestamp", "--max-count=1", parent).split()[0] if parent else "0"
    values = {"NAME": "Plenum", "EMAIL": "plenum@localhost", "DATE": f"@{seconds} +0000"}
    who = {f"GIT_{role}_{what}": value for role in ("AUTHOR", "COMMITTER") for what, value in values.items()}
    return git("commit-tree", "--no-gpg-sign", *(("-p", parent) if parent else ()), tree, stdin=_MESSAGE, env=who)
