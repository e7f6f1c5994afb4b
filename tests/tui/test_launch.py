"""The screen as the command opens it, on a real pseudo-terminal."""

import os
import re
import select
import subprocess
import sys
import time

import pytest

pty = pytest.importorskip("pty")


def on_a_terminal(arguments, script, **env):
    """Waits for each text of the script and then types its keys. Gives the exit code and all that was painted."""
    master, slave = pty.openpty()
    command = [sys.executable, "-c", "from plenum.tui.cli import main; main()", *arguments]
    env = os.environ | {"TERM": "xterm-256color", "COLUMNS": "120", "LINES": "36"} | env
    output, deadline = b"", time.monotonic() + 60
    with subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, env=env) as child:
        try:
            for awaited, keys in [*script, (None, "")]:
                start = len(output)
                while awaited.encode() not in output[start:] if awaited else child.poll() is None:
                    assert time.monotonic() < deadline, output[-2000:]
                    while select.select([master], [], [], 0.05)[0]:
                        output += os.read(master, 1 << 16)
                os.write(master, keys.encode())
        finally:
            child.kill()
            os.close(master)
            os.close(slave)
    return child.returncode, output.decode()


def test_ctrl_c_exits_130_and_resuming_finds_the_half_typed_line_in_any_locale(scripted):
    question = ["debate", "Which database should hold our events?"]
    code, output = on_a_terminal(
        question, [("Next: frame", " "), ("ClickHouse", "/fact Zürich 東京 🙂"), ("🙂", "\x03")]
    )
    assert code == 130 and "Traceback" not in output
    run = re.search(r"plenum resume (\w+)", output)[1]
    script = [("Next: positions", "/\r"), ("added a fact: Zürich 東京 🙂", "q")]
    code, output = on_a_terminal(["resume", run], script, LANG="C", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert code == 0 and len(scripted.calls) == 1


def test_opening_the_room_imports_no_sdk_and_no_other_screen():
    code = "import sys, plenum.tui.launch, plenum.tui.screens.live; print(*sys.modules)"
    loaded = set(
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    )
    assert "plenum.tui.screens.room" in loaded
    assert not loaded & {"anthropic", "openai", "plenum.tui.screens.home", "plenum.tui.screens.decide"}
