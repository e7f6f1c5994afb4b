"""Weights from a Hugging Face repository, fetched once."""

import errno
import logging
from pathlib import Path
from typing import Any

from plenum.core.errors import CannotFetch, CannotRun, suggestion
from plenum.core.models.local import store
from plenum.core.models.local.source import Repository
from plenum.core.models.local.store import ANOTHER, Report


def cached(repository: Repository) -> Path | None:
    """Asks no server. Finds a named file that another program fetched, too."""
    if (path := store.remembered(repository)) or not repository.file:
        return path
    files = [_in_hub_cache(repository, name) for name in store.shards(repository.file)]
    return files[0] if all(files) else None


def fetched(repository: Repository, report: Report) -> Path:
    if path := cached(repository):
        return path
    import httpx2
    from huggingface_hub import errors

    # The library has a handler of its own, which would print its warnings over the screen.
    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    try:
        path = _download(repository, report)
    except (OSError, httpx2.HTTPError, errors.HFValidationError, errors.XetDownloadError, RuntimeError) as error:
        config = None if repository.file else _in_hub_cache(repository, "config.json")
        if not config or not store.convertible(file.name for file in config.parent.iterdir()):
            raise _cannot_fetch(repository, error) from None
        path = config.parent
    try:
        if path.is_dir():
            path = store.converted(path, repository.id, report)
        store.remember(repository, path)
    except OSError as error:
        raise _cannot_fetch(repository, error) from None
    return path


def _cannot_fetch(repository: Repository, error: BaseException) -> CannotFetch:
    """The first sentence is the cause alone."""
    return CannotFetch(f"{_why(error)}. The local model {repository} could not be fetched. {ANOTHER}")


def _download(repository: Repository, report: Report) -> Path:
    """A GGUF file, or else the folder of files to convert."""
    from huggingface_hub import HfApi, RepoFile, hf_hub_download

    report(f"Looking up {repository.id} on Hugging Face")
    listing = HfApi().list_repo_tree(repository.id, recursive=True)
    sizes = {entry.path: entry.size for entry in listing if isinstance(entry, RepoFile)}
    gguf = repository.file or store.chosen_gguf(sizes, repository.id)
    if gguf and (gguf not in sizes or not gguf.lower().endswith(".gguf")):
        nearest = suggestion(gguf, (name for name in sizes if name.lower().endswith(".gguf")))
        raise CannotFetch(f'{repository.id} has no GGUF file "{gguf}". {nearest} {ANOTHER}')
    names = store.shards(gguf) if gguf else store.convertible(sizes)
    if not names:
        raise CannotRun(f"{repository.id} has no GGUF file, and no safetensors weights with a tokenizer. {ANOTHER}")
    total, done, paths = sum(sizes.get(name, 0) for name in names), 0, []
    label = f"Downloading {gguf or repository.id} ({_size(total)}, once)"
    report(label)
    for name in names:
        bar = _progress_bar(label, done, total, report)
        paths.append(Path(hf_hub_download(repository.id, name, tqdm_class=bar)))
        done += sizes.get(name, 0)
        if name == "config.json":
            _check_before_the_weights(paths[-1], repository)
    return paths[0] if gguf else paths[0].parent


def _check_before_the_weights(config: Path, repository: Repository) -> None:
    from plenum.core.models.local.convert import check_architecture
    from plenum.core.models.local.vocabulary import Unconvertible, read_json

    try:
        check_architecture(read_json(config))
    except (Unconvertible, ValueError) as error:
        raise store.unconvertible(repository.id, str(error)) from None


def _progress_bar(label: str, before: int, total: int, report: Report) -> Any:
    from huggingface_hub.utils.tqdm import tqdm

    furthest = 0.0

    class Reporting(tqdm):
        def __init__(self, **given: Any) -> None:
            # The library may open two bars for one file, bytes received and bytes written; the further one counts.
            self.arrived = given.get("initial") or 0
            super().__init__(**given | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest
            self.arrived += n or 0
            furthest = max(furthest, self.arrived)
            report(f"{label}: {min(int(100 * (before + furthest) / max(total, 1)), 100)}%")

    return Reporting


def _in_hub_cache(repository: Repository, name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(repository.id, name)
    except ValueError:
        return None
    return Path(found) if isinstance(found, str) else None


def _why(error: BaseException) -> str:
    import httpx2
    from huggingface_hub import errors

    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__
    if isinstance(error, errors.GatedRepoError):
        return "It is gated, so accept its terms on Hugging Face and set HF_TOKEN"
    if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
        return "There is no such folder here and no such repository (a private one needs HF_TOKEN)"
    if isinstance(error, errors.HfHubHTTPError):
        return f"Hugging Face answered {error.response.status_code} {error.response.reason_phrase}"
    if isinstance(error, errors.OfflineModeIsEnabled):
        return "It is not on this machine yet, and HF_HUB_OFFLINE is set"
    if isinstance(error, httpx2.HTTPError):
        return "Hugging Face cannot be reached, so check the network"
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or "No space left" in str(error):
        return "The disk is full"
    return " ".join(str(error).split()).rstrip(".")[:300]


def _size(count: int) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{max(count / 1e6, 1):.0f} MB"
