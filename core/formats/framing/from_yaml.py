"""A framing's fields from YAML: a whole file, or a Markdown file's front matter."""

import re
from typing import Any

from plenum.core.errors import BadInput
from plenum.core.formats.framing.draft import Draft
from plenum.core.formats.framing.headings import LISTS, heading_key, nearest_role, role_of
from plenum.core.formats.framing.items import Item, comma_list, read_items
from plenum.core.formats.framing.outline import Line
from plenum.core.text.yaml import Document

# Keys for site generators and filing, which say nothing about the decision.
_FILING = re.compile(
    r"authors?|date|created|updated|tags|categor(y|ies)|status|layout|parent|nav .*|sidebar .*|draft|slug|id|permalink"
    r"|aliases|version|lang|toc|owner|type|kind|schema"
)
_NAME_KEYS = ("name", "title", "option", "criterion", "perspective", "stakeholder", "label", "path", "file")


def fill_from_yaml(draft: Draft, document: Document, front_matter: bool = False) -> None:
    fields = document.value or {}
    if not isinstance(fields, dict):
        problem = 'A YAML framing is a set of keys. Start with "question: …".'
        raise BadInput(problem, draft.file, document.line())
    rows = draft.text.split("\n")
    seen: dict[str, str] = {}
    for key, value in fields.items():
        line = document.line(key)
        role = {"alternatives": "options", "outcome": "title"}.get(role_of(key) or "", role_of(key))
        if value is None:
            draft.question = draft.question or (Line(line, "") if role == "question" and not front_matter else None)
            continue
        _refuse_cut_text(value, rows[line - 1], draft.file, line)
        if role in ("title", "question"):
            if seen.setdefault(role, key) != key:
                raise BadInput(f'"{key}" and "{seen[role]}" both give the {role}. Keep one.', draft.file, line)
            if role == "title":
                draft.title = Line(line, _one_text(key, value, draft.file, line))
            else:
                draft.ask(line, _one_text(key, value, draft.file, line))
        elif role in LISTS:
            items = _items(draft, document, key, role)
            for item in items:
                _refuse_cut_text(item.text, rows[item.line - 1], draft.file, item.line)
            draft.lists[role] += items
        elif role == "context":
            draft.note_placeholders([Line(line, row) for row in _prose(value).split("\n")])
            draft.add_context(line, _prose(value))
        elif role is None and not front_matter and (meant := nearest_role(key)):
            raise BadInput(f'"{key}" is not a known key. Did you mean {meant}?', draft.file, line)
        elif not _FILING.fullmatch(heading_key(key)):
            draft.add_context(line, _prose({key: value}))


def _refuse_cut_text(value: Any, row: str, file: str, line: int) -> None:
    if isinstance(value, str) and "#" in row and re.search(r"\s#\d", row) and not re.search(r"\s#\d", value):
        before = row[: row.index("#")].rstrip()
        if value and before.endswith(value[-20:]):
            raise BadInput("YAML reads everything from the # as a comment. Put the text in quotes.", file, line)


def _one_text(key: str, value: Any, file: str, line: int) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], str):
        raise BadInput(f'"[{value[0][:80]}]" is still a placeholder, or a list. Write the {key} as text.', file, line)
    raise BadInput(f'"{key}" should be one piece of text. If it holds ": " or brackets, put it in quotes.', file, line)


def _prose(value: Any) -> str:
    """Any value as text. `- Budget: $5K` is a mapping to YAML and a sentence to the person who typed it."""
    if isinstance(value, list):
        return "\n".join("- " + _prose(entry).replace("\n", "\n  ") for entry in value if entry is not None)
    if isinstance(value, dict):
        return "\n".join(
            f"{key}: {_prose(entry)}".rstrip()
            if entry is None or isinstance(entry, str)
            else f"{key}:\n  " + _prose(entry).replace("\n", "\n  ")
            for key, entry in value.items()
        )
    return (value or "").strip()


def _items(draft: Draft, document: Document, key: str, role: str) -> list[Item]:
    value, line = document.value[key], document.line(key)
    if isinstance(value, str):
        if "\n" not in value.strip():
            return [Item(part, line, exact=role == "evidence") for part in comma_list(value.strip(), role) if part]
        items, prose = read_items([Line(line, row) for row in value.split("\n")], role)
        draft.add_prose(prose)
        return items
    if isinstance(value, dict):
        return [_item({name: entry}, role, document.line(key, name), draft.file) for name, entry in value.items()]
    entries = [(entry, document.line(key, index)) for index, entry in enumerate(value)]
    if role == "options" and (empty := next((at for entry, at in entries if not entry), None)):
        raise BadInput('This option is empty. Name it or delete the line; "null" needs quotes.', draft.file, empty)
    return [_item(entry, role, at, draft.file) for entry, at in entries if entry]


def _item(entry: Any, role: str, line: int, file: str) -> Item:
    if isinstance(entry, str):
        return Item(entry.strip(), line, exact=role in ("options", "evidence"))
    if isinstance(entry, list):
        return Item(f"[{', '.join(map(_prose, entry))}]", line)
    if role == "constraints":
        return Item(_prose(entry), line)
    rest = dict(entry)
    if role in ("evidence", "dossiers") and (seat := rest.pop("seat", None)):
        files = "\n".join(_prose(rest[key]) for key in rest if key in ("path", "paths", "file", "files", "evidence"))
        return Item(f"{_prose(seat)}=", line, [Line(line, row) for row in files.split("\n")])
    name_key = next((key for wanted in _NAME_KEYS for key in rest if key.casefold() == wanted), None)
    if name_key:
        name = _one_text(name_key, rest.pop(name_key) or "", file, line)
    elif len(rest) == 1 or next(iter(rest.values())) is None:
        name = next(iter(rest))
        said = rest.pop(name)
        if role == "options" and re.fullmatch(r"(?i)(option ?)?[A-I\d]", name) and isinstance(said, str):
            return Item(f"{name}: {said}", line)
        if role == "options" and isinstance(said, dict) and "name" in said:
            return _item(said, role, line, file)
        # One word after a criterion is meant as its weight, and is refused if it is not a number.
        weighs = role == "criteria" and isinstance(said, str) and " " not in said.replace(" %", "")
        rest |= said if isinstance(said, dict) else {"weight" if weighs else "detail": said}
    else:
        raise BadInput('This entry has no name. Add a "name:" line to it.', file, line)
    weight, below = None, []
    for key, value in rest.items():
        if role == "criteria" and key.casefold() == "weight":
            weight = _prose(value)
        elif role == "criteria" and sorted(key.casefold()) in (sorted("weight"), sorted("weights"), sorted("wight")):
            raise BadInput(f'"{key}" is not a known key. Did you mean weight?', file, line)
        elif value is not None and key.casefold() != "id":
            said = _prose(value if key.casefold() in ("detail", "details", "description", "concern") else {key: value})
            below += [Line(line, row) for row in said.split("\n")]
    return Item(name.strip(), line, below, weight, exact=role != "criteria" or weight is not None)
