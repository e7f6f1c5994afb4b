"""Makes a virtual environment that sees all of the running Python's packages, and takes what is installed next."""

import os
import shlex
import site
import sys
import sysconfig
import venv
from pathlib import Path


def make(folder: Path) -> None:
    venv.create(str(folder), symlinks=True)
    below = [site.getusersitepackages()] * bool(site.ENABLE_USER_SITE) + site.getsitepackages()
    lines = [f"import site; site.addsitedir({path!a})\n" for path in below if Path(path).is_dir()]
    # Last by name, so that what is installed here comes first.
    (next(folder.glob("lib/*/site-packages")) / "~below.pth").write_text("".join(lines), encoding="ascii")
    scripts = [Path(site.getuserbase(), "bin")] * bool(site.ENABLE_USER_SITE)
    scripts += [Path(sysconfig.get_path("scripts")), Path(sys.executable).parent]
    # Always pip, or one further down the PATH would install into its own Python.
    programs = dict.fromkeys(("pip", "pip3"), "-m pip")
    for script in (script for each in dict.fromkeys(scripts) for script in each.glob("*")):
        if script.name not in programs and _runs_on_this_python(script):
            programs[script.name] = shlex.quote(str(script))
    python = shlex.quote(str(folder / "bin" / "python"))
    for name, words in programs.items():
        ours = folder / "bin" / name
        if not ours.exists():
            ours.write_bytes(os.fsencode(f'#!/bin/sh\nexec {python} {words} "$@"\n'))
            ours.chmod(0o755)
    (folder / "ready").touch()


def _runs_on_this_python(script: Path) -> bool:
    try:
        with script.open("rb") as file:
            start = file.read(500)
    except OSError:
        return False
    # Where the path is too long for a first line, installers put it on the second.
    named = b"".join(start.split(b"\n")[:2])
    return start.startswith(b"#!") and os.fsencode(Path(sys.executable).parent / "python") in named


if __name__ == "__main__":
    make(Path(sys.argv[1]))
