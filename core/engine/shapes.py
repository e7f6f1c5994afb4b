"""The shape of a structured reply: one description gives both the JSON Schema and the check.

Services enforce only part of a schema, so the check is ours. `reader` states its rule.
"""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from difflib import get_close_matches
from typing import Any, Protocol

from plenum.core.engine import meaning
from plenum.core.engine.steps import Unfit
from plenum.core.frozen import frozen
from plenum.core.models.protocol import Capacity
from plenum.core.text.plain import one_line
from plenum.core.values import Json

THINKING_TOKENS, LEAST_CAP = 4_000, 8_000
_EXCERPT = 400


@frozen
class At:
    """The field that is being read, and what has been lost of the whole reply."""

    name: str
    literal: bool = False
    """Nothing is mended, and what does not fit is dropped unseen."""
    depth: int = 0
    lost: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return self.name

    def lose(self, why: object, value: Any = None) -> None:
        said = json.dumps(value, ensure_ascii=False)
        excerpt = "" if value is None else f": {said[:_EXCERPT]}{'…' * (len(said) > _EXCERPT)}"
        if not self.literal:
            self.lost.append(one_line(f"{why}{excerpt}"))


class Shape(Protocol):
    def schema(self, small: bool) -> Json:
        """With `small`, bounds are tight enough for a small model to end its reply."""

    def read(self, value: Any, at: At) -> Any:
        """The value, tidied. Raises `Unfit` if none of it can be used, and tells `at` of any part that cannot."""


