"""A reply schema tightened until even a model that never chooses to stop runs out of things to write."""

import json
import math

from plenum.core.models.schemas import rewritten, standalone
from plenum.core.values import Json

SHORTEST_TEXT = 24
LONGEST_NUMBER = 15


def bounded(schema: Json, characters: float) -> Json:
    """Whatever fits the result fits `schema`. Text with no `maxLength`, such as a file's content, is never cut."""
    whole = fitted = standalone(schema)
    share = 1.0
    while _longest(fitted) > characters and share > 0.01:
        share *= 0.9
        fitted = _shrunk(whole, share)
    return fitted


def _longest(node: Json) -> int:
    """The characters in the longest value, leaving out text and items that have no bound."""
    if "const" in node or "enum" in node:
        return max((len(json.dumps(value)) for value in node.get("enum", [node.get("const")])), default=0)
    if choices := node.get("anyOf") or node.get("oneOf") or node.get("allOf"):
        return max(map(_longest, choices))
    if "properties" in node:
        return 2 + sum(len(name) + 6 + _longest(inner) for name, inner in node["properties"].items())
    if isinstance(node.get("items"), dict):
        count: int = node["maxItems"] if "maxItems" in node else node.get("minItems") or 1
        return 2 + count * (2 + _longest(node["items"]))
    return int(node["maxLength"]) + 2 if "maxLength" in node else LONGEST_NUMBER


def _shrunk(schema: Json, share: float) -> Json:
    def shrink(node: Json) -> Json:
        if "maxLength" in node:
            least = max(node.get("minLength", 0), min(node["maxLength"], SHORTEST_TEXT))
            node = node | {"maxLength": max(least, math.floor(node["maxLength"] * share))}
        # A list of ids is short anyway, and a ranking has to be free to name them all.
        if "maxItems" in node and "enum" not in node.get("items", {}):
            node = node | {"maxItems": max(node.get("minItems", 0), math.ceil(node["maxItems"] * share))}
        return node

    return rewritten(schema, shrink)
