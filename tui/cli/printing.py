"""Results on stdout and remarks on stderr. Outside text is printed as it is, never as markup."""

import io
import json
import os
import sys
from typing import TYPE_CHECKING, Any

from plenum.core.text.plain import printable

if TYPE_CHECKING:
    from rich.text import Text

    from plenum.core.engine.board import Details, Line

STYLES = {"plain": "", "dim": "dim", "strong": "bold", "good": "green", "warn": "yellow", "bad": "red"}


def print_json(value: Any) -> None:
    """In ASCII, so that it reads the same under any code page and no control code reaches a terminal."""
    print(json.dumps(value, indent=2))


class Remarks(io.StringIO):
    """Stderr, which may be closed or full. What is written is then lost: it must not end a run or join the results."""

    encoding = "utf-8"

    def __init__(self) -> None:
        super().__init__()
        self._stream = sys.stderr

    def isatty(self) -> bool:
        return bool(self._stream and self._stream.isatty())

    def write(self, text: str) -> int:
        try:
            if self._stream:
                self._stream.write(text)
                self._stream.flush()
        except OSError:
            # Otherwise Python fails again as it flushes the stream at exit, and changes the exit code.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
        return len(text)


def remark(text: str) -> None:
    print(printable(text), file=Remarks())


def print_details(details: "Details") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from plenum.core.engine.board import Line

    console = Console(highlight=False, markup=False, emoji=False)
    # Piped text is left unwrapped, so that a path or a sentence can be searched for.
    console.print(Text(printable(details.title), "bold"), end="\n\n", soft_wrap=True)
    for block in details.blocks:
        if isinstance(block, Line):
            console.print(Text("\n" * block.heading) + _text(block), soft_wrap=not console.is_terminal)
            continue
        table = Table(box=box.SIMPLE_HEAD, show_edge=False)
        for title in block.header:
            table.add_column(_text(title), overflow="fold")
        for row in block.rows:
            table.add_row(*map(_text, row))
        console.print(table)


def _text(line: "Line") -> "Text":
    from rich.text import Text

    return Text.assemble(*((printable(span.text), STYLES[span.tone]) for span in line.spans))
