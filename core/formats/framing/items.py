"""A section's entries, whether typed as bullets, a table, one a line or with commas."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from textwrap import dedent

from plenum.core.formats.framing.outline import BULLET, RULE, Line, joined

NOTHING = re.compile(r"[_*(]*(none|n/?a|tbd|todo|none (yet|known|so far)|not yet known|unknown|[-–—])[.)_*]*", re.I)
SEAT_MARK = re.compile(r"[*`]{0,2}(?P<seat>[^\W\d_][\w -]{0,47})[*`]{0,2} ?(?P<sign>=|[:：](?![/\\]))\*{0,2}")
_LETTERED = re.compile(r"(?P<indent> *)(?P<mark>)(?=\(?[A-Ia-i][.)] |[*_]{0,2}(?i:option|alternative) ?[A-I\d]\b)")
_BOLD_LEAD = re.compile(r"(?P<indent>)(?P<mark>)(?=\*\*[^*]{1,120}\*\*)")
_TABLE_RULE = re.compile(r"[ |:-]*$")
_ASIDE = re.compile(r"(?i)\W*(notes?|pros?|cons?|n\.?b|rejected|ruled|out of|not|excluded|open|see|links?)\b")
_CONTINUES = re.compile(
    r"(?i)(not|but|which|so|because|even|unless|if|with|without|including|except|e\.g|i\.e|such|since|as|at|per"
    r"|ideally|preferably|especially|while|though)\b"
)
_SENTENCE = re.compile(r"(?i)(we|i|you|there|please|let|the facilitator|none|no idea|not sure|see|any|whatever)\b")
_ONE_A_LINE = ("evidence", "dossiers", "stakeholders")


@dataclass
class Item:
    text: str
    line: int
    below: list[Line] = field(default_factory=list)
    """Nested bullets and paragraphs, or a table's other cells."""
    weight: str | None = None
    """From a table's column or a YAML key."""
    exact: bool = False
    """The text is a name and nothing more, so it is not searched for a description."""

    @property
    def detail(self) -> str:
        return dedent(joined(self.below))


def read_items(body: list[Line], role: str) -> tuple[list[Item], list[Line]]:
    """The entries, and the lines around them that are not entries."""
    body = [line for line in body if line.code or not RULE.match(line.text)]
    marks = (_LETTERED, BULLET, _BOLD_LEAD) if role == "options" else (BULLET, _LETTERED)
    starts = [(_first(body, mark), rank) for rank, mark in enumerate(marks)]
    start, rank = min(starts)
    if (table := _table_start(body)) < start:
        return _table(body, table, role)
    if start < len(body):
        mark = marks[rank]
        if mark is BULLET or sum(bool(mark.match(line.text)) for line in body) > 1:
            return _bullets(body, mark, role)
        if _first(body, BULLET) < len(body):
            return _bullets(body, BULLET, role)
    return _unmarked(body, role)


def _first(body: list[Line], mark: re.Pattern[str]) -> int:
    return next((index for index, line in enumerate(body) if not line.code and mark.match(line.text)), len(body))


def _bullets(body: list[Line], pattern: re.Pattern[str], role: str) -> tuple[list[Item], list[Line]]:
    items: list[Item] = []
    wrapped: list[list[str]] = []
    prose: list[Line] = []
    loose: list[Line] = []
    top, numbered, open_item, aside, described = 0, False, False, False, False

    def settle(as_detail: bool) -> None:
        (items[-1].below if as_detail and role == "options" and items else prose).extend(loose)
        loose.clear()

    for above, line in pairwise([Line(0, ""), *body]):
        # A bold word that a wrapped sentence happens to start a line with is no entry.
        wrapped_bold = pattern is _BOLD_LEAD and above.text[-1:].isalpha() and line.text[2:3].islower()
        mark = None if line.code or (wrapped_bold and len(above.text) >= 50) else pattern.match(line.text)
        indent = len(line.text) - len(line.text.lstrip())
        counts = bool(mark and mark["mark"].lstrip("(")[:1].isdigit())
        if mark and not items:
            top, numbered = indent, counts
        # Plain bullets between numbered entries belong to the entry above, even with no indent.
        if mark and indent < top + 2 and (counts or not numbered) and (counts or not aside or pattern is not BULLET):
            described = described or bool(items and joined(loose) and not joined(loose).endswith(":"))
            settle(as_detail=not joined(loose).endswith(":"))
            items.append(Item("", line.number))
            wrapped.append([line.text[mark.end() :].strip()])
            top, open_item, aside = min(top, indent), True, False
        elif open_item and _wraps(line, indent > top, wrapped[-1][-1]):
            wrapped[-1].append(line.text.strip())
        elif (
            items and not loose and (indent > top or not line.text or BULLET.match(line.text) or pattern is not BULLET)
        ):
            items[-1].below.append(line)
            open_item = False
        else:
            if items and role != "constraints" and line.text.rstrip("*_").endswith(":"):
                grouped = joined(prose[:3]).rstrip("*_").endswith(":") and len(prose[0].text or prose[1].text) < 30
                aside = not grouped or bool(_ASIDE.match(line.text))
            loose.append(line)
            open_item = False
    settle(as_detail=described)
    for item, parts in zip(items, wrapped, strict=True):
        item.text = " ".join(parts).strip()
    prose += [line for item in items if not item.text for line in item.below]
    return [item for item in items if item.text], prose


def _wraps(line: Line, indented: bool, before: str) -> bool:
    text = line.text.strip()
    if line.code or not text or BULLET.match(text) or (text.endswith(":") and not text[0].islower()):
        return False
    if before.endswith("**") or not before:
        return not before
    return len(before) >= 50 or before.endswith(",") or text[0].islower() or (indented and not text[0].isupper())


