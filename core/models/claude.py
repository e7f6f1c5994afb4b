"""Claude, through the anthropic SDK."""

import asyncio
import json
import logging
import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from plenum.core.errors import CannotRun
from plenum.core.models.background import in_background
from plenum.core.models.claude_wire import STOPS, Arriving, conversation
from plenum.core.models.credentials import HOW_TO_SIGN_IN, claude_credentials
from plenum.core.models.failures import Remote, check_key, quoted
from plenum.core.models.known import known
from plenum.core.models.prompted import schema_in_words, understood
from plenum.core.models.protocol import Capacity, Delta, ModelError, Reply, Request
from plenum.core.values import Json

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic

LOOKUP_SECONDS = 5
BLAMES_FORMAT = re.compile(r"schema|format|grammar|structured|output_config", re.IGNORECASE)


class Claude:
    _client: "AsyncAnthropic"
    _remote: Remote

    def __init__(self, name: str, timeout: float) -> None:
        self._name, self._timeout = name, timeout
        self._efforts = {"low", "medium", "high"} if name in known().claude_takes_effort else set()
        self._thinks = False
        self._longest_reply: int | None = None

    async def open(self, report: Callable[[str], None]) -> Capacity:
        if not (source := claude_credentials()):
            raise CannotRun(f"{self._name} is taken as a Claude model, and no key was found. {HOW_TO_SIGN_IN}")
        await self.close()  # An earlier try may have got as far as a client.
        self._client = client = await in_background(lambda: self._connect(source))
        self._remote = Remote(
            service="Anthropic",
            model=self._name,
            url=str(client.base_url),
            url_fix="Check the network, and ANTHROPIC_BASE_URL if it is set.",
            key_fix=f"Check {source}, or use --model local, which needs no key.",
            timeout=self._timeout,
            secrets=(client.api_key or "", client.auth_token or ""),
        )
        facts = await self._look_up()
        if isinstance(efforts := _dig(facts, "capabilities", "effort"), dict):
            self._efforts = {level for level in efforts if _dig(efforts, level, "supported")}
        self._thinks = bool(_dig(facts, "capabilities", "thinking", "types", "adaptive", "supported"))
        longest = _dig(facts, "max_tokens")
        self._longest_reply = longest if isinstance(longest, int) and longest > 0 else None
        size = _dig(facts, "max_input_tokens")
        return Capacity(size if isinstance(size, int) and size > 0 else known().claude_context_tokens, caches=True)

    async def reply(self, request: Request, show: Callable[[Delta], None]) -> Reply:
        import anthropic
        import httpx2

        remote, arriving = self._remote, Arriving(self._name, show)
        try:
            await self._stream(self._body(request), arriving)
        except anthropic.APIStatusError as error:
            if request.strict and error.status_code in (400, 422) and BLAMES_FORMAT.search(str(error.body)):
                return await self.reply(request.model_copy(update={"strict": False}), show)
            raise remote.refused(error.status_code, error.body, error.response.headers) from None
        except (anthropic.APITimeoutError, httpx2.TimeoutException) as error:
            connecting = isinstance(error.__cause__, httpx2.ConnectTimeout)
            raise (remote.unreachable() if connecting else remote.silent(arriving.usage)) from None
        except anthropic.APIConnectionError:
            raise remote.unreachable() from None
        except httpx2.RequestError:
            raise remote.cut_off(arriving.usage) from None
        except anthropic.AnthropicError as error:
            said = quoted(str(error), remote.secrets)
            raise CannotRun(f"Could not sign in to Anthropic ({said}). {remote.key_fix}") from None
        if arriving.stop_reason is None:
            raise remote.cut_off(arriving.usage)
        if arriving.stop_reason not in STOPS:
            cause = f"{self._name} stopped for a reason that Plenum does not know ({arriving.stop_reason})."
            raise ModelError(f"{cause} Upgrade Plenum or change --model.", usage=arriving.usage)
        return understood(arriving.reply(STOPS[arriving.stop_reason]), request)

    async def close(self) -> None:
        if hasattr(self, "_client"):
            await self._client.close()

    def _connect(self, source: str) -> "AsyncAnthropic":
        import anthropic
        import httpx2

        # With no handler of its own, the SDK's warnings would be printed over the screen.
        logging.getLogger("anthropic").addHandler(logging.NullHandler())
        try:
            timeout = httpx2.Timeout(self._timeout, connect=min(self._timeout, 10))
            client = anthropic.AsyncAnthropic(max_retries=0, timeout=timeout)
        except anthropic.AnthropicError as error:
            raise CannotRun(f"The Claude credentials in {source} cannot be used: {error} {HOW_TO_SIGN_IN}") from None
        except (httpx2.InvalidURL, ValueError, ImportError):
            raise CannotRun("ANTHROPIC_BASE_URL or a proxy variable is not a usable address. Correct it.") from None
        if client.base_url.scheme not in ("http", "https"):
            raise CannotRun("ANTHROPIC_BASE_URL must start with https:// or http://. Correct it or unset it.")
        check_key(client.api_key or client.auth_token or "", source)
        # The SDK imports these on first use, which would otherwise be on the event loop, in the first call.
        _ = client.messages.with_raw_response, client.models.with_raw_response, anthropic.transform_schema
        return client

    async def _look_up(self) -> object:
        """What the Models API says of the model. Gateways often lack that API, so only a rejected key is an error."""
        import anthropic
        import httpx2

        try:
            async with asyncio.timeout(min(self._timeout, LOOKUP_SECONDS)):
                response = await self._client.models.with_raw_response.retrieve(self._name)
                return json.loads(await response.http_response.aread())
        except anthropic.AuthenticationError as error:
            raise self._remote.refused(401, error.body, {}) from None
        except (anthropic.AnthropicError, httpx2.RequestError, TimeoutError, ValueError):
            return None

    def _body(self, request: Request) -> Json:
        """The schema is given in words, since a change of output format would miss the whole prompt cache."""
        from anthropic import transform_schema

        output: Json = {"effort": request.effort} if request.effort in self._efforts else {}
        if request.strict and request.reply_schema is not None:
            output["format"] = {"type": "json_schema", "schema": transform_schema(request.reply_schema)}
        # In the first message, where a second try leaves it: the service refuses an edited history.
        first = schema_in_words(request.model_copy(update={"messages": request.messages[:1]}))
        asked = first.model_copy(update={"messages": (*first.messages, *request.messages[1:])})
        cap = min(request.max_tokens, self._longest_reply or request.max_tokens)
        # No later request has the same format, so what this one wrote to the cache would never be read.
        said = conversation(asked, self._name, cache="format" not in output)
        body: Json = {"model": self._name, "max_tokens": cap, **said}
        if output:
            body["output_config"] = output
        if self._thinks:
            # Unasked, a model may keep its thinking to itself, and its pane would be blank until it had done.
            body["thinking"] = {"type": "adaptive", "display": "summarized"}
        return body

    async def _stream(self, body: Json, arriving: Arriving) -> None:
        from anthropic import AsyncStream

        # Raw events, because the SDK's typed ones cost a model object for every token.
        response = (await self._client.messages.with_raw_response.create(**body, stream=True)).http_response
        try:
            if "text/event-stream" not in response.headers.get("content-type", ""):
                raise self._remote.garbled(None)
            async for sent in AsyncStream.raw_events(response):
                try:
                    event = json.loads(sent.data) if sent.data else {"type": "ping"}
                    if event["type"] == "error":
                        raise self._remote.interrupted(event, arriving.usage)
                    arriving.take(event)
                except (json.JSONDecodeError, KeyError, TypeError):
                    raise self._remote.garbled(arriving.usage) from None
        finally:
            await response.aclose()


def _dig(value: object, *path: str) -> object:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value
