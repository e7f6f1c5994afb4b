"""Everything that can be set, with its default."""

from pathlib import Path

from pydantic import ConfigDict, Field

from plenum.core.models.protocol import Frozen


class Strict(Frozen):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class PriceSetting(Strict):
    """Dollars per million tokens. A cache price that is left out follows from `input`."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_read: float | None = Field(default=None, ge=0)
    cache_write: float | None = Field(default=None, ge=0)


class Endpoint(Strict):
    """An OpenAI-compatible server."""

    url: str
    key_env: str | None = None
    """The name of the variable that holds its key. Keys themselves are never in a config file."""
    context_tokens: int | None = Field(default=None, gt=0)


class Program(Strict):
    """A program that plays a seat: the prompt on its stdin, the reply on its stdout."""

    command: tuple[str, ...] = Field(min_length=1)
    context_tokens: int = Field(default=100_000, gt=0)


class Settings(Strict):
    name: str | None = None
    """Who is chairing. Git's `user.name`, or the login name, if left out."""
    model: str | None = None
    models: dict[str, str] = Field(default_factory=dict)
    """A model for each seat that is named."""
    perspectives: str | None = None
    rounds: int = Field(default=3, ge=2, le=5)
    rule: str = "two-thirds"
    out: Path | None = None
    budget: float | None = Field(default=None, ge=0)
    max_tokens: int | None = Field(default=None, ge=0)
    timeout: float = Field(default=120, gt=0)
    """Seconds of silence after which a remote model's call has failed."""
    theme: str = "dark"
    keys: dict[str, str] = Field(default_factory=dict)
    """Keys by the id of their action."""
    aliases: dict[str, str] = Field(default_factory=dict)
    prices: dict[str, PriceSetting] = Field(default_factory=dict)
    endpoints: dict[str, Endpoint] = Field(default_factory=dict)
    programs: dict[str, Program] = Field(default_factory=dict)
