"""The process that reads documents: a line of JSON in for each file, and a line of JSON out."""

import json
import os
import sys
import time
from pathlib import Path
from threading import Lock, Thread

from plenum.core.errors import BadInput
from plenum.core.formats.documents.reading import MOST_MEMORY, MOST_UNPACKED, Reading, damaged, locked, too_large
from plenum.core.text.files import read_bytes

_OLD_FORMATS = {"WordDocument": "doc", "PowerPoint Document": "ppt", "Workbook": "xls", "Book": "xls"}
_REPLYING = Lock()


def read(path: Path, kind: str) -> Reading:
    if kind == "pdf":
        from plenum.core.formats.documents.pdf import read_pdf

        return read_pdf(path)
    if kind in ("html", "mhtml"):
        from plenum.core.formats.documents.web import read_archive, read_page

        return (read_page if kind == "html" else read_archive)(read_bytes(path, MOST_UNPACKED))
    if kind == "office":
        return _office(path)
    if kind == "rtf":
        raise BadInput("This file is in Rich Text Format. Open it and save it as .docx or PDF.")
    if kind == "pointer":
        raise BadInput("This file is only a Git LFS pointer. Fetch the document with git lfs pull.")
    raise _ole_problem(path) if kind == "ole" else damaged()


def _office(path: Path) -> Reading:
    from plenum.core.formats.documents.package import Package
    from plenum.core.formats.documents.sheets import read_workbook
    from plenum.core.formats.documents.slides import read_slides
    from plenum.core.formats.documents.word import read_word

    with Package(path) as package:
        main = next(iter(package.related("", "officeDocument")), "")
        root = package.xml(main) if main.endswith(".xml") else None
        readers = {"document": read_word, "workbook": read_workbook, "presentation": read_slides}
        if root is None or root.tag not in readers:
            raise BadInput("This file is in a format that is not read. Save it as .docx, .xlsx, .pptx or PDF.")
        return readers[root.tag](package, main, root)


def _ole_problem(path: Path) -> BadInput:
    """Office keeps its old formats, and its new ones when locked, in this container. The streams' names tell which."""
    from mmap import ACCESS_READ, mmap

    with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
        names = [name for name in ("EncryptedPackage", *_OLD_FORMATS) if data.find(f"{name}\0".encode("utf-16-le")) > 0]
    if "EncryptedPackage" in names:
        return locked()
    if not (olds := [_OLD_FORMATS[name] for name in names]):
        return damaged()
    old = next((each for each in olds if path.suffix.lower().startswith(f".{each}")), olds[0])
    return BadInput(f"This file is in the old .{old} format. Open it and save it as .{old}x or PDF.")


def _memory() -> int:
    if sys.platform == "linux":
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return 0


def _watch_memory() -> None:
    """A PDF does not say how large its streams are, so the only way to know is to watch them unpack."""
    parent = os.getppid()
    while _memory() < MOST_MEMORY:
        time.sleep(0.02)
        if os.getppid() != parent:  # The person has left, and nothing else would end a reading that hangs.
            os._exit(1)
    _reply({"problem": too_large(MOST_MEMORY).problem, "ended": True})
    os._exit(1)


def _reply(reply: dict[str, object]) -> None:
    with _REPLYING:
        print(json.dumps(reply), flush=True)


def main() -> None:
    # A page whose tags are never closed nests as deeply as it is long.
    sys.setrecursionlimit(20_000)
    Thread(target=_watch_memory, daemon=True).start()
    for line in sys.stdin:
        path, kind = json.loads(line)
        try:
            reading = read(Path(path), kind)
            _reply({"text": "\n".join(reading.lines), "kind": reading.kind, "note": reading.note})
        except BadInput as error:
            _reply({"problem": error.problem})
        except ImportError as error:
            _reply({"missing": error.name or "a library"})
        except MemoryError:
            _reply({"problem": too_large(MOST_MEMORY).problem})
        except Exception:  # A damaged file can make a parser raise anything.
            _reply({"problem": damaged().problem})


if __name__ == "__main__":
    main()
