"""Deterministic content that fits a JSON Schema, for models that only pretend to think."""

import math
import re

# The SDK moves the bounds that the service does not enforce into the description, as "{minItems: 2}".
MOVED_BOUND = re.compile(r"\b((?:min|max)(?:Items|Length|imum)|exclusiveM(?:in|ax)imum): (-?\d+(?:\.\d+)?)")


def fill(schema):
    """The same valid value each time. What may be null is null, and `ranking` is its ids in order."""
    return _value(schema, schema, "reply", 0)


def _resolved(node, root):
    while "$ref" in node or "allOf" in node:
        node = root["$defs"][node["$ref"].rsplit("/", 1)[1]] if "$ref" in node else node["allOf"][0]
    return {name: float(bound) for name, bound in MOVED_BOUND.findall(node.get("description", ""))} | node


def _value(node, root, name, position):
    node = _resolved(node, root)
    if "const" in node:
        return node["const"]
    if "enum" in node:
        return None if None in node["enum"] else node["enum"][position % len(node["enum"])]
    if choices := node.get("anyOf") or node.get("oneOf"):
        values = [_value(choice, root, name, position) for choice in choices]
        return None if None in values else values[0]
    kinds = node["type"] if isinstance(node.get("type"), list) else [node.get("type", "string")]
    match "null" if "null" in kinds else kinds[0]:
        case "null":
            return None
        case "boolean":
            return False
        case "object":
            return {key: _value(part, root, key, position) for key, part in node.get("properties", {}).items()}
        case "array":
            return _array(node, root, name)
        case "integer":
            return math.ceil(_number(node))
        case "number":
            return _number(node)
        case _:
            text = f"Sample {name.replace('_', ' ')} {position + 1}".ljust(int(node.get("minLength", 0)), ".")
            return text[: int(node.get("maxLength", len(text)))]


def _array(node, root, name):
    item = _resolved(node.get("items", {}), root)
    if name == "ranking" and "enum" in item:
        return sorted(item["enum"])
    count = min(max(node.get("minItems", 0), 1), node.get("maxItems", math.inf))
    return [_value(item, root, name, position) for position in range(int(count))]


def _number(node):
    low = node.get("minimum", node.get("exclusiveMinimum"))
    high = node.get("maximum", node.get("exclusiveMaximum"))
    if low is not None and high is not None:
        return (low + high) / 2
    if high is not None:
        return min(1, high - 1)
    return 1 if low is None else low + 1