def _table_start(body: list[Line]) -> int:
    for index, line in enumerate(body[1:]):
        if "|" in line.text and "-" in line.text and not line.code and _TABLE_RULE.match(line.text):
            return index
    return len(body)


def _table(body: list[Line], start: int, role: str) -> tuple[list[Item], list[Line]]:
    end = next((index for index in range(start + 2, len(body)) if "|" not in body[index].text), len(body))
    header = cells(body[start].text)
    keys = [title.strip("*_ ").casefold() for title in header]
    weight = next((at for at, key in enumerate(keys) if re.match("weight|%|gewicht|poids|peso|share", key)), None)
    weight = weight if role == "criteria" else None
    counters = [at for at, key in enumerate(keys) if key in ("#", "id", "no", "no.", "nr")]
    rows = [(line.number, cells(line.text)) for line in body[start + 2 : end]]
    if len(header) > 1 and all(re.fullmatch(r"\W*[A-I\d]\W*", row[0]) for _, row in rows):
        counters.append(0)
    name = next((at for at in range(len(keys)) if at != weight and at not in counters), 0)
    items, prose = [], body[:start]
    for number, row in rows:
        others = [
            Line(number, f"{header[at]}: {cell}" if at < len(header) and header[at] else cell)
            for at, cell in enumerate(row)
            if cell and at not in (name, weight, *counters)
        ]
        if name >= len(row) or not row[name]:
            prose += others
        elif role != "criteria" or row[name].strip("*_ ").casefold() not in ("total", "sum"):
            given = row[weight] if weight is not None and weight < len(row) else None
            if given and weight is not None and "%" in keys[weight] and "%" not in given:
                given += "%"
            items.append(Item(row[name], number, others, given, exact=weight is not None))
    more = body[end:]
    if role == "constraints":
        extra, more = _bullets(more, BULLET, role)
        items += extra
    return items, prose + more


def cells(row: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row.strip().removeprefix("|"))]


def _unmarked(body: list[Line], role: str) -> tuple[list[Item], list[Line]]:
    """No list marks: one entry a line, or one line of them with commas."""
    rows: list[tuple[int, list[str]]] = []
    prose: list[Line] = []
    before, ended = "", False
    for line in body:
        text = line.text.strip()
        lead_in = text.endswith(":")
        # Once a block of entries has ended, a sentence or a label is about something else.
        ended = ended or bool(rows and role != "constraints" and (lead_in or (not before and text.endswith("."))))
        if line.code or lead_in or ended or not text:
            prose.append(line)
            text = ""
        elif before.endswith(",") or (len(before) >= 50 and text[0].islower() and role not in _ONE_A_LINE):
            rows[-1][1].append(text)
        else:
            rows.append((line.number, [text]))
        before = text
    items = []
    for number, parts in rows:
        text = " ".join(parts)
        wordy = text.endswith((".", "!", "。")) and len(text.split()) > 7 * (text.count(",") + 1)
        if role != "constraints" and len(rows) == 1 and (wordy or (_SENTENCE.match(text) and len(text.split()) > 3)):
            prose.append(Line(number, text))
        elif len(rows) == 1:
            items += [Item(part, number) for part in comma_list(text, role)]
        else:
            items.append(Item(text, number))
    return items, sorted(prose)


def comma_list(text: str, role: str) -> list[str]:
    """`a, b and c` as three entries. Commas in brackets, quotes and numbers do not count."""
    masked = mask_brackets(text)
    if role == "constraints" and ";" not in masked and re.search(r"[.。]( |$)", masked):
        return [text]
    if role == "stakeholders" and ";" not in masked and re.search("[:：]| [-–—] ", masked):
        return [text]
    separator = "[;；]" if re.search("[;；]", masked) else r"(?<!\d),|,(?!\d)|[，、]| [|·•] "
    cuts = [cut.span() for cut in re.finditer(separator, masked)]
    cuts = [cut for cut in cuts if not _CONTINUES.match(masked[cut[1] : cut[1] + 20].lstrip()) or masked[cut[0]] == ";"]
    joiner = {"options": r"or|vs\.?|versus" + "|and" * bool(cuts), "perspectives": "and|&|/"}.get(role, "and")
    if role != "constraints" and (cuts or role in ("options", "perspectives")):
        start = cuts[-1][1] if cuts else 0
        capitals = bool(cuts) and masked[start:].lstrip()[:1].isupper()
        for word in re.compile(f" (?:{joiner}) ").finditer(masked, start):
            # In "Cost, Backup and restore" the capitals show where the entries start.
            if not (capitals and masked[word.end() : word.end() + 1].islower()):
                cuts.append(word.span())
                if word.start() == start:
                    break
    if role in ("evidence", "dossiers"):
        # In "cost=a.md, b.md" both files are the seat's.
        marked = [at for at in (0, *(end for _, end in cuts)) if SEAT_MARK.match(text[at : at + 80].lstrip())]
        starts = set(marked)
        cuts = [cut for cut in cuts if not marked or cut[1] < marked[0] or cut[1] in starts]
    if not cuts:
        return [text]
    edges = [0, *(edge for cut in cuts for edge in cut), len(text.removesuffix("."))]
    parts = (text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True))
    return [part for part in parts if part]


def mask_brackets(text: str) -> str:
    """The text at the same length, with what is in brackets, quotes or backticks hidden from a search."""
    spans = r"\([^()]{0,300}\)|\[[^\[\]]{0,300}\]|`[^`]{0,300}`|\"[^\"]{0,300}\"|“[^“”]{0,300}”|（[^（）]{0,300}）"
    return re.sub(spans, lambda span: "_" * len(span[0]), text)
