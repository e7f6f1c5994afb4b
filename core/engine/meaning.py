"""What a value that is slightly off was meant to be. Where that is not certain, the value is left as it is."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any

from pydantic_core import from_json

_NOTHING = ("", "null", "none", "n/a", "nil")
_DECORATION = " \t\n*_`'\"“”‘’.,;:!#[]"
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_LABELLED = re.compile(r"([\w-]+)[*`]*(?:\s*[.:)(–—=]|\s+-)\s*(.*)", re.DOTALL)


def json_value(text: str) -> Any:
    """None if the text is not JSON, or gives one key two values."""

    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if any(found[key] != value for key, value in pairs):
            raise ValueError("a key is repeated")
        return found

    try:
        # This refuses what cannot be stored: NaN, half a surrogate pair, and nesting without end.
        from_json(text, allow_inf_nan=False)
        return json.loads(text, object_pairs_hook=once_each)
    except (ValueError, TypeError):
        return None


def is_nothing(value: Any) -> bool:
    return value in (None, [], {}) or (isinstance(value, str) and value.strip(" .").casefold() in _NOTHING)


def unpacked(value: Any) -> Any:
    """A list or an object that was sent as a string."""
    inner = json_value(value) if isinstance(value, str) and value.lstrip().startswith(("[", "{")) else None
    return value if inner is None else inner


def as_text(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return "\n".join(value)
    return str(value) if isinstance(value, int | float) and not isinstance(value, bool) else value


def as_flag(value: Any) -> Any:
    return _FLAGS.get(str(value).strip(_DECORATION).casefold(), value)


def as_number(value: Any, out_of: int | None = None) -> Any:
    scale = rf"(?:\s*(?:/|of)\s*{out_of})?" if out_of else ""
    found = re.fullmatch(rf"\s*([0-9]{{1,9}})(?:\.0+)?{scale}\s*", str(value))
    return int(found[1]) if found else value


@lru_cache(1024)
def as_key(key: str) -> str:
    return re.sub(r"[\W_]", "", key.casefold())


def as_choice(value: Any, among: Sequence[str], names: Mapping[str, str]) -> str | None:
    """By its id, by its name, or by both if they agree. A word such as `holds` must stand alone."""
    value = value[0] if isinstance(value, list) and len(value) == 1 else value
    if not isinstance(text := as_text(as_number(value)), str) or len(text) > 300:
        return None
    text = re.sub(r"(?i)^(?:option|claim|task|check|finding)\s+", "", text.strip(_DECORATION))
    for labels in ({id: [id] for id in among}, {id: [name, f"{id} {name}"] for id, name in names.items()}):
        if same := [id for id in among if _plain(text) in map(_plain, labels.get(id, ()))]:
            return same[0] if len(same) == 1 else None
    if not (both := _LABELLED.fullmatch(text)):
        return None
    for id, label in ((both[1], both[2]), (both[2].strip(") "), both[1])):
        choice = next((each for each in among if each.casefold() == id.casefold()), None)
        if choice and (choice in names or re.search(r"\d", choice)) and _agrees(label, choice, among, names):
            return choice
    return None


def _agrees(label: str, choice: str, among: Collection[str], names: Mapping[str, str]) -> bool:
    if any(word != choice and word in among for word in re.findall(r"[\w-]+", label)):
        return False
    said = set(_plain(label).split())
    shared = {id: len(said & set(_plain(name).split())) for id, name in names.items()}
    return not names or (said <= set(_plain(names[choice]).split()) and shared[choice] == max(shared.values()))


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[-_()*`:.,]", " ", text.casefold()).split())
