"""A Messages API on loopback, for driving the real SDK in tests and benchmarks.

with Service(answer=lambda call: {"ranking": ["B", "A"]}) as service:
    run_with(env=service.env)
    assert len(service.calls) == 4

An answer is None (the schema filled in; with no schema, `finish_task` if it is offered, else a sentence), a dict
(fields laid over that), a str, or one of `Say`, `Use`, `Fail`, `Break` and `Hang`.
"""

import hashlib
import json
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote, urlsplit

from tests.support.filling import fill
from tests.support.loopback import Exchange, Loopback

__all__ = ["Break", "Call", "Fail", "Hang", "Say", "Service", "Use", "billed", "fill"]

KEY = "sk-loopback-0123456789"
TOKEN = 4
"""Characters in a token."""
LOOK_BACK = 20
"""How many blocks before a cache mark are searched for a prefix that is already cached."""
SHORTEST_CACHED = 1_024
LIFETIMES = {"5m": 300, "1h": 3_600}
IN_WORDS = "JSON Schema:"
ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    529: "overloaded_error",
}


@dataclass
class Say:
    text_or_dict: str | dict | None = None
    stop: str = "end_turn"


class Use:
    """Calls tools, each given as (name, input)."""

    def __init__(self, *calls):
        self.calls = calls


@dataclass
class Fail:
    status: int
    message: str
    retry_after: float | None = None
    type: str | None = None


@dataclass
class Break:
    """Half of the reply, and then an error event or nothing at all."""

    error_event: bool


class Hang:
    """No answer until the service stops."""


@dataclass(eq=False)
class Call:
    body: dict = field(repr=False)
    attempt: int
    started: float
    ended: float | None = None
    usage: dict = field(default_factory=dict)
    """The service's own four counts, under its own names; empty if the call was refused."""
    for_an_hour: int = 0
    """The tokens among those written to the cache that are kept for an hour."""

    @property
    def model(self):
        return self.body["model"]

    @property
    def format(self):
        return self.body.get("output_config", {}).get("format")

    @cached_property
    def schema(self):
        """The output format's, or else the last that is given in words."""
        if self.format:
            return self.format["schema"]
        said = (block for each in self.body["messages"] if each["role"] == "user" for block in _blocks(each["content"]))
        _, found, rest = "\n".join(block.get("text", "") for block in said).rpartition(IN_WORDS)
        return json.JSONDecoder().raw_decode(rest.lstrip())[0] if found else None

    @property
    def tools(self):
        return [tool["name"] for tool in self.body.get("tools", [])]

    @property
    def blocks(self):
        """The system prompt's blocks and then the messages', in order."""
        contents = [self.body.get("system", []), *(message["content"] for message in self.body["messages"])]
        return [block for content in contents for block in _blocks(content)]

    @property
    def text(self):
        """Tool results included."""
        blocks = (inner for block in self.blocks for inner in _blocks(block.get("content", [block])))
        return "\n".join(block["text"] for block in blocks if "text" in block)


