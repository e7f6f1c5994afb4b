"""The name under which the person's acts are journaled."""

import contextlib
import getpass
import subprocess

from plenum.core.settings.model import Settings
from plenum.core.text.plain import one_line


def person_name(settings: Settings) -> str:
    return one_line(settings.name or _git_name() or _login_name()) or "chair"


def _git_name() -> str:
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        found = subprocess.run(["git", "config", "user.name"], capture_output=True, timeout=5, check=False)
        return found.stdout.decode(errors="replace").strip()
    return ""


def _login_name() -> str:
    with contextlib.suppress(OSError, KeyError):
        return getpass.getuser()
    return ""
