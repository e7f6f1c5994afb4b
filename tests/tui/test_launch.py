"""The screen as the command opens it, on a real pseudo-terminal."""

import os
import re
import select
import subprocess
import sys
import time

import pytest

from tests.support.service import Service

pty = pytest.importorskip("pty")


def on_a_terminal(arguments, script, before="", **env):
    """Waits for each text of the script and then types its keys. Gives the exit code and all that was painted."""
    master, slave = pty.openpty()
    command = [sys.executable, "-c", f"{before}\nfrom plenum.tui.cli import main; main()", *arguments]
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


AT_THE_FIRST_FRAME = """
import os, sys, plenum.tui
from textual.drivers.linux_driver import LinuxDriver
def write(self, text):
    if "Help" in text:
        with open(os.environ["LOADED"], "w") as file:
            print(*sys.modules, file=file)
        os._exit(0)
LinuxDriver.write = write
"""
LATER = {
    *("anthropic", "openai", "httpx2", "jinja2", "markdown_it", "charset_normalizer", "pathspec", "numpy", "starlette"),
    *("plenum.core.models.claude", "plenum.core.teamwork.templates", "plenum.core.workflows.plan"),
    *("plenum.tui.screens.decide", "plenum.tui.screens.details", "plenum.tui.screens.model_chooser"),
}


NEITHER = ("filelock", "plenum.core.teamwork")


@pytest.mark.parametrize(
    ("arguments", "screen", "also_later"),
    [
        (["debate", "sample_decisions/data-storage.md"], "room", {"plenum.tui.screens.home", *NEITHER}),
        (
            [],
            "home",
            {*NEITHER, "plenum.core.formats.framing.read", "plenum.tui.screens.room"},
        ),
    ],
)
def test_the_first_frame_waits_for_no_import_that_it_does_not_need(tmp_path, arguments, screen, also_later):
    file = tmp_path / "loaded"
    with Service() as service:
        on_a_terminal(arguments, [], AT_THE_FIRST_FRAME, LOADED=str(file), **service.env)
    loaded = set(file.read_text().split())
    assert f"plenum.tui.screens.{screen}" in loaded
    assert not loaded & (LATER | also_later)
