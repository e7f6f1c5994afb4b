"""Changes a file's text, and keeps its encoding, its byte-order mark and the end of each line."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from plenum.core.errors import BadInput
from plenum.core.text.files import NotText, declared_encoding, decode, encoding_of, mostly_utf8

_END = re.compile("(\r\r\n|\r\n|[\n\r\x85\u2028\u2029])")
"""All that the read tools show as a line feed."""
_NAMES = {"cp932": "Shift-JIS", "shift_jis": "Shift-JIS", "cp1252": "Windows-1252", "iso8859-1": "ISO 8859-1"}


class CannotHold(Exception):
    """The message completes a sentence that begins with the file's name."""


class SavedText:
    """A file's bytes, seen as text whose lines end in a line feed. `named` is its encoding, if git was told it."""

    def __init__(self, data: bytes, named: str | None = None) -> None:
        self._data, self._binary, self._unknown = data, False, False
        try:
            self._encoding = _as_named(data, named) or encoding_of(data, "")
            self._binary = not named and _is_binary(data)
        except BadInput as error:
            if not isinstance(error, NotText) and b"\0" in data:
                raise CannotHold("is damaged UTF-16 or UTF-32. Delete it, and write it anew.") from None
            self._encoding, self._binary = "utf-8", isinstance(error, NotText)
            self._unknown = not self._binary and not mostly_utf8(data)
        if not named and self._encoding == "utf-8" and data.isascii():
            self._encoding = declared_encoding(data) or "utf-8"
        whole = data.decode(self._encoding, self._errors)
        marked = whole.startswith("\ufeff") or (
            not data and bool(re.fullmatch(r"(?i)utf-?(16|32)|.*-bom", named or ""))
        )
        self._mark = "\ufeff" * marked
        parts = _END.split(whole.removeprefix("\ufeff"))
        self._lines, self._ends = parts[::2], [*parts[1::2], ""]
        self.text = "\n".join(self._lines)

    def find(self, passage: str) -> list[tuple[int, int]]:
        """Where it occurs. A byte that cannot be read is shown as U+FFFD, and is found by that."""
        pieces = re.split("(\ufffd+)", _END.sub("\n", passage.removeprefix("\ufeff")))
        pattern = "".join("[\ufffd\udc80-\udcff]+" if "\ufffd" in each else re.escape(each) for each in pieces)
        return [found.span() for found in re.finditer(pattern, self.text)] if pattern else []

    def replaced(self, old: str, new: str) -> bytes:
        """With every occurrence replaced. Raises `CannotHold`."""
        spans, parts, at = self.find(old), [], 0
        old, new = (each.removeprefix("\ufeff").replace("\r\n", "\n") for each in (old, new))
        for start, end in spans:
            parts += [self.text[at:start], self._with_unread_bytes(old, new, self.text[start:end])]
            at = end
        return self._saved("".join([*parts, self.text[at:]]))

    def rewritten(self, text: str) -> bytes:
        """With this text in place of all of it. Raises `CannotHold`."""
        if self._binary:
            return text.encode("utf-8", "replace")
        text = text.removeprefix("\ufeff") if self._data or self._mark else text
        if not self._ends[0]:
            return self._encoded(self._checked(text))
        unread: dict[str, list[str]] = {}
        for line in self._lines:
            if not line.isascii():
                unread.setdefault(_as_shown(line), []).append(line)
        lines = []
        for line in text.replace("\r\n", "\n").split("\n"):
            lines.append(unread[line].pop(0) if unread.get(line) else self._checked(line))
        return self._saved("\n".join(lines))

    @property
    def _errors(self) -> str:
        return "surrogateescape" if self._encoding == "utf-8" else "strict"

    def _with_unread_bytes(self, old: str, new: str, found: str) -> str:
        """What `new` repeats from the start and the end of `old` stays as the file has it."""
        if found == old or _as_shown(found) != old:
            return self._checked(new)
        head, tail = _shared(old, new)
        # Several bytes may be shown as one U+FFFD, so the two texts are measured in pieces that match.
        pieces = list(_shown_pieces(found))
        middle = self._checked(new[head : len(new) - tail])
        return "".join([*pieces[:head], middle, *pieces[len(pieces) - tail :]])

    def _checked(self, text: str) -> str:
        text = re.sub("[\ud800-\udfff]", "?", text)
        if self._unknown and (char := next((char for char in text if not char.isascii()), None)):
            raise CannotHold(
                f"is not UTF-8, and its encoding cannot be told, so {_spelt(char)} cannot be written to it. "
                "Keep to ASCII, and leave the lines that you cannot read as they are."
            )
        return text

    def _saved(self, text: str) -> bytes:
        lines = text.split("\n")
        return self._encoded("".join(map(str.__add__, lines, [*self._ends_for(lines)[:-1], ""])))

    def _ends_for(self, lines: list[str]) -> list[str]:
        """A line keeps its end, a changed one takes that of the line it replaces, and a new one its neighbour's."""
        counts = Counter(self._ends[:-1])
        usual = max((end for end in counts if end[0] in "\r\n"), key=counts.__getitem__, default="\n")
        if set(counts) <= {usual}:
            return [usual] * len(lines)
        ends: list[str] = []
        for start, stop, count in _blocks(self._lines, lines):
            old = self._ends[start:stop]
            near = old[-1] if old else self._ends[max(start - 1, 0)]
            ends += old[:count] + [near if near in ("\n", "\r\n") else usual] * (count - len(old))
        return [end or usual for end in ends]

    def _encoded(self, text: str) -> bytes:
        try:
            if self._encoding.startswith("utf"):
                return (self._mark + text).encode(self._encoding, self._errors)
            # Some code pages have two spellings of one character.
            spelt = {line.decode(self._encoding, "replace"): line for line in self._data.splitlines(keepends=True)}
            lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|\Z)", self._mark + text)
            return b"".join(spelt.get(line) or line.encode(self._encoding) for line in lines)
        except UnicodeEncodeError as error:
            name = codecs.lookup(self._encoding).name
            raise CannotHold(
                f"is in {_NAMES.get(name, name)}, which cannot hold {_spelt(error.object[error.start])}. "
                "Use another character, or an escape."
            ) from None


