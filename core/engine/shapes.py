"""The shape of a structured reply: one description gives both the JSON Schema and the check.

Services enforce only part of a schema, so the check is ours. It is lenient where nothing is at stake: surplus items
are trimmed, an item that does not fit is dropped, a short list is accepted.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from pydantic_core import from_json

from plenum.core.engine.steps import Unfit
from plenum.core.models.protocol import Capacity, Reply
from plenum.core.text.plain import printable
from plenum.core.values import Json

_FENCED = re.compile(r"```(?:json)?\s*(\{.*\})\s*```", re.DOTALL)
THINKING_TOKENS, LEAST_CAP = 4_000, 8_000


class Shape(Protocol):
    def schema(self, small: bool) -> Json:
        """With `small`, bounds are tight enough for a small model to end its reply."""

    def read(self, value: Any, name: str) -> Any:
        """The value, tidied. Raises `Unfit`."""


@dataclass(frozen=True)
class Words:
    about: str = ""
    limit: int = 600
    needed: bool = True

    def schema(self, small: bool) -> Json:
        limit = min(self.limit, 70 + self.limit // 8) if small else self.limit
        return _described({"type": "string", "minLength": int(self.needed), "maxLength": limit}, self.about)

    def read(self, value: Any, name: str) -> str:
        text = value.strip() if isinstance(value, str) else ""
        if self.needed and not text:
            raise Unfit(f'"{name}" holds no text')
        return text


@dataclass(frozen=True)
class Pick:
    among: Sequence[str]
    about: str = ""

    def schema(self, small: bool) -> Json:
        return _described({"type": "string", "enum": list(self.among)}, self.about)

    def read(self, value: Any, name: str) -> str:
        wanted = str(value).strip().casefold() if isinstance(value, str | int) else None
        for choice in self.among:
            if choice.casefold() == wanted:
                return choice
        raise Unfit(f'"{name}" is none of {", ".join(self.among[:20])}')


@dataclass(frozen=True)
class Grade:
    """A whole number from 1 to `top`. Anything else reads as None."""

    top: int
    about: str = ""

    def schema(self, small: bool) -> Json:
        return _described({"type": "integer", "enum": list(range(1, self.top + 1))}, self.about)

    def read(self, value: Any, name: str) -> int | None:
        return int(value) if not isinstance(value, bool) and value in range(1, self.top + 1) else None


@dataclass(frozen=True)
class Flag:
    """Only an explicit true is true."""

    about: str = ""

    def schema(self, small: bool) -> Json:
        return _described({"type": "boolean"}, self.about)

    def read(self, value: Any, name: str) -> bool:
        return value is True


@dataclass(frozen=True)
class Maybe:
    shape: Shape

    def schema(self, small: bool) -> Json:
        return {"anyOf": [self.shape.schema(small), {"type": "null"}]}

    def read(self, value: Any, name: str) -> Any:
        try:
            return None if value is None else self.shape.read(value, name)
        except Unfit:
            return None


@dataclass(frozen=True)
class Items:
    shape: Shape
    most: int
    least: int = 0
    about: str = ""
    needed: bool = False
    """The reply is unfit if no item is left."""

    def schema(self, small: bool) -> Json:
        most = min(self.most, max(self.least, 2)) if small else self.most
        bounds = {"minItems": self.least, "maxItems": most}
        return _described({"type": "array", "items": self.shape.schema(small), **bounds}, self.about)

    def read(self, value: Any, name: str) -> list[Any]:
        items: list[Any] = []
        for given in value if isinstance(value, list) else []:
            item = Maybe(self.shape).read(given, name)
            if item is not None and item not in items and len(items) < self.most:
                items.append(item)
        if self.needed and not items:
            raise Unfit(f'"{name}" holds no usable item')
        return items


@dataclass(frozen=True)
class Fields:
    """A field whose shape is None is left out of the schema, and reads as None."""

    fields: Mapping[str, Shape | None]

    def schema(self, small: bool) -> Json:
        properties = {name: shape.schema(small) for name, shape in self.fields.items() if shape}
        return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}

    def read(self, value: Any, name: str = "reply") -> Json:
        given = value if isinstance(value, dict) else {}
        return {key: shape.read(given.get(key), key) if shape else None for key, shape in self.fields.items()}


QUOTE = Maybe(Words("Words copied exactly from a source, or null.", 300))


def parse_reply(reply: Reply, shape: Fields) -> Json:
    """The reply's one JSON object, checked. Among sentences it counts only if it is whole, and the only one."""
    text = reply.text.strip()
    if not text:
        raise Unfit("it was empty")
    fenced = _FENCED.fullmatch(text)
    value = json_object(fenced[1] if fenced else text)
    if value is None and not text.startswith(("[", "{")):
        inner = json_object(text[text.find("{") : text.rfind("}") + 1])
        value = inner if inner and all(name in inner for name, field in shape.fields.items() if field) else None
    if value is None:
        raise Unfit(f'it was not the JSON object that was asked for, and began "{printable(text[:40])}"')
    return shape.read(value)


def json_object(text: str) -> Json | None:
    try:
        value = from_json(text, allow_inf_nan=False)
    except (ValueError, TypeError):
        return None
    return value if isinstance(value, dict) else None


def reply_cap(schema: Json, capacity: Capacity, cap: int) -> int:
    """The cap for a reply of `cap` tokens and the thinking before it. A small model gets what its schema can hold."""
    if not capacity.small:
        cap = max(cap + THINKING_TOKENS, LEAST_CAP)
    return min(cap, capacity.context_tokens // 3, _longest(schema) // 2 + 100 if capacity.small else cap)


def _longest(schema: Json) -> int:
    """In characters."""
    if "anyOf" in schema:
        return max(map(_longest, schema["anyOf"]))
    if "properties" in schema:
        return sum(len(name) + 8 + _longest(field) for name, field in schema["properties"].items())
    if "items" in schema:
        return int(schema["maxItems"]) * (_longest(schema["items"]) + 4)
    return int(schema.get("maxLength", 8))


def _described(schema: Json, about: str) -> Json:
    return schema | {"description": about} if about else schema
