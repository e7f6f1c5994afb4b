"""Checks an installed Plenum from outside the checkout: `python -m tests.installed VENV`. CI runs it."""

import json
import os
import pty
import select
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.service import Service

PACKAGED = ("core", "tui", "styles", "sample_decisions")
NO_NETWORK = (["unshare", "-rn"], ["bwrap", "--dev-bind", "/", "/", "--unshare-net"])
# Runs a script, and ends it at any attempt to use the network, even one whose failure it would have caught.
WATCHED = """
import os, runpy, sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        os.write(2, f"It used the network: {event}".encode())
        os._exit(9)
sys.addaudithook(refuse)
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def works(command):
    return shutil.which(command[0]) and subprocess.run([*command, "true"], capture_output=True).returncode == 0


def play_recording(venv, folder):
    """On a terminal, from its first scene to its last, with no key and no network."""
    cut_off = next(filter(works, NO_NETWORK), [])
    env = {"PATH": os.environ["PATH"], "PLENUM_HOME": f"{folder}/home", "HOME": folder}
    env |= {"TERM": "xterm-256color", "COLUMNS": "100", "LINES": "28", "PYTHONUTF8": "1"}
    plenum = [venv / "bin" / "python", "-c", WATCHED, venv / "bin" / "plenum"]
    terminal, its_end = pty.openpty()
    ends = {"stdin": its_end, "stdout": its_end, "stderr": its_end}
    player = subprocess.Popen([*cut_off, *plenum, "replay", "sample", "--speed", "30"], cwd=folder, env=env, **ends)
    shown, deadline, left = b"", time.monotonic() + 90, False
    try:
        while player.poll() is None and time.monotonic() < deadline:
            if select.select([terminal], [], [], 0.1)[0]:
                shown += os.read(terminal, 1 << 16)
            if not left and b"YOUR QUESTION?" in shown:
                left = os.write(terminal, b"q")
        assert left and player.poll() == 0, shown[-2000:].decode(errors="replace")
    finally:
        player.kill()
    assert b"A language model wrote" in shown and b"As amended" in shown
    print(f"Played the recording with no network ({cut_off[0] if cut_off else 'sockets refused in the process'})")


def main(venv):
    (packages,) = venv.glob("lib/*/site-packages")
    assert not [name for name in PACKAGED if (packages / name).exists()]
    tracked = subprocess.check_output(
        ["git", "ls-tree", "-r", "--name-only", "HEAD", *PACKAGED], text=True
    ).splitlines()
    missing = [name for name in tracked if not (packages / "plenum" / name).exists()]
    assert not missing, f"Not packaged: {missing}"
    with tempfile.TemporaryDirectory() as folder, Service() as service:
        env = {"PATH": os.environ["PATH"], "PLENUM_HOME": f"{folder}/home", **service.env}
        command = [venv / "bin" / "plenum", "debate", "sample_decisions/checkout-latency.md", "--rounds", "2", "--json"]
        result = json.loads(subprocess.check_output(command, cwd=folder, env=env, stderr=subprocess.DEVNULL))
        assert result["status"] == "decided" and Path(folder, result["record"]).is_file()
    with tempfile.TemporaryDirectory() as folder:
        play_recording(venv, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
