"""Reads back a record that Plenum wrote: the framing that was debated, and nothing of how the debate went."""

import re
from dataclasses import replace

from plenum.core.errors import BadInput
from plenum.core.formats.framing.draft import Draft
from plenum.core.formats.framing.headings import FIELDS
from plenum.core.formats.framing.items import Item, read_items
from plenum.core.formats.framing.markup import plain
from plenum.core.formats.framing.model import MAX_OPTIONS, OPTION_IDS, Framing, Include, Option
from plenum.core.formats.framing.outline import Line, marked_sections, scan
from plenum.core.text.yaml import Document

FORMAT_KEY = "plenum-format"
_NEWEST_FORMAT = 1
_WRITTEN_ABOUT_THE_DEBATE = ("Decision Outcome", "Pros and Cons of the Options", "More Information")
_ADDED = "Added in the room:"
_OPTION = re.compile(r"\* (?:[A-I]|H\d): (.+)")
# The inverses of `markdown.inline` and `markdown.block`.
_INLINE_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&lt;(?=[A-Za-z/!?])")
_BLOCK_ESCAPE = re.compile(r"\\(#|```|~~~)|^\\(?=[=>-])()|(?<=!)\\(\[)|&lt;(?=[A-Za-z/!?])")


def read_own_record(draft: Draft, matter: Document, length: int, include: Include) -> Framing:
    """`length` is that of the front matter, in lines."""
    from plenum.core.formats.framing.decided.withholding import OUTCOME, UNKNOWN, Withholding

    version = str(matter.value[FORMAT_KEY])
    if version not in map(str, range(1, _NEWEST_FORMAT + 1)):
        problem = f"This record is in format {version[:20]}, from a newer Plenum. Upgrade Plenum to read it."
        raise BadInput(problem, draft.file, matter.line(FORMAT_KEY))
    draft.record = True
    rows = [""] * length + draft.text.split("\n")[length:]
    sections = marked_sections(scan(rows))
    hidden, withholding = False, Withholding(include)
    options: list[Option] = []
    for section, end in zip(sections, [*(later.line for later in sections[1:]), len(rows) + 1], strict=True):
        if section.level <= 2:
            # Any other section was added after the decision.
            known = section.role in FIELDS or not section.heading or (section.level == 1 and not draft.title)
            why = OUTCOME if section.heading in _WRITTEN_ABOUT_THE_DEBATE else UNKNOWN
            hidden = not known and withholding.holds(section.heading, section.line, why)
        body = [
            line if line.code else line._replace(text=_unescaped(line.text, _BLOCK_ESCAPE)) for line in section.body
        ]
        if hidden:
            rows[section.line - 1 : end - 1] = [""] * (end - section.line)
        elif section.level == 1 and not draft.title:
            draft.title = Line(section.line, rows[section.line - 1].removeprefix("# "))
            for line in body:
                if line.text.startswith(">"):
                    rows[line.number - 1] = ""
            draft.add_prose([line for line in body[section.inline :] if not line.text.startswith(">")])
        elif section.role == "context" and not draft.question and any(line.text for line in body):
            asked = next(index for index, line in enumerate(body) if line.text)
            draft.ask(body[asked].number, body[asked].text)
            written = [line.text for line in section.body]
            facts = max((at for at, text in enumerate(written) if text == _ADDED), default=len(body))
            added = [line if line.code else line._replace(text=_unescaped(line.text)) for line in section.body[facts:]]
            draft.add_prose([*body[:facts], *added][asked + 1 :])
        elif section.role == "options" and (listed := _options(section.body)):
            options = [
                Option(id=id, name=one.text, detail=one.detail) for id, one in zip(OPTION_IDS, listed, strict=False)
            ]
            # Nine options and their hybrids are more than a new debate takes.
            draft.as_context(listed[MAX_OPTIONS:], "Also considered:")
        elif section.role in ("constraints", "stakeholders", "criteria", "options"):
            items, prose = read_items(section.body, section.role)
            draft.lists[section.role] += [_entry(item, section.role) for item in items]
            draft.add_prose(prose)
        else:
            draft.add_prose(body, section.heading)
    consulted = matter.value.get("consulted")
    for name in consulted if isinstance(consulted, list) else []:
        if isinstance(name, str) and name.endswith(" (AI seat)"):
            draft.lists["perspectives"].append(Item(name.removesuffix(" (AI seat)"), matter.line("consulted")))
    draft.question = draft.question or (draft.title and draft.title._replace(text=plain(draft.title.text)))
    draft.text = "\n".join(rows)
    framing = draft.finish()
    kept = tuple(options) or framing.options
    withheld = withholding.parts(draft.file)
    return framing.model_copy(update={"options": kept, "incomplete": len(kept) < 2, "withheld": withheld})


def _unescaped(text: str, escape: re.Pattern[str] = _INLINE_ESCAPE) -> str:
    return escape.sub(lambda found: found[found.lastindex] if found.lastindex else "<", text)


def _entry(item: Item, role: str) -> Item:
    """Names keep their escapes, which are undone along with the rest of their Markdown."""
    if role in ("constraints", "stakeholders"):
        return replace(item, text=_unescaped(item.text))
    if role == "options":
        return replace(item, text=re.sub(r"^(?:[A-I]|H\d): ", "", item.text))
    weighed = re.fullmatch(r"(.+) \(([\d.]{1,12}%)\)", item.text)
    return replace(item, text=weighed[1], weight=weighed[2]) if weighed else item


def _options(body: list[Line]) -> list[Item]:
    """Nothing if the list is no longer as it was written, and is to be read as anyone's would be."""
    items: list[Item] = []
    for line in body:
        if not line.code and (named := _OPTION.fullmatch(line.text)):
            items.append(Item(_unescaped(named[1]), line.number))
        elif items and line.text.startswith("  * ") and not items[-1].below:
            items[-1].below.append(line._replace(text=_unescaped(line.text[4:])))
        elif items and not line.text[:2].strip():
            text = line.text[2:]
            items[-1].below.append(line._replace(text=text if line.code else _unescaped(text, _BLOCK_ESCAPE)))
        elif line.text:
            return []
    return items
