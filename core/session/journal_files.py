"""Runs that are read from a file and not from the store: an exported journal, or the recorded meeting."""

from pathlib import Path

from plenum.core.engine.run import Run
from plenum.core.formats.export.journal import read_jsonl
from plenum.core.formats.framing.samples import RECORDING, recording_folder
from plenum.core.workflows import run_of


def recorded_meeting() -> Run:
    return read_jsonl(recording_folder() / "journal.jsonl", run_of)


def run_in_file(name: str | None) -> Run | None:
    """None if the name is to be looked for in the store."""
    if name == RECORDING:
        return recorded_meeting()
    return read_jsonl(Path(name), run_of) if name and (not name.isalnum() or Path(name[:255]).is_file()) else None
