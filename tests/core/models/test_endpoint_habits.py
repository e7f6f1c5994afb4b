"""What real servers send and refuse, as reported in their trackers and those of their clients."""

import asyncio
import json
import re
import threading

import pytest

from plenum.core.errors import CannotRun
from plenum.core.models.protocol import Delta, ModelError, Text, ToolCall, Usage
from tests.core.models.asking import BALLOT, READ_FILE, asking, ignore
from tests.core.models.chat_server import VOTE, ChatServer, after, chunk, piece, seated

A, B, READ = '{"path": "a"}', '{"path": "b"}', "read_file"
FINE = [chunk("stop", content=VOTE)]
WITH_TOOLS = asking(tools=(READ_FILE,), max_tokens=16_000)


@pytest.fixture
def server():
    with ChatServer() as server:
        yield server


def cases(names, table):
    return pytest.mark.parametrize(names, table.values(), ids=table)


async def answered(server, answer, request=None, show=ignore):
    server.answer = lambda body: answer
    async with seated(server) as model:
        return await model.reply(request or asking(reply_schema=BALLOT), show)


@cases(
    ("pieces", "paths"),
    {
        "one index": ([piece(A, READ, index=0, id="x"), piece(B, READ, index=0, id="y")], "ab"),
        "one index, same input": ([piece(A, READ, index=0, id="x"), piece(A, READ, index=0, id="y")], "aa"),
        "one index, in turns": (
            [piece("", READ, index=0, id="x"), piece("", READ, index=0, id="y"), piece(A, id="x"), piece(B, id="y")],
            "ab",
        ),
        "no index or id": ([piece(A, READ), piece(B[:4], READ), piece(B[4:])], "ab"),
        "one id": ([piece(A, READ, index=0, id="x"), piece(B, READ, index=1, id="x")], "ab"),
        "one index and id": ([piece(A, READ, index=0, id="x"), piece(B, READ, index=0, id="x")], "ab"),
        "a new id each time": ([piece(A[:4], READ, index=0, id="x"), piece(A[4:], READ, index=0, id="y")], "a"),
        "name repeated": ([piece(A[:4], READ, index=0, id="x"), piece(A[4:], READ, index=0, id="x")], "a"),
        "name split": ([piece("", "read_", index=0, id="x"), piece(A, "file", index=0)], "a"),
        "name with markup": ([piece(A, "functions.read_file<|channel|>commentary", index=0)], "a"),
        "an object": ([piece({"path": "a"}, READ)], "a"),
        "encoded twice": ([piece(json.dumps(A), READ)], "a"),
        "braces first": ([piece("{}", READ, index=0), piece(A, index=0)], "a"),
        "braces last": ([piece(A, READ, index=0), piece("{}", index=0)], "a"),
        "sent again": ([piece(A, READ, index=0, id="x"), piece(json.dumps(A), READ, index=0, id="x")], "a"),
        "all so far": ([piece(A[:end], READ, index=0) for end in (3, 8, 99)], "a"),
        "a line break": ([piece('{"path": "\n"}', READ)], "\n"),
        "empty": ([piece("", READ, index=0), piece("null", READ, index=1, id="y")], "--"),
        "the older field": ([chunk(function_call={"name": READ, "arguments": A})], "a"),
        "left in the text": ([chunk(content=f'<tool_call>{{"name": "{READ}", "arguments": {A}}}</tool_call>')], "a"),
    },
)
async def test_calls_come_out_whole_and_apart_however_they_are_streamed(server, pieces, paths):
    reply = await answered(server, [*pieces, chunk("stop")], WITH_TOOLS)
    assert [(call.name, call.input.get("path", "-")) for call in reply.calls] == [(READ, path) for path in paths]
    assert len({call.id for call in reply.calls}) == len(paths)


async def test_an_id_that_an_earlier_turn_used_is_replaced(server):
    request = after(WITH_TOOLS, (ToolCall(id="call_0", name=READ, input={}),))
    reply = await answered(server, [piece(A, READ, id="call_0"), chunk("stop")], request)
    assert re.fullmatch("[a-z0-9]{9}", reply.calls[0].id)


