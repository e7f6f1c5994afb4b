"""A program that plays a seat: the prompt on its stdin, the reply on its stdout, and no shell."""

import asyncio
import codecs
import contextlib
import os
import re
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from plenum.core.errors import CannotRun
from plenum.core.models.chat_wire import as_thinking, chat_messages
from plenum.core.models.coding_clis import STOCK, ClaudeEvents, environment, stock_name
from plenum.core.models.failures import quoted
from plenum.core.models.prompted import estimated, in_words, prompt, understood
from plenum.core.models.protocol import Capacity, Delta, ModelError, Reply, Request, Text
from plenum.core.settings.model import Program

LONGEST_SECONDS = 600
LARGEST_BYTES = 1_000_000
BYTES_OF_EVENT_FOR_ONE_OF_TEXT = 50
COMPLAINT_BYTES = 2000
DRAIN_SECONDS = 1
SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD")
SIGNED_OUT = re.compile(r"not (logged|signed) in|/login|auth method|401|unauthori[sz]ed|authenticat", re.IGNORECASE)
COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def located(program: Program) -> Path | None:
    found = shutil.which(os.path.expanduser(program.command[0]))  # noqa: PTH111 (an unknown ~user is just not found)
    return Path(found).absolute() if found else None


def not_found(name: str, program: Program) -> str:
    if program == STOCK.get(name):
        return f'"{name}" is not on the PATH. Install it, or choose another --model.'
    return (
        f'"{program.command[0]}" is not an executable on the PATH. Install it, or correct `programs.{name}.command` '
        "in your config file: a list, with each argument as an item."
    )


class Command:
    _executable: Path

    def __init__(self, name: str, program: Program, timeout: float) -> None:
        self._name, self._program, self._timeout = name, program, timeout

    async def open(self, report: Callable[[str], None]) -> Capacity:
        if not (executable := located(self._program)):
            raise CannotRun(not_found(self._name, self._program))
        self._executable = executable
        return Capacity(self._program.context_tokens)

    async def reply(self, request: Request, show: Callable[[Delta], None]) -> Reply:
        asked = _transcript(in_words(request))
        show = as_thinking(show) if request.tools else show
        streams = stock_name(self._program) == "claude" and "stream-json" in self._program.command
        events = ClaudeEvents(show) if streams else None
        if events:
            output = _Output(events.take, LARGEST_BYTES * BYTES_OF_EVENT_FOR_ONE_OF_TEXT)
        else:
            output = _Output(lambda text: show(Delta("text", text)), LARGEST_BYTES)
        # An empty folder, since a coding agent reads the settings of the one that it starts in, and may edit it.
        with tempfile.TemporaryDirectory(prefix="plenum-seat-", ignore_cleanup_errors=True) as folder:
            code = await self._run(asked, folder, output)
        text = COLOUR.sub("", "".join(output.pieces)).strip()
        if events:
            events.take("\n")
        if result := events and events.result:
            text, code = str(result.get("result") or ""), code or int(bool(result.get("is_error")))
        if output.overflowed:
            raise ModelError(f"cmd:{self._name} wrote more than 1 MB. Set it to print its reply and nothing else.")
        if code:
            complaint = "" if result else COLOUR.sub("", output.complaint.decode("utf-8", "replace")).strip()
            raise self._failure(code, complaint or text)
        usage = (events and events.usage) or estimated(asked, text)
        return understood(Reply(parts=(Text(text=text),) if text else (), stop="finished", usage=usage), request)

    def _failure(self, code: int, complaint: str) -> ModelError | CannotRun:
        secrets = tuple(value for name, value in os.environ.items() if SECRET_NAME.search(name))
        said = quoted(" ".join(complaint.splitlines()[-3:]), secrets)
        if (name := stock_name(self._program)) and SIGNED_OUT.search(said):
            return CannotRun(f'cmd:{self._name} is not signed in ({said}). Run "{name}" once to sign in, then resume.')
        return ModelError(
            f"cmd:{self._name} exited with {code} ({said}). "
            "Run it by hand to check its arguments and that it is signed in."
        )

    async def close(self) -> None:
        """Each call's process ends with that call."""

    async def _run(self, asked: str, folder: str, output: "_Output") -> int | None:
        loop = asyncio.get_running_loop()
        try:
            process, _ = await loop.subprocess_exec(
                lambda: output,
                self._executable,
                *self._program.command[1:],
                cwd=folder,
                env=environment(self._program),
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise CannotRun(f"cmd:{self._name} did not start ({error}). Check its `command` in your config.") from None
        try:
            stdin = process.get_pipe_transport(0)
            assert isinstance(stdin, asyncio.WriteTransport)
            stdin.write(asked.encode("utf-8", "replace"))
            stdin.write_eof()
            await self._wait(output)
        finally:
            _end_group(process)
            # What it wrote last may still be in the pipe, which closes once the whole group is gone.
            try:
                await asyncio.wait([output.drained], timeout=DRAIN_SECONDS)
            finally:
                process.close()
        return process.get_returncode()

    async def _wait(self, output: "_Output") -> None:
        loop = asyncio.get_running_loop()
        limit = max(LONGEST_SECONDS, self._timeout)
        # The coding agents say nothing while they think, or until they are done.
        silence = limit if stock_name(self._program) else self._timeout
        output.heard = started = loop.time()
        while not output.ended.done():
            if (left := min(output.heard + silence, started + limit) - loop.time()) <= 0:
                why = f"{limit:g} s" if loop.time() >= started + limit else f"{self._timeout:g} s of silence"
                raise ModelError(
                    f"cmd:{self._name} timed out after {why}. Check that it asks no questions, "
                    "or raise `timeout` in the config."
                )
            await asyncio.wait([output.ended], timeout=left)


class _Output(asyncio.SubprocessProtocol):
    """Unlike `Process.wait`, this sees the program end even while a child of it holds the pipes open."""

    def __init__(self, take: Callable[[str], None], largest: int) -> None:
        self._loop, self._take, self._largest = asyncio.get_running_loop(), take, largest
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
        self._size = 0
        self.ended: asyncio.Future[None] = self._loop.create_future()
        self.drained: asyncio.Future[None] = self._loop.create_future()
        self.heard = self._loop.time()
        self.pieces: list[str] = []
        self.complaint = b""

    @property
    def overflowed(self) -> bool:
        return self._size > self._largest

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self.heard = self._loop.time()
        if fd == 2:
            self.complaint = (self.complaint + data)[-COMPLAINT_BYTES:]
            return
        self._size += len(data)
        if self.overflowed:
            self.process_exited()
        elif text := self._decoder.decode(data):
            self.pieces.append(text)
            self._take(text)

    def process_exited(self) -> None:
        if not self.ended.done():
            self.ended.set_result(None)

    def connection_lost(self, exc: Exception | None) -> None:
        self.drained.set_result(None)


def _end_group(process: asyncio.SubprocessTransport) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.get_pid(), signal.SIGKILL)


def _transcript(request: Request) -> str:
    messages = chat_messages(request)
    system = messages.pop(0)["content"] if messages and messages[0]["role"] == "system" else ""
    turns = "\n\n".join(f"<{message['role']}>\n{message['content']}\n</{message['role']}>" for message in messages)
    return prompt("transcript").substitute(system=system, messages=turns).strip() + "\n"
