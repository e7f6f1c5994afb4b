"""Text files as people save them: any common encoding and line end, or a message that says why not."""

import codecs
import os
import re
import stat
import unicodedata
from pathlib import Path

from plenum.core.errors import BadInput, suggestion

MEGABYTE = 1024 * 1024

# UTF-32 LE comes first because its mark begins with that of UTF-16 LE.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONTROLS = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_CODE_PAGES = "cp1250 iso8859_2 cp1254 cp1251 koi8_r cp866 cp1253 cp932 euc_jp cp949 gb18030 big5"
# What the letters of other code pages turn into under Windows-1252, and Western text does not hold.
_NOT_WESTERN = re.compile(
    r"[\ufffdšžŸŽ]|[¡-ÿ]{5}|^[À-ÖØ-öø-ÿ]{2,}$|[a-z][À-ÖØ-ÞŠŒ]|[a-zà-ÿ][¡£¥§±³¶¹º¼¾¿‰†‡‚„“”][a-zà-ÿ]|[a-z]{3}[³¹]"
    r"|õ(?!e)|œ[cblmnprw]|ì[a-z]|ò[a-z]{3}|\A(?![\s\S]*\bað\b)[\s\S]*[ðþýÐÞÝ]",
    re.MULTILINE,
)
_DECLARED = re.compile(
    rb"""(?:\A(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*|\A<\?xml[^>]*encoding=["']|<meta[^>]*charset=["']?)([-\w.]+)""",
    re.IGNORECASE,
)
_SAVE_AS_UTF8 = "Save it as UTF-8 and try again."


class NotText(BadInput):
    """The bytes are an image, an archive or some other thing that is not text."""

    def __init__(self, name: str) -> None:
        problem = "This is a binary file, not text: it holds NUL or other control bytes. Give a plain text file."
        super().__init__(problem, name)


def readable_size(size: int) -> str:
    """A size in bytes, as a person would say it."""
    if size < 1024:
        return f"{size} bytes"
    amount, unit = (size / MEGABYTE, "MB") if size >= MEGABYTE else (size / 1024, "KB")
    return f"{amount:.1f}".removesuffix(".0") + f" {unit}"


def read_text(path: Path, limit: int = MEGABYTE) -> str:
    """The text of a regular file of at most `limit` bytes."""
    return decode(read_bytes(path, limit), str(path))


def read_bytes(path: Path, limit: int) -> bytes:
    """The bytes of a regular file. A pipe or a device is never opened, since reading one could block for ever."""
    name = str(path)
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise BadInput("This is a folder. Name a file inside it.", name)
        if not stat.S_ISREG(status.st_mode):
            raise BadInput("This is a pipe or a device, not a file. Save its text to a file and name that.", name)
        with path.open("rb") as file:
            data = file.read(limit + 1) if status.st_size <= limit else b""
    except (FileNotFoundError, NotADirectoryError):
        raise BadInput(f"There is no such file. {missing_file_hint(path)}", name) from None
    except PermissionError:
        raise BadInput("You may not read this file. Change its permissions, or copy it.", name) from None
    except OSError as error:
        raise BadInput(f"This file cannot be read: {error.strerror}. Check the path.", name) from None
    except ValueError:
        raise BadInput(f"{name[:80]!r} cannot be a file's name. Check the path.") from None
    if (size := max(status.st_size, len(data))) > limit:
        sizes = f"{readable_size(size)} ({size:,} bytes); the limit is {readable_size(limit)}"
        raise BadInput(f"This file is too large: {sizes}. Shorten it or split it.", name)
    return data


def missing_file_hint(path: Path) -> str:
    """The sentence that follows "there is no such file": a neighbour with a like name, if there is one."""
    try:
        with os.scandir(path.parent) as entries:
            names = [entry.name for entry, _ in zip(entries, range(5000), strict=False) if entry.name != path.name]
    except (OSError, ValueError):
        return f"The folder {path.parent} is not there either. Check the path."
    hint = suggestion(path.name, names)
    return hint if hint.startswith("Did you mean") else "Check the path."


