"""The local provider. Each call has a thread, which waits for a slot and then for llama.cpp's chunks."""

import asyncio
import re
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from plenum.core.errors import CannotRun
from plenum.core.models.background import in_background, on_loop
from plenum.core.models.chat_wire import ArrivingChat, as_thinking, chat_messages
from plenum.core.models.local import hub, store
from plenum.core.models.local.bounds import bounded
from plenum.core.models.local.grammar import grammar
from plenum.core.models.local.outline import outlined
from plenum.core.models.local.pace import Pace
from plenum.core.models.local.runtime import Runtime, library
from plenum.core.models.local.slots import Call, Slots, Unwanted
from plenum.core.models.local.source import Repository
from plenum.core.models.prompted import understood
from plenum.core.models.protocol import Capacity, Delta, ModelError, Reply, Request, Usage
from plenum.core.values import Json

OWN_WORDS_TOKENS = 768
"""Kept back from the context for the chat template and for the schema, which is spelled out in the prompt."""
SAMPLING = {"temperature": 0.7, "top_p": 0.8, "top_k": 20, "min_p": 0}
PROSE_CHARACTERS_PER_TOKEN = 2.5
THREADS = 64
CONTROL_TOKEN = re.compile(r"<\|(\w+)\|>")


class _Abandoned(Exception):
    """Ends a download or a conversion that nobody waits for any more."""


class Local:
    _runtime: Runtime
    _slots: Slots

    def __init__(self, source: Path | Repository) -> None:
        self._source = source
        # Not daemons: the interpreter must not end while llama.cpp is calling back into it.
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="llama.cpp")
        self._calls = ThreadPoolExecutor(max_workers=THREADS, thread_name_prefix="local call")
        self._pace = Pace()
        self._closed = threading.Event()
        self._rambles = False
        """Whether a token may be as little as one character, as in the runs of digits that a tiny model writes."""

    async def open(self, report: Callable[[str], None]) -> Capacity:
        tell, last, abandoned = on_loop(report), "", threading.Event()

        def progress(text: str) -> None:
            nonlocal last
            if abandoned.is_set():
                raise _Abandoned
            if text != last:
                tell(last := text)

        try:
            weights = await in_background(lambda: self._weights(progress))
            report(f"Loading {self._source}")
            await asyncio.wrap_future(self._thread.submit(self._load, weights))
        except OSError as error:
            raise CannotRun(f"Could not prepare the local model {self._source}: {error}. {store.ANOTHER}") from None
        finally:
            abandoned.set()
        context = self._runtime.context_tokens
        return Capacity(context - min(OWN_WORDS_TOKENS, context // 4), small=True)

    async def reply(self, request: Request, show: Callable[[Delta], None]) -> Reply:
        ended = threading.Event()

        def still_wanted(delta: Delta) -> None:
            if not ended.is_set():
                show(delta)

        tell = on_loop(as_thinking(still_wanted) if request.tools else still_wanted)
        try:
            reply = await asyncio.wrap_future(self._calls.submit(self._generate, outlined(request), tell, ended))
        finally:
            ended.set()
        return understood(reply, request)

    async def close(self) -> None:
        if not self._closed.is_set():
            self._closed.set()
            unloaded = self._thread.submit(self._unload)
            self._thread.shutdown(wait=False)
            await asyncio.shield(asyncio.wrap_future(unloaded))

    def _weights(self, report: Callable[[str], None]) -> Path:
        library()  # A machine that cannot run a model should hear so before it downloads one.
        if isinstance(self._source, Repository):
            return hub.fetched(self._source, report)
        return store.from_path(self._source, report)

    def _load(self, weights: Path) -> None:
        self._runtime = Runtime(weights)
        self._slots = Slots(self._runtime, self._pace.reading)
        self._rambles = self._runtime.tiny

    def _unload(self) -> None:
        self._calls.shutdown()
        if hasattr(self, "_runtime"):
            self._runtime.close()

    def _generate(self, request: Request, show: Callable[[Delta], None], ended: threading.Event) -> Reply:
        body, arriving, said = chat_body(request, self._rambles), ArrivingChat(show), ""

        def unwanted() -> bool:
            return ended.is_set() or self._closed.is_set() or not threading.main_thread().is_alive()

        def status(text: str) -> None:
            nonlocal said
            if text != said:
                show(Delta("status", said := text))

        try:
            call = Call(self._runtime.tokens(body), request.max_tokens, unwanted, status)
            if len(call.prompt) >= self._runtime.context_tokens:
                raise ModelError(
                    f"The request has {len(call.prompt)} tokens, and the local model holds "
                    f"{self._runtime.context_tokens}. Give less evidence, or choose a model with a larger context."
                )
            self._run(call, body, arriving)
        except Unwanted:
            raise _failure("it was stopped") from None
        except (RuntimeError, ValueError, OSError) as error:
            raise _failure(str(error)) from None
        finally:
            status("")
        reply = arriving.reply(body)
        self._rambles |= "grammar" in body and reply.stop == "max_tokens"
        full = reply.stop == "max_tokens" and reply.usage.output_tokens < request.max_tokens
        ahead = min(call.read_ahead, reply.usage.cache_read_tokens)
        usage = reply.usage + Usage(input_tokens=ahead, cache_read_tokens=-ahead)
        return reply.model_copy(update={"stop": "context_full" if full else reply.stop, "usage": usage})

    def _run(self, call: Call, body: Json, arriving: ArrivingChat) -> None:
        errors: list[Json] = []

        def take(chunk: Json) -> bool:
            if "error" in chunk or "message" in chunk:
                errors.append(chunk.get("error", chunk))
            elif "prompt_progress" in chunk:
                self._pace.reading(call, chunk["prompt_progress"]["processed"])
            else:
                arriving.take(chunk)
                self._pace.wrote(call)
            return call.unwanted()

        with self._pace.following(call), self._slots.taken(call) as slot:
            self._pace.reading(call, call.read)
            self._runtime.generate(body | {"id_slot": slot.id}, take)
            if errors:
                call.read = 0
                raise RuntimeError(errors[0].get("message"))
            if arriving.finish_reason is None:
                raise Unwanted
            if arriving.usage:
                slot.size = arriving.usage.total


def chat_body(request: Request, rambles: bool) -> Json:
    """What llama.cpp is sent, for a request that is all text."""
    # A file that mentions a chat template's own markers must not be able to end its message with them.
    messages = [
        message | {"content": CONTROL_TOKEN.sub(r"<| \1 |>", message["content"])} for message in chat_messages(request)
    ]
    body: Json = SAMPLING | {
        "messages": messages,
        "max_tokens": request.max_tokens,
        "stream": True,
        "stream_options": {"include_usage": True},
        "return_progress": True,
        "chat_template_kwargs": {"enable_thinking": False},
    }
    if request.reply_schema is not None:
        characters = (request.max_tokens - 1) * (1 if rambles else PROSE_CHARACTERS_PER_TOKEN)
        body["grammar"] = grammar(bounded(request.reply_schema, characters))
    return body


def _failure(why: str) -> ModelError:
    return ModelError(f"The local model failed: {why[:300].rstrip('.')}. {store.ANOTHER}")
