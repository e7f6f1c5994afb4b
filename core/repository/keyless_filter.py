"""Lets `git status` and `git diff` work in the sandbox, where the key of a filter that encrypts is hidden.

Outside, each encrypted file is stored beside its plaintext, each under the id of the other. Inside, the filter is a
look-up in that folder, and passes on unchanged what it does not find.
"""

import os
import shlex
from pathlib import Path

from plenum.core.repository.filters import attribute, encrypts
from plenum.core.repository.strict_git import Git

_SCRIPT = """\
given=$(mktemp) && cat > "$given" || exit
twin="${0%/*}/$(git hash-object --no-filters "$given")"
if [ -f "$twin" ]; then cat "$twin"; else cat "$given"; fi
rm -f "$given"
"""


def encrypting_drivers(git: Git) -> set[str]:
    keys = git("config", "--name-only", "--get-regexp", r"^filter\..*\.clean$", ok=(0, 1)).splitlines()
    return {driver for key in keys if encrypts(driver := key.removeprefix("filter.").removesuffix(".clean"))}


def store_twins(git: Git, commit: str, drivers: set[str], support: Path) -> None:
    (folder := support / "twins").mkdir(parents=True, exist_ok=True)
    (folder / "filter.sh").write_text(_SCRIPT, encoding="utf-8")
    (folder / "drivers").write_bytes(os.fsencode("\n".join(sorted(drivers))))
    rows = (row.partition("\t") for row in git.listed("ls-tree", "-r", "-z", commit))
    blobs = {path: about.split()[2] for about, _, path in rows if about.startswith("100")}
    for path, driver in attribute(git, "filter", blobs).items():
        if driver in drivers and not (folder / blobs[path]).exists():
            plain = git.raw("cat-file", "--filters", f"--path={path}", blobs[path])
            plain_id = git("hash-object", "--no-filters", "--stdin", stdin=plain)
            (folder / plain_id).write_bytes(git.raw("cat-file", "blob", blobs[path]))
            (folder / blobs[path]).write_bytes(plain)


def keyless_settings(support: Path) -> dict[str, str]:
    """Git's settings for a command in the sandbox."""
    if not (listed := support / "twins/drivers").exists():
        return {}
    command = shlex.join(["sh", str(support / "twins/filter.sh")]).replace("%", "%%")
    settings = {"filter.{}.clean": command, "filter.{}.smudge": command, "diff.{}.textconv": "cat"}
    drivers = os.fsdecode(listed.read_bytes()).splitlines()
    return {key.format(driver): value for driver in drivers for key, value in settings.items()}