def decode(data: bytes, name: str) -> str:
    """Bytes as text, with every line ending in a line feed. An encoding that cannot be told is refused."""
    text = data.decode(encoding_of(data, name))
    if "\x00" in text or 50 * len(_CONTROLS.findall(text[:8192])) > max(len(text[:8192]), 100):
        raise NotText(name)
    return normal_line_ends(text)


def normal_line_ends(text: str) -> str:
    """Text with no byte-order mark, whose lines end in a line feed."""
    text = text.lstrip("\ufeff")
    for end in ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029"):
        text = text.replace(end, "\n")
    return text


def encoding_of(data: bytes, name: str) -> str:
    """Python's name for it. A byte-order mark is left to be read as a character."""
    if data.startswith((b"%PDF-", b"PK\x03\x04", b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"\x1f\x8b")):
        raise NotText(name)
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            try:
                data.decode(encoding)
                return encoding
            except UnicodeDecodeError as error:
                line = data[: error.start].decode(encoding, "replace").count("\n") + 1
                problem = f"The file is marked as {encoding.upper()}, but is damaged here. {_SAVE_AS_UTF8}"
                raise BadInput(problem, name, line) from None
    if b"\x00" in data:
        return _unmarked_wide(data, name)
    try:
        data.decode("utf-8")
        return "utf-8"
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    if 50 * len(_CONTROLS.findall(data[:8192].decode("latin-1"))) > min(len(data), 8192):
        raise NotText(name)
    if (page := _code_page(data)) is None:
        raise BadInput(f"This is not UTF-8, and its encoding cannot be told for sure. {_SAVE_AS_UTF8}", name, line)
    return page


def declared_encoding(data: bytes) -> str | None:
    """The code page that the file names at its top, as Python, Ruby, XML and HTML do, if its bytes fit that."""
    if not (found := _DECLARED.search(data[:1024])):
        return None
    try:
        name = codecs.lookup(found[1].decode("ascii")).name
        # What is labelled so is often Microsoft's larger set.
        if name == "shift_jis" or (name == "iso8859-1" and re.search(rb"[\x80-\x9f]", data)):
            name = "cp932" if name == "shift_jis" else "cp1252"
        data.decode(name)
    except (LookupError, ValueError):
        return None
    return name if name.startswith(("cp12", "cp8", "cp9", "iso8859", "koi8", "euc", "gb", "big5")) else None


def mostly_utf8(data: bytes) -> bool:
    """With stray bytes, such that any one code page would garble the good part."""
    # In Windows-1252, ß or É before a closing quote happens to be valid UTF-8.
    as_utf8 = re.sub(rb"[\xc9\xdf][\x91-\x94\xab\xbb]", b"", data).decode("utf-8", "replace")
    return sum(not char.isascii() for char in as_utf8) >= 2 * as_utf8.count("\ufffd")


def _code_page(data: bytes) -> str | None:
    """None when it would only be a guess. The library misreads short Western text, so Windows-1252 is tried first."""
    if mostly_utf8(data):
        return None
    if declared := declared_encoding(data):
        return declared
    if not _NOT_WESTERN.search(data.decode("cp1252", "replace")):
        return "cp1252"
    from charset_normalizer import from_bytes

    telling = b"\n".join(line for line in data.split(b"\n") if not line.isascii())
    readings = from_bytes(telling, cp_isolation=_CODE_PAGES.split(), preemptive_behaviour=False)
    # The library cannot tell ISO 8859-2 from Windows-1250, under which its ą and ś are signs.
    best = next((each for each in readings if not re.search(r"[a-z][±¶]|¶[a-z]", str(each))), None)
    if not best or len({char for char in str(best) if not char.isascii()}) < 4:
        return None
    return best.encoding if best.coherence or best.multi_byte_usage > 0.25 else None


def _unmarked_wide(data: bytes, name: str) -> str:
    """UTF-16 or UTF-32 with no mark. Only the right byte order turns spaces and line ends into themselves."""
    best, most = "", 0
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        sample = text[:8192]
        if "\x00" in text or any(unicodedata.category(char) == "Cn" and char < "\U00010000" for char in sample):
            continue
        plain = sum(char.isascii() for char in sample)
        if plain > most and (2 * plain > len(sample) or ("\n" in sample and 50 * plain > len(sample))):
            best, most = encoding, plain
    if not most:
        raise NotText(name)
    return best
