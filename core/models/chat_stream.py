"""The chunks in a response's body. The SDK's reader hides `[DONE]`, and believes the content type."""

import json
from collections.abc import AsyncIterable, AsyncIterator

DONE = object()


async def chunks(body: AsyncIterable[bytes]) -> AsyncIterator[object]:
    """Each event's JSON, or `DONE`. A body with no events is one chunk. Raises `ValueError` on what is neither."""
    data = plain = b""
    async for line in _lines(body):
        field, _, value = line.partition(b":")
        if field in (b"data", b"error"):
            if value.strip() == b"[DONE]" and not data.strip():
                yield DONE
                return
            data += value
            try:
                chunk = _parsed(data)
            except ValueError:
                continue  # An event may run over several lines.
            data = b""
            yield {"error": chunk} if field == b"error" else chunk
        elif not line and data.strip():
            raise ValueError("An event is not JSON.")
        elif field not in (b"", b"event", b"id", b"retry"):
            plain += line
    if plain.strip():
        yield _parsed(plain)


def _parsed(data: bytes) -> object:
    return json.loads(data.decode("utf-8", "replace"))


async def _lines(body: AsyncIterable[bytes]) -> AsyncIterator[bytes]:
    """As bytes, because text would also be split at the line separators that JSON allows in a string."""
    rest = b""
    async for block in body:
        *lines, rest = (rest + block).split(b"\n")
        for line in lines:
            yield line.removesuffix(b"\r").removeprefix(b"\xef\xbb\xbf")
    if rest:
        yield rest
