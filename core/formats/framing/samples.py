"""The framings that come with Plenum, and the folder of its recorded meeting."""

from importlib.resources import files
from pathlib import Path

RECORDING = "sample"
"""What the recorded meeting is called in place of a run's id. No stored run has it, since their ids are hexadecimal."""


def samples() -> list[Path]:
    """In name order. Evidence, plans and the recording are in folders of their own, and so are not among them."""
    return sorted(path for path in _folder().iterdir() if path.suffix in (".md", ".yaml") and path.stem != "README")


def recording_folder() -> Path:
    return _folder() / "recording"


def _folder() -> Path:
    return Path(str(files("plenum.sample_decisions")))
