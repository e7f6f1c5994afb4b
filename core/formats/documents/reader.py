"""Reads documents in a process of their own, so that one that explodes, hangs or crashes a parser costs only itself."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event, Timer

from plenum.core.errors import BadInput, CannotRun
from plenum.core.formats.documents.kinds import Kind
from plenum.core.formats.documents.reading import MOST_SECONDS, SPLIT, damaged
from plenum.core.text.quotes import Source


class Reader:
    """One process serves file after file. It starts with the first, and again after a file that ended it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, path: Path, kind: Kind, name: str) -> Source:
        # -P keeps the modules of the folder that the person is in from being imported.
        command = [sys.executable, "-P", "-m", "plenum.core.formats.documents.worker"]
        process = self._process = self._process or subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        assert process.stdin and process.stdout
        late = Event()

        def stop() -> None:
            late.set()
            process.kill()

        timer = Timer(MOST_SECONDS, stop)
        timer.start()
        try:
            process.stdin.write(json.dumps([str(path.absolute()), kind]).encode() + b"\n")
            process.stdin.flush()
            reply = json.loads(process.stdout.readline())
        except (OSError, ValueError):
            slow = f"This file takes more than {MOST_SECONDS} seconds to read. {SPLIT}"
            reply = {"problem": slow if late.is_set() else damaged().problem, "ended": True}
        finally:
            timer.cancel()
        if reply.get("ended"):
            self.close()
        if "missing" in reply:
            raise CannotRun(f"{path} cannot be read, since {reply['missing']} did not load. Install Plenum again.")
        if "problem" in reply:
            raise BadInput(reply["problem"], str(path))
        return Source(name=name, text=reply["text"], kind=reply["kind"], note=reply["note"])

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()
