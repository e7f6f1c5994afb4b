"""Real weights. The model writes well-formed nonsense, so whatever holds here holds by construction."""

import asyncio
import json
import signal
import subprocess
import sys

import jsonschema
import pytest

from plenum.core.models.catalog import Catalog
from plenum.core.models.local import hub
from plenum.core.models.local.runtime import library
from plenum.core.models.local.source import Repository
from plenum.core.models.protocol import ModelError, Text
from plenum.core.settings.model import Settings
from tests.core.models.asking import BALLOT, READ_FILE, asking, ignore, opened

pytestmark = pytest.mark.weights

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
ENDLESS = {"type": "string", "minLength": 30_000}


@pytest.fixture(scope="module")
def local():
    model = Catalog(Settings()).model(f"local:{REPOSITORY}")
    model.capacity = asyncio.run(model.open(ignore))
    yield model
    asyncio.run(model.close())


async def test_the_converted_model_still_knows_what_it_knew(local):
    shown = []
    reply = await local.reply(asking("What is the capital of France?", max_tokens=12), shown.append)
    assert "Paris" in reply.text
    assert "".join(delta.text for delta in shown if delta.kind == "text") == reply.text
    assert (local.capacity.small, local.capacity.context_tokens) == (True, 8192 - 768)


async def test_ten_seats_at_once_each_get_a_reply_and_share_their_prefix(local):
    system = (Text(text="The question is where to keep the data. " * 20),)
    replies = await asyncio.gather(
        *(local.reply(asking(f"You are seat {n}.", system=system, max_tokens=2), ignore) for n in range(10))
    )
    assert all(reply.usage.output_tokens for reply in replies)
    assert sum(reply.usage.cache_read_tokens > 5 * reply.usage.input_tokens for reply in replies) == 9


async def test_a_schema_that_allows_far_more_than_the_cap_still_ends_within_it(local):
    digits = {"type": "string", "maxLength": 900}
    fields = {"digits": {"type": "array", "items": digits, "minItems": 1, "maxItems": 9}}
    schema = {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
    reply = await local.reply(asking("Write out pi to 5000 digits.", reply_schema=schema, max_tokens=90), ignore)
    assert reply.stop == "finished"
    jsonschema.validate(json.loads(reply.text), schema)


async def test_a_tiny_model_calls_a_tool(local):
    reply = await local.reply(asking("Read a.py", tools=(READ_FILE,)), ignore)
    assert (reply.stop, reply.calls[0].name, list(reply.calls[0].input)) == ("tool_use", "read_file", ["path"])


async def test_a_request_past_the_context_is_refused_with_both_sizes(local):
    with pytest.raises(ModelError, match=r"has \d+ tokens, and the local model holds 8192"):
        await local.reply(asking("x y " * 9000), ignore)


async def test_a_cancelled_call_makes_way_for_the_next(local):
    writing = asyncio.Event()
    endless = asking(reply_schema=ENDLESS, max_tokens=8000)
    calls = [
        asyncio.create_task(local.reply(endless, lambda delta: delta.kind == "text" and writing.set()))
        for _ in range(2)
    ]
    await writing.wait()
    for call in calls:
        call.cancel()
    reply = await asyncio.wait_for(local.reply(asking(reply_schema=ENDLESS, max_tokens=3), ignore), 60)
    assert (reply.stop, reply.usage.output_tokens) == ("max_tokens", 3)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_in_the_middle_of_a_reply_ends_the_process_without_a_word(local):
    script = f"""
import asyncio, signal, sys
from plenum.core.models.catalog import Catalog, Settings
from plenum.core.models.protocol import Message, Request, Text
signal.signal(signal.SIGINT, signal.default_int_handler)
async def main():
    model = Catalog(Settings()).model("local:{REPOSITORY}")
    await model.open(lambda _: None)
    messages = (Message(role="user", parts=(Text(text="Go"),)),)
    request = Request(system=(), messages=messages, max_tokens=8000, reply_schema={ENDLESS})
    await model.reply(request, lambda delta: delta.kind == "text" and print(".", end="", flush=True))
try:
    asyncio.run(main())
except KeyboardInterrupt:
    sys.exit(130)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert process.stdout.read(1) == b"."
            process.send_signal(signal.SIGINT)
            out, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (process.returncode, out.strip(b"."), errors) == (130, b"", b"")


async def test_a_real_llama_cpp_server_takes_a_seat_as_an_endpoint(monkeypatch):
    params = library().CommonParams()
    params.model.path = str(hub.fetched(Repository(REPOSITORY), ignore))
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, ["a-key-for-this-test"]
    params.n_ctx, params.verbosity, params.warmup, params.sampling.temp = 2048, -1, False, 0
    params.cpuparams.n_threads, params.cpuparams_batch.n_threads = 1, 2
    server = library().Server(params)
    monkeypatch.setenv("LLAMA_KEY", "a-key-for-this-test")
    endpoints = {"llama": {"url": f"{server.listening_address}/v1", "key_env": "LLAMA_KEY"}}
    async with opened("llama:any", endpoints=endpoints) as model:
        shown = []
        ballot = await model.reply(asking(reply_schema=BALLOT), shown.append)
        call = await model.reply(asking("Read a.py", tools=(READ_FILE,)), ignore)
        one_after_another = [await model.reply(asking(max_tokens=1), ignore) for _ in range(40)]
        assert {reply.usage.output_tokens for reply in one_after_another} == {1}
        with pytest.raises(ModelError, match="too long"):
            await model.reply(asking("x y " * 3000), ignore)
    jsonschema.validate(json.loads(ballot.text), BALLOT)
    assert (len(shown) > 1, model.capacity.context_tokens, call.calls[0].name) == (True, 2048, "read_file")
