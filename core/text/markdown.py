"""Outside text in a Markdown file: it reads as written, and adds no heading, link, image or HTML."""

import re

from plenum.core.text.plain import one_line, printable

_ACTIVE = re.compile(r"[\\`*|]|(?<!\w)_|_(?!\w)|~(?=~)|\](?=[(\[:])|&(?=#?\w+;)")
_TAG = re.compile(r"<(?=[A-Za-z/!?])")
_OPENS_BLOCK = re.compile(r"^(?:\d+(?=[.)](?: |$))|(?=[#>~]|[-+=](?:[ =-]|$)))")
_FENCE = re.compile(r"(`{3,})[^`]*|(~{3,}).*")
_HEADING = re.compile(r"^([\s>*+-]*(?:\d+[.)]\s+)?)(#|`{3}|~{3})")


def inline(text: object) -> str:
    """One line that is safe in a paragraph, a list item or a table cell."""
    escaped = _TAG.sub("&lt;", _ACTIVE.sub(r"\\\g<0>", one_line(str(text))))
    return _OPENS_BLOCK.sub(r"\g<0>\\", escaped)


def block(text: str) -> str:
    """Markdown that a person wrote. Lists, emphasis and fenced code stay; it cannot reshape the file around it."""
    kept, fence = [], ""
    for line in printable(text).split("\n"):
        if fence:
            if len(line) - len(line.lstrip()) < 4 and line.strip().startswith(fence) and not line.strip(f"{fence} "):
                fence = ""
        elif opened := _FENCE.fullmatch(line):
            fence = opened[1] or opened[2]
        elif title := re.fullmatch(r"#{1,6} +([^*]+)", line):
            line = f"**{inline(title[1])}**"
        elif line.strip() and not line.strip("=-> \t"):
            line = f"\\{line.strip()}"
        else:
            line = _HEADING.sub(r"\1\\\2", _TAG.sub("&lt;", line)).replace("![", "!\\[")
        kept.append(line)
    return "\n".join([*kept, fence] if fence else kept)