def detail(**fields):
    return {"type": "reasoning.text", "index": 0, **fields}


def thinking(text):
    return [{"type": "thinking", "thinking": [{"type": "text", "text": text}]}]


SIGNED = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
SEALED = {"type": "reasoning.encrypted", "index": 0, "data": "abc"}


@cases(
    ("deltas", "back"),
    {
        "DeepSeek": ([{"reasoning_content": word} for word in ("ha", "ha", None)], {"reasoning_content": "haha"}),
        "DeepSeek, no thought": ([{"reasoning_content": ""}], {"reasoning_content": ""}),
        "OpenRouter": (
            [{"reasoning_details": [one]} for one in (detail(text="H"), detail(text="m", signature="s"), SEALED)],
            {"reasoning_details": [detail(text="Hm", signature="s"), SEALED]},
        ),
        "Gemini": ([SIGNED], SIGNED),
        "Mistral": ([{"content": thinking("H")}, {"content": thinking("m")}], {"content": thinking("Hm")}),
    },
)
async def test_what_a_server_attaches_goes_back_to_that_model_alone(server, deltas, back):
    sent = [*(chunk(**delta) for delta in deltas), piece(A, READ, id="x", **SIGNED), chunk("tool_calls")]
    request = after(WITH_TOOLS, (await answered(server, sent, WITH_TOOLS)).parts)
    for name in ("mine:big:7b", "mine:other"):
        async with seated(server, model=name) as model:
            await model.reply(request, ignore)
    call = {"id": "x", "type": "function", "function": {"name": READ, "arguments": A}}
    plain = {"role": "assistant", "content": None, "tool_calls": [call]}
    assert [body["messages"][2] for body in server.bodies[1:]] == [
        plain | back | {"tool_calls": [call | SIGNED]},
        plain,
    ]


@cases(
    "answer",
    {
        "a lone closing tag": [*(chunk(content=letter) for letter in f"Say {{}}.</think>\n\n{VOTE}"), chunk("stop")],
        "both tags": [*(chunk(content=letter) for letter in f"\n<think>{{}}</think>{VOTE}"), chunk("stop")],
        "Gemini's tags": [chunk("STOP", content=f"<thought>Hm</thought>{VOTE}")],
        "parts": [chunk(content=thinking("Hm")), chunk("stop", content=[{"type": "text", "text": VOTE}])],
        "the answer as reasoning": [chunk("stop", content="", reasoning_content=VOTE)],
        "Azure's filter": [{"choices": []}, *FINE, {"choices": [{"finish_reason": None}]}, {"choices": None}],
        "no finish_reason": [chunk(content=VOTE), "data: [DONE]\n\n"],
        "comments": [": keep-alive\n\n", "event: ping\r\ndata:\r\n\r\n", f"data:{json.dumps(FINE[0])}\r\n\r\n"],
        "an event on two lines": ["data: " + json.dumps(FINE[0]).replace(" [{", "\ndata: [{", 1) + "\n\n"],
        "a line separator": [chunk(reasoning="\u2028"), *FINE],
        "the message again": [chunk(content=VOTE), {"choices": [{"message": {"content": VOTE}}]}],
        "not streamed": (200, {"choices": [{"message": {"content": VOTE, "tool_calls": None}}]}),
    },
)
async def test_the_answer_and_nothing_else_is_read_and_shown(server, answer):
    shown = []
    reply = await answered(server, answer, show=shown.append)
    assert (reply.stop, reply.text) == ("finished", VOTE)
    assert "".join(delta.text for delta in shown if delta.kind == "text") == VOTE


@pytest.mark.parametrize("text", ['{"quote": "a </think> b"}', "Strip `</think>` first.", "<"])
async def test_a_tag_that_is_only_spoken_of_stays(server, text):
    assert (await answered(server, [chunk("stop", content=text)])).text == text


