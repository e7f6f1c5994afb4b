"""A model at an OpenAI-compatible endpoint, through the openai SDK."""

import asyncio
import logging
import os
import re
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, cast
from urllib.parse import parse_qsl
from weakref import WeakValueDictionary

from plenum.core.errors import CannotRun
from plenum.core.models.background import in_background
from plenum.core.models.chat_stream import DONE, chunks
from plenum.core.models.chat_wire import ArrivingChat, as_thinking
from plenum.core.models.dialect import Dialect, Feature
from plenum.core.models.failures import TOO_LONG, Remote, check_key, complaint
from plenum.core.models.known import known
from plenum.core.models.prompted import understood
from plenum.core.models.protocol import Capacity, Delta, Reply, Request, Stop
from plenum.core.settings.model import Endpoint
from plenum.core.values import Json

if TYPE_CHECKING:
    from openai import AsyncOpenAI, RequestOptions

LOOKUP_SECONDS = 5
SMALL_CONTEXT = 16_384
UNSUPPORTED = (400, 404, 422, 500, 501)
"""The statuses with which servers refuse a field that they do not have."""
BROKEN_OFF = (None, "error", "abort", "insufficient_system_resource", "network_error")
SELF_HOSTED = ("llamacpp", "vllm", "sglang", "library", "organization_owner")
"""`owned_by` in the model lists of llama.cpp, vLLM, SGLang, Ollama and LM Studio."""
CONTEXT_FIELDS = ("context_length", "max_model_len", "max_context_length", "context_window", "n_ctx")
ERRORS_THAT_ARE_REPLIES: dict[Stop, str] = {
    "refusal": r"'content_filter'|content management policy",
    "max_tokens": r"output limit was reached",
    "schema_failed": r"tool_use_failed|json_validate_failed|(error parsing|failed to parse) tool call",
}
"""They are about what one reply said, not about what the server can do."""

_slots: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()
"""One for each server, shared by all of its models."""


@dataclass(eq=False)
class _Refused(Exception):
    """An error from the server. One that came with status 200 may name no other."""

    status: int | None
    body: object
    headers: Mapping[str, str] = field(default_factory=dict)


