"""AsciiDoc as Markdown, line for line, so that a line's number stays true."""

import re

_ATTRIBUTE = re.compile(r":([\w-]+!?):(?: +(.*))?$")
_SILENT = re.compile(r"//.*|\[[^\[\]]*\]|\[\[.*\]\]|\+|={4,}|\*{4,}|_{4,}|--|(?:image|include|toc|ifn?def|endif)::.*")
_LINK = re.compile(r"(?:(?:link|xref):|(?=https?://))([^\s\[\]]{1,300})\[([^\[\]]{0,300})\]")


def as_markdown(text: str) -> str:
    rows = [row.rstrip() for row in text.split("\n")]
    attributes: dict[str, str] = {}
    done: list[str] = []
    while (at := len(done)) < len(rows):
        row = rows[at]
        if re.fullmatch(r"-{4,}|\.{4,}|/{4,}|\|={3,}", row) and row in rows[at + 1 :]:
            inside = rows[at + 1 : rows.index(row, at + 1)]
            block = _table(inside) if row[0] == "|" else [] if row[0] == "/" else ["```", *inside, "```"]
            done += (block + [""] * (len(inside) + 2))[: len(inside) + 2]
        elif attribute := _ATTRIBUTE.match(row):
            attributes[attribute[1]] = (attribute[2] or "")[:200]
            done.append(f"Status: {attribute[2]}" if attribute[1] == "status" else "")
        else:
            done.append(_line(re.sub(r"\{([\w-]+)\}", lambda name: attributes.get(name[1], name[0]), row)))
    return "\n".join(done)


def _line(row: str) -> str:
    if _SILENT.fullmatch(row):
        return ""
    if heading := re.match(r"(={1,6}) +(.*)", row):
        return f"{'#' * len(heading[1])} {_inline(heading[2])}"
    if entry := re.match(r" *(\*{1,5}|\.{1,5}) +(.*)", row):
        return f"{'   ' * (len(entry[1]) - 1)}{'-' if '*' in entry[1] else '1.'} {_inline(entry[2])}"
    if term := re.fullmatch(r"([^:]{1,80})::(?: +(.*))?|\.([^\W\d].{0,80})", row):
        return f"**{(term[1] or term[3]).strip('*: ')}:** {_inline(term[2] or '')}".rstrip()
    return _inline(row)


def _inline(text: str) -> str:
    text = _LINK.sub(lambda link: f"[{link[2].rstrip('^')}]({link[1]})" if link[2] else link[1], text)
    return re.sub(r"(?<![\w*])\*([^\s*][^*]{0,200})\*(?![\w*])", r"**\1**", text.removesuffix(" +"))


def _table(rows: list[str]) -> list[str]:
    """Its cells may come one a line. The first line, or else the first block, tells how many make a row."""
    text = "\n".join(rows).strip()
    first = text.partition("\n")[0].count("|")
    width = max(first if first > 1 else text.partition("\n\n")[0].count("|"), 1)
    cells = [_inline(" ".join(cell.split())) for cell in re.split(r"(?:(?<!\S)[ahm])?\|", text)[1:]]
    lines = [f"| {' | '.join(cells[at : at + width])} |" for at in range(0, len(cells), width)]
    return [*lines[:1], "|---" * width + "|", *lines[1:]]