async def test_after_one_lone_tag_a_models_thinking_stays_out_of_streamed_prose(server):
    server.answer = lambda body: [chunk(content="Hm."), chunk("stop", content="</think>\nYes.")]
    shown = []
    async with seated(server) as model:
        assert (await model.reply(asking(), ignore)).text == "Yes."
        await model.reply(asking(), shown.append)
    assert [delta.text for delta in shown if delta.kind == "text"] == ["Yes."]


COUNTS = {"prompt_tokens": 50, "completion_tokens": 7}


@cases(
    ("last", "counts"),
    {
        "DeepSeek": ({"usage": COUNTS | {"prompt_cache_hit_tokens": 30}}, (20, 30, 0, 7)),
        "OpenAI": ({"usage": COUNTS | {"prompt_tokens_details": {"cache_write_tokens": 30}}}, (20, 0, 30, 7)),
        "Gemini": ({"usage": COUNTS | {"total_tokens": 157}}, (50, 0, 0, 107)),
        "Groq": ({"x_groq": {"usage": COUNTS}}, (50, 0, 0, 7)),
        "in the choice": ({"choices": [{"usage": COUNTS | {"cached_tokens": 30}}]}, (20, 30, 0, 7)),
    },
)
async def test_tokens_are_counted_wherever_they_are_given(server, last, counts):
    reply = await answered(server, [*FINE, last, {"usage": {"prompt_tokens": 0, "completion_tokens": None}}])
    names = ("input_tokens", "cache_read_tokens", "cache_write_tokens", "output_tokens")
    assert reply.usage == Usage(**dict(zip(names, counts, strict=True)))


async def test_an_estimate_counts_bytes_and_thinking(server):
    reply = await answered(server, [chunk("stop", content="決" * 10, reasoning="x" * 20)])
    assert reply.usage.output_tokens == 20


def roles(body):
    return " ".join(message["role"] for message in body["messages"])


def said(body):
    return body["messages"][2]


def forbidden(*place):
    fault = {"loc": ["body", *place], "msg": "Extra inputs are not permitted", "input": "stream tools system"}
    return {"object": "error", "message": {"detail": [fault]}}


def capped(limit):
    return lambda body: body["max_tokens"] > limit


CONTEXT = "This model's maximum context length is 16384 tokens"


@cases(
    ("refuses", "error"),
    {
        "effort": (lambda body: "reasoning_effort" in body, forbidden("reasoning_effort")),
        "Ollama's effort": (lambda body: "reasoning_effort" in body, '"big" does not support thinking'),
        "an unnamed field": (lambda body: "reasoning_effort" in body, "Request contains an invalid argument."),
        "effort with tools": (
            lambda body: body.get("reasoning_effort") != "none",
            "Function tools with reasoning_effort are not supported for m. Set reasoning_effort to 'none'.",
        ),
        "usage": (lambda body: "stream_options" in body, forbidden("stream_options")),
        "system": (lambda body: "system" in roles(body), "Developer instruction is not enabled for models/gemma"),
        "user after tool": (lambda body: "tool user" in roles(body), "Unexpected role 'user' after role 'tool'"),
        "null": (lambda body: said(body)["content"] is None, "messages[2].content: expected a string, got null"),
        "ids": (
            lambda body: (
                not re.fullmatch("[a-zA-Z0-9]{9}", given := said(body)["tool_calls"][0]["id"])
                or given != body["messages"][3]["tool_call_id"]
            ),
            "Tool call id was toolu_1 but must be a-z, A-Z, 0-9, with a length of 9.",
        ),
        "another model's turn": (
            lambda body: "reasoning_content" not in said(body),
            "The `reasoning_content` in the thinking mode must be passed back to the API.",
        ),
        "its own field": (lambda body: "channel" in said(body), "'messages.2' : property 'channel' is unsupported"),
        "the output limit": (capped(8192), "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]"),
        "the context's room": (
            capped(15_782),
            f"'max_tokens' or 'max_completion_tokens' is too large: 16000. {CONTEXT} and your request has 602 input "
            "tokens (16000 > 16384 - 602).",
        ),
    },
)
async def test_what_is_refused_is_given_up_and_tools_and_streaming_stay(server, refuses, error):
    first = await answered(server, [chunk(channel="x"), piece(A, READ, id="toolu_1"), chunk("stop")], WITH_TOOLS)
    server.bodies.clear()
    server.answer = lambda body: (400, [{"error": error}]) if refuses(body) else FINE
    async with seated(server) as model:
        for _ in range(2):
            assert (await model.reply(after(WITH_TOOLS, first.parts, "Hurry."), ignore)).text == VOTE
    # What the context has room for differs with each request, so that alone is not remembered.
    assert len(server.bodies) == (4 if CONTEXT in error else 3)
    assert {"tools", "stream"} <= set(server.bodies[-1])
    assert "You sit at a table." in server.bodies[-1]["messages"][0]["content"]


