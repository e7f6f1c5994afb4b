"""The data file of aliases, prices and endpoints."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Literal

import yaml

from plenum.core.models.protocol import Price, Surcharge
from plenum.core.settings.model import Endpoint, PriceSetting
from plenum.core.values import Strict

_DATE = re.compile(r"-\d{4}-?\d\d-?\d\d$")


class ListedPrice(PriceSetting):
    long: Surcharge | None = None


class Known(Strict):
    version: Literal[1]
    aliases: dict[str, str]
    prices: dict[str, ListedPrice]
    cache_read_share: float
    cache_write_share: float
    claude_context_tokens: int
    claude_takes_effort: tuple[str, ...]
    endpoints: dict[str, Endpoint]
    endpoint_context_tokens: int

    def price(self, name: str, chosen: Mapping[str, PriceSetting]) -> Price | None:
        """The user's own prices win. An id that ends in a date costs what the id without it does."""
        prices = {**self.prices, **chosen}
        if not (listed := prices.get(name) or prices.get(_DATE.sub("", name))):
            return None
        return Price(
            listed.input,
            listed.output,
            listed.input * self.cache_read_share if listed.cache_read is None else listed.cache_read,
            listed.input * self.cache_write_share if listed.cache_write is None else listed.cache_write,
            listed.long if isinstance(listed, ListedPrice) else None,
        )


@cache
def known() -> Known:
    text = Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")
    return Known.model_validate(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
