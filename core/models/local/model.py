"""The local provider. Calls take their turns on one thread, in the order in which they came."""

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
from plenum.core.models.local.runtime import Runtime, library
from plenum.core.models.local.source import Repository
from plenum.core.models.prompted import in_words, understood
from plenum.core.models.protocol import Capacity, Delta, Json, ModelError, Reply, Request

OWN_WORDS_TOKENS = 768
"""Kept back from the context for the chat template and for the schema, which is spelled out in the prompt."""
SAMPLING = {"temperature": 0.7, "top_p": 0.8, "top_k": 20, "min_p": 0}
PROSE_CHARACTERS_PER_TOKEN = 2.5
CONTROL_TOKEN = re.compile(r"<\|(\w+)\|>")


class _Abandoned(Exception):
    """Ends a download or a conversion that nobody waits for any more."""


class Local:
    _runtime: Runtime

    def __init__(self, source: Path | Repository) -> None:
        self._source = source
        # Not a daemon: the interpreter must not end while llama.cpp is calling back into it.
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="llama.cpp")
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

        arriving = ArrivingChat(on_loop(as_thinking(still_wanted) if request.tools else still_wanted))
        try:
            reply = await asyncio.wrap_future(self._thread.submit(self._generate, in_words(request), arriving, ended))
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
        self._rambles = self._runtime.tiny

    def _unload(self) -> None:
        if hasattr(self, "_runtime"):
            self._runtime.close()

    def _generate(self, request: Request, arriving: ArrivingChat, ended: threading.Event) -> Reply:
        # A file that mentions a chat template's own markers must not be able to end its message with them.
        messages = [
            message | {"content": CONTROL_TOKEN.sub(r"<| \1 |>", message["content"])}
            for message in chat_messages(request)
        ]
        body = SAMPLING | {
            "messages": messages,
            "max_tokens": request.max_tokens,
            "stream": True,
            "stream_options": {"include_usage": True},
            "return_progress": True,
            "chat_template_kwargs": {"enable_thinking": False},
        }
        errors: list[Json] = []

        def unwanted() -> bool:
            return ended.is_set() or self._closed.is_set() or not threading.main_thread().is_alive()

        def take(chunk: Json) -> bool:
            if "error" in chunk or "message" in chunk:
                errors.append(chunk.get("error", chunk))
            else:
                arriving.take(chunk)
            return unwanted()

        characters = (request.max_tokens - 1) * (1 if self._rambles else PROSE_CHARACTERS_PER_TOKEN)
        if request.reply_schema is not None:
            body["grammar"] = grammar(bounded(request.reply_schema, characters))
        try:
            if not unwanted():
                self._runtime.generate(body, take)
        except (RuntimeError, ValueError) as error:
            errors.append({"message": str(error)})
        if errors or arriving.finish_reason is None:
            raise _failure(errors[0] if errors else {"message": "it was stopped"})
        reply = arriving.reply(body)
        self._rambles |= "grammar" in body and reply.stop == "max_tokens"
        full = reply.stop == "max_tokens" and reply.usage.output_tokens < request.max_tokens
        return reply.model_copy(update={"stop": "context_full"}) if full else reply


def _failure(error: Json) -> ModelError:
    if error.get("type") == "exceed_context_size_error":
        return ModelError(
            f"The request has {error.get('n_prompt_tokens')} tokens, and the local model holds {error.get('n_ctx')}. "
            "Give less evidence, or choose a model with a larger context."
        )
    return ModelError(f"The local model failed: {str(error.get('message'))[:300].rstrip('.')}. {store.ANOTHER}")
