"""The options that a record lists, however it lists them, without the marks on the winner and the losers."""

import re
from dataclasses import dataclass, field, replace

from plenum.core.formats.framing.decided.mentioned import is_sentence, mentioned
from plenum.core.formats.framing.decided.sections import OPTION_LABEL, Family, as_lines, families
from plenum.core.formats.framing.decided.verdicts import blocks, is_verdict, sentences
from plenum.core.formats.framing.decided.withholding import OUTCOME, UNKNOWN, Withholding
from plenum.core.formats.framing.decided.words import is_neutral, pattern, words
from plenum.core.formats.framing.headings import heading_key, role_of
from plenum.core.formats.framing.items import NOTHING, Item, cells, read_items
from plenum.core.formats.framing.markup import plain
from plenum.core.formats.framing.options import name_and_rest
from plenum.core.formats.framing.outline import BULLET, Line, joined

_MOST = 60
"""Far more than a debate takes. Matching options to what is said of them is quadratic."""
_EITHER = r"(?:<turned down>|<taken>)"
_MARK = (
    rf" ?[*_]{{0,2}}[(\[（【](?:[^()\[\]（）]{{0,40}}[ ,、*])?\W{{0,3}}{_EITHER}(?![a-z])"
    rf"[^()\[\]（）]{{0,80}}[)\]）】](?!\()"
    rf"(?:[*_]{{1,2}}(?=\s|$))?| ?(?:[-–—←:]|<-+) \W{{0,3}}{_EITHER}[^\w*]{{0,3}}(?:\*\*)?$"
    rf"|^{_EITHER}(?: (?:option|alternative|idea))?(?::| [-–—]) | ?[✅❌✔✓✗✘⭐★🏆👍👎]\ufe0f?"
)
_SUGGESTS = re.compile(
    r"(?i)(?:alternatively,? |instead,? )?(?:(?:we|one|you) (?:could|might|can)(?: also| instead| simply| just)* "
    r"|(?:an|another|one|the (?:\w+ )?)\s?(?:alternative|option|approach|possibility)"
    r"(?: \w+)? (?:is|would be|was)(?: to)? )"
)
_INSTEAD = re.compile(r"(?i)(?:instead of|rather than) [^,]{1,120}, (?=\S)")
_CITES_OPTION = re.compile(r"\((?i:option|opción|opção|variante) [\dA-I]\)")
_STATUS_QUO = re.compile(r"(?i)\W*(?:do(?:ing)? nothing|do(?:n't| not) |not doing|keep|leave|(?:the )?status quo)")
_ASIDE = re.compile(
    r"(?i)\W*(?:notes?|comparison\b.*|summary|overview|references|links|open questions|rationale|impact\b.*|"
    r"why (?!not).*|(?:what|how) .*\?)\W*$"
)


@dataclass
class Candidate:
    name: str
    line: int
    said: list[Line] = field(default_factory=list)
    label: str = ""
    """The `2` or `B` by which the record calls it."""
    listing: str = "options"
    """The role of the section that lists it."""
    marked: bool = False
    """As the winner."""


def keeps_things(candidate: Candidate) -> bool:
    return _STATUS_QUO.match(candidate.name) is not None


