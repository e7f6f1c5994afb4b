"""A second try may mend what the first reported. It cannot make it vanish."""

import json
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from plenum.core.engine.meaning import as_choice, as_key, is_nothing, unpacked
from plenum.core.engine.shapes import At, Fields, Items
from plenum.core.engine.steps import LOST
from plenum.core.values import Json

_MOST_SHOWN = 5


def with_what_was_left_out(found: Json, earlier: Sequence[Any], shape: Fields) -> Json:
    """`found` has been read. `earlier` are the tries that were sent back, as they came."""
    if not earlier:
        return found
    before = max((_reports(each, shape) for each in earlier), key=len)
    now = _reports({name: found.get(name) for name in shape.fields}, shape)
    if (missing := len(before) - len(now)) <= 0 or LOST in found:
        return found

    def likeness(report: Any) -> float:
        return max((SequenceMatcher(None, str(report)[:200], str(each)[:200]).ratio() for each in now[:30]), default=0)

    at = At("reply")
    for report in sorted(before[:30], key=likeness)[: min(missing, _MOST_SHOWN)]:
        at.lose("its second try left out what its first had reported", report)
    return found | {LOST: at.lost}


def _reports(value: Any, shape: Fields) -> list[Any]:
    distinct = {json.dumps(about, sort_keys=True): report for about, report in _within(value, shape)}
    return list(distinct.values())


def _within(value: Any, shape: Fields) -> Iterator[tuple[Any, Any]]:
    """The items of `kept` lists, wherever they were put, and the checks that fail. Each follows its subject."""
    known = {as_key(name): field for name, field in shape.fields.items()}
    kept = [field for field in known.values() if isinstance(field, Items) and field.kept]
    item_keys = {name for field in kept if isinstance(field.shape, Fields) for name in field.shape.fields}
    for whole in _listed(value):
        for key, inner in whole.items() if isinstance(whole, dict) else ():
            field = known.get(as_key(key))
            for item in _listed(inner):
                if isinstance(field, Items) and field.kept:
                    yield (item.get(field.one_per, item) if isinstance(item, dict) else item), item
                elif not isinstance(item, dict):
                    # Sentences under another key are remarks, unless they stand in place of the list.
                    if (
                        kept
                        and not field
                        and item is not inner
                        and not any(known.get(as_key(k)) in kept for k in whole)
                    ):
                        yield item, item
                elif not field and known.keys() & map(as_key, item) and not item_keys & item.keys():
                    yield from _within(item, shape)
                elif kept and not field and (item is not inner or item_keys & item.keys()):
                    yield item, item
                else:
                    yield from _failing(item, key)


def _failing(value: Any, key: str) -> Iterator[tuple[Any, Any]]:
    for item in (each for each in _listed(value) if isinstance(each, dict)):
        said = {as_key(name): inner for name, inner in item.items()}
        if as_choice(said.get("verdict"), ["fails"], {}):
            yield said.get("inreplyto", as_key(key)), item
        else:
            for name, inner in item.items():
                yield from _failing(inner, name)


def _listed(value: Any) -> list[Any]:
    value = unpacked(value)
    if isinstance(value, dict) and list(value) == ["items"]:
        value = unpacked(value["items"])
    return [unpacked(item) for item in (value if isinstance(value, list) else [value]) if not is_nothing(item)]
