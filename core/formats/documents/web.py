"""Reads a saved web page as its visible text. Nothing is fetched and no script is run."""

import re
from email import message_from_bytes
from typing import Any

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from plenum.core.errors import BadInput
from plenum.core.formats.documents.reading import STRUCK, Reading, damaged
from plenum.core.text.files import decode
from plenum.core.text.markers import cleaned, unmarked

_HEADING = re.compile("^h[1-6]$")
_UNSEEN = ("script", "style", "template", "noscript", "title", "datalist")
_NOT_TEXT = {
    **dict.fromkeys(("img", "svg", "canvas"), "picture"),
    **dict.fromkeys(("iframe", "frame", "object", "embed", "video", "audio"), "embedded object"),
    **dict.fromkeys(("del", "s", "strike"), STRUCK),
    "nav": "menu",
    "math": "equation",
}
_HIDDEN = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_PLAIN = ["a", "b", "strong", "i", "em", "code", "kbd", "samp", "hr"]
_BLOCKS = ["address", "aside", "center", "details", "fieldset", "footer", "form", "header", "legend", "main", "summary"]
"""Those that the converter would run together."""
_ENDED_BY = {
    **dict.fromkeys(("td", "th"), (("td", "th"), ("tr", "table"))),
    **dict.fromkeys(("thead", "tbody", "tfoot"), (("thead", "tbody", "tfoot", "tr", "caption"), ("table",))),
    **dict.fromkeys(("dt", "dd"), (("dt", "dd"), ("dl",))),
    **dict.fromkeys(("p", "div", "ul", "ol", "dl", "table", *(f"h{n}" for n in "123456")), (("p",), ("td", "th"))),
    "tr": (("tr", "caption"), ("table",)),
    "li": (("li",), ("ul", "ol")),
    "option": (("option",), ("select",)),
}
"""For a tag: those that it ends if they are still open, and those beyond which it does not look."""
_IS_HEADING = "\ue000"
"""Tells a real heading from a line of the page's own that starts with #."""


class _Page(BeautifulSoup):
    """HTML lets a page leave out end tags such as `</td>`, and Python's parser would nest what follows."""

    def handle_starttag(self, name: str, *rest: Any, **named: Any) -> Tag | None:
        ends, within = _ENDED_BY.get(name, ((), ()))
        for still_open in self.tagStack[:-20:-1] if ends else ():
            if still_open.name in within:
                break
            if still_open.name in ends:
                self.handle_endtag(still_open.name)
        return super().handle_starttag(name, *rest, **named)


def read_archive(data: bytes) -> Reading:
    """MHTML, in which the first HTML part is the page and any others are its frames."""
    message = message_from_bytes(data)
    page = next((part for part in message.walk() if part.get_content_type() == "text/html"), None)
    cut = any(type(defect).__name__ == "CloseBoundaryNotFoundDefect" for defect in message.defects)
    if page is None or cut or not isinstance(body := page.get_payload(decode=True), bytes):
        raise damaged()
    return read_page(body, page.get_content_charset())


def read_page(data: bytes, encoding: str | None = None) -> Reading:
    reading = Reading("web page")
    page = _Page(data.decode(encoding, "replace") if encoding else decode(data, ""), "html.parser")
    for tag in page.find_all(True):
        if tag.decomposed:
            continue
        if (noun := _left_out(tag)) is None:
            _as_shown(tag)
            continue
        reading.left_out.update([noun] if noun else [])
        # In a table of features, a tick is often a picture.
        if noun == "picture" and (label := tag.get("alt") or tag.get("aria-label")) and tag.find_parent("td"):
            tag.insert_before(f" [picture: {label}] ")
        tag.decompose()
    for cell in page.find_all(["td", "th"], rowspan=True):
        _keep_column(page, cell)
    for tag in page.find_all(["table", "tr", "td", "th", "blockquote"]):
        # A table that lays out the page would put whole sections on one line.
        table = tag if tag.name == "table" else tag.find_parent(["table", "x-layout"])
        if tag.name == "table" and tag.find([_HEADING, "table"]):
            tag.name = "x-layout"
        elif tag.name == "blockquote" or (table and table.name == "x-layout"):
            tag.name = "div"
    for tag in page.find_all(_HEADING):
        tag.insert(0, _IS_HEADING)
    converter = MarkdownConverter(
        heading_style="ATX",
        bullets="-",
        strip=_PLAIN,
        sup_symbol="^",
        escape_asterisks=False,
        escape_underscores=False,
        table_infer_header=True,
    )
    for line in converter.convert_soup(page).split("\n"):
        if heading := re.search(f"(#{{1,6}}) {_IS_HEADING}(.*)", line):
            title = cleaned(heading[2]).rstrip("¶#§ ")
            reading.add(*[f"{heading[1]} {title}"] * bool(title))
        elif (text := cleaned(line.replace(_IS_HEADING, ""))).strip("|-` "):
            reading.add(unmarked(text))
    if not reading.lines:
        raise BadInput("This page has no text until its scripts run. Print it to PDF from your browser.")
    reading.read.append(reading.words)
    return reading


def _as_shown(tag: Tag) -> None:
    """Turns what the converter does not know into what it does."""
    if tag.name in _BLOCKS or tag.name == "template":
        tag.name = "div"
    if tag.get("role") == "heading" and not _HEADING.match(tag.name):
        tag.name = f"h{level}" if _HEADING.match(f"h{(level := tag.get('aria-level'))}") else "h2"
    elif tag.name == "select":
        chosen = tag.find_all("option", selected=True) or tag.find_all("option", limit=1)
        tag.string = f" {', '.join(option.get_text().strip() for option in chosen)} "
    elif tag.name == "input" and tag.get("type", "text") in ("text", "number", "date"):
        tag.insert_before(f" {tag.get('value', '')} ")
    elif tag.name in ("button", "label", "textarea"):
        tag.insert_after(" ")


def _keep_column(page: BeautifulSoup, cell: Tag) -> None:
    """A cell that spans rows leaves an empty one in each below it, so that their values stay under their headings."""

    def span(tag: Tag, name: str) -> int:
        return min(int(found[0]), 1000) if (found := re.match(r"[1-9]\d{0,5}", str(tag.get(name)))) else 1

    column = sum(span(before, "colspan") for before in cell.find_previous_siblings(["td", "th"]))
    rows = span(cell, "rowspan") - 1
    for row in cell.parent.find_next_siblings("tr", limit=rows) if cell.parent and rows else ():
        empty, at = page.new_tag("td", colspan=str(span(cell, "colspan"))), 0
        for other in row.find_all(["td", "th"], recursive=False):
            if at >= column:
                other.insert_before(empty)
                break
            at += span(other, "colspan")


def _left_out(tag: Tag) -> str | None:
    """What to count it as, if it is left out. Empty for what nobody would miss."""
    # A saved page keeps what a web component shows in a template.
    if tag.name in _UNSEEN and not (tag.has_attr("shadowrootmode") or tag.has_attr("shadowmode")):
        return ""
    if tag.get("hidden") not in (None, "until-found") or _HIDDEN.search(str(tag.get("style", ""))):
        return "hidden passage" if tag.get_text().strip() else ""
    return _NOT_TEXT.get("nav" if tag.get("role") == "navigation" else tag.name)