def gather(about: list[Family], withholding: Withholding, links: frozenset[str]) -> tuple[list[Candidate], list[Line]]:
    """The options, and any text around them that the user has put back."""
    found: list[Candidate] = []
    put_back: list[Line] = []
    for whole in sorted(about, key=lambda family: family.head.role not in ("options", "alternatives", "rejected")):
        family, before = _shortlist(whole)
        items, parts, rest = _entries(family)
        rest = before + rest
        if text := [line for line in rest if line.text]:
            name = f"other text under {family.head.heading}" if items or parts else family.head.heading
            put_back += [] if withholding.holds(name, text[0].number, UNKNOWN) else rest
        role = family.head.role or "options"
        if role == "alternatives" and _upright(family.head.body) is not family.head.body:
            # A table that scores them side by side has the winner in it.
            role = "options"
        for group in (items, parts):
            earlier = list(found)
            describes = bool(earlier) and (role == "pros-and-cons" or (group is parts and bool(items)))
            for place, item in enumerate(group[:_MOST], 1):
                if earlier and role in ("alternatives", "rejected") and _CITES_OPTION.search(item.text):
                    # "Why not X (Option 2)?" is no further option.
                    lines = [Line(item.line, item.text), *item.below]
                    put_back += [] if withholding.holds(item.text, item.line, OUTCOME) else lines
                    continue
                one = _candidate(item, withholding, links)
                if describes and not _same(one, earlier, loosely=True) and ": " in item.text:
                    # "Storage: Valkey" describes the Valkey of a group of options.
                    bare = Item(item.text.partition(": ")[2], item.line, item.below)
                    grouped = _candidate(bare, withholding, links)
                    one = grouped if _same(grouped, earlier, loosely=False) else one
                same = _same(one, earlier, loosely=describes) or _same(one, found, loosely=False)
                if describes and not same and len(group) == len(earlier):
                    # Reworded, but in its place.
                    same = earlier[place - 1] if words(one.name) & words(earlier[place - 1].name) else None
                if same:
                    same.said += [Line(one.line, ""), *one.said]
                    same.marked |= one.marked
                elif describes and not one.label:
                    lines = [Line(item.line, item.text), *item.below]
                    put_back += [] if withholding.holds(item.text, item.line, UNKNOWN) else lines
                elif one.name and not NOTHING.fullmatch(one.name) and len(found) < _MOST:
                    one.listing, one.label = role, one.label or ("" if earlier else str(place))
                    found.append(one)
    return found, put_back


def _shortlist(family: Family) -> tuple[Family, list[Line]]:
    """Where a list of something else comes before "Option 1" and "Option 2", those, and the text before them."""
    body = family.head.body
    marks = {at: mark for at, line in enumerate(body) if not line.code and (mark := BULLET.match(line.text))}
    labelled = [at for at, mark in marks.items() if OPTION_LABEL.match(body[at].text, mark.end())]
    if family.head.role not in ("options", "alternatives") or len(labelled) < 2:
        return family, []
    other = max((at for at in marks if at < labelled[0]), default=labelled[0])
    if not any(line.text[:1].isalpha() and line.text.endswith(":") for line in body[other : labelled[0]]):
        return family, []
    return Family(replace(family.head, role="options", body=body[labelled[0] :]), family.children), body[: labelled[0]]


def _entries(family: Family) -> tuple[list[Item], list[Item], list[Line]]:
    """Those in its own text, those that are sub-sections, and what is neither."""
    head = family.head
    if head.role is None:
        return [], [Item(head.heading, head.line, as_lines(family))], []
    parts, rest = [], []
    for child in families(family.children):
        heading = child.head.heading + (f": {child.head.body[0].text}" if child.head.inline else "")
        if _ASIDE.match(heading) or child.head.role or is_neutral(heading):
            rest += [Line(child.head.line, heading), *as_lines(child)]
        else:
            parts.append(Item(heading, child.head.line, as_lines(child)))
    body = _upright(head.body)
    tabled = any(line.text.startswith("|") for line in body)
    argued = "rationale" in heading_key(head.heading)
    marked = tabled or any(BULLET.match(line.text) or line.text.startswith("**") for line in body if not line.code)
    if parts and (tabled or not marked or head.role != "options"):
        return [], parts, head.body + rest
    items, prose = read_items(body, "options")
    wordy = any(len(it.text.split()) > 10 or it.text.endswith(".") for it in items) or is_sentence(joined(body))
    if not marked and (len(items) == 1 or wordy):
        items = _suggested(body)
        prose = [] if items else body
    elif argued:
        offered = [
            it for it in items if any(p.match(it.text) for p in (_SUGGESTS, _INSTEAD, _STATUS_QUO, re.compile(r"\*\*")))
        ]
        prose += [Line(it.line, it.text) for it in items if it not in offered]
        items = offered or _suggested(prose)
    if not (items or parts or marked or argued) and head.role in ("alternatives", "rejected"):
        items = mentioned(body)
    for item in items if tabled else ():
        # A cell is one labelled part, however long its column's name.
        item.below = [
            line._replace(text=re.sub(r"^\**([^:]{1,80}?)\**: ", r"- **\1:** ", line.text)) for line in item.below
        ]
    return items, parts, sorted(prose + rest)


