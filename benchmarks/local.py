"""A 4-seat debate on a local model, beside the released code and beside llama.cpp's own server.

One real debate is recorded. Its calls are then replayed on each of the three, in the same order and overlap, and each
reply is held to the length that it had, so that all three write the same number of tokens. Loading is not timed.
"""

import asyncio
import io
import json
import os
import shutil
import socket
import subprocess
import sys
import tarfile
import time
from pathlib import Path
from unittest.mock import patch

import httpx2

from benchmarks.bench import CHECKOUT
from benchmarks.figure import Figure
from plenum.core import run_debate
from plenum.core.models.chat_wire import chat_messages
from plenum.core.models.local import hub
from plenum.core.models.local.model import Local
from plenum.core.models.local.runtime import Runtime
from plenum.core.models.local.source import Repository
from plenum.core.models.protocol import Request

RELEASED = "de3166c"
MODEL = Repository("HuggingFaceTB/SmolLM2-135M-Instruct")
SEATS = ("security", "cost", "simplicity", "performance")
ROUNDS = 2


def measure():
    weights = hub.fetched(MODEL, lambda _: None)
    calls = recorded(weights)
    Path("calls.json").write_text(json.dumps(calls), encoding="utf-8")
    archive = subprocess.run(["git", "archive", RELEASED, "core"], cwd=CHECKOUT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall("released/plenum", filter="data")
    now, before = in_a_process(weights, CHECKOUT), in_a_process(weights, Path("released").absolute())
    figures = [
        Figure(
            f"a local debate's speed / that at {RELEASED}",
            before["seconds"] / now["seconds"],
            1.5,
            f"{len(calls)} calls: {described(now)}, against {described(before)}",
            at_least=True,
        )
    ]
    if not (program := shutil.which("llama-server")):
        print("  The comparison with llama.cpp's own server is skipped: llama-server is not on the PATH.")
        return figures
    served = asyncio.run(on_the_server(program, weights, calls, now["bodies"]))
    name = "a local debate's time / llama-server's, a slot for each seat"
    return [*figures, Figure(name, now["seconds"] / served["seconds"], 1.15, f"the server: {described(served)}")]


def described(result):
    return f"{result['seconds']:.0f} s to read {result['read']} tokens and write {result['written']}"


def recorded(weights):
    """Each call that was answered, with its reply's length and the calls that had ended before it began."""
    calls, reply = [], Local.reply

    async def recording(model, request, show):
        after = len(calls)
        answer = await reply(model, request, show)
        calls.append({"request": request.model_dump(), "after": after, "tokens": answer.usage.output_tokens})
        return answer

    with patch.object(Local, "reply", recording):
        framing = CHECKOUT / "sample_decisions" / "data-storage.md"
        result = run_debate(framing, model=f"local:{weights}", perspectives=",".join(SEATS), rounds=ROUNDS)
    assert result["meter"]["voted"] == len(SEATS), result
    return calls


async def replayed(calls, send):
    """`send` takes a call's number, and gives the tokens that were read and written for it."""
    tasks = []

    async def in_turn(number):
        await asyncio.gather(*tasks[: calls[number]["after"]])
        return await send(number)

    start = time.perf_counter()
    tasks += [asyncio.create_task(in_turn(number)) for number in range(len(calls))]
    read, written = map(sum, zip(*await asyncio.gather(*tasks), strict=True))
    assert written == sum(call["tokens"] for call in calls), "A reply was not held to its length."
    return {"seconds": time.perf_counter() - start, "read": read, "written": written}


def in_a_process(weights, code):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(code), str(CHECKOUT)])}
    command = [sys.executable, "-m", "benchmarks.local", weights]
    result = json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)
    assert Path(result["code"]).is_relative_to(code), f"{result['code']} ran, and not the code in {code}."
    return result


async def on_the_provider(weights, calls):
    model, generate, bodies = Local(weights), Runtime.generate, {}

    def held(runtime, body, take):
        number = number_of(body)
        # A grammar that starts again where it would end costs the same to sample, and only the cap stops it.
        root, rules = body["grammar"].split("\n", 1)
        body = body | {"grammar": f"{root} root\n{rules}", "max_tokens": calls[number]["tokens"], "seed": number}
        bodies[number] = {key: value for key, value in body.items() if key != "id_slot"}
        generate(runtime, body, take)

    def number_of(body):
        text = body["messages"][-1]["content"]
        return next(n for n in sorted(running) if n not in bodies and text.startswith(words(calls[n]["request"])))

    async def send(number):
        running.add(number)
        usage = (await model.reply(Request.model_validate(calls[number]["request"]), lambda _: None)).usage
        return usage.input_tokens, usage.output_tokens

    running = set()
    await model.open(lambda _: None)
    try:
        with patch.object(Runtime, "generate", held):
            result = await replayed(calls, send)
    finally:
        await model.close()
    return result | {"bodies": [bodies[n] for n in range(len(calls))], "code": sys.modules[Local.__module__].__file__}


def words(request):
    return chat_messages(Request.model_validate(request))[-1]["content"]


async def on_the_server(program, weights, calls, bodies):
    """It is sent the very bodies that Plenum gave its own llama.cpp, and keeps its defaults but for the slots."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    slots = len(SEATS) + 1
    flags = {"--model": weights, "--host": "127.0.0.1", "--port": port, "--parallel": slots, "--ctx-size": slots * 8192}
    command = [program, *(str(word) for flag in flags.items() for word in flag)]

    async def send(number):
        body = bodies[number] | {"stream": False, "stream_options": None}
        timings = (await client.post("/v1/chat/completions", json=body)).raise_for_status().json()["timings"]
        return timings["prompt_n"], timings["predicted_n"]

    async def ready():
        try:
            return (await client.get("/health")).is_success
        except httpx2.TransportError:
            return False

    # The server drops a connection that has been idle, so none is kept.
    settings = {"timeout": None, "trust_env": False, "limits": httpx2.Limits(max_keepalive_connections=0)}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            async with httpx2.AsyncClient(base_url=f"http://127.0.0.1:{port}", **settings) as client:
                while not await ready():
                    assert server.poll() is None, "llama-server ended before it was ready."
                    await asyncio.sleep(0.1)
                return await replayed(calls, send)
        finally:
            server.kill()


if __name__ == "__main__":
    to_replay = json.loads(Path("calls.json").read_text(encoding="utf-8"))
    print(json.dumps(asyncio.run(on_the_provider(Path(sys.argv[1]), to_replay))))
