"""YAML read safely, with every scalar kept as typed and every value's line at hand."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from plenum.core.errors import BadInput
from plenum.core.text.files import MEGABYTE, normal_line_ends
from plenum.core.text.validation import explain

MAX_DEPTH = 32
_NULLS = ("", "~", "null", "Null", "NULL")
_PLAIN_TAGS = {f"tag:yaml.org,2002:{tag}" for tag in ("str", "int", "float", "bool", "null", "map", "seq", "timestamp")}
_QUOTE_IT = "If this is text, put it in quotes."
_TOO_DEEP = f"This is nested deeper than the limit of {MAX_DEPTH} levels. Flatten it."
_FIXES = (
    ("mapping values are not allowed", "Put text that holds ': ' in quotes, or mend the indentation."),
    ("cannot start any token", "Put text that starts with @, ` or % in quotes."),
    ("quoted scalar", "Close the quote. A backslash needs single quotes around it."),
    ("flow", f"Close the bracket. {_QUOTE_IT}"),
    ("expected ':'", "Write it as key: value, with a space after the colon."),
    ("block", "Line it up with its neighbours, and put text that holds quotes or brackets wholly in quotes."),
)

Model = TypeVar("Model", bound=BaseModel)


@dataclass(slots=True)
class _Node:
    value: Any
    line: int
    size: int = 1
    """Characters once aliases are expanded."""
    height: int = 0
    children: dict[str | int, tuple[int, "_Node"]] = field(default_factory=dict)
    """By key or index: the line on which the entry starts, and its value."""


class Document:
    """One YAML document. `value` is made of dicts, lists, strings and None, and nothing else."""

    def __init__(self, root: _Node, name: str) -> None:
        self._root = root
        self.name = name
        self.value: Any = root.value

    def line(self, *path: str | int) -> int:
        """The line of the last key or index on this path that exists."""
        line, node = self._root.line, self._root
        for step in path:
            if step not in node.children:
                break
            line, node = node.children[step]
        return line

    def parse(self, model: type[Model]) -> Model:
        """The document as this model, or its first fault with the line and the fix. An empty one has no keys."""
        value = {} if self.value is None else self.value
        try:
            return model.model_validate(value)
        except ValidationError as error:
            path, problem = explain(error, model, value)
            raise BadInput(problem, self.name, self.line(*path)) from None


def load_yaml(text: str, name: str) -> Document:
    """Read one document. It is built from the parser's events, so a limit is met before the cost is paid."""
    text = normal_line_ends(text)
    if len(text) > MEGABYTE:
        raise BadInput("This is over the limit of 1 MB. Shorten it or split it.", name)
    if bad := re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", text):
        problem = f"YAML cannot hold the character U+{ord(bad[0]):04X}. Delete it."
        raise BadInput(problem, name, text.count("\n", 0, bad.start()) + 1)
    # Text pasted from a web page has no-break spaces where YAML needs plain ones.
    text = re.sub(r"(?m)^[ \xa0]*(?:-[ \xa0]+)?(?:[\w-]+:\xa0)?", _plain_spaces, text) if "\xa0" in text else text
    events = yaml.parse(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    try:
        return Document(_Builder(events, name).document(), name)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, name) from None
    except (yaml.YAMLError, UnicodeError) as error:
        raise BadInput(f"This is not valid YAML: {error}. {_QUOTE_IT}", name) from None


def _plain_spaces(found: re.Match[str]) -> str:
    return found[0].replace("\xa0", " ")


