"""Writes the model that the user picked into their own config, and leaves the rest of that file as it is."""

import json
import os
import re
from pathlib import Path

from plenum.core.errors import BadInput, CannotRun
from plenum.core.settings.places import config_folder
from plenum.core.text.files import read_text
from plenum.core.text.yaml import load_yaml

_MODEL_LINE = re.compile(r"""^["']?model["']?[ \t]*:[^#\n]*?(?=[ \t]+#|$)""", re.MULTILINE)


def remember_model(model: str) -> Path:
    file = Path(os.path.realpath(config_folder() / "config.yaml"))
    before = read_text(file) if file.exists() else ""
    setting = f"model: {json.dumps(model, ensure_ascii=False)}"
    after, found = _MODEL_LINE.subn(lambda _: setting, before, count=1)
    if not found:
        after = f"{before.rstrip()}\n{setting}\n".lstrip("\n")
    by_hand = f"Add this line to it yourself: {setting}"
    if _read(after) != (_read(before) or {}) | {"model": model}:
        raise CannotRun(f"{file} is laid out in a way that Plenum cannot safely edit. {by_hand}")
    draft = file.with_suffix(".new")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        windows = file.exists() and b"\r" in file.read_bytes()
        draft.write_text(after, encoding="utf-8", newline="\r\n" if windows else "\n")
        if file.exists():
            draft.chmod(file.stat().st_mode)
        draft.replace(file)
    except OSError as error:
        raise CannotRun(f"{file} could not be written: {error.strerror}. {by_hand}") from None
    return file


def _read(text: str) -> dict[str, object] | None:
    try:
        value = load_yaml(text, "config.yaml").value
    except BadInput:
        return None
    return value if isinstance(value, dict) else None
