"""A Chat Completions server on loopback, with whatever habits a test gives it."""

import json

from plenum.core.models.protocol import Message, Text, ToolResult
from tests.core.models.asking import opened
from tests.support.loopback import Exchange, Loopback

VOTE = '{"ranking": ["B"]}'


def chunk(finish=None, **delta):
    return {"choices": [{"delta": delta, "finish_reason": finish}]}


def piece(arguments=None, name=None, **fields):
    return chunk(tool_calls=[{"function": {"name": name, "arguments": arguments}, **fields}])


class Chat(Exchange):
    """Answers with `server.answer(body)`: a list of chunks or of raw text to stream, or a status and a body."""

    def do_GET(self):
        self.server.paths.append(self.path)
        self.send_json(200, self.server.listing)

    def do_POST(self):
        self.server.bodies.append(body := json.loads(self.read_body()))
        self.server.paths.append(self.path)
        self.server.headers = self.headers
        answer = self.server.answer(body)
        if isinstance(answer, tuple):
            return self.send_json(*answer)
        self.start_stream()
        for sent in answer:
            self.send_text(sent if isinstance(sent, str) else f"data: {json.dumps(sent, ensure_ascii=False)}\n\n")
        return self.end_stream()


class ChatServer(Loopback):
    def __init__(self):
        super().__init__(Chat)
        self.bodies, self.paths = [], []
        self.answer = lambda body: [chunk(content=VOTE), chunk("stop")]
        self.listing = {"data": [{"id": "other"}, {"id": "big:7b", "context_length": 64_000}]}


def seated(server, timeout=60, model="mine:big:7b", **endpoint):
    endpoints = {model.partition(":")[0]: {"url": f"{server.url}/v1", **endpoint}}
    return opened(model, endpoints=endpoints, timeout=timeout)


def after(request, parts, said=""):
    """The next request of a tool loop, with the reply as it comes back from the journal."""
    stored = Message.model_validate_json(Message(role="assistant", parts=parts).model_dump_json())
    results = [ToolResult(id=part.id, text="text") for part in parts if part.type == "tool_call"]
    heard = Message(role="user", parts=(*results, Text(text=said)))
    return request.model_copy(update={"messages": (*request.messages, stored, heard)})
