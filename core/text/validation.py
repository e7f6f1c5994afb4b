"""Pydantic's complaint about a file, said as a cause and a fix."""

from collections.abc import Sequence
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from plenum.core.errors import suggestion

_WANTED = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "string": "text",
    "list": "a list, such as [a, b]",
    "tuple": "a list, such as [a, b]",
    "set": "a list, such as [a, b]",
    "frozen": "a list, such as [a, b]",
    "dict": "a set of key: value lines",
    "model": "a set of key: value lines",
}


def explain(error: ValidationError, model: type[BaseModel], value: Any) -> tuple[list[str | int], str]:
    """The path to the first fault, and what to tell the person."""
    faults = error.errors()
    # A misspelt key also shows as a missing one, and the misspelling is the cause.
    fault = next((fault for fault in faults if fault["type"] == "extra_forbidden"), faults[0])
    kind, location, given = fault["type"], fault["loc"], fault["input"]
    path = _existing(location, value)
    subject = next((f'"{step}"' for step in reversed(path) if isinstance(step, str)), "The file")
    if path and isinstance(path[-1], int):
        subject = f"Entry {path[-1] + 1} of {subject.replace('The file', 'the file')}"
    if kind == "extra_forbidden":
        return path, f"{subject} is not a known key. {suggestion(str(location[-1]), _keys(model, location[:-1]))}"
    if kind == "missing":
        return path, f'"{location[-1]}" is missing. Add it.'
    if kind in ("value_error", "assertion_error"):
        message = fault["msg"].partition(", ")[2].rstrip()
        return path, (f"{subject}: " if path else "") + message + ("" if message.endswith((".", "?", "…")) else ".")
    if given is None:
        return path, f"{subject} is empty. Give it a value or delete the line."
    shown = f'"{given[:60]}"' if isinstance(given, str) else "a list" if isinstance(given, list) else "a mapping"
    if kind.endswith(("_type", "_parsing")) and (wanted := _WANTED.get(kind.partition("_")[0])):
        quote = " Put text that holds ': ' or brackets in quotes." if wanted == "text" else ""
        return path, f"{subject} should be {wanted}, not {shown}.{quote}"
    message = fault["msg"]
    if " should " in message:
        return path, f"{subject} should {message.partition(' should ')[2]}; it is {shown}."
    return path, f"{subject} cannot be {shown}: {message}."


def _existing(location: Sequence[str | int], value: Any) -> list[str | int]:
    """The steps that are in the file; pydantic adds others for the members of a union."""
    path = []
    for step in location:
        if (isinstance(value, dict) and step in value) or (isinstance(value, list) and step in range(len(value))):
            path.append(step)
            value = value[step]  # type: ignore[index]
    return path


def _keys(model: type[BaseModel], location: Sequence[str | int]) -> list[str]:
    models = [model]
    for step in location:
        fields = [info for one in models for name, info in one.model_fields.items() if step in (name, info.alias)]
        models = [inner for info in fields for inner in _models_in(info.annotation)] or models
    return [info.alias or name for one in models for name, info in one.model_fields.items()]


def _models_in(annotation: Any) -> list[type[BaseModel]]:
    if arguments := get_args(annotation):
        return [model for argument in arguments for model in _models_in(argument)]
    return [annotation] if isinstance(annotation, type) and issubclass(annotation, BaseModel) else []
