"""A JSON Schema as a GBNF grammar, in which no white space and no number can run on.

llama.cpp has two converters of its own. One lets a model spend its tokens on indentation. The other, llguidance, fails
on SentencePiece vocabularies, prints to the terminal, and enforces nothing at all of a schema that it cannot compile.
`pattern`, `format` and the ends of a wide range of numbers are left to the check that every reply gets.
"""

import json
import math

from plenum.core.values import Json

DIGITS = 9
LISTED_NUMBERS = 200
"""A range of up to this many integers is spelled out."""
LISTED_STEPS = 20
DISTINCT_ITEMS = 8
"""Keeping items apart takes a rule for each subset of them."""
REPEATS = 1000
"""llama.cpp refuses a much larger count in one place."""
COMMA = '", "'
BASICS = rf"""
char ::= [^"\\\x00-\x1F\x7F] | "\\" ["\\/nrt]
many ::= char{{{REPEATS}}}
string ::= "\"" char* "\""
positive ::= [1-9] [0-9]{{0,{DIGITS - 1}}}
natural ::= "0" | positive
integer ::= natural | "-" positive
fraction ::= ("." [0-9]{{1,4}})?
value ::= object | "[" (value (", " value)*)? "]" | string | integer fraction | "true" | "false" | "null"
object ::= "{{" (string ": " value (", " string ": " value)*)? "}}"
"""


def grammar(schema: Json) -> str:
    """`schema` has no references left in it."""
    rules = _Rules()
    root = rules.value(schema)
    return f"root ::= {root}\n" + "".join(f"{name} ::= {body}\n" for body, name in rules.names.items()) + BASICS


class _Rules:
    def __init__(self) -> None:
        self.names: dict[str, str] = {}

    def value(self, node: Json) -> str:
        if "const" in node or "enum" in node:
            return self._either([_literal(value) for value in _listed(node)])
        if choices := node.get("anyOf") or node.get("oneOf") or node.get("allOf"):
            return self._either([self.value(choice) for choice in choices])
        if isinstance(node.get("type"), list):
            return self._either([self.value(node | {"type": kind}) for kind in node["type"]])
        match node.get("type"):
            case "object":
                return self._object(node) if "properties" in node else "object"
            case "array":
                return self._array(node)
            case "string":
                return self._rule(rf'"\"" {self._text(node.get("minLength", 0), node.get("maxLength"))} "\""')
            case "integer" | "number":
                return self._number(node)
            case "boolean":
                return self._either(['"true"', '"false"'])
            case "null":
                return '"null"'
        return "value"

    def _rule(self, body: str) -> str:
        return self.names.setdefault(body, f"r{len(self.names)}")

    def _either(self, choices: list[str]) -> str:
        # An empty enum allows nothing, which a grammar cannot say. The reply's check will refuse the null.
        return self._rule(" | ".join(choices) or '"null"')

    def _object(self, node: Json) -> str:
        # From the last field back: what may follow when no field has been written yet, and when one has.
        first = later = '""'
        for name, inner in reversed(node["properties"].items()):
            field = f'{_literal(name)} ": " {self.value(inner)} {later}'
            optional = name not in node.get("required", ())
            first = self._either([field, first] if optional else [field])
            later = self._either([f"{COMMA} {field}", later] if optional else [f"{COMMA} {field}"])
        return self._rule(f'"{{" {first} "}}"')

    def _array(self, node: Json) -> str:
        item = node.get("items", {})
        least, most = min(node.get("minItems", 0), REPEATS), node.get("maxItems")
        if most == 0 or item.get("enum") == []:
            return '"[]"'
        if node.get("uniqueItems") and 0 < len(item.get("enum", ())) <= DISTINCT_ITEMS:
            items = self._distinct(tuple(map(_literal, item["enum"])), least, most or DISTINCT_ITEMS, {})
        else:
            more = self._rule(f"{COMMA} {self.value(item)}")
            items = f"{self.value(item)} {more}{{{max(least - 1, 0)},{min(most - 1, REPEATS) if most else ''}}}"
        return self._rule(f'"[" ({items}){"" if least else "?"} "]"')

    def _distinct(self, left: tuple[str, ...], least: int, most: int, made: dict[tuple[str, ...], str]) -> str:
        if left not in made:
            choices = []
            for item in left:
                rest = tuple(other for other in left if other != item)
                then = self._distinct(rest, least - 1, most - 1, made) if rest and most > 1 else None
                choices.append(f"{item} ({COMMA} {then}){'' if least > 1 else '?'}" if then else item)
            made[left] = self._either(choices)
        return made[left]

    def _text(self, least: int, most: int | None) -> str:
        needed = "many " * (least // REPEATS) + f"char{{{least % REPEATS}}}"
        if most is None:
            return f"{needed} char*"
        thousands, rest = divmod(most - least, REPEATS)
        optional = self._rule(f"char{{0,{rest}}}")
        for _ in range(thousands):
            optional = self._either([f"char{{0,{REPEATS - 1}}}", f"many {optional}"])
        return f"{needed} {optional}"

    def _number(self, node: Json) -> str:
        low: float = max(node.get("minimum", -math.inf), node.get("exclusiveMinimum", -math.inf))
        high: float = min(node.get("maximum", math.inf), node.get("exclusiveMaximum", math.inf))
        whole, span = node["type"] == "integer", high - low
        if span <= LISTED_NUMBERS or (not whole and math.isfinite(span)):
            steps = (round(low + span * step / LISTED_STEPS, 6) for step in range(LISTED_STEPS + 1))
            values = range(math.ceil(low), math.floor(high) + 1) if whole else steps
            excluded = (node.get("exclusiveMinimum"), node.get("exclusiveMaximum"))
            return self._either([_literal(value) for value in values if value not in excluded])
        digits = "integer" if low < 0 else "natural" if low == 0 and "minimum" in node else "positive"
        return digits if whole else self._rule(f"{digits} fraction")


def _listed(node: Json) -> list[object]:
    return [node["const"]] if "const" in node else list(node["enum"])


def _literal(value: object) -> str:
    """The value as JSON, and that as a GBNF string, whose escapes are JSON's."""
    return json.dumps(json.dumps(value, ensure_ascii=False), ensure_ascii=False)
