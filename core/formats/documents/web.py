"""Reads a saved web page as its visible text. Nothing is fetched and no script is run."""

import re
from email import message_from_bytes

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from plenum.core.errors import BadInput
from plenum.core.formats.documents.reading import Reading, damaged
from plenum.core.text.files import decode
from plenum.core.text.markers import cleaned, unmarked

_HEADING = re.compile("^h[1-6]$")
_UNSEEN = ("script", "style", "template", "noscript", "title", "select")
_NOT_TEXT = {
    **dict.fromkeys(("img", "svg", "canvas"), "picture"),
    **dict.fromkeys(("iframe", "frame", "object", "embed", "video", "audio"), "embedded object"),
    "nav": "menu",
}
_HIDDEN = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_PLAIN = ["a", "b", "strong", "i", "em", "code", "kbd", "samp", "hr"]
_IS_HEADING = "\ue000"
"""Tells a real heading from a line of the page's own that starts with #."""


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
    page = BeautifulSoup(data.decode(encoding, "replace") if encoding else decode(data, ""), "html.parser")
    for tag in page.find_all(True):
        if not tag.decomposed and (noun := _left_out(tag)) is not None:
            reading.left_out.update([noun] if noun else [])
            tag.decompose()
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


def _left_out(tag: Tag) -> str | None:
    """What to count it as, if it is left out. Empty for what nobody would miss."""
    if tag.name in _UNSEEN:
        return ""
    if tag.get("hidden") not in (None, "until-found") or _HIDDEN.search(str(tag.get("style", ""))):
        return "hidden passage" if tag.get_text().strip() else ""
    return _NOT_TEXT.get("nav" if tag.get("role") == "navigation" else tag.name)