def _shared(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How much is the same at the start, and how much of the rest at the end."""
    most = min(len(old), len(new))
    head = next((at for at in range(most) if old[at] != new[at]), most)
    return head, next((at for at in range(most - head) if old[-1 - at] != new[-1 - at]), most - head)


def _blocks(old: list[str], new: list[str]) -> Iterator[tuple[int, int, int]]:
    """Each stretch of the old lines, and how many new ones stand for it."""
    head, tail = _shared(old, new)
    yield 0, head, head
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    for _, start, stop, first, last in matcher.get_opcodes():
        yield head + start, head + stop, last - first
    yield len(old) - tail, len(old), tail


def _as_named(data: bytes, named: str | None) -> str | None:
    """Python's name for a `working-tree-encoding`, with the byte order that the file has."""
    try:
        name = codecs.lookup(re.sub(r"(?i)-bom$", "", named or "")).name
        if name in ("utf-16", "utf-32"):
            name += "-be" if data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le"
        data.decode(name)
    except (LookupError, ValueError):
        return None
    return name


def _is_binary(data: bytes) -> bool:
    try:
        decode(data, "")
    except NotText:
        return True
    return False


def _as_shown(text: str) -> str:
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def _shown_pieces(text: str) -> Iterator[str]:
    """One piece for each character of `_as_shown`."""
    piece = ""
    for char in text:
        if piece and len(_as_shown(piece + char)) > 1:
            yield piece
            piece = ""
        piece += char
    yield piece


def _spelt(char: str) -> str:
    return f'"{char}" (U+{ord(char):04X})'
