"""JSON Schemas made ready for models that are shown them, or held to them by a grammar."""

from collections.abc import Callable

from plenum.core.values import Json


def rewritten(schema: Json, change: Callable[[Json], Json]) -> Json:
    """Applies `change` to every schema within `schema`, and last to `schema` itself."""
    return change(_within(schema, lambda inner: rewritten(inner, change)))


def standalone(schema: Json) -> Json:
    """Without references, so that it can be part of another schema, and without titles, which only cost tokens."""
    definitions = schema.get("$defs", {})

    def inline(node: Json, entered: tuple[str, ...]) -> Json:
        rest = {key: value for key, value in node.items() if key not in ("$ref", "$defs", "title", "discriminator")}
        if "$ref" not in node:
            return _within(rest, lambda inner: inline(inner, entered))
        name = node["$ref"].rpartition("/")[2]
        # A schema that contains itself has no end; from there on, any value will do.
        return rest if name in entered else inline(definitions.get(name, {}) | rest, (*entered, name))

    return inline(schema, ())


def closed(schema: Json) -> Json:
    """Its objects take no fields but those that they name."""
    return rewritten(schema, lambda node: {**node, "additionalProperties": False} if "properties" in node else node)


def _within(node: Json, change: Callable[[Json], Json]) -> Json:
    node = dict(node)
    if "properties" in node:
        node["properties"] = {name: change(inner) for name, inner in node["properties"].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            node[key] = change(node[key])
    for key in ("anyOf", "oneOf", "allOf", "prefixItems"):
        if key in node:
            node[key] = [change(inner) for inner in node[key]]
    return node
