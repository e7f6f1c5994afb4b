"""Where the user's config and stored runs live. `PLENUM_HOME` moves both."""

import os
from pathlib import Path

import platformdirs


def config_folder() -> Path:
    return _home() or platformdirs.user_config_path("plenum", appauthor=False)


def data_folder() -> Path:
    return _home() or platformdirs.user_data_path("plenum", appauthor=False)


def _home() -> Path | None:
    home = os.environ.get("PLENUM_HOME")
    return Path(home).expanduser().absolute() if home else None
