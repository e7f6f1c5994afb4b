"""Confines a command to its worktree and a temp folder, where the machine can."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_KEY_FOLDERS = (".ssh", ".aws", ".gnupg", ".kube", ".config/anthropic", ".config/gh", ".config/gcloud")


@dataclass(frozen=True)
class Sandbox:
    name: str | None
    """None where there is none."""
    detail: str
    """Its program, or why there is none."""

    def around(self, worktree: Path, temp: Path, network: bool) -> list[str]:
        """The words that go before a command."""
        keys = [] if network else [os.path.realpath(Path.home() / name) for name in _KEY_FOLDERS]
        hidden = [folder for folder in keys if os.path.isdir(folder)]  # noqa: PTH112
        writable = [os.path.realpath(worktree), os.path.realpath(temp)]
        if self.name == "bubblewrap":
            words = ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]
            words += [word for folder in hidden for word in ("--tmpfs", folder)]
            words += [word for folder in writable for word in ("--bind", folder, folder)]
            words += ["--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL", "--die-with-parent"]
            return [self.detail, *words, *([] if network else ["--unshare-net"]), "--"]
        if self.name == "sandbox-exec":
            rules = ["(version 1)", "(allow default)", "(deny file-write*)"]
            rules += [f"(allow file-write* (subpath {_quoted(folder)}))" for folder in (*writable, "/dev")]
            rules += [f"(deny file-read* (subpath {_quoted(folder)}))" for folder in hidden]
            return [self.detail, "-p", "".join([*rules, *([] if network else ["(deny network*)"])])]
        return []


def find_sandbox() -> Sandbox:
    name, program = ("sandbox-exec",) * 2 if sys.platform == "darwin" else ("bubblewrap", "bwrap")
    if not (path := shutil.which(program)):
        return Sandbox(None, f"{name} is not installed")
    return _tried(Sandbox(name, path))


@cache
def _tried(sandbox: Sandbox) -> Sandbox:
    """It may be installed and yet be refused its namespaces, as in most containers."""
    with tempfile.TemporaryDirectory(prefix="plenum-") as folder:
        words = [*sandbox.around(Path(folder), Path(folder), network=False), "sh", "-c", ":"]
        try:
            done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, timeout=10, check=False)
        except (OSError, subprocess.TimeoutExpired) as error:
            return Sandbox(None, f"{sandbox.name} does not start ({error})")
    said = " ".join(done.stderr.decode("utf-8", "replace").split())[:200]
    return Sandbox(None, f"{sandbox.name} does not work here ({said})") if done.returncode else sandbox


def _quoted(path: str) -> str:
    return json.dumps(path, ensure_ascii=False)
