"""Signs commits as the user's git config asks, without ever waiting for a passphrase."""

import re
import shlex
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from plenum.core.errors import CannotRun
from plenum.core.repository.git import GitFailed
from plenum.core.repository.strict_git import Git
from plenum.core.settings.places import data_folder

PATIENCE = 60
"""Seconds, which is enough to touch a hardware key."""
_SIGNATURE = re.compile(r"^gpgsig(?:-sha256)? .*\n(?: .*\n)*", re.MULTILINE)


def wants_signatures(git: Git) -> bool:
    return git("config", "--bool", "commit.gpgSign", ok=(0, 1)) == "true"


def is_signed_copy(git: Git, signed: str, plain: str) -> bool:
    without, count = _SIGNATURE.subn("", git("cat-file", "commit", signed), count=1)
    return bool(count) and without == git("cat-file", "commit", plain)


def signed_commit(git: Git, arguments: tuple[str, ...], message: bytes, env: Mapping[str, str]) -> str:
    """`arguments` are those of `git commit-tree`."""
    form = git("config", "gpg.format", ok=(0, 1)) or "openpgp"
    data_folder().mkdir(parents=True, exist_ok=True)
    # Not in the system's temp folder, from which programs may not run.
    with TemporaryDirectory(prefix="signing-", dir=data_folder()) as folder:
        quiet = _gpg_that_never_asks(git, Path(folder)) if form == "openpgp" else ()
        try:
            return git(*quiet, "commit-tree", "-S", *arguments, stdin=message, env=env, unattended=PATIENCE)
        except GitFailed as error:
            unlock = "ssh-add" if form == "ssh" else "echo | gpg --clearsign"
            raise CannotRun(
                f"commit.gpgsign is set, and git could not sign without asking: {' '.join(error.said.split())[-300:]}\n"
                f"Check user.signingkey, and unlock the key in another terminal with: {unlock}\n"
                "Or stop signing in this repository with: git config commit.gpgsign false\nThen resume."
            ) from None


def _gpg_that_never_asks(git: Git, folder: Path) -> tuple[str, ...]:
    """Its agent would draw a prompt over the screen, and git has no setting for gpg's options."""
    named = git("config", "--path", "--get-regexp", r"^gpg\.(openpgp\.)?program$", ok=(0, 1))
    program = named.rpartition("\n")[2].partition(" ")[2] or "gpg"
    if Path(program).name not in ("gpg", "gpg2"):
        return ()
    script = folder / "gpg"
    text = f'#!/bin/sh\nexec {shlex.quote(program)} --batch --pinentry-mode error "$@"\n'
    script.write_text(text, encoding="utf-8", errors="surrogateescape")
    script.chmod(0o700)
    return "-c", f"gpg.openpgp.program={script}"
