"""GGUF files on this machine: which one a name stands for, and the ones that Plenum converted."""

import hashlib
import json
import re
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path

from platformdirs import user_cache_path

from plenum.core.errors import CannotRun
from plenum.core.models.local.source import Repository

Report = Callable[[str], None]

FORMAT = 1
"""Part of every name in the cache, so that a change to the converter never meets its old output."""
ANOTHER = "Choose another model (on the command line, --model local:OWNER/REPO[:FILE] or --model local:PATH)."
PREFERRED = ("q4_k_m", "q4_k_s", "q5_k_m", "q4_0", "q6_k", "q8_0")
SHARD = re.compile(r"-(\d{5})-of-(\d{5})\.gguf$")
CONVERTED_FROM = re.compile(r"(config|tokenizer|tokenizer_config)\.json|chat_template\.jinja|model[^/]*\.safetensors")


def cache_folder() -> Path:
    return user_cache_path("plenum", appauthor=False) / f"models-v{FORMAT}"


def chosen_gguf(names: Iterable[str], place: str) -> str | None:
    """The usual balance of size and quality among one model's files. None if there is no GGUF."""
    models = sorted(
        name for name in names if name.lower().endswith(".gguf") and "mmproj" not in name and shards(name)[0] == name
    )
    if len(models) <= 1:
        return models[0] if models else None
    for kind in PREFERRED:
        if len(matching := [name for name in models if kind in name.lower()]) == 1:
            return matching[0]
        if matching:
            break
    raise CannotRun(f"{place} has several models. Name one of its files: {', '.join(models[:10])}.")


def shards(name: str) -> list[str]:
    """Every file of a model that is split into several, first to last."""
    if not (split := SHARD.search(name)) or not int(split[2]):
        return [name]
    return [f"{name[: split.start()]}-{number + 1:05}-of-{split[2]}.gguf" for number in range(int(split[2]))]


def convertible(names: Iterable[str]) -> list[str]:
    """The files that a conversion reads; none if one that it needs is missing."""
    used = sorted(name for name in names if CONVERTED_FROM.fullmatch(name))
    whole = {"config.json", "tokenizer.json"} <= set(used) and any(name.endswith(".safetensors") for name in used)
    return used if whole else []


def from_path(path: Path, report: Report) -> Path:
    if not path.is_dir():
        return path
    names = [file.name for file in path.iterdir()]
    if name := chosen_gguf(names, str(path)):
        return path / name
    if not convertible(names):
        raise CannotRun(f"{path} has no .gguf file, nor config.json, tokenizer.json and model.safetensors. {ANOTHER}")
    return converted(path, str(path), report)


def converted(folder: Path, name: str, report: Report) -> Path:
    """Converts once, however many processes ask. A conversion that was killed leaves no file that would be used."""
    from filelock import FileLock

    files = [folder / file for file in convertible(file.name for file in folder.iterdir())]
    identity = [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    target = _in_cache(json.dumps(identity), ".gguf")
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            _convert(folder, target, name, report)
    return target


def remembered(repository: Repository) -> Path | None:
    """The file that this name was last fetched as, if it is still there."""
    try:
        path = Path(json.loads(_in_cache(str(repository), ".json").read_text(encoding="utf-8"))["path"])
        return path if all(path.with_name(name).is_file() for name in shards(path.name)) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def remember(repository: Repository, path: Path) -> None:
    note = _in_cache(str(repository), ".json")
    note.parent.mkdir(parents=True, exist_ok=True)
    draft = note.with_suffix(f".{uuid.uuid4().hex}")
    draft.write_text(json.dumps({"name": str(repository), "path": str(path.absolute())}), encoding="utf-8")
    draft.replace(note)


def _in_cache(key: str, suffix: str) -> Path:
    return cache_folder() / f"{hashlib.sha256(key.encode('utf-8')).hexdigest()[:24]}{suffix}"


def _convert(folder: Path, target: Path, name: str, report: Report) -> None:
    from plenum.core.models.local.convert import convert
    from plenum.core.models.local.vocabulary import Unconvertible

    draft = target.with_suffix(".part")
    try:
        convert(folder, draft, lambda done: report(f"Converting {name} to GGUF, once: {int(done * 10) * 10}%"))
        draft.replace(target)
    except Unconvertible as error:
        raise unconvertible(name, str(error)) from None
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        raise unconvertible(name, f"its files are damaged or not as expected ({error!r})") from None
    finally:
        draft.unlink(missing_ok=True)


def unconvertible(name: str, why: str) -> CannotRun:
    return CannotRun(f"{name} cannot be converted: {why}. Choose a GGUF build of it (--model local:OWNER/REPO-GGUF).")
