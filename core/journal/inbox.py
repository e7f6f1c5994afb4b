"""Lines for a run that another process drives.

Each line is a file. Whoever renames it first has it, so it is carried out by the driver or taken back, never both.
"""

import contextlib
import time
import uuid
from asyncio import Task
from collections.abc import Callable
from functools import partial
from pathlib import Path

from plenum.core.errors import BadInput, CannotRun, PlenumError
from plenum.core.values import Frozen

POLL_SECONDS = 0.1
PATIENCE_SECONDS = 10


class _Mail(Frozen):
    text: str
    by: str = ""
    refused: bool = False


class Inbox:
    def __init__(self, folder: Path, run: str) -> None:
        self._folder, self._run = folder / "inbox" / run, run

    def send(self, line: str, by: str, driven: Callable[[], bool]) -> str | None:
        """The driver's answer, or None if it has let go of the run and the line is still to be said."""
        self._folder.mkdir(parents=True, exist_ok=True)
        file, deadline = self._folder / f"{time.time_ns()}-{uuid.uuid4().hex}.line", time.monotonic() + PATIENCE_SECONDS
        _write(file, _Mail(text=line, by=by))
        try:
            while not file.with_suffix(".answer").exists() and time.monotonic() < deadline and driven():
                time.sleep(POLL_SECONDS / 2)
                if file.with_suffix(".busy").exists():
                    deadline = time.monotonic() + PATIENCE_SECONDS
        finally:
            taken_back = _claim(file, ".withdrawn") is not None
        if answer := _claim(file.with_suffix(".answer"), ".read"):
            if answer.refused:
                raise BadInput(answer.text)
            return answer.text
        if taken_back and time.monotonic() < deadline:
            return None
        fate = "Nothing was changed" if taken_back else f'See with "plenum show {self._run}" whether the line arrived'
        how = "is open in another Plenum, which does not answer" if driven() else "was closed before it answered"
        raise CannotRun(f"Run {self._run} {how}. {fate}.")

    def answer(self, say: Callable[[str, str], str | Task[str]]) -> None:
        """Hands each line that waits, and its author, to `say`. One whose sender gave up long ago is dropped.

        If `say` gives a task, the sender waits for as long as that takes.
        """
        for file in sorted(self._folder.glob("*.line")):
            fresh = time.time_ns() - int(file.name.partition("-")[0]) < 2e9 * PATIENCE_SECONDS
            if (line := _claim(file, ".taken")) and fresh:
                try:
                    said = say(line.text, line.by)
                except PlenumError as error:
                    _reply(file, str(error), refused=True)
                    continue
                if isinstance(said, str):
                    _reply(file, said)
                else:
                    said.add_done_callback(partial(_reply_when_done, file))
                    with contextlib.suppress(OSError):
                        file.with_suffix(".busy").touch()


def _reply_when_done(file: Path, said: Task[str]) -> None:
    if said.cancelled():
        _reply(file, "The reading was stopped where the run is open. Nothing was changed.", refused=True)
    else:
        _reply(file, str(said.exception() or said.result()), refused=bool(said.exception()))


def _reply(file: Path, text: str, refused: bool = False) -> None:
    with contextlib.suppress(OSError):
        _write(file.with_suffix(".answer"), _Mail(text=text, refused=refused))
        file.with_suffix(".busy").unlink(missing_ok=True)


def _write(file: Path, mail: _Mail) -> None:
    file.with_suffix(".part").write_text(mail.model_dump_json(), encoding="utf-8")
    file.with_suffix(".part").replace(file)


def _claim(file: Path, suffix: str) -> _Mail | None:
    try:
        mine = file.replace(file.with_suffix(suffix))
        mail = _Mail.model_validate_json(mine.read_bytes())
        mine.unlink()
    except (OSError, ValueError):
        return None
    return mail
