"""Options: a short name each, with whatever else was said as its detail."""

import re
from collections import Counter

from plenum.core.errors import BadInput
from plenum.core.formats.framing.items import Item, mask_brackets
from plenum.core.formats.framing.markup import plain
from plenum.core.formats.framing.model import MAX_OPTIONS, OPTION_IDS, Option

_LABEL = re.compile(
    r"(?P<bold>\*\*|__)?(?:(?P<word>option|alternative|choice|opción|opção|opzione|variante|вариант|方案|案) ?#?)?"
    r"\(?(?P<id>[A-I]|\d{1,2})(?P<early>\*\*|__)?(?:[:：)]|\.(?= |\*\*)| [-–—](?= )|[–—])(?P<late>\*\*|__)? *",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"option \d: (?=\w)", re.IGNORECASE)
_LONG_NAME = 80


def read_options(items: list[Item], file: str, links: frozenset[str], record: bool = False) -> tuple[Option, ...]:
    """A record keeps a label such as "Option 2", since its prose goes by that and is not the reader's to mend."""
    if len(items) > MAX_OPTIONS:
        problem = f"There are {len(items)} options, and a debate takes 2 to {MAX_OPTIONS}. Drop or merge some."
        raise BadInput(problem, file, items[MAX_OPTIONS].line)
    texts = [
        item.text if record and _NUMBERED.match(item.text) else _unlabelled(item.text, place)
        for place, item in enumerate(items)
    ]
    parts = [(text, "") if item.exact else name_and_rest(text) for item, text in zip(items, texts, strict=True)]
    uses = Counter(plain(name, links).casefold() for name, _ in parts)
    options: list[Option] = []
    for letter, item, text, (name, rest) in zip(OPTION_IDS, items, texts, parts, strict=False):
        # "Redis - managed" and "Redis - self-hosted" need their second halves.
        if uses[plain(name, links).casefold()] > 1:
            name, rest = text, ""
        if not (name := plain(name, links)):
            raise BadInput("This option has no name. Name the option or delete the line.", file, item.line)
        for earlier, other in zip(items, options, strict=False):
            if other.name.casefold() == name.casefold():
                problem = f'The option "{name[:60]}" is also on line {earlier.line}. Keep one, or rename it.'
                raise BadInput(problem, file, item.line)
        addresses = [address for address in re.findall(r"\]\(([^()\s]+)\)", text[:1000]) if address not in rest]
        detail = "\n".join(filter(None, [rest, *addresses, item.detail]))
        options.append(Option(id=letter, name=name, detail=detail))
    return tuple(options)


def option_described(heading: str, options: tuple[Option, ...], links: frozenset[str]) -> Option | None:
    """The option that a sub-heading is about: by its name, or else by a label such as "Option 2"."""
    label = _LABEL.match(heading + ":")
    whole = plain(_without(label, heading) if label else heading, links).casefold()
    for name in (whole, name_and_rest(whole)[0]):
        if same := [option for option in options if _NUMBERED.sub("", option.name, count=1).casefold() == name]:
            return same[0]
    if label and (label["word"] or label["id"].isalpha()) and 0 <= _place(label) < len(options):
        return options[_place(label)]
    return None


def _place(label: re.Match[str]) -> int:
    return int(label["id"]) - 1 if label["id"].isdigit() else OPTION_IDS.find(label["id"].upper())


def _without(label: re.Match[str], text: str) -> str:
    still_bold = label["bold"] and not (label["early"] or label["late"])
    rest = text[label.end() :]
    return label["bold"] + rest if still_bold and rest else rest


def _unlabelled(text: str, place: int) -> str:
    """A label that is not this option's place stays: "C: fast" is a language, and the context may cite "Option B"."""
    label = _LABEL.match(text)
    if not label or (label["id"].isdigit() and not label["word"] and not label[0].endswith(" ")):
        return text
    fits = _place(label) == place or (label["word"] and label["id"].isdigit())
    return (_without(label, text) or text.rstrip(": ")) if fits else text


def name_and_rest(text: str) -> tuple[str, str]:
    if bold := re.match(r"(\*\*|__)(.{1,300}?)([:：]?)\1(?:$|([:：]|[.,] | ?[-–—] | (?=\())| )", text):
        rest = text[bold.end() :].strip()
        if bold[3] or bold[4] or not rest or bold[2].endswith(".") or rest[0].isupper():
            return bold[2], rest
    masked = mask_brackets(text[:1000])
    kept_label = label.end() if (label := _LABEL.match(text)) and label["word"] else 1
    cuts = [re.compile(r": |：| [-–—] | -- |—").search(masked, kept_label)]
    if len(text) > _LONG_NAME:
        cuts.append(re.compile(r"(?<=[^\s.]{3}[.!])\s(?=[A-ZÀ-Þ])|(?<=。)").search(masked))
    cuts.append(re.search(r" (?=\([^()]{0,100}\[[^\[\]]{1,100}\]\([^()]{1,300}\)\)$)", text[:1000]))
    if cut := min(
        (cut for cut in cuts if cut and text[: cut.start()].count("**") % 2 == 0), key=re.Match.start, default=None
    ):
        return text[: cut.start()], text[cut.end() :].strip()
    return text.rstrip(":"), ""