class Service(Loopback):
    def __init__(self, latency=0.0, rate=0.0, answer=None):
        super().__init__(_Messages)
        self.latency, self.rate, self.answer = latency, rate, answer
        self.context_tokens = 200_000
        self.capabilities = None
        self.calls = []
        self.env = {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY}
        self._arrivals = Counter()
        self.skipped = 0
        """Seconds by which the cache's clock is put forward."""
        self._cached = {}
        self._lock = threading.Lock()

    def admit(self, data):
        started, body, digest = time.monotonic(), json.loads(data), hashlib.sha256(data).digest()
        with self._lock:
            self._arrivals[digest] += 1
            self.calls.append(call := Call(body, self._arrivals[digest], started))
        return call

    def meter(self, call):
        """The call's input counts, and the prefixes to `remember` once its reply begins.

        Another output format misses the whole cache. Another effort, thinking or tool choice misses the messages.
        """
        body, now = call.body, time.monotonic() + self.skipped
        digest, size, prefixes, marks = hashlib.sha256(json.dumps([call.model, call.format]).encode()), 0, [], {}
        first_message = len(body.get("tools", [])) + len(_blocks(body.get("system", [])))
        for at, block in enumerate([*body.get("tools", []), *call.blocks]):
            if at == first_message:
                effort = body.get("output_config", {}).get("effort")
                digest.update(json.dumps([effort, body.get("thinking"), body.get("tool_choice")]).encode())
            plain = json.dumps({key: value for key, value in block.items() if key != "cache_control"})
            digest.update(plain.encode("utf-8"))
            size += _tokens(block.get("text", plain))
            if "cache_control" in block and size >= SHORTEST_CACHED:
                marks[at] = block["cache_control"].get("ttl", "5m")
            prefixes.append((digest.digest(), size))
        searched = (prefix for mark in marks for prefix in prefixes[max(0, mark + 1 - LOOK_BACK) : mark + 1])
        read = max((length for key, length in searched if self._cached.get(key, 0) > now), default=0)
        marked = max((prefixes[mark][1] for mark in marks), default=0)
        call.for_an_hour = max([0, *(prefixes[mark][1] - read for mark, ttl in marks.items() if ttl == "1h")])
        counts = {
            "input_tokens": size - marked,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": marked - read,
            "output_tokens": 1,
        }
        return counts, {prefixes[mark][0]: now + LIFETIMES[ttl] for mark, ttl in marks.items()}

    def remember(self, prefixes):
        self._cached.update(prefixes)


def billed(calls):
    """What the calls' input costs, as a share of its list price."""
    shares = {"input_tokens": 1, "cache_read_input_tokens": 0.1, "cache_creation_input_tokens": 1.25}
    counts = {name: sum(call.usage.get(name, 0) for call in calls) for name in shares}
    paid = sum(shares[name] * counts[name] for name in shares) + (2 - 1.25) * sum(call.for_an_hour for call in calls)
    return paid / sum(counts.values())


