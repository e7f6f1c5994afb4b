import asyncio
import json
import os
import socket
import threading

import pytest

from plenum.core.errors import CannotRun
from plenum.core.models.catalog import Catalog
from plenum.core.models.protocol import Message, ModelError, Opaque, Text, ToolResult
from plenum.core.settings.model import Settings
from tests.core.models.asking import BALLOT, READ_FILE, asking, ignore, opened
from tests.support.service import Break, Fail, Hang, Say, Service, Use

LIVE = os.environ.get("ANTHROPIC_API_KEY") and os.environ.get("PLENUM_LIVE_TESTS") == "1"


@pytest.fixture
def service(monkeypatch):
    with Service() as service:
        for name, value in service.env.items():
            monkeypatch.setenv(name, value)
        yield service


@pytest.fixture
async def claude(service):
    async with opened("sonnet") as model:
        yield model


async def test_a_reply_streams_thinking_then_text_and_fits_the_schema(service, claude):
    service.answer = lambda call: {"reason": "Zürich 東京 🙂"}
    shown = []
    reply = await claude.reply(asking(reply_schema=BALLOT), shown.append)
    assert json.loads(reply.text) == {"ranking": ["A", "B", "C"], "reason": "Zürich 東京 🙂", "quote": None}
    assert shown[0].kind == "thinking"
    assert "".join(delta.text for delta in shown if delta.kind == "text") == reply.text
    assert (reply.stop, reply.usage.output_tokens) == ("finished", service.calls[0].usage["output_tokens"])
    assert (service.calls[0].format, service.calls[0].schema) == (None, BALLOT)


async def test_a_sentence_and_a_fence_around_the_json_are_left_out(service, claude):
    service.answer = lambda call: 'Here is my ballot.\n```json\n{"ranking": ["B"]}\n```\nThat is all.'
    assert json.loads((await claude.reply(asking(reply_schema=BALLOT), ignore)).text) == {"ranking": ["B"]}


async def test_a_format_that_is_refused_gives_way_to_words(service, claude):
    service.answer = lambda call: Fail(400, "Schema is too complex for compilation.") if call.format else None
    reply = await claude.reply(asking(reply_schema=BALLOT, strict=True), ignore)
    assert json.loads(reply.text)["ranking"] == ["A", "B", "C"]
    assert [bool(call.format) for call in service.calls] == [True, False]
    assert "maxLength" not in service.calls[0].schema["properties"]["reason"]


async def test_a_marked_prefix_is_written_once_and_then_read(claude):
    system = (Text(text="x" * 8000, cache=True),)
    first = await claude.reply(asking("one", system=system), ignore)
    second = await claude.reply(asking("two", system=system), ignore)
    assert (first.usage.cache_write_tokens, first.usage.cache_read_tokens) == (2000, 0)
    assert (second.usage.cache_write_tokens, second.usage.cache_read_tokens) == (0, 2000)


async def test_thinking_goes_back_unchanged_to_its_own_model_alone(service, claude):
    service.answer = lambda call: Use(("read_file", {"path": "a.py"}))
    request = asking(tools=(READ_FILE,))
    reply = await claude.reply(request, ignore)
    assert (reply.stop, [call.input for call in reply.calls]) == ("tool_use", [{"path": "a.py"}])
    foreign = Opaque(model="another", block={"type": "thinking", "thinking": "not yours", "signature": "s"})
    history = (
        *request.messages,
        Message(role="assistant", parts=(foreign, Text(text="\n"), *reply.parts)),
        Message(role="user", parts=(ToolResult(id=reply.calls[0].id, text="", cache=True),)),
    )
    await claude.reply(request.model_copy(update={"messages": history}), ignore)
    thinking, call = service.calls[1].body["messages"][1]["content"]
    assert thinking == {"type": "thinking", "thinking": "Weighing it.", "signature": "signed-on-loopback"}
    assert call["type"] == "tool_use"


@pytest.mark.parametrize(
    ("said", "stop"),
    [
        ("max_tokens", "max_tokens"),
        ("refusal", "refusal"),
        ("pause_turn", "paused"),
        ("model_context_window_exceeded", "context_full"),
        ("schema_enforcement_failed", "schema_failed"),
    ],
)
async def test_a_reply_that_parses_keeps_the_reason_why_it_is_unfinished(service, claude, said, stop):
    service.answer = lambda call: Say(stop=said)
    assert (await claude.reply(asking(reply_schema=BALLOT), ignore)).stop == stop


