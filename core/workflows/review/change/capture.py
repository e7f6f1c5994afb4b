"""Reads a target into a `Change`, so that the run reviews the same content whatever is checked out later."""

from collections.abc import Mapping

from plenum.core.errors import BadInput
from plenum.core.repository.git import git
from plenum.core.workflows.review.change.generated import generated_among, named_among
from plenum.core.workflows.review.change.hunks import file_changes, whole_file
from plenum.core.workflows.review.change.model import Change, FileChange, Skipped, Version
from plenum.core.workflows.review.change.target import Target
from plenum.core.workflows.review.change.trees import (
    EXECUTABLE,
    PLAIN,
    SECRET,
    Tree,
    Unread,
    checkout_tree,
    commit_tree,
    index_tree,
    read_all,
    shown,
)

SUBJECTS = 20
GENERATED = Unread("generated or vendored; name it to have it reviewed")


def capture(target: Target) -> Change:
    root = target.root
    old, head = commit_tree(root, target.base), commit_tree(root, target.head)
    new = head if target.side == "commit" else index_tree(root) if target.side == "index" else checkout_tree(root)
    changed = sorted(path for path in old.keys() | new.keys() if old.get(path) != new.get(path) and target.covers(path))
    generated = generated_among(target, changed)
    named = named_among(target, changed, generated)
    left_out = generated - named
    changed = [path for path in changed if path not in left_out]
    # What is under review is read first, so that it is the last to be left out by the limit.
    kept = dict.fromkeys([*changed, *(path for path in new if new[path] != head.get(path))])
    after = read_all(root, {path: new[path] for path in kept if path in new}, named)
    before = read_all(root, {path: old[path] for path in changed if path in old}, named)
    # A secret file is still one after `git mv`.
    secrets = {old[path].blob for path, text in before.items() if text == Unread(SECRET)}
    after |= {path: Unread(SECRET) for path in after if new[path].blob in secrets}
    skipped = {path: why for path in changed if (why := _unread(before.get(path), after.get(path)))}
    read = [path for path in changed if path not in skipped]
    lost = any(why.reviewable for why in skipped.values())
    skipped |= dict.fromkeys(sorted(left_out), GENERATED)
    if target.whole:
        files = [whole_file(path, text) for path, text in _texts(after, read).items()]
    else:
        files = _with_modes(file_changes(_texts(before, read), _texts(after, read)), read, old, new)
    # A change to a lock file alone is no mistake, and must not fail a pipeline.
    if not files and (lost or not left_out):
        raise BadInput(_nothing(target, skipped))
    version = Version(
        root=str(root),
        commit=target.head,
        texts=_texts(after, list(after)),
        withheld={shown(path): text.why for path, text in after.items() if isinstance(text, Unread)},
        removed=tuple(shown(path) for path in head if path not in new),
        side=target.side,
    )
    return Change(
        what=shown(target.what),
        base=target.base,
        version=version,
        files=tuple(files),
        skipped=tuple(Skipped(path=shown(path), why=it.why, reviewable=it.reviewable) for path, it in skipped.items()),
        subjects=_subjects(target),
    )


def _unread(before: str | Unread | None, after: str | Unread | None) -> Unread | None:
    """Text that replaces something unreadable is reviewed as a new file."""
    if isinstance(after, Unread):
        return after
    return Unread(f"deleted; {before.why}") if after is None and isinstance(before, Unread) else None


def _texts(contents: Mapping[str, str | Unread], paths: list[str]) -> dict[str, str]:
    return {shown(path): text for path in paths if isinstance(text := contents.get(path), str)}


def _with_modes(files: list[FileChange], paths: list[str], old: Tree, new: Tree) -> list[FileChange]:
    by_path = {file.path: file for file in files}
    for path in paths:
        if path in old and path in new and {old[path].mode, new[path].mode} == {PLAIN, EXECUTABLE}:
            file = by_path.get(shown(path)) or FileChange(path=shown(path), status="modified")
            note = "now executable" if new[path].mode == EXECUTABLE else "no longer executable"
            by_path[file.path] = file.model_copy(update={"note": note})
    return sorted(by_path.values(), key=lambda file: file.path)


def _subjects(target: Target) -> tuple[str, ...]:
    if not target.head or target.whole or target.head == target.base:
        return ()
    span = f"{target.base}..{target.head}" if target.base else target.head
    listed = git(target.root, "rev-list", f"--max-count={SUBJECTS}", "--encoding=UTF-8", "--format=%x00%s", span)
    return tuple(line[1:200] for line in listed.decode("utf-8", "replace").split("\n") if line.startswith("\0"))


def _nothing(target: Target, skipped: Mapping[str, Unread]) -> str:
    if skipped:
        listed = ", ".join(f"{shown(path)} ({unread.why})" for path, unread in list(skipped.items())[:10])
        return f"There is nothing to review in {target.what} but files that cannot be shown to a model: {listed}."
    if target.whole:
        return f"There is nothing to review in {target.what}: it holds no file that git does not ignore."
    if target.side == "index":
        return f"There is nothing to review in {target.what}. Stage a change with git add."
    return f"There is nothing to review: no changes in {target.what}. Name a commit, a range such as A..B, or paths."
