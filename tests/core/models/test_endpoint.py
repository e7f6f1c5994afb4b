import json

import pytest

from plenum.core.errors import CannotRun
from plenum.core.models.protocol import Message, ModelError, ToolResult, Usage
from tests.core.models.asking import BALLOT, READ_FILE, asking, ignore
from tests.core.models.chat_server import VOTE, ChatServer, chunk, seated


@pytest.fixture
def server():
    with ChatServer() as server:
        yield server


async def test_a_reply_streams_with_its_reasoning_and_usage(server):
    usage = {"prompt_tokens": 50, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 30}}
    pieces = [chunk(reasoning_content="Hm"), chunk(content=VOTE[:5]), chunk("stop", content=VOTE[5:])]
    server.answer = lambda body: [*pieces, {"choices": [], "usage": usage}]
    shown = []
    async with seated(server) as model:
        reply = await model.reply(asking(reply_schema=BALLOT), shown.append)
    assert [delta.kind for delta in shown] == ["thinking", "text", "text"]
    assert (reply.text, reply.usage) == (VOTE, Usage(input_tokens=20, cache_read_tokens=30, output_tokens=7))
    assert server.bodies[0]["model"] == "big:7b"
    assert server.bodies[0]["response_format"]["json_schema"]["schema"] == BALLOT


@pytest.mark.parametrize(("setting", "size", "small"), [(None, 64_000, False), (4096, 4096, True)])
async def test_the_context_size_is_the_settings_or_else_the_servers(server, setting, size, small):
    async with seated(server, context_tokens=setting) as model:
        assert (model.capacity.context_tokens, model.capacity.small) == (size, small)


async def test_tool_calls_are_put_together_and_go_back_with_their_results(server):
    server.answer = lambda body: [
        chunk(tool_calls=[{"index": 0, "id": "a", "function": {"name": "read_file", "arguments": '{"pa'}}]),
        chunk(tool_calls=[{"index": 1, "id": "b", "function": {"name": "read_file", "arguments": '{"path": "b"}'}}]),
        chunk("stop", tool_calls=[{"index": 0, "function": {"arguments": 'th": "a"}'}}]),
    ]
    request = asking(tools=(READ_FILE,))
    async with seated(server) as model:
        reply = await model.reply(request, ignore)
        results = Message(role="user", parts=tuple(ToolResult(id=call.id, text="text") for call in reply.calls))
        history = (*request.messages, Message(role="assistant", parts=reply.parts), results)
        await model.reply(request.model_copy(update={"messages": history}), ignore)
    assert (reply.stop, [call.input for call in reply.calls]) == ("tool_use", [{"path": "a"}, {"path": "b"}])
    assert [message.get("tool_call_id") for message in server.bodies[1]["messages"]] == [None, None, None, "a", "b"]


@pytest.mark.parametrize(
    ("answer", "stop"),
    [
        (chunk("length", content=VOTE), "max_tokens"),
        (chunk("stop", refusal="No."), "refusal"),
        (chunk("tool_calls", tool_calls=[{"function": {"name": "read_file", "arguments": '{"pa'}}]), "schema_failed"),
    ],
)
async def test_an_unfinished_reply_is_not_called_finished(server, answer, stop):
    server.answer = lambda body: [answer]
    async with seated(server) as model:
        reply = await model.reply(asking(), ignore)
    assert (reply.stop, reply.calls) == (stop, [])


async def test_a_server_that_lacks_everything_still_votes_and_calls_tools_and_is_asked_once(server):
    def bare(body):
        if "max_tokens" in body:
            return 400, {"error": {"message": "Use max_completion_tokens instead."}}
        if extra := sorted(set(body) - {"model", "messages", "max_completion_tokens"}):
            return 400, {"error": {"message": f"Unsupported parameter: {extra[-1]}"}}
        call = '{"tool": "read_file", "input": {"path": "a"}}'
        text = call if "read_file" in body["messages"][0]["content"] else f"```json\n{VOTE}\n```"
        return 200, {"choices": [{"message": {"content": text}, "finish_reason": "stop"}]}

    server.answer = bare
    async with seated(server) as model:
        vote = await model.reply(asking(reply_schema=BALLOT), ignore)
        assert json.dumps(BALLOT, separators=(",", ":")) in server.bodies[-1]["messages"][-1]["content"]
        assert (vote.text, vote.usage.output_tokens > 0) == (VOTE, True)
        assert (await model.reply(asking(tools=(READ_FILE,)), ignore)).calls[0].input == {"path": "a"}
        server.bodies.clear()
        await model.reply(asking(tools=(READ_FILE,), reply_schema=BALLOT), ignore)
    assert len(server.bodies) == 1


@pytest.mark.parametrize(
    ("answer", "words", "transient"),
    [
        ((429, {"error": {"code": "insufficient_quota", "message": "Quota"}}), "no credit", False),
        ((429, {"error": {"message": "Slow down"}}), "limiting the rate", True),
        ((404, {"error": "model not found"}), 'no model "big:7b"', False),
        ((400, {"error": {"message": "Never"}}), "refused the request", False),
        ((502, "Bad gateway"), "error of its own", True),
        ((200, "<html>"), "not a model's reply", False),
        ([chunk(content="Ha")], "ended before it was finished", True),
        ([chunk(content="Ha"), {"error": {"message": "Crashed"}}], r"middle of its reply \(Crashed\)", True),
    ],
)
async def test_each_fault_has_its_own_message_and_one_call(server, answer, words, transient):
    server.answer = lambda body: answer
    async with seated(server) as model:
        with pytest.raises(ModelError, match=words) as caught:
            await model.reply(asking(), ignore)
    assert (caught.value.transient, len(server.bodies)) == (transient, 1)


async def test_silence_is_a_time_out(server):
    server.answer = lambda body: (server.stopping.wait(), [])[1]
    async with seated(server, timeout=0.3) as model:
        with pytest.raises(ModelError, match="timed out"):
            await model.reply(asking(), ignore)


async def test_an_endpoint_gets_its_own_key_and_nothing_of_the_openai_account(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: private\nX-Gateway-Key: private")
    async with seated(server) as model:
        await model.reply(asking(), ignore)
    assert "private" not in str(server.headers)
    monkeypatch.setenv("MY_KEY", "a-long-secret")
    server.answer = lambda body: (401, {"error": {"message": f"Bad {server.headers['authorization']}"}})
    async with seated(server, key_env="MY_KEY") as model:
        with pytest.raises(CannotRun, match=r"\(Bad Bearer \[key\]\). Check MY_KEY"):
            await model.reply(asking(), ignore)


@pytest.mark.parametrize(
    ("endpoint", "words"), [({"key_env": "UNSET_KEY"}, "Set UNSET_KEY"), ({"url": "x"}, "address")]
)
async def test_an_endpoint_that_is_not_set_up_stops_the_run_before_any_call(server, endpoint, words):
    with pytest.raises(CannotRun, match=words):
        async with seated(server, **endpoint):
            pass
