"""llama.cpp, loaded into this process. Everything here blocks."""

import json
import os
import secrets
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import cache
from http.client import HTTPConnection
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Literal
from urllib.parse import urlsplit

from plenum.core.errors import CannotRun
from plenum.core.models.local.memory import CONTEXT_TOKENS, layout
from plenum.core.models.local.store import ANOTHER
from plenum.core.values import Json

BATCH_TOKENS = 128
"""A cancelled call is noticed between two batches of its prompt."""
TINY_BYTES = 300_000_000
REINSTALL = "Reinstall it with `pip install --force-reinstall xllamacpp`, or choose a model that is not local."
NOT_INSTALLED = (
    "Local models need xllamacpp, which is not installed. It has no build for Windows on ARM, musl or macOS before 13: "
    "there, choose a model that is not local, or one served by Ollama. Elsewhere, run `pip install xllamacpp`."
)


def installed() -> bool:
    """Whether local models can be tried here. Loads nothing."""
    return find_spec("xllamacpp") is not None


@cache
def library() -> ModuleType:
    if not installed():
        raise CannotRun(NOT_INSTALLED)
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
    """A server whose slots are decoded in one batch."""

    def __init__(self, weights: Path) -> None:
        xllamacpp = library()
        _read_through(weights)
        self.tiny = weights.stat().st_size < TINY_BYTES
        self._key = secrets.token_urlsafe(32)
        self._folder = tempfile.TemporaryDirectory(prefix="plenum-prefix-", ignore_cleanup_errors=True)
        params = xllamacpp.CommonParams()
        params.model.path = str(weights)
        params.verbosity = -1
        self.layout = layout(weights)
        params.n_ctx, params.n_parallel = self.layout.tokens, self.layout.slots
        params.kv_unified, params.kv_unified_per_slot = self.layout.pooled, CONTEXT_TOKENS
        # With a cache of its own, llama.cpp would empty every idle slot whenever a call starts.
        params.cache_ram_mib, params.cache_idle_slots = 0, False
        params.slot_save_path = self._folder.name + os.sep
        params.n_batch = params.n_ubatch = BATCH_TOKENS
        params.warmup = False
        # A tiny model's token is so little work that waking a second thread for it costs more than it saves.
        params.cpuparams.n_threads, params.cpuparams_batch.n_threads = 1 if self.tiny else _threads(), _threads()
        # The library always listens. Only the tokenizer and the slots are reached that way.
        params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [self._key]
        params.ui = params.endpoint_slots = False
        try:
            self._server = xllamacpp.Server(params)
        except RuntimeError:
            self._folder.cleanup()
            raise CannotRun(
                f"llama.cpp could not load {weights}. It may be cut short (delete it and fetch it again), too large "
                f"for the memory, or of a kind that needs a newer xllamacpp. {ANOTHER}"
            ) from None
        # The server can be made before its loop runs, and closing it then hangs for good. An answer proves the loop.
        self._server.handle_completions({"prompt": ".", "n_predict": 1}, lambda _: False)
        self.context_tokens: int = self._ask("/props")["default_generation_settings"]["n_ctx"]

    def tokens(self, body: Json) -> list[int]:
        """The prompt that `generate` will make of this body."""
        prompt = self._ask("/apply-template", body)["prompt"]
        return list(self._ask("/tokenize", {"content": prompt, "add_special": True})["tokens"])

    def read(self, slot: int, prompt: list[int], progress: Callable[[int], bool]) -> None:
        """Leaves the prompt in the slot. `progress` is told how many tokens are in, and returns True to stop."""
        body = {"prompt": prompt, "id_slot": slot, "n_predict": 1, "stream": True, "return_progress": True}
        self._server.handle_completions(
            body, lambda chunk: "prompt_progress" in chunk and progress(chunk["prompt_progress"]["processed"])
        )

    def slot_action(self, slot: int, action: Literal["save", "restore", "erase"]) -> bool:
        """Whether it worked. llama.cpp copies one slot to another only by way of a file."""
        try:
            self._ask(f"/slots/{slot}?action={action}", {"filename": "prefix"})
        except RuntimeError:
            return False
        return True

    def generate(self, body: Json, take: Callable[[Json], bool]) -> None:
        """`take` is given each chunk, and returns True to stop."""
        self._server.handle_chat_completions(body, take)

    def close(self) -> None:
        del self._server
        self._folder.cleanup()

    def _ask(self, path: str, body: Json | None = None) -> Json:
        with closing(HTTPConnection(urlsplit(self._server.listening_address).netloc, timeout=600)) as connection:
            headers = {"Authorization": f"Bearer {self._key}", "Content-Type": "application/json"}
            connection.request("POST" if body else "GET", path, json.dumps(body) if body else None, headers)
            answer: Json = json.load(connection.getresponse())
        if "error" in answer:
            raise RuntimeError(answer["error"]["message"])
        return answer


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
