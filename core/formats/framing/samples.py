"""The framings that come with Plenum."""

from importlib.resources import files
from pathlib import Path


def samples() -> list[Path]:
    """In name order. Evidence and plans are in folders of their own, and so are not among them."""
    folder = Path(str(files("plenum.sample_decisions")))
    return sorted(path for path in folder.iterdir() if path.suffix in (".md", ".yaml") and path.stem != "README")