@pytest.mark.parametrize(
    ("answer", "words", "transient"),
    [
        (Fail(400, "Your credit balance is too low."), "no credit.*Add credit", False),
        (Fail(402, "Pay up"), "no credit", False),
        (Fail(403, "Not for you"), "may not use claude-sonnet-5-6", False),
        (Fail(404, "model: nope"), 'no model "claude-sonnet-5-6".*--model', False),
        (Fail(400, "prompt is too long: 300000 tokens"), "too long.*less evidence", False),
        (Fail(400, "Bad block"), "refused the request .400: Bad block", False),
        (Fail(429, "Slow down"), "limiting the rate", True),
        (Fail(500, "Oops"), "error of its own", True),
        (Fail(529, "Overloaded"), "is overloaded", True),
        (Break(error_event=True), "middle of its reply", True),
        (Break(error_event=False), "ended before it was finished", True),
        (Say(stop="a_new_reason"), "does not know", False),
    ],
)
async def test_each_fault_has_its_own_message_and_one_call(service, claude, answer, words, transient):
    service.answer = lambda call: answer
    with pytest.raises(ModelError, match=words) as caught:
        await claude.reply(asking(), ignore)
    assert (caught.value.transient, len(service.calls)) == (transient, 1)
    assert (caught.value.usage is None) == isinstance(answer, Fail)


@pytest.mark.parametrize(
    ("header", "seconds"), [(7, 7), ("Wed, 21 Oct 2015 07:28:00 GMT", 0), ("soon", None), ("inf", None), (None, None)]
)
async def test_retry_after_reaches_the_engine(service, claude, header, seconds):
    service.answer = lambda call: Fail(429, "Slow down", retry_after=header)
    with pytest.raises(ModelError) as caught:
        await claude.reply(asking(), ignore)
    assert caught.value.retry_after == seconds


async def test_silence_is_a_time_out_that_is_not_tried_again(service):
    service.answer = lambda call: Hang()
    async with opened("sonnet", timeout=0.5) as claude:
        with pytest.raises(ModelError, match=r"timed out after 0.5 s") as caught:
            await claude.reply(asking(), ignore)
    assert not caught.value.transient


async def test_a_service_that_is_down_opens_quietly_and_fails_on_the_call(service, monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://me:hunter2@127.0.0.1:{unheard.getsockname()[1]}")
        async with opened("sonnet") as claude:
            with pytest.raises(ModelError, match=r"Could not connect to Anthropic at 127.0.0.1"):
                await claude.reply(asking(), ignore)


async def test_a_key_that_the_service_echoes_is_never_repeated(service, claude):
    service.answer = lambda call: Fail(401, f"bad key {service.env['ANTHROPIC_API_KEY']}")
    with pytest.raises(CannotRun, match=r"rejected the key \(bad key \[key\]\). Check ANTHROPIC_API_KEY"):
        await claude.reply(asking(), ignore)


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("ANTHROPIC_API_KEY", "wrong", "rejected the key"),
        ("ANTHROPIC_API_KEY", "", "no key was found"),
        ("ANTHROPIC_API_KEY", "“pasted”", "a letter that no key has"),
        ("ANTHROPIC_BASE_URL", "nowhere", "must start with https"),
    ],
)
async def test_what_would_fail_every_call_stops_the_run_before_any(service, monkeypatch, name, value, words):
    monkeypatch.setenv(name, value)
    with pytest.raises(CannotRun, match=words):
        async with opened("sonnet"):
            pass
    assert not service.calls


async def test_the_models_api_gives_the_context_size(service):
    service.context_tokens = 31_000
    claude = Catalog(Settings()).model("opus")
    assert (await claude.open(ignore)).context_tokens == 31_000
    await claude.close()


@pytest.mark.parametrize(
    ("model", "supported", "effort"),
    [("sonnet", None, "low"), ("claude-old", None, None), ("claude-old", True, "low"), ("sonnet", False, None)],
)
async def test_effort_is_sent_only_where_the_model_takes_it(service, model, supported, effort):
    if supported is not None:
        service.capabilities = {"effort": {"supported": supported, "low": {"supported": supported}}}
    async with opened(model) as claude:
        await claude.reply(asking(effort="low"), ignore)
    assert service.calls[0].body.get("output_config", {}).get("effort") == effort


async def test_calls_run_at_once_and_one_can_be_cancelled_alone(service, claude):
    together = threading.Barrier(10)
    service.answer = lambda call: (together.wait(20), Hang() if "seat 0" in call.text else None)[1]
    hung, *others = (asyncio.create_task(claude.reply(asking(f"seat {n}"), ignore)) for n in range(10))
    assert {reply.stop for reply in await asyncio.gather(*others)} == {"finished"}
    hung.cancel()
    with pytest.raises(asyncio.CancelledError):
        await hung


@pytest.mark.live
@pytest.mark.skipif(not LIVE, reason="needs ANTHROPIC_API_KEY and PLENUM_LIVE_TESTS=1")
async def test_the_live_service_casts_a_ballot():
    async with opened("sonnet") as claude:
        request = asking("Rank the letters C, A and B in alphabetical order.", reply_schema=BALLOT, max_tokens=2000)
        reply = await claude.reply(request, ignore)
    assert (reply.stop, json.loads(reply.text)["ranking"]) == ("finished", ["A", "B", "C"])
