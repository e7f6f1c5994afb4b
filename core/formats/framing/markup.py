"""Names without their Markdown, and the placeholders that a template leaves behind."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_LONGEST_NAME = 600
_WHOLE = re.compile(r"[*_]{0,2}(\[[^\W\d_][^\[\]=\"]{0,200}\]|\[(?:\.\.\.|…)\])[*_]{0,2}[.?:]?")
_WITHIN = re.compile(
    r"(?<![\w\]`\\])\[(?:(?:option|alternative|choice|constraint|criterion|perspective|technology|approach) ?\w?"
    r"|(?:your|insert|describe|brief|todo|tbd|placeholder|fill in)\b[^\[\]]{0,80})\](?![(\[:])",
    re.IGNORECASE,
)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["emphasis", "link", "backticks", "escape", "entity", "autolink"])


def plain(text: str, links: frozenset[str] = frozenset()) -> str:
    """A name as a reader sees it. `links` holds the labels that the document defines as link references."""
    text = " ".join(text.split())
    if len(text) > _LONGEST_NAME or not re.search(r"[*`\[\\]|(?<!\w)_|&#?\w+;", text):
        return text
    text = re.sub(r"`([^`<]+?)(?: <[^<>`]+>)?`__?", r"\1", text)
    text = re.sub(
        r"\[([^\[\]]+)\](?:\[([^\[\]]*)\])?(?!\()",
        lambda link: link[1] if (link[2] or link[1]).casefold() in links else link[0],
        text,
    )
    tokens = _parser().parseInline(text)[0].children or []
    # Underscores within a name are code more often than emphasis, as in __init__.py; so are stars, as in 2*3*4.
    literal = ("_" if not text[0] == text[-1] == "_" else "") + ("*" if re.search(r"\d\*\d", text) else "")
    return "".join(
        token.markup if token.type.startswith(("em_", "strong_")) and token.markup[0] in literal else token.content
        for token in tokens
    ).strip()


def link_labels(text: str) -> frozenset[str]:
    return frozenset(label.casefold() for label in re.findall(r"(?m)^ {0,3}\[([^\[\]\n]{1,200})\]: ", text))


def placeholder(text: str, links: frozenset[str]) -> str | None:
    """The template's `[words]`, if they are all of this text or a tell-tale part of it."""
    if "[" not in text:
        return None
    whole, within = _WHOLE.fullmatch(text.strip()), _WITHIN.search(text)
    found = whole[1] if whole else within[0] if within else None
    return None if found and found[1:-1].casefold() in links else found
