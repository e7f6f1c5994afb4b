"""What reading a document gives, and the limits that it is held to."""

from collections import Counter
from dataclasses import dataclass, field

from plenum.core.errors import BadInput
from plenum.core.text.files import MEGABYTE, readable_size
from plenum.core.text.plain import counted

MOST_TEXT = 20 * MEGABYTE
MOST_UNPACKED = 100 * MEGABYTE
"""Of the parts that hold text. Pictures are never unpacked."""
MOST_MEMORY = 600 * MEGABYTE
MOST_SECONDS = 60
STRUCK = "struck-out passage"
SPLIT = "Save the part that matters as a file of its own."


def damaged() -> BadInput:
    return BadInput("This file is damaged or cut short. Download it again, or open it and save a new copy.")


def locked() -> BadInput:
    return BadInput("This file is locked with a password. Open it and save a copy without one.")


def too_large(limit: int) -> BadInput:
    return BadInput(f"This file unpacks to more than the limit of {readable_size(limit)}. {SPLIT}")


@dataclass
class Reading:
    kind: str
    lines: list[str] = field(default_factory=list)
    read: list[str] = field(default_factory=list)
    """Such as `12 pages`."""
    included: Counter[str] = field(default_factory=Counter)
    """Things beside the main text that were read, by their noun."""
    left_out: Counter[str] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)
    size: int = 0

    def add(self, *lines: str) -> None:
        self.size += sum(len(line) + 1 for line in lines)
        self.check(self.size)
        self.lines += lines

    @staticmethod
    def check(size: int) -> None:
        if size > MOST_TEXT:
            raise too_large(MOST_TEXT)

    @property
    def words(self) -> str:
        return counted(sum(bool(word.strip("|#-")) for line in self.lines for word in line.split()), "word")

    @property
    def note(self) -> str:
        """For the person and the seats alike. It names nothing that the document says, since a dossier's is shown."""
        read = ", ".join([self.kind, *self.read, *_counts(self.included)])
        left_out = [f"Left out: {', '.join(_counts(self.left_out))}."] if +self.left_out else []
        return " ".join([f"{read}.", *left_out, *self.remarks])


def _counts(things: Counter[str]) -> list[str]:
    return [counted(count, noun) for noun, count in things.items() if count]
