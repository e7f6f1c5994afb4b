"""A model at an OpenAI-compatible endpoint, through the openai SDK."""

import asyncio
import json
import logging
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from plenum.core.errors import CannotRun
from plenum.core.models.background import in_background
from plenum.core.models.chat_wire import ArrivingChat, as_thinking
from plenum.core.models.dialect import Dialect
from plenum.core.models.failures import Remote, check_key
from plenum.core.models.known import known
from plenum.core.models.prompted import understood
from plenum.core.models.protocol import Capacity, Delta, Json, Reply, Request
from plenum.core.settings.model import Endpoint

if TYPE_CHECKING:
    from openai import AsyncOpenAI

LOOKUP_SECONDS = 5
SMALL_CONTEXT = 16_384
UNSUPPORTED = (400, 404, 422, 500, 501)
"""The statuses with which servers refuse a field that they do not have."""


class Compatible:
    _client: "AsyncOpenAI"
    _remote: Remote

    def __init__(self, name: str, endpoint: Endpoint, model: str, timeout: float) -> None:
        self._name, self._endpoint, self._model, self._timeout = name, endpoint, model, timeout
        self._dialect = Dialect()

    async def open(self, report: Callable[[str], None]) -> Capacity:
        variable = self._endpoint.key_env
        key = os.environ.get(variable, "") if variable else ""
        if variable and not key:
            raise CannotRun(f"The endpoint {self._name} needs a key. Set {variable}, or choose another --model.")
        check_key(key, variable or "")
        setting = f"`endpoints.{self._name}` in your config file"
        self._remote = Remote(
            service=self._name,
            model=self._model,
            url=self._endpoint.url,
            url_fix=f"Check that it is running, and the url of {setting}, which usually ends in /v1.",
            key_fix=f"Check {variable}." if variable else f"Name the key's variable as `key_env` of {setting}.",
            timeout=self._timeout,
            secrets=(key,),
        )
        self._client = await in_background(lambda: self._connect(key, setting))
        listed = await self._listing()
        if listed.get("owned_by") == "llamacpp":
            # llama.cpp does not refuse tools that the model's template has no place for: it leaves them out.
            props = await self._get(str(self._client.base_url.join("../props")))
            self._dialect = Dialect(tools=bool((props.get("chat_template_caps") or {}).get("supports_tools")))
        sizes = (listed.get("context_length"), listed.get("max_model_len"), (listed.get("meta") or {}).get("n_ctx"))
        said = next((size for size in sizes if isinstance(size, int) and size > 0), None)
        context = self._endpoint.context_tokens or said or known().endpoint_context_tokens
        return Capacity(context, small=context <= SMALL_CONTEXT)

    async def reply(self, request: Request, show: Callable[[Delta], None]) -> Reply:
        import httpx2
        import openai

        remote, dialect = self._remote, self._dialect
        while True:
            body = dialect.body(request, self._model)
            arriving = ArrivingChat(as_thinking(show) if request.tools and not dialect.tools else show)
            try:
                await self._send(body, arriving)
            except openai.APIStatusError as error:
                # A refused request costs nothing, and each round gives something up, so this ends.
                plainer = dialect.without(str(error.body), body) if error.status_code in UNSUPPORTED else None
                if plainer is None:
                    raise remote.refused(error.status_code, error.body, error.response.headers) from None
                dialect = plainer
            except (openai.APITimeoutError, httpx2.TimeoutException) as error:
                connecting = isinstance(error.__cause__, httpx2.ConnectTimeout)
                raise (remote.unreachable() if connecting else remote.silent(arriving.usage)) from None
            except openai.APIConnectionError:
                raise remote.unreachable() from None
            except httpx2.RequestError:
                raise remote.cut_off(arriving.usage) from None
            except openai.APIError as error:
                raise remote.interrupted(error.body, arriving.usage) from None
            else:
                break
        self._dialect = dialect
        if arriving.finish_reason in (None, "error", "abort"):
            raise remote.cut_off(arriving.usage)
        return understood(arriving.reply(body), request)

    async def close(self) -> None:
        if hasattr(self, "_client"):
            await self._client.close()

    def _connect(self, key: str, setting: str) -> "AsyncOpenAI":
        import httpx2
        import openai

        logging.getLogger("openai").addHandler(logging.NullHandler())
        unusable = CannotRun(f"The url of {setting} must be an address such as https://example.com/v1.")
        timeout = httpx2.Timeout(self._timeout, connect=min(self._timeout, 10))
        # Unless it is told otherwise, the SDK sends the user's OpenAI key and account to whatever server it is given.
        key, headers = key or "none", {}
        if self._name != "openai":
            lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
            names = [line.partition(":")[0].strip() for line in lines if ":" in line]
            headers = dict.fromkeys([*names, "OpenAI-Organization", "OpenAI-Project"], openai.omit)
        # llama.cpp's server silently drops a connection after a stream, when the next call may already be on it.
        fresh = {"Connection": "close"} if self._endpoint.url.startswith("http://") else {}
        try:
            client = openai.AsyncOpenAI(
                base_url=self._endpoint.url,
                api_key=key,
                default_headers=cast("dict[str, str]", headers | fresh | {"Authorization": f"Bearer {key}"}),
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
        return next((model for model in models if model.get("id") == self._model or len(models) == 1), {})

    async def _get(self, path: str) -> Json:
        """Empty if the server does not say. A key may be good for calls and not for lists, so no error counts."""
        import httpx2
        import openai

        try:
            async with asyncio.timeout(min(self._timeout, LOOKUP_SECONDS)):
                value = await self._client.get(path, cast_to=object)
        except (openai.OpenAIError, httpx2.RequestError, TimeoutError, ValueError):
            return {}
        return value if isinstance(value, dict) else {}

    async def _send(self, body: Json, arriving: ArrivingChat) -> None:
        import openai

        # Plain dicts: they are cheaper than the SDK's types, and servers stray from those types.
        stream = await self._client.post(
            "/chat/completions", cast_to=object, body=body, stream=True, stream_cls=openai.AsyncStream[object]
        )
        async with stream:
            try:
                if "text/event-stream" in stream.response.headers.get("content-type", ""):
                    async for chunk in stream:
                        self._take(chunk, arriving)
                else:
                    self._take(json.loads(await stream.response.aread()), arriving)
            except openai.APITimeoutError:
                raise
            except openai.APIConnectionError:
                raise self._remote.cut_off(arriving.usage) from None
            except (ValueError, TypeError, AttributeError):
                raise self._remote.garbled(arriving.usage) from None

    def _take(self, chunk: object, arriving: ArrivingChat) -> None:
        if not isinstance(chunk, dict):
            raise self._remote.garbled(arriving.usage)
        if chunk.get("error"):
            raise self._remote.interrupted(chunk, arriving.usage)
        arriving.take(chunk)
