"""Tells what kind of document a file is, by its content first and its name second."""

import re
from pathlib import Path
from typing import Literal

Kind = Literal["pdf", "office", "ole", "html", "mhtml", "rtf", "pointer", "damaged"]

_OFFICE = {".docx", ".docm", ".dotx", ".xlsx", ".xlsm", ".xltx", ".xlsb", ".pptx", ".pptm", ".ppsx", ".potx"}
_OLD = {".doc", ".xls", ".ppt", ".pps"}
_OTHER = {".odt", ".ods", ".odp", ".pages", ".numbers"}
_WEB = {".html", ".htm", ".xhtml", ".mht", ".mhtml"}
_PAGE = rb"(?is)(?:\s|<\?xml.*?>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|meta|title|table)\b"
_TEMPLATE = rb"\{%-? *(?:block|extends|if|for|include|load|macro)\b|<\?php|<%[=@]"
_ASSETS = r"(.+)(?:[_.]files|-Dateien|_fichiers|_archivos|_arquivos|_bestanden|_file|_pliki|-filer)"


def kind_of(path: Path) -> Kind | None:
    """None for plain text, for a binary that is no document, and for a file that cannot be opened."""
    try:
        with path.open("rb") as file:
            head = file.read(16384)
    except OSError:
        return None
    suffix = path.suffix.lower()
    named = suffix == ".pdf" or suffix in _OFFICE or suffix in _OLD
    if head.lstrip().startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in head[:1024]):
        return "pdf"
    if head.startswith(b"PK\x03\x04"):
        return "office" if named or suffix in _OTHER or _holds_document(path) else None
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return "ole" if named or not suffix else None
    if named and head.startswith((b"{\\rtf", b"version https://git-lfs")):
        return "rtf" if head.startswith(b"{") else "pointer"
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        head = head.decode("utf-16", "ignore").encode()
    # Under any other name, such as page.php or base.html.j2, markup is source code and is cited by line.
    if named or suffix in _WEB or not suffix:
        if re.match(rb"[\w-]+:", head) and re.search(rb"(?im)^content-type:\s*multipart/related", head[:4096]):
            return "mhtml"
        if re.match(_PAGE, head.removeprefix(b"\xef\xbb\xbf")) or (
            suffix in _WEB and re.search(rb"(?i)</p>|</h\d>", head)
        ):
            return None if re.search(_TEMPLATE, head) and b"saved from url" not in head else "html"
    return "damaged" if named and (not head or b"\x00" in head) else None


def saved_with_page(folder: Path) -> bool:
    """Whether a browser made this folder for the scripts, styles and pictures of a page beside it."""
    found = re.fullmatch(_ASSETS, folder.name)
    return found is not None and any(folder.with_name(found[1] + suffix).is_file() for suffix in (".html", ".htm"))


def _holds_document(path: Path) -> bool:
    from zipfile import BadZipFile, ZipFile

    try:
        with ZipFile(path) as archive:
            return not {"word/document.xml", "xl/workbook.xml", "ppt/presentation.xml"}.isdisjoint(archive.namelist())
    except (BadZipFile, OSError, ValueError, NotImplementedError):
        return False
