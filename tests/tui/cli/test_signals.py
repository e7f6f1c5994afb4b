import signal
import threading
from pathlib import Path

from tests.support.table import FRAMING, spawn


def test_sigterm_with_no_screen_exits_143_and_says_how_to_resume(claude):
    asked, ended = threading.Event(), threading.Event()

    def answer(call):
        asked.set()
        ended.wait(60)

    claude.answer = answer
    Path("framing.md").write_text(FRAMING, encoding="utf-8")
    process = spawn("debate", "framing.md", "--json")
    asked.wait(60)
    process.send_signal(signal.SIGTERM)
    _, errors = process.communicate()
    ended.set()
    assert process.returncode == 143 and "plenum resume" in errors
