"""llama.cpp, loaded into this process. Everything here blocks."""

import json
import os
import secrets
from collections.abc import Callable
from contextlib import closing
from functools import cache
from http.client import HTTPConnection
from importlib import import_module
from pathlib import Path
from types import ModuleType
from urllib.parse import urlsplit

from plenum.core.errors import CannotRun
from plenum.core.models.local.store import ANOTHER
from plenum.core.models.protocol import Json

CONTEXT_TOKENS = 16_384
"""At most: a model that was trained on less gets less. For a 4B model it takes as much memory as the weights."""
BATCH_TOKENS = 128
"""A cancelled call is noticed between two batches of its prompt."""
PROMPT_CACHE_MB = 2048
TINY_BYTES = 300_000_000
REINSTALL = "Reinstall it with `pip install --force-reinstall xllamacpp`, or set ANTHROPIC_API_KEY to use Claude."


@cache
def library() -> ModuleType:
    # OpenMP reads this as it loads. Left to spin, its threads slow to a crawl whenever anything else wants a core.
    chosen = "OMP_WAIT_POLICY" in os.environ
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    try:
        return import_module("xllamacpp")
    except ImportError as error:
        raise CannotRun(f"llama.cpp does not load on this machine ({error}). {REINSTALL}") from None
    finally:
        if not chosen:
            os.environ.pop("OMP_WAIT_POLICY", None)


class Runtime:
    """One slot, so each call has the whole context and finds the prefix that the call before it left there."""

    def __init__(self, weights: Path) -> None:
        xllamacpp = library()
        _read_through(weights)
        self.tiny = weights.stat().st_size < TINY_BYTES
        key = secrets.token_urlsafe(32)
        params = xllamacpp.CommonParams()
        params.model.path = str(weights)
        params.verbosity = -1
        params.n_ctx, params.n_parallel, params.cache_ram_mib = CONTEXT_TOKENS, 1, PROMPT_CACHE_MB
        params.n_batch = params.n_ubatch = BATCH_TOKENS
        params.warmup = False
        # A tiny model's token is so little work that waking a second thread for it costs more than it saves.
        params.cpuparams.n_threads, params.cpuparams_batch.n_threads = 1 if self.tiny else _threads(), _threads()
        # The library always listens, though calls do not go that way.
        params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [key]
        params.ui = params.endpoint_slots = False
        try:
            self._server = xllamacpp.Server(params)
        except RuntimeError:
            raise CannotRun(
                f"llama.cpp could not load {weights}. It may be cut short (delete it and fetch it again), too large "
                f"for the memory, or of a kind that needs a newer xllamacpp. {ANOTHER}"
            ) from None
        # The server can be made before its loop runs, and closing it then hangs for good. An answer proves the loop.
        self._server.handle_completions({"prompt": ".", "n_predict": 1}, lambda _: False)
        with closing(HTTPConnection(urlsplit(self._server.listening_address).netloc, timeout=30)) as connection:
            connection.request("GET", "/props", headers={"Authorization": f"Bearer {key}"})
            self.context_tokens: int = json.load(connection.getresponse())["default_generation_settings"]["n_ctx"]

    def generate(self, body: Json, take: Callable[[Json], bool]) -> None:
        """`take` is given each chunk, and returns True to stop."""
        self._server.handle_chat_completions(body, take)

    def close(self) -> None:
        del self._server


def _threads() -> int:
    """Beyond a few, half of the processors: the other half are usually the same cores again, or slow ones."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(min(usable, 4), usable // 2)


def _read_through(weights: Path) -> None:
    """llama.cpp holds the GIL while it loads, which stills the screen. Reading first keeps that time short."""
    with weights.open("rb", buffering=0) as file:
        if file.read(4) != b"GGUF":
            raise CannotRun(f"{weights} is not a GGUF file. {ANOTHER}")
        buffer = bytearray(1 << 22)
        while file.readinto(buffer):
            pass
