"""A place to measure in that touches nothing of the user's."""

import contextlib
import os
import tempfile
from pathlib import Path
from unittest.mock import patch

CHECKOUT = Path(__file__).parents[1]


@contextlib.contextmanager
def scratch():
    """An empty working directory and store, with none of the user's settings or keys."""
    kept = {
        name: value for name, value in os.environ.items() if not name.startswith(("PLENUM_", "ANTHROPIC_", "OPENAI_"))
    }
    with tempfile.TemporaryDirectory() as folder:
        (work := Path(folder, "work")).mkdir()
        ours = {"PLENUM_HOME": f"{folder}/home", "PLENUM_NAME": "chair", "ANTHROPIC_CONFIG_DIR": f"{folder}/anthropic"}
        with patch.dict(os.environ, kept | ours | {"PYTHONPATH": str(CHECKOUT)}, clear=True), contextlib.chdir(work):
            yield work
