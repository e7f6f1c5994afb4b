import asyncio
import json
import socket
import sys

import pytest

from plenum.core.errors import CannotRun
from plenum.core.models.protocol import Message, ModelError, ToolResult
from tests.core.models.asking import BALLOT, READ_FILE, asking, ignore, opened

ECHO = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())"


def running(code, *arguments, **settings):
    return opened("cmd:mine", programs={"mine": {"command": [sys.executable, "-c", code, *arguments]}}, **settings)


def printing(text):
    return running("import sys; print(sys.argv[1])", text)


async def test_the_prompt_and_schema_go_to_stdin_and_the_reply_streams_from_stdout():
    shown = []
    async with running(ECHO) as program:
        reply = await program.reply(asking("Zürich 東京 🙂 " * 20_000, reply_schema=BALLOT), shown.append)
    assert reply.text.startswith("You sit at a table.")
    assert reply.text.count("Zürich 東京 🙂") == 20_000
    assert json.dumps(BALLOT, separators=(",", ":")) in reply.text
    assert "".join(delta.text for delta in shown).strip() == reply.text
    assert reply.usage.input_tokens > 50_000


async def test_arguments_meet_no_shell_and_the_program_starts_in_an_empty_folder(tmp_path):
    (tmp_path / "mine.txt").touch()
    async with running("import os, sys; print(sys.argv[1], os.listdir())", "$HOME; *") as program:
        assert (await program.reply(asking("x" * 500_000), ignore)).text == "$HOME; * []"


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        ('Here it is:\n```json\n{"ranking": ["B"]}\n```\nDone.', '{"ranking": ["B"]}'),
        ('<think>Hm {</think>\n\x1b[1m{"ranking": ["B"]}\x1b[0m', '{"ranking": ["B"]}'),
        ("I approve of B.", None),
        ('```\n{"ranking": ["A"]}\n```\nor\n```\n{"ranking": ["B"]}\n```', None),
    ],
)
async def test_json_is_unwrapped_but_never_guessed(printed, read):
    async with printing(printed) as program:
        assert (await program.reply(asking(reply_schema=BALLOT), ignore)).text == (read or printed)


async def test_a_tool_is_called_in_words_and_its_result_comes_back_in_words():
    request = asking(tools=(READ_FILE,))
    async with printing('{"tool": "read_file", "input": {"path": "a.py"}}') as program:
        reply = await program.reply(request, ignore)
    assert (reply.stop, reply.calls[0].name, reply.calls[0].input) == ("tool_use", "read_file", {"path": "a.py"})
    result = Message(role="user", parts=(ToolResult(id=reply.calls[0].id, text="No such file", error=True),))
    history = (*request.messages, Message(role="assistant", parts=reply.parts), result)
    async with running(ECHO) as program:
        seen = (await program.reply(request.model_copy(update={"messages": history}), ignore)).text
    assert "- read_file: Read a file." in seen
    assert "Error from read_file:\nNo such file" in seen


async def test_with_tools_and_a_schema_the_answer_is_the_reply():
    async with printing('{"answer": {"ranking": ["B"]}}') as program:
        reply = await program.reply(asking(tools=(READ_FILE,), reply_schema=BALLOT), ignore)
    assert (reply.stop, json.loads(reply.text)) == ("finished", {"ranking": ["B"]})


@pytest.mark.parametrize(
    ("code", "timeout", "words"),
    [
        ("import os, sys; sys.exit('Bad key ' + os.environ['MY_KEY'])", 60, r"exited with 1 \(Bad key \[key\]\)"),
        ("while True: print('x' * 9999)", 60, "more than 1 MB"),
        ("import time; time.sleep(60)", 0.2, "timed out after 0.2 s of silence"),
    ],
)
async def test_a_program_that_fails_says_how(monkeypatch, code, timeout, words):
    monkeypatch.setenv("MY_KEY", "a-long-secret")
    async with running(code, timeout=timeout) as program:
        with pytest.raises(ModelError, match=words):
            await program.reply(asking(), ignore)


async def test_a_program_that_is_missing_stops_the_run_before_any_call():
    with pytest.raises(CannotRun, match="each argument as an item"):
        async with opened("cmd:mine", programs={"mine": {"command": ["no-such-program --print"]}}):
            pass


@pytest.mark.skipif(sys.platform == "win32", reason="process groups are POSIX")
@pytest.mark.parametrize("cancelled", [True, False])
async def test_its_children_end_with_the_call(cancelled):
    code = """
import os, socket, sys, time
held = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
if os.fork():
    print("started", flush=True)
    if sys.argv[2] == "False":
        sys.exit()
time.sleep(60)
"""
    started = asyncio.Event()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        async with running(code, str(listener.getsockname()[1]), str(cancelled)) as program:
            call = asyncio.create_task(program.reply(asking(), lambda _: started.set()))
            await started.wait()
            if cancelled:
                call.cancel()
            await asyncio.wait([call])
        assert call.cancelled() if cancelled else call.result().text == "started"
        with listener.accept()[0] as held:
            held.settimeout(10)
            assert held.recv(1) == b""