RAW = {"message": "Provider returned error", "code": 400, "metadata": {"raw": '{"message": "Never"}'}}
DELAYED = [{"error": {"message": "Quota", "details": [{"retryDelay": "7s"}]}}]


@cases(
    ("answer", "words", "transient", "wait"),
    {
        "wrapped, with 200": ((200, {"error": RAW}), r"refused the request \(400: Never\)", False, None),
        "no credit, with 200": ([{"error": {"code": 402, "message": "Pay"}}], "no credit", False, None),
        "a delay in the body": ((429, DELAYED), r"rate of calls \(Quota\)", True, 7),
        "milliseconds": ((429, {}, {"retry-after-ms": 1500}), "rate of calls", True, 1.5),
        "no /v1": ((200, {"error": "Unexpected endpoint or method."}), "ends in /v1", False, None),
        "a wrong path": ((404, {"detail": "Not Found"}), "ends in /v1", False, None),
        "too long": ((400, {"error": f"{CONTEXT}; 20000 in the messages, with tools"}), "too long", False, None),
        "llama.cpp's field": ([chunk(content="H"), 'error: {"message": "Oops"}\n\n'], r"\(Oops\)", True, None),
        "DeepSeek under load": ([chunk("insufficient_system_resource", content="H")], "ended before", True, None),
        "nothing but the end": (["data: [DONE]\n\n"], "ended before", True, None),
    },
)
async def test_an_error_is_known_for_what_it_is(server, answer, words, transient, wait):
    with pytest.raises(ModelError, match=words) as caught:
        await answered(server, answer, WITH_TOOLS)
    assert (caught.value.transient, caught.value.retry_after, len(server.bodies)) == (transient, wait, 1)


async def test_geminis_400_for_a_bad_key_stops_the_run(server):
    with pytest.raises(CannotRun, match="rejected the key"):
        await answered(server, (400, [{"error": {"code": 400, "message": "API key not valid."}}]))


@cases(
    ("answer", "stop"),
    {
        "Azure": ((400, {"error": {"code": "content_filter", "message": "Filtered"}}), "refusal"),
        "Groq": ((400, {"error": {"code": "tool_use_failed", "message": "Failed to call a tool"}}), "schema_failed"),
        "OpenAI": ((400, {"error": {"message": "max_tokens or model output limit was reached"}}), "max_tokens"),
        "Gemini": ([chunk("function_call_filter: MALFORMED_FUNCTION_CALL")], "schema_failed"),
    },
)
async def test_one_bad_reply_is_paid_for_and_gives_up_no_feature(server, answer, stop):
    reply = await answered(server, answer, WITH_TOOLS)
    assert (reply.stop, len(server.bodies), reply.usage.input_tokens > 0) == (stop, 1, True)
    assert reply.usage.output_tokens == (WITH_TOOLS.max_tokens if stop == "max_tokens" else 0)


