"""A reply schema in few words. The grammar enforces it, so the prompt need only say what each field is for.

As JSON Schema it would be most of what a call has to read, and on a CPU reading is half of the wait.
"""

import json
from pathlib import Path
from string import Template

from plenum.core.models.prompted import in_words
from plenum.core.models.protocol import Message, Request, Text
from plenum.core.models.schemas import standalone
from plenum.core.values import Json

TOLD = Template(Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").strip())


def outlined(request: Request) -> Request:
    """As `in_words`, with an outline where the schema would be."""
    if request.tools or request.reply_schema is None:
        return in_words(request)
    *earlier, last = in_words(request.model_copy(update={"reply_schema": None})).messages
    told = Text(text=TOLD.substitute(outline=outline(standalone(request.reply_schema))))
    return request.model_copy(update={"messages": (*earlier, Message(role=last.role, parts=(*last.parts, told)))})


def outline(node: Json) -> str:
    notes = "; ".join(filter(None, [*_limits(node), node.get("description", "").rstrip(".")]))
    return f"{_form(node)} ({notes})" if notes else _form(node)


def _form(node: Json) -> str:
    if "const" in node or "enum" in node:
        return "|".join(_json(value) for value in node.get("enum", [node.get("const")]))
    if choices := node.get("anyOf") or node.get("oneOf") or node.get("allOf"):
        return " or ".join(map(outline, choices))
    if "properties" in node:
        fields = (
            f"{_json(name)}: {'' if name in node.get('required', ()) else 'optional '}{outline(inner)}"
            for name, inner in node["properties"].items()
        )
        return f"{{{', '.join(fields)}}}"
    if isinstance(node.get("items"), dict):
        return f"[{outline(node['items'])}]"
    kinds = node.get("type", "anything")
    return " or ".join(kinds) if isinstance(kinds, list) else str(kinds)


def _limits(node: Json) -> list[str]:
    limits = [
        _range(node.get("minItems"), node.get("maxItems"), " items"),
        _range(None, node.get("maxLength"), " chars"),
        _range(node.get("minimum"), node.get("maximum"), ""),
    ]
    # The grammar leaves these to the model.
    return limits + [f"{key} {node[key]}" for key in ("pattern", "format") if key in node]


def _range(least: float | None, most: float | None, unit: str) -> str:
    if most is None:
        return "" if least is None else f"min {least}{unit}"
    return f"max {most}{unit}" if least is None else f"{most}{unit}" if least == most else f"{least}-{most}{unit}"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