class _Messages(Exchange):
    def signed_in(self):
        return KEY in (self.headers.get("x-api-key"), self.headers.get("authorization", "").removeprefix("Bearer "))

    def do_GET(self):
        if not self.signed_in():
            return self.refuse(Fail(401, "invalid API key"))
        name = unquote(urlsplit(self.path).path.removeprefix("/v1/models/"))
        facts = {"max_input_tokens": self.server.context_tokens, "capabilities": self.server.capabilities}
        return self.send_json(200, {"type": "model", "id": name, "display_name": name, **facts})

    def do_POST(self):
        service = self.server
        call = service.admit(self.read_body())
        try:
            if not self.signed_in():
                self.refuse(Fail(401, "invalid API key"), call)
            elif problem := _problem(call):
                self.refuse(Fail(400, problem), call)
            else:
                self.serve(call)
        finally:
            call.ended = call.ended or time.monotonic()

    def serve(self, call):
        service = self.server
        usage, prefixes = service.meter(call)
        answer = service.answer(call) if service.answer else None
        service.stopping.wait(None if isinstance(answer, Hang) else call.started + service.latency - time.monotonic())
        if service.stopping.is_set():
            self.close_connection = True
        elif isinstance(answer, Fail):
            self.refuse(answer, call)
        else:
            call.usage = usage
            service.remember(prefixes)
            (self.stream if call.body.get("stream") else self.send_whole)(call, answer)

    def send_whole(self, call, text):
        """Plenum always streams. The tools that it is measured against ask for plain text in one piece."""
        call.usage["output_tokens"], call.ended = _tokens(text), time.monotonic()
        message = {"id": "msg_loopback", "type": "message", "role": "assistant", "model": call.model}
        content = [{"type": "text", "text": text}]
        self.send_json(200, message | {"content": content, "stop_reason": "end_turn", "usage": call.usage})

    def refuse(self, fail, call=None):
        if call:
            call.ended = time.monotonic()
        error = {"type": fail.type or ERROR_TYPES.get(fail.status, "api_error"), "message": fail.message}
        headers = None if fail.retry_after is None else {"retry-after": fail.retry_after}
        self.send_json(fail.status, {"type": "error", "error": error}, headers)

    def stream(self, call, answer):
        rate, began, sent, waiting = self.server.rate, time.monotonic(), 0, []
        self.start_stream()
        # With no rate the reply comes all at once, and so in large pieces.
        for event in _events(call, answer, TOKEN if rate else 50 * TOKEN):
            waiting.append(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n")
            if rate and event["type"] == "content_block_delta":
                sent += 1
                time.sleep(max(0, began + sent / rate - time.monotonic()))
                self.send_text("".join(waiting))
                waiting.clear()
        # Set before the last bytes go, so that a client which has its reply finds the call ended.
        call.ended = time.monotonic()
        if waiting:
            self.send_text("".join(waiting))
        self.end_stream()


def _blocks(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _tokens(text):
    return -(-len(text) // TOKEN)


def _problem(call):
    messages = [_blocks(message["content"]) for message in call.body["messages"]]
    if not messages or call.body["messages"][-1]["role"] != "user":
        return "messages: the last message must be the user's; a prefilled reply is not supported"
    if not all(messages) or any(block["type"] == "text" and not block["text"].strip() for block in call.blocks):
        return "messages: text content must be non-empty"
    if sum("cache_control" in block for block in [*call.body.get("tools", []), *call.blocks]) > 4:
        return "at most 4 blocks may have cache_control"
    for before, after in zip([[], *messages], [*messages, []], strict=True):
        asked = {block["id"] for block in before if block["type"] == "tool_use"}
        if unpaired := asked ^ {block["tool_use_id"] for block in after if block["type"] == "tool_result"}:
            return f"messages: each tool_use needs its tool_result in the next message: {sorted(unpaired)}"
    return None


def _content(call, answer):
    """The reply's blocks after its thinking, each as (opening, the text that streams into it), and its stop reason."""
    if answer is None and not call.schema and "finish_task" in call.tools:
        tool = call.body["tools"][call.tools.index("finish_task")]
        answer = Use(("finish_task", fill(tool["input_schema"])))
    if isinstance(answer, Use):
        turn = len(call.body["messages"])
        return [
            ({"type": "tool_use", "id": f"toolu_{turn}_{number}", "name": name, "input": {}}, json.dumps(given))
            for number, (name, given) in enumerate(answer.calls)
        ], "tool_use"
    say = answer if isinstance(answer, Say) else Say(None if isinstance(answer, Break) else answer)
    text = say.text_or_dict
    if text is None and not call.schema:
        text = "A sample reply in plain words."
    elif not isinstance(text, str):
        text = json.dumps((fill(call.schema) if call.schema else {}) | (text or {}), ensure_ascii=False)
    return [({"type": "text", "text": ""}, text)] if text else [], say.stop


def _events(call, answer, piece):
    blocks, stop = _content(call, answer)
    blocks.insert(0, ({"type": "thinking", "thinking": "", "signature": ""}, "Weighing it."))
    message = {"id": "msg_loopback", "type": "message", "role": "assistant", "model": call.model, "content": []}
    kept = {"cache_creation": {"ephemeral_1h_input_tokens": call.for_an_hour}}
    yield {"type": "message_start", "message": message | {"stop_reason": None, "usage": call.usage | kept}}
    yield {"type": "ping"}
    for index, (opening, text) in enumerate(blocks):
        broken = isinstance(answer, Break) and index == 1
        kind, key = ("input_json", "partial_json") if opening["type"] == "tool_use" else (opening["type"],) * 2
        size = TOKEN if broken else piece
        deltas = [{"type": f"{kind}_delta", key: text[at : at + size]} for at in range(0, len(text), size)]
        if kind == "thinking":
            deltas.append({"type": "signature_delta", "signature": "signed-on-loopback"})
        yield {"type": "content_block_start", "index": index, "content_block": opening}
        for delta in deltas[: len(deltas) // 2] if broken else deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        if broken:
            if answer.error_event:
                yield {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
            return
        yield {"type": "content_block_stop", "index": index}
    written = call.usage["output_tokens"] = sum(_tokens(text) for _, text in blocks)
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": written}}
    yield {"type": "message_stop"}
