"""Redirection, signals and job control, under a real shell on a pseudo-terminal."""

import os
import re
import select
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

pty = pytest.importorskip("pty")
pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
MAIN = "import os; open('pid', 'w').write(str(os.getpid())); from plenum.tui.cli import main; main()"
DEBATE = shlex.join([sys.executable, "-c", MAIN, "debate", "Which database should hold our events?"])
SHELL = (
    "import fcntl, os, termios; os.setsid(); fcntl.ioctl(0, termios.TIOCSCTTY, 0); os.dup2(0, 1); os.dup2(0, 2);"
    "os.execvp('bash', ['bash', '--norc', '--noediting', '-i'])"
)
LEAVES_SCREEN = "\x1b[?1049l"


class Terminal:
    def __init__(self):
        self.master, slave = pty.openpty()
        env = os.environ | {"TERM": "xterm-256color", "COLUMNS": "120", "LINES": "36", "HISTFILE": os.devnull}
        self.shell = subprocess.Popen([sys.executable, "-c", SHELL], stdin=slave, env=env)
        os.close(slave)

    def type(self, keys, awaited):
        os.write(self.master, keys.encode())
        output, deadline = b"", time.monotonic() + 40
        while not re.search(awaited.encode(), output):
            assert time.monotonic() < deadline, output[-2000:]
            if select.select([self.master], [], [], 0.05)[0]:
                output += os.read(self.master, 1 << 16)
        return output.decode(errors="replace")


@pytest.fixture
def terminal(scripted):
    made = Terminal()
    yield made
    os.close(made.master)
    made.shell.kill()
    made.shell.wait()


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_the_screen_shows_with_stderr_in_a_file_and_a_signal_restores_the_terminal(terminal, plenum, name):
    terminal.type(f"stty -g >before; {DEBATE} 2>err.txt; code=$?; stty -g >after; echo code=$code\n", "Next: frame")
    terminal.type(" ", "Next: positions")
    os.kill(int(Path("pid").read_text()), number := getattr(signal, name))
    output = terminal.type("", r"code=\d+\s")
    assert f"code={128 + number}" in output and LEAVES_SCREEN in output
    assert Path("before").read_text() == Path("after").read_text()
    remarks = Path("err.txt").read_text()
    assert "plenum resume" in remarks and "\x1b" not in remarks
    assert plenum("show", "--json").json["usage"]["calls"] == 1


def test_ctrl_z_gives_the_shell_back_and_fg_redraws(terminal):
    terminal.type(f"{DEBATE}\n", "Next: frame")
    assert LEAVES_SCREEN in terminal.type("\x1a", "Stopped")
    terminal.type("fg; echo code=$?\n", "Next: frame")
    assert "code=0" in terminal.type("q", r"code=\d+\s")
