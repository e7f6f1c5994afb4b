"""What is half typed in a run's input line, kept from one sitting to the next."""

import contextlib
import json
from pathlib import Path

VERSION = 1


class Draft:
    """A draft that cannot be read or written is no reason to stop a meeting, so neither raises."""

    def __init__(self, folder: Path, run: str) -> None:
        self._path = folder / "drafts" / f"{run}.json"
        self.text = ""
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads(self._path.read_text(encoding="utf-8"))
            if stored["version"] == VERSION and isinstance(stored["text"], str):
                self.text = stored["text"]

    def keep(self, text: str) -> None:
        if text == self.text:
            return
        self.text = text
        with contextlib.suppress(OSError):
            if not text:
                return self._path.unlink(missing_ok=True)
            self._path.parent.mkdir(exist_ok=True)
            new = self._path.with_suffix(".new")
            new.write_text(json.dumps({"version": VERSION, "text": text}), encoding="utf-8")
            new.replace(self._path)