@frozen
class Words:
    about: str = ""
    limit: int = 600
    needed: bool = True

    def schema(self, small: bool) -> Json:
        limit = min(self.limit, 70 + self.limit // 8) if small else self.limit
        return _described(
            {"type": "string", **({"minLength": 1} if self.needed else {}), "maxLength": limit}, self.about
        )

    def read(self, value: Any, at: At) -> str:
        value = value if at.literal else meaning.as_text(value)
        text = value.strip() if isinstance(value, str) else ""
        if self.needed and not text:
            raise Unfit(f'"{at}" holds no text')
        if value and not isinstance(value, str):
            at.lose(f'"{at}" is not text', value)
        return text


@frozen
class Pick:
    among: Sequence[str]
    about: str = ""
    names: Mapping[str, str] = field(default_factory=dict)
    """By choice, if the choices are ids of things that have names."""

    def schema(self, small: bool) -> Json:
        return _described({"type": "string", "enum": list(self.among)}, self.about)

    def read(self, value: Any, at: At) -> str:
        wanted = str(value).strip().casefold() if isinstance(value, str | int) else None
        choice = next((choice for choice in self.among if choice.casefold() == wanted), None)
        if choice := choice or (None if at.literal else meaning.as_choice(value, self.among, self.names)):
            return choice
        raise Unfit(f'"{at}" is none of {", ".join(self.among[:20])}')


@frozen
class Grade:
    """A whole number from 1 to `top`, or None."""

    top: int
    about: str = ""

    def schema(self, small: bool) -> Json:
        return _described({"type": "integer", "enum": list(range(1, self.top + 1))}, self.about)

    def read(self, value: Any, at: At) -> int | None:
        if not isinstance(value, bool) and (grade := meaning.as_number(value, self.top)) in range(1, self.top + 1):
            return int(grade)
        if not meaning.is_nothing(value):
            at.lose(f'"{at}" is not a whole number from 1 to {self.top}', value)
        return None


@frozen
class Flag:
    """False if it is left out."""

    about: str = ""

    def schema(self, small: bool) -> Json:
        return _described({"type": "boolean"}, self.about)

    def read(self, value: Any, at: At) -> bool:
        value = value if at.literal else meaning.as_flag(value)
        if not (isinstance(value, bool) or meaning.is_nothing(value)):
            at.lose(f'"{at}" is neither true nor false', value)
        return value is True


@frozen
class Maybe:
    shape: Shape
    spare: bool = False
    """Nothing rests on it, so a value that does not fit is no loss."""

    def schema(self, small: bool) -> Json:
        return {"anyOf": [self.shape.schema(small), {"type": "null"}]}

    def read(self, value: Any, at: At) -> Any:
        nothing = meaning.is_nothing(value) and not at.literal
        if value is None or (nothing and not isinstance(self.shape, Pick)):
            return None
        try:
            return self.shape.read(value, replace(at, lost=[]) if self.spare else at)
        except Unfit as unfit:
            if not (nothing or self.spare):
                at.lose(unfit, value)
            return None


@frozen
class Items:
    """`most` and `least` guide the model. A longer or shorter list is read as it is."""

    shape: Shape
    most: int
    least: int = 0
    about: str = ""
    needed: bool = False
    """The reply is unfit if no item is left."""
    whole: bool = False
    """The reply is unfit if any item is, as a ranking is without its first choice."""
    limited: bool = False
    """Code has no room for more than `most`, so the rest is lost."""
    kept: bool = False
    """Its items speak against a yes, so a second try may not have fewer than the first."""
    one_per: str = ""
    """The field that says what an item is about. A second item about the same thing is lost."""

    def schema(self, small: bool) -> Json:
        most = min(self.most, max(self.least, 2)) if small else self.most
        bounds = {"minItems": self.least, "maxItems": most}
        return _described({"type": "array", "items": self.shape.schema(small), **bounds}, self.about)

    def read(self, value: Any, at: At) -> list[Any]:
        items: list[Any] = []
        for given in (value if isinstance(value, list) else []) if at.literal else self._listed(value, at):
            try:
                item = self.shape.read(given, at)
            except Unfit as unfit:
                if self.whole:
                    raise
                if given not in (None, "", {}):
                    at.lose(f'an item of "{at}" was not read, since {unfit}', given)
                continue
            if item in items or (at.literal and given is None):
                continue
            if len(items) == self.most and (self.limited or at.literal):
                at.lose(f'"{at}" takes {self.most} items at most, and this is one more', given)
            elif self.one_per and not at.literal and item[self.one_per] in (each[self.one_per] for each in items):
                at.lose(f'"{at}" has a second item about {item[self.one_per]}', given)
            else:
                items.append(item)
        if self.needed and not items:
            raise Unfit("; ".join([f'"{at}" holds no usable item', *at.lost[-1:]]))
        return items

    def _listed(self, value: Any, at: At) -> list[Any]:
        value = meaning.unpacked(value)
        if isinstance(value, dict) and len(value) == 1 and meaning.as_key(*value) in ("items", meaning.as_key(at.name)):
            value = meaning.unpacked(*value.values())
        if isinstance(value, list):
            return value
        if meaning.is_nothing(value):
            if at.depth == 1:
                at.lose(f'"{at}" is missing; it must be a list, which may be empty')
            return []
        if isinstance(value, str) and isinstance(self.shape, Pick):
            return re.split(r"\s*[,>]\s*", value)
        if isinstance(value, str) and value.lstrip().startswith("["):
            at.lose(f'"{at}" is a string, and not a list', value)
            return []
        return [value]


@frozen
class Fields:
    """A field whose shape is None is left out of the schema, and reads as None."""

    fields: Mapping[str, Shape | None]

    def schema(self, small: bool) -> Json:
        properties = {name: shape.schema(small) for name, shape in self.fields.items() if shape}
        return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}

    def read(self, value: Any, at: At) -> Json:
        given = (value if isinstance(value, dict) else {}) if at.literal else self._given(value, at)
        return {
            key: shape.read(given.get(key), At(key, at.literal, at.depth + 1, at.lost)) if shape else None
            for key, shape in self.fields.items()
        }

    def _given(self, value: Any, at: At) -> Json:
        known = {meaning.as_key(name): name for name in self.fields}
        value = meaning.unpacked(value)
        value = value[0] if isinstance(value, list) and len(value) == 1 else value
        if isinstance(value, dict) and len(value) == 1 and meaning.as_key(*value) not in known:
            inner = meaning.unpacked(*value.values())
            wrapped = isinstance(inner, dict) and any(meaning.as_key(key) in known for key in inner)
            value = inner if wrapped else value
        if not (isinstance(value, dict) or meaning.is_nothing(value)):
            raise Unfit(f'"{at}" is not an object')
        given, strays = dict[str, Any](), dict[str, Any]()
        for key, inner in value.items() if isinstance(value, dict) else ():
            name = key if key in self.fields else known.get(meaning.as_key(key))
            if name and given.setdefault(name, inner) != inner:
                raise Unfit(f'"{name}" is given twice')
            if not (name or meaning.is_nothing(inner)):
                strays[key] = meaning.unpacked(inner)
        lacking = [name for name, shape in self.fields.items() if shape and name not in given]
        for key, inner in strays.items():
            # A remark is like a sentence before the reply. Anything else may be a field under a wrong name.
            listed = inner if isinstance(inner, list) else []
            holds_more = isinstance(inner, dict) or any(not isinstance(it, str) or " " in it for it in listed)
            if holds_more or not given or get_close_matches(key[:60], lacking, cutoff=0.7):
                at.lose(f'there is no field "{key[:60]}"', inner)
        return given


QUOTE = Maybe(Words("Words copied exactly from a source, or null.", 300))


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
