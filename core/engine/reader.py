"""The one reader of what models hand in. A reply is counted, mended or reported lost.

What a model said is read as it was meant where that is certain. Whatever else does not fit is listed under `lost`. The
engine, or the tool loop, sends such a reply back once; if the list comes again, the workflow shows it and says no yes.
"""

import re

from plenum.core.engine.meaning import json_value, unpacked
from plenum.core.engine.shapes import At, Fields
from plenum.core.engine.steps import LOST, Unfit
from plenum.core.models.protocol import Reply
from plenum.core.text.plain import printable
from plenum.core.values import Json

_FENCED = re.compile(r"```[\w-]*\s*(\{.*?\})\s*```", re.DOTALL)
_MOST_LISTED = 10


def parse_reply(reply: Reply, shape: Fields) -> Json:
    return read_fields(object_in(reply, shape), shape)


def object_in(reply: Reply, shape: Fields) -> object:
    """The reply's one JSON object, unchecked. Among sentences it counts only if it is whole, and the only one."""
    text = reply.text.strip()
    if not text:
        raise Unfit("it was empty")
    value = unpacked(json_value(text))
    if value is None and (text.startswith("```") or not text.startswith(("[", "{"))):
        value = _among_sentences(text, shape)
    if not isinstance(value, dict | list):
        raise Unfit(f'it was not one JSON object, as was asked for, and began "{printable(text[:40])}"')
    return value


def read_fields(value: object, shape: Fields, literal: bool = False) -> Json:
    """Raises `Unfit`. `literal` is for the tool calls in journals of version 1, which are read as they were then."""
    found = shape.read(value, at := At("reply", literal))
    more = [f"{len(at.lost) - _MOST_LISTED} more parts were not read"] if at.lost[_MOST_LISTED:] else []
    return found | {LOST: [*at.lost[:_MOST_LISTED], *more]} if at.lost else found


def _among_sentences(text: str, shape: Fields) -> Json | None:
    if (fenced := _FENCED.search(text)) and '{"' not in "".join(text.replace(fenced[0], "").split()):
        value: Json | None = json_value(fenced[1])
        return value
    value = json_value(text[text.find("{") : text.rfind("}") + 1])
    return value if value and all(name in value for name, field in shape.fields.items() if field) else None
