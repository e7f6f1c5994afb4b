"""Several calls at once, on the real llama.cpp."""

import asyncio
import re

import pytest

from plenum.core.models.local import memory
from plenum.core.models.protocol import Text
from tests.core.models.asking import asking, ignore, opened

ENDLESS = {"type": "string", "minLength": 30_000}
SYSTEM = (Text(text="shared" * 100),)


def seat(number, then="", **fields):
    return asking(f"{number}" * 200 + then, system=SYSTEM, reply_schema=ENDLESS, **{"max_tokens": 5} | fields)


@pytest.mark.parametrize("separate", [0, memory.SEPARATE_BYTES])
async def test_seats_read_what_they_share_once_and_keep_their_own_for_the_next_round(llama, monkeypatch, separate):
    monkeypatch.setattr(memory, "SEPARATE_BYTES", separate)
    async with opened(f"local:{llama()}") as model:
        first = await asyncio.gather(*(model.reply(seat(n), ignore) for n in range(4)))
        late = await model.reply(seat(9), ignore)
        second = await asyncio.gather(*(model.reply(seat(n, "more"), ignore) for n in reversed(range(4))))
    assert sorted(reply.usage.cache_read_tokens >= 600 for reply in first) == [False, True, True, True]
    assert late.usage.cache_read_tokens >= 600
    assert all(reply.usage.cache_read_tokens >= 800 for reply in second)


async def test_every_seat_is_writing_before_any_has_ended(llama):
    writing = [asyncio.Event() for _ in range(4)]
    async with opened(f"local:{llama()}") as model:
        calls = [
            asyncio.create_task(model.reply(seat(n, max_tokens=3000), lambda d, e=event: d.kind == "text" and e.set()))
            for n, event in enumerate(writing)
        ]
        await asyncio.wait_for(asyncio.gather(*(event.wait() for event in writing)), 60)
        assert [call.cancel() for call in calls] == [True] * 4


async def test_calls_that_would_overflow_the_pool_wait_and_are_all_answered(llama, monkeypatch):
    monkeypatch.setattr(memory, "SEPARATE_BYTES", 0)
    monkeypatch.setattr(memory, "POOL_TOKENS", 2560)
    shown = []
    async with opened(f"local:{llama()}") as model:
        replies = await asyncio.gather(*(model.reply(seat(n, max_tokens=100), shown.append) for n in range(9)))
    assert [reply.usage.output_tokens for reply in replies] == [100] * 9
    assert sum(reply.usage.cache_read_tokens >= 600 for reply in replies) == 8
    assert "queued" in {delta.text for delta in shown if delta.kind == "status"}


async def test_a_prefix_that_cannot_be_copied_is_read_again(llama, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    async with opened(f"local:{llama()}") as model:
        next(temporary.iterdir()).rmdir()
        replies = await asyncio.gather(*(model.reply(seat(n), ignore) for n in range(3)))
    assert [reply.usage.output_tokens for reply in replies] == [5] * 3


async def test_a_call_says_how_long_its_reading_will_take_and_then_clears_that(llama):
    shown = []
    async with opened(f"local:{llama()}") as model:
        await model.reply(seat(1), shown.append)
    said = [delta.text for delta in shown if delta.kind == "status"]
    assert any(re.fullmatch(r"reading, about \d+ s left", text) for text in said) and said[-1] == ""