@pytest.mark.parametrize("path", ["/v1?api-version=1", "/v1/?api-version=1", "/v1/chat/completions?api-version=1"])
async def test_a_query_follows_each_path_and_azure_gets_its_header(server, monkeypatch, path):
    monkeypatch.setenv("MY_KEY", "secret")
    async with seated(server, url=server.url + path, key_env="MY_KEY") as model:
        await model.reply(asking(), ignore)
    assert server.paths == ["/v1/models?api-version=1", "/v1/chat/completions?api-version=1"]
    assert server.headers["api-key"] == "secret"


async def test_a_named_header_alone_carries_the_key(server, monkeypatch):
    monkeypatch.setenv("MY_KEY", "secret")
    async with seated(server, key_env="MY_KEY", key_header="x-key") as model:
        await model.reply(asking(), ignore)
    assert (server.headers["x-key"], server.headers["authorization"]) == ("secret", None)


@pytest.mark.parametrize(
    ("context", "effort", "switch"), [(64_000, "high", None), (4096, "none", {"enable_thinking": False})]
)
async def test_the_effort_is_sent_and_a_small_model_does_not_think(server, context, effort, switch):
    async with seated(server, context_tokens=context) as model:
        await model.reply(asking(effort="high"), ignore)
    assert (server.bodies[0]["reasoning_effort"], server.bodies[0].get("chat_template_kwargs")) == (effort, switch)


@pytest.mark.parametrize(
    ("owner", "setting", "kind"),
    [("deepseek", None, "json_object"), ("vllm", None, "json_schema"), ("deepseek", True, "json_schema")],
)
async def test_a_paid_service_gets_one_format_until_a_reply_is_not_json(server, monkeypatch, owner, setting, kind):
    monkeypatch.setenv("MY_KEY", "secret")
    server.listing = [{"id": "big:7b", "owned_by": owner}]
    async with seated(server, key_env="MY_KEY", enforce_schema=setting) as model:
        for strict in (False, True):
            await model.reply(asking(reply_schema=BALLOT, strict=strict), ignore)
    assert [body["response_format"]["type"] for body in server.bodies] == [kind, "json_schema"]
    assert server.bodies[0]["messages"][-1]["content"].endswith(
        f"JSON Schema:\n{json.dumps(BALLOT, separators=tuple(',:'))}"
    )
    assert model.capacity.caches == (kind == "json_object")


async def test_openai_is_told_where_the_shared_part_ends_unless_it_refuses(server):
    refusal = 400, {"error": {"message": "prompt_cache_breakpoint is not supported on this model"}}
    server.answer = lambda body: refusal if "breakpoint" in str(body) else FINE
    async with seated(server, model="openai:big:7b") as model:
        await model.reply(asking(system=(Text(text="All", cache=True), Text(text="Own"))), ignore)
    marked = {"type": "text", "text": "All", "prompt_cache_breakpoint": {"mode": "explicit"}}
    systems = [body["messages"][0]["content"] for body in server.bodies]
    assert systems == [[marked, {"type": "text", "text": "\n\nOwn"}], "All\n\nOwn"]


@pytest.mark.parametrize(("name", "setting"), [("mine", 1), ("ollama", None)])
async def test_an_endpoints_models_share_one_queue_in_which_no_timeout_runs(server, name, setting):
    go, shown = threading.Event(), []
    server.answer = lambda body: (go.wait(), FINE)[1]
    async with (
        seated(server, model=f"{name}:big:7b", concurrency=setting) as one,
        seated(server, model=f"{name}:other", concurrency=setting, timeout=1.5) as other,
    ):
        calls = [asyncio.create_task(model.reply(asking(), shown.append)) for model in (one, one, other)]
        await asyncio.sleep(1.7)
        calls.pop(1).cancel()
        waiting = list(shown)
        go.set()
        assert [reply.text for reply in await asyncio.gather(*calls)] == [VOTE, VOTE]
    assert (waiting, len(server.bodies)) == ([Delta("status", "queued")] * 2, 2)
    assert Delta("status", "") in shown
