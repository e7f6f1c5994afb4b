"""Confines a command to its worktree and a temp folder, where the machine can."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class View:
    """The files as a command sees them. All else can be read and not written. No path here goes through a link."""

    writable: frozenset[Path]
    hidden: frozenset[Path] = frozenset()
    shown: frozenset[Path] = frozenset()
    """Readable, though inside a hidden folder."""
    links: Mapping[Path, Path] = field(default_factory=dict)
    """Made inside hidden folders."""
    replaced: Mapping[Path, Path] = field(default_factory=dict)
    """Files with keys in them, and a copy of each without."""
    sealed: frozenset[Path] = frozenset()
    """Hidden folders that refuse a write. The others take it, and forget it when the command ends."""

    def layers(self) -> list[Path]:
        """From the outside in, since the nearest folder above a file decides."""
        return sorted(self.hidden | self.shown | self.writable)


@dataclass(frozen=True)
class Sandbox:
    name: str | None
    """None where there is none."""
    detail: str
    """Its program, or why there is none."""

    def around(self, view: View, network: bool) -> list[str]:
        """The words that go before a command."""
        if self.name == "bubblewrap":
            return [self.detail, *map(str, _bubblewrap(view, network)), "--"]
        if self.name == "sandbox-exec":
            return [self.detail, "-p", "".join(_seatbelt(view, network))]
        return []


def _bubblewrap(view: View, network: bool) -> Iterator[str | Path]:
    yield from ("--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc")
    for path in view.layers():
        if path in view.writable:
            yield from ("--bind", path, path)
        else:
            yield from ("--tmpfs", path) if path in view.hidden else ("--ro-bind-try", path, path)
    for link, target in view.links.items():
        yield from ("--symlink", target, link)
    for file, copy in view.replaced.items():
        yield from ("--ro-bind", copy, file)
    for folder in view.sealed:
        yield from ("--remount-ro", folder)
    yield from ("--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL", "--die-with-parent")
    if not network:
        yield "--unshare-net"


def _seatbelt(view: View, network: bool) -> Iterator[str]:
    """The last rule that matches decides. Only contents are denied, since a path is resolved through its parents."""
    yield from ("(version 1)", "(allow default)", "(deny file-write*)", '(allow file-write* (subpath "/dev"))')
    for path in view.layers():
        hidden = path in view.hidden and path not in view.writable
        yield f"({'deny' if hidden else 'allow'} file-read-data (subpath {_quoted(path)}))"
        if path in view.writable:
            yield f"(allow file-write* (subpath {_quoted(path)}))"
    # Nothing can take a file's place here.
    yield from (f"(deny file-read-data (literal {_quoted(file)}))" for file in view.replaced)
    if not network:
        yield "(deny network*)"


def find_sandbox() -> Sandbox:
    name, program = ("sandbox-exec",) * 2 if sys.platform == "darwin" else ("bubblewrap", "bwrap")
    if not (path := shutil.which(program)):
        return Sandbox(None, f"{name} is not installed")
    return _tried(Sandbox(name, path))


@cache
def _tried(sandbox: Sandbox) -> Sandbox:
    """It may be installed and yet be refused its namespaces, as in most containers."""
    with tempfile.TemporaryDirectory(prefix="plenum-") as folder:
        words = [*sandbox.around(View(frozenset([Path(folder).resolve()])), network=False), "sh", "-c", ":"]
        try:
            done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, timeout=10, check=False)
        except (OSError, subprocess.TimeoutExpired) as error:
            return Sandbox(None, f"{sandbox.name} does not start ({error})")
    said = " ".join(done.stderr.decode("utf-8", "replace").split())[:200]
    return Sandbox(None, f"{sandbox.name} does not work here ({said})") if done.returncode else sandbox


def _quoted(path: Path) -> str:
    return json.dumps(str(path), ensure_ascii=False)
