"""llama.cpp, loaded into this process. Everything here blocks."""

import json
import secrets
from collections.abc import Callable
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from plenum.core.errors import CannotRun
from plenum.core.models.local.store import ANOTHER
from plenum.core.models.protocol import Json

CONTEXT_TOKENS = 16_384
"""At most: a model that was trained on less gets less. For a 4B model it takes as much memory as the weights."""
BATCH_TOKENS = 128
"""A cancelled call is noticed between two batches of its prompt."""
PROMPT_CACHE_MB = 2048
REINSTALL = "Reinstall it with `pip install --force-reinstall xllamacpp`, or set ANTHROPIC_API_KEY to use Claude."


class Runtime:
    """One slot, so each call has the whole context and finds the prefix that the call before it left there."""

    def __init__(self, weights: Path) -> None:
        try:
            import xllamacpp
        except ImportError as error:
            raise CannotRun(f"llama.cpp does not load on this machine ({error}). {REINSTALL}") from None
        _read_through(weights)
        key = secrets.token_urlsafe(32)
        params = xllamacpp.CommonParams()
        params.model.path = str(weights)
        params.verbosity = -1
        params.n_ctx, params.n_parallel, params.cache_ram_mib = CONTEXT_TOKENS, 1, PROMPT_CACHE_MB
        params.n_batch = params.n_ubatch = BATCH_TOKENS
        params.warmup = False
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
        with closing(HTTPConnection(urlsplit(self._server.listening_address).netloc, timeout=30)) as connection:
            connection.request("GET", "/props", headers={"Authorization": f"Bearer {key}"})
            self.context_tokens: int = json.load(connection.getresponse())["default_generation_settings"]["n_ctx"]

    def generate(self, body: Json, schema: Json | None, take: Callable[[Json], bool]) -> None:
        """`take` is given each chunk, and returns True to stop."""
        import xllamacpp

        grammar = {} if schema is None else {"grammar": xllamacpp.json_schema_to_grammar(schema)}
        self._server.handle_chat_completions(body | grammar, take)

    def close(self) -> None:
        del self._server


def _read_through(weights: Path) -> None:
    """llama.cpp holds the GIL while it loads, which stills the screen. Reading first keeps that time short."""
    with weights.open("rb", buffering=0) as file:
        if file.read(4) != b"GGUF":
            raise CannotRun(f"{weights} is not a GGUF file. {ANOTHER}")
        buffer = bytearray(1 << 22)
        while file.readinto(buffer):
            pass