def _syntax_error(error: yaml.MarkedYAMLError, text: str, name: str) -> BadInput:
    said = f"{error.problem} {error.context or ''}".strip()
    # An unclosed quote or bracket is noticed far from where it was opened.
    opened = error.context_mark if re.search("quoted scalar|flow|simple key", said) else None
    mark = opened or error.problem_mark
    lines = text.rstrip("\n").split("\n")
    line = min(mark.line + 1 if mark else 1, len(lines))
    if "nesting depth" in said:
        return BadInput(_TOO_DEEP, name, line)
    if re.match(r"[ -]*\t", lines[line - 1]):
        return BadInput("YAML cannot be indented with tabs. Use spaces.", name, line)
    fix = next((fix for sign, fix in _FIXES if sign in said), _QUOTE_IT)
    return BadInput(f"This is not valid YAML: {said}. {fix}", name, line)


class _Builder:
    def __init__(self, events: Iterator[Any], name: str) -> None:
        self._events, self._name = events, name
        self._anchors: dict[str, _Node] = {}

    def document(self) -> _Node:
        root = _Node(None, 1)
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                node = self._node(next(self._events), 0)
                if node.value is None:
                    continue
                if root.value is not None:
                    problem = "A second YAML document starts here. Delete the --- line, or use a file for each."
                    raise self._refuse(problem, event)
                root = node
        return root

    def _refuse(self, problem: str, event: Any) -> BadInput:
        return BadInput(problem, self._name, event.start_mark.line + 1)

    def _node(self, event: Any, depth: int) -> _Node:
        if isinstance(event, yaml.AliasEvent):
            if (known := self._anchors.get(event.anchor or "")) is None:
                raise self._refuse(f"*{event.anchor} names no finished &{event.anchor} above it. {_QUOTE_IT}", event)
            self._check_depth(depth + known.height, event)
            return known
        if event.tag is not None and event.tag not in _PLAIN_TAGS:
            raise self._refuse(f"The YAML tag {event.tag} is not allowed. {_QUOTE_IT}", event)
        line = event.start_mark.line + 1
        if isinstance(event, yaml.ScalarEvent):
            null = not event.style and event.value in _NULLS and not (event.tag or "").endswith(":str")
            node = _Node(None if null else event.value, line, len(event.value) + 1)
        else:
            self._check_depth(depth + 1, event)
            node = _Node(None, line, height=1)
            (self._sequence if isinstance(event, yaml.SequenceStartEvent) else self._mapping)(node, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _check_depth(self, depth: int, event: Any) -> None:
        if depth > MAX_DEPTH:
            raise self._refuse(_TOO_DEEP, event)

    def _child(self, parent: _Node, event: Any, depth: int) -> _Node:
        child = self._node(event, depth)
        parent.size += child.size
        parent.height = max(parent.height, child.height + 1)
        if parent.size > MEGABYTE:
            raise self._refuse("Its aliases expand past the limit of 1 MB. Use fewer aliases.", event)
        return child

    def _sequence(self, node: _Node, depth: int) -> None:
        node.value = []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            child = self._child(node, event, depth)
            node.children[len(node.value)] = (event.start_mark.line + 1, child)
            node.value.append(child.value)

    def _mapping(self, node: _Node, depth: int) -> None:
        merged: dict[str | int, tuple[int, _Node]] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            key = self._child(node, event, depth).value
            if isinstance(event, yaml.ScalarEvent):
                key = event.value
            if not isinstance(key, str):
                raise self._refuse(f"A key must be plain text, not a list or a mapping. {_QUOTE_IT}", event)
            child = self._child(node, next(self._events), depth)
            if key == "<<" and not getattr(event, "style", None):
                for base in [item for _, item in child.children.values()] if isinstance(child.value, list) else [child]:
                    if not isinstance(base.value, dict):
                        raise self._refuse("<< merges mappings only. Point it at one, as in <<: *defaults.", event)
                    for inherited, entry in base.children.items():
                        merged.setdefault(inherited, entry)
            elif key in node.children:
                first = node.children[key][0]
                raise self._refuse(f'"{key[:80]}" is repeated; it is also on line {first}. Keep one of them.', event)
            else:
                node.children[key] = (event.start_mark.line + 1, child)
        node.children = merged | node.children
        node.value = {key: child.value for key, (_, child) in node.children.items()}
