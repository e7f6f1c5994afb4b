"""A reply schema tightened until even a model that never chooses to stop runs out of things to write."""

import json
import math

from plenum.core.models.protocol import Json
from plenum.core.models.schemas import closed, rewritten, standalone

CHARACTERS_PER_TOKEN = 2.5
"""Prose has about four; a small model's digits and symbols have fewer."""
SHORTEST_TEXT = 24
LARGEST_INTEGER = 999_999_999
STEPS = 20
# For llguidance, the grammar engine: no run of white space, and no refusal of a keyword that it cannot enforce.
GUIDANCE = {
    "whitespace_flexible": False,
    "item_separator": ", ",
    "key_separator": ": ",
    "coerce_one_of": True,
    "lenient": True,
}


def bounded(schema: Json, max_tokens: int) -> Json:
    """Whatever fits the result fits `schema`. Text with no `maxLength`, such as a file's content, is never cut."""
    whole = fitted = rewritten(closed(standalone(schema)), _finite_number)
    share = 1.0
    while longest(fitted) > max_tokens * CHARACTERS_PER_TOKEN and share > 0.01:
        share *= 0.9
        fitted = _shrunk(whole, share)
    return fitted | {"x-guidance": GUIDANCE}


def longest(node: Json) -> int:
    """The characters in the longest value, leaving out text and items that have no bound."""
    if "const" in node or "enum" in node:
        return max((len(json.dumps(value)) for value in node.get("enum", [node.get("const")])), default=0)
    if choices := node.get("anyOf") or node.get("oneOf") or node.get("allOf"):
        return max(map(longest, choices))
    if "properties" in node:
        return 2 + sum(len(name) + 6 + longest(inner) for name, inner in node["properties"].items())
    if isinstance(node.get("items"), dict):
        return 2 + int(node.get("maxItems", max(node.get("minItems", 0), 1))) * (2 + longest(node["items"]))
    return int(node["maxLength"]) + 2 if "maxLength" in node else len(str(-LARGEST_INTEGER))


def _finite_number(node: Json) -> Json:
    """Bounds on a number's value do not bound its digits, and a small model will write 0.999… for ever."""
    if "enum" in node or "const" in node:
        return node
    if node.get("type") == "integer":
        return {"minimum": -LARGEST_INTEGER, "maximum": LARGEST_INTEGER} | node
    if node.get("type") == "number" and {"minimum", "maximum"} <= node.keys() and "multipleOf" not in node:
        low, high = node["minimum"], node["maximum"]
        steps = {round(low + (high - low) * step / STEPS, 6) for step in range(1, STEPS)}
        return {"enum": sorted({low, high} | {value for value in steps if low < value < high})}
    return node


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