class Compatible:
    _client: "AsyncOpenAI"
    _remote: Remote

    def __init__(self, name: str, endpoint: Endpoint, model: str, timeout: float) -> None:
        self._name, self._endpoint, self._model, self._timeout = name, endpoint, model, timeout
        self._dialect = Dialect()
        self._slots: asyncio.Semaphore | None = None
        self._options: RequestOptions = {}
        self._enforces = True
        self._thinks_unopened = False

    async def open(self, report: Callable[[str], None]) -> Capacity:
        variable = self._endpoint.key_env
        key = os.environ.get(variable, "") if variable else ""
        if variable and not key:
            raise CannotRun(f"The endpoint {self._name} needs a key. Set {variable}, or choose another --model.")
        check_key(key, variable or "")
        setting = f"`endpoints.{self._name}` in your config file"
        query = dict(parse_qsl(self._endpoint.url.partition("?")[2], keep_blank_values=True))
        self._remote = Remote(
            service=self._name,
            model=self._model,
            url=self._endpoint.url,
            url_fix=f"Check that it is running, and the url of {setting}, which usually ends in /v1.",
            key_fix=f"Check {variable}." if variable else f"Name the key's variable as `key_env` of {setting}.",
            timeout=self._timeout,
            secrets=(key, *(value for name, value in query.items() if name != "api-version")),
        )
        self._client = await in_background(lambda: self._connect(key, query, setting))
        return await self._look_around()

    async def reply(self, request: Request, show: Callable[[Delta], None]) -> Reply:
        async with self._slot(show):
            reply = await self._ask(request, show, held=self._enforces or request.strict)
        return understood(reply, request)

    async def close(self) -> None:
        if hasattr(self, "_client"):
            await self._client.close()

    async def _look_around(self) -> Capacity:
        """Learns what kind of server this is."""
        endpoint, address, listed = self._endpoint, self._client.base_url, await self._listing()
        owner = listed.get("owned_by")
        at_openai = self._name == "openai" or address.host == "api.openai.com" or owner == "system"
        lacks: set[Feature] = set() if at_openai or address.host.endswith(".azure.com") else {"cache_marks"}
        slots = 1 if self._name == "ollama" or owner == "library" else None
        if owner == "llamacpp":
            props = await self._get(str(address.join("../props")))
            slots = props["total_slots"] if isinstance(props.get("total_slots"), int) else None
            # llama.cpp does not refuse tools that the model's template has no place for: it leaves them out.
            if not (props.get("chat_template_caps") or {}).get("supports_tools"):
                lacks.add("tools")
        if slots := endpoint.concurrency or slots:
            server = (asyncio.get_running_loop(), str(address), slots)
            self._slots = _slots.setdefault(server, asyncio.Semaphore(slots))
        facts = listed | (listed["meta"] if isinstance(listed.get("meta"), dict) else {})
        said = next((size for size in map(facts.get, CONTEXT_FIELDS) if isinstance(size, int) and size > 0), None)
        context = endpoint.context_tokens or said or known().endpoint_context_tokens
        small = context <= SMALL_CONTEXT
        paid = (at_openai or bool(endpoint.key_env)) and owner not in SELF_HOSTED
        # A service's prompt cache misses when the response format changes, as a debate's does with nearly every call.
        self._enforces = (small or not paid) if endpoint.enforce_schema is None else endpoint.enforce_schema
        self._dialect = Dialect(frozenset(lacks), small)
        return Capacity(context, small, caches=paid and not self._enforces)

    @asynccontextmanager
    async def _slot(self, show: Callable[[Delta], None]) -> AsyncIterator[None]:
        if self._slots is None:
            yield
            return
        if queued := self._slots.locked():
            show(Delta("status", "queued"))
        async with self._slots:
            if queued:
                show(Delta("status", ""))
            yield

    async def _ask(self, request: Request, show: Callable[[Delta], None], held: bool) -> Reply:
        remote, dialect, author = self._remote, self._dialect, f"{self._name}:{self._model}"
        unopened = self._thinks_unopened or request.reply_schema is not None
        while True:
            body = dialect.body(request, self._model, author, held)
            shown = as_thinking(show) if request.tools and "tools" in dialect.lacks else show
            arriving = ArrivingChat(shown, author, unopened)
            try:
                await self._send(body, arriving)
                break
            except _Refused as error:
                for stop, words in ERRORS_THAT_ARE_REPLIES.items():
                    if re.search(words, str(error.body), re.IGNORECASE):
                        used = arriving.usage or arriving.reply(body).usage
                        written = request.max_tokens if stop == "max_tokens" else used.output_tokens
                        return Reply(parts=(), stop=stop, usage=used.model_copy(update={"output_tokens": written}))
                if arriving.begun or error.status is None:
                    raise remote.interrupted(error.body, arriving.usage) from None
                # A refused request costs nothing, and each round gives something up, so this ends.
                plainer = dialect.without(complaint(error.body), body) if error.status in UNSUPPORTED else None
                if plainer is None:
                    raise remote.refused(error.status, error.body, error.headers) from None
                dialect = plainer
        # Calls that ran meanwhile may have learnt something else.
        limit = dialect.output_limit or self._dialect.output_limit
        self._dialect = replace(self._dialect, lacks=self._dialect.lacks | dialect.lacks, output_limit=limit)
        if arriving.finish_reason in BROKEN_OFF:
            raise remote.cut_off(arriving.usage)
        self._thinks_unopened |= arriving.thought_unopened
        return arriving.reply(body)

    def _connect(self, key: str, query: dict[str, str], setting: str) -> "AsyncOpenAI":
        import httpx2
        import openai

        logging.getLogger("openai").addHandler(logging.NullHandler())
        unusable = CannotRun(f"The url of {setting} must be an address such as https://example.com/v1.")
        timeout = httpx2.Timeout(self._timeout, connect=min(self._timeout, 10))
        # Unless it is told otherwise, the SDK sends the user's OpenAI key and account to whatever server it is given.
        headers: dict[str, object] = {}
        if self._name != "openai":
            lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
            names = [line.partition(":")[0].strip() for line in lines if ":" in line]
            headers = dict.fromkeys([*names, "OpenAI-Organization", "OpenAI-Project"], openai.omit)
        # llama.cpp's server silently drops a connection after a stream, when the next call may already be on it.
        fresh = {"Connection": "close"} if self._endpoint.url.startswith("http://") else {}
        if key and self._endpoint.key_header:
            # The SDK lets only a request itself leave this header out.
            self._options = {"headers": {"Authorization": openai.omit, self._endpoint.key_header: key}}
        else:
            azure = "api-version" in query or ".azure.com/" in self._endpoint.url
            headers |= {"Authorization": f"Bearer {key or 'none'}"} | ({"api-key": key} if key and azure else {})
        try:
            client = openai.AsyncOpenAI(
                # The SDK would put each path after the query.
                base_url=self._endpoint.url.partition("?")[0].rstrip("/").removesuffix("/chat/completions"),
                default_query=query,
                api_key=key or "none",
                default_headers=cast("dict[str, str]", headers | fresh),
                max_retries=0,
                timeout=timeout,
            )
        except (httpx2.InvalidURL, ValueError):
            raise unusable from None
        if client.base_url.scheme not in ("http", "https") or not client.base_url.host:
            raise unusable
        return client

    async def _listing(self) -> Json:
        """The server's entry for this model. A server of one model answers to any name."""
        listed = (await self._get("/models")).get("data")
        models = [model for model in listed if isinstance(model, dict)] if isinstance(listed, list) else []
        names = (self._model, f"{self._model}:latest", f"models/{self._model}")
        return next((model for model in models if model.get("id") in names or len(models) == 1), {})

    async def _get(self, path: str) -> Json:
        """Empty if the server does not say. A key may be good for calls and not for lists, so no error counts."""
        import httpx2
        import openai

        try:
            async with asyncio.timeout(min(self._timeout, LOOKUP_SECONDS)):
                value = await self._client.get(path, cast_to=object, options=self._options)
        except (openai.OpenAIError, httpx2.RequestError, TimeoutError, ValueError):
            return {}
        return value if isinstance(value, dict) else {"data": value}

    async def _send(self, body: Json, arriving: ArrivingChat) -> None:
        import httpx2
        import openai

        remote = self._remote
        try:
            # Plain dicts: they are cheaper than the SDK's types, and servers stray from those types.
            stream = await self._client.post(
                "/chat/completions",
                cast_to=object,
                body=body,
                options=self._options,
                stream=True,
                stream_cls=openai.AsyncStream[object],
            )
            async with stream:
                try:
                    async for chunk in chunks(stream.response.aiter_bytes()):
                        self._take(chunk, arriving)
                except (ValueError, TypeError, AttributeError, RecursionError):
                    raise remote.garbled(arriving.usage) from None
        except openai.APIStatusError as error:
            raise _Refused(error.status_code, error.body, error.response.headers) from None
        except (openai.APITimeoutError, httpx2.TimeoutException) as error:
            connecting = isinstance(error.__cause__, httpx2.ConnectTimeout)
            raise (remote.unreachable() if connecting else remote.silent(arriving.usage)) from None
        except openai.APIConnectionError:
            raise remote.unreachable() from None
        except httpx2.RequestError:
            raise remote.cut_off(arriving.usage) from None

    def _take(self, chunk: object, arriving: ArrivingChat) -> None:
        chunk = chunk[0] if isinstance(chunk, list) and len(chunk) == 1 else chunk
        whole = chunk is DONE
        if isinstance(chunk, dict):
            choice: Json = next(filter(None, chunk.get("choices") or ()), {})
            if error := chunk.get("error") or choice.get("error") or (chunk.get("object") == "error" and chunk):
                if "Unexpected endpoint" in str(error):  # LM Studio, at an address without /v1.
                    raise self._remote.garbled(arriving.usage)
                raise _Refused(_status(error), error)
            arriving.take(chunk)
            whole = "message" in choice and "delta" not in choice
        elif chunk is not None and not whole:
            raise self._remote.garbled(arriving.usage)
        if whole and arriving.begun:
            arriving.finish_reason = arriving.finish_reason or "stop"


def _status(error: object) -> int | None:
    """The status that an error sent with status 200 stands for."""
    code = str(error.get("code")) if isinstance(error, dict) else ""
    if re.fullmatch(r"[45]\d\d", code):
        return int(code)
    return 400 if TOO_LONG.search(complaint(error)) or "invalid_request" in str(error) else None
