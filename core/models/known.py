"""The data file of aliases, prices and endpoints."""

from functools import cache
from pathlib import Path
from typing import Literal

import yaml

from plenum.core.settings.model import Endpoint, PriceSetting, Strict


class Known(Strict):
    version: Literal[1]
    aliases: dict[str, str]
    prices: dict[str, PriceSetting]
    cache_read_share: float
    cache_write_share: float
    claude_context_tokens: int
    claude_takes_effort: tuple[str, ...]
    endpoints: dict[str, Endpoint]
    endpoint_context_tokens: int


@cache
def known() -> Known:
    return Known.model_validate(yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")))