def _upright(body: list[Line]) -> list[Line]:
    """A table with the options as its columns, turned so that they are its rows."""
    table = [line for line in body if line.text.startswith("|") and not line.code]
    rows = [cells(line.text.removesuffix("|")) for line in table]
    corner = heading_key(rows[0][0]) if len(rows) > 2 else ""
    if role_of(corner) != "criteria" and corner not in ("aspect", "feature", "factor", "dimension", "kriterium"):
        return body
    turned = [f"| {' | '.join(column)} |" for column in zip(rows[0], *rows[2:], strict=False)]
    return [Line(table[0].number, row) for row in (turned[0], "|---|", *turned[1:])]


def _suggested(body: list[Line]) -> list[Item]:
    """Paragraphs that open as "We could also …" does."""
    items: list[Item] = []
    for block in blocks(body):
        text = " ".join(line.text.strip() for line in block)
        if not block[0].code and (_SUGGESTS.match(text) or _STATUS_QUO.match(text)):
            items.append(Item(text, block[0].number))
        elif items:
            items[-1].below += block
    return items


def _candidate(item: Item, withholding: Withholding, links: frozenset[str]) -> Candidate:
    text, marked = item.text, False
    for mark in pattern(_MARK).findall(text[:400]):
        if withholding.holds(mark.strip(" *_-–—:"), item.line, OUTCOME):
            marked |= not pattern("<turned down>").search(mark) and bool(pattern("<taken>|[✅✔✓⭐★🏆]").search(mark))
            text = text.replace(mark, "**" * (mark.count("**") % 2), 1)
    label, text = _unlabelled(text.strip())
    name, rest = name_and_rest(text)
    first, *more = sentences(name) or [""]
    name = short_name(plain(first, links))
    cut = plain(first, links).partition(name[1:])[2].lstrip(" ,.;?。") if name[1:] else ""
    rest = " ".join([cut, *more, rest]).strip()
    said = [Line(item.line, rest)] * bool(rest) + item.below
    if not name and label:
        name = short_name(plain((sentences(joined(said)) or [f"Option {label}"])[0], links))
    return Candidate(name, item.line, said, label, marked=marked)


def _unlabelled(text: str) -> tuple[str, str]:
    bold = "**" if text.startswith("**") else ""
    short = re.compile(r"\(?([A-I]|\d{1,2})(?:\.\d{1,2})*(?:[.):]\**| [-–—]) |(?i:alternative|option|案)()[:：] ?")
    label = OPTION_LABEL.match(text) or short.match(text, len(bold))
    if not label:
        return "", text
    rest = text[label.end() :].lstrip(" :：.)-–—")
    if bold and (rest.startswith("**") or "**" in text[2 : label.end()]):
        bold, rest = "", rest.removeprefix("**").lstrip(" :：.)-–—")
    return (label[1] or "").upper(), bold + rest


def short_name(text: str) -> str:
    """An option's name, from a sentence that may go on to argue about it."""
    text = " ".join(text[:600].split())
    if lead := _INSTEAD.match(text):
        text = text[lead.end() :][:1].upper() + text[lead.end() + 1 :]
    if lead := _SUGGESTS.match(text) or re.match(r"(?i)why not (?:just )?", text):
        text = text[lead.end() :][:1].upper() + text[lead.end() + 1 :]
    text = pattern(r",? (?:because|weil|parce que|porque|but (?:this|it|that|we)|however|which would)\b|; ").split(
        text
    )[0]
    if is_verdict(text):
        text = pattern(r",| \(|<verdict>").split(text)[0] or text
    return text.strip(" ,.:;?。") if len(text) <= 200 else text[:199] + "…"


def _same(one: Candidate, others: list[Candidate], loosely: bool) -> Candidate | None:
    if named := next((other for other in others if other.name.casefold() == one.name.casefold()), None):
        return named
    if not loosely:
        return None
    own = words(one.name)
    shares = [(len(own & words(other.name)) / max(len(own | words(other.name)), 1), other) for other in others]
    share, nearest = max(shares, key=lambda each: each[0])
    if share >= 0.5 or not one.label:
        return (
            nearest if share >= 0.5 or (share and (own <= words(nearest.name) or words(nearest.name) <= own)) else None
        )
    return by_label(one.label, others)


def by_label(label: str, candidates: list[Candidate]) -> Candidate | None:
    """`B` is also the second of a list that has no labels."""
    spellings = (label.upper(), str("ABCDEFGHI".find(label.upper()) + 1))
    return next((one for spelling in spellings for one in candidates if one.label == spelling), None)
