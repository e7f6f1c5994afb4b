"""The real Hugging Face client, against a hub on loopback."""

import errno
import hashlib

import pytest
from huggingface_hub import constants

from plenum.core.errors import CannotFetch, CannotRun
from plenum.core.models.catalog import Catalog
from plenum.core.models.local import store
from plenum.core.settings.model import Settings
from tests.core.models.asking import ignore
from tests.support.loopback import Exchange, Loopback


class Hub(Exchange):
    def do_GET(self):
        self.server.asked.append(self.path)
        files = self.server.files
        if "/owner/forbidden/" in self.path:
            return self.send_json(403, {"error": "Forbidden"}, {})
        if "/owner/repo/" not in self.path:
            return self.send_json(404, {"error": "Repository not found"}, {"x-error-code": "RepoNotFound"})
        if "/tree/" in self.path:
            listing = [{"type": "file", "path": name, "size": len(data), "oid": "0"} for name, data in files.items()]
            return self.send_json(200, listing)
        return self.wfile.write(self.do_HEAD())

    def do_HEAD(self):
        data = self.server.files[self.path.rpartition("/main/")[2]]
        self.send_response(200)
        self.send_header("content-length", str(len(data)))
        self.send_header("etag", hashlib.sha256(data).hexdigest())
        self.send_header("x-repo-commit", "a" * 40)
        self.end_headers()
        return data


@pytest.fixture
def hub(tmp_path, cache, monkeypatch):
    with Loopback(Hub) as hub:
        hub.asked, hub.files = [], {}
        monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", hub.url + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        yield hub


async def reports(name):
    said, model = [], Catalog(Settings()).model(name)
    try:
        await model.open(said.append)
    finally:
        await model.close()
    return said


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize("name", ["local:owner/repo", "local:owner/repo:m-Q4_K_M.gguf"])
async def test_the_size_comes_before_the_download_and_a_second_run_asks_no_server(hub, llama, name, capfd):
    hub.files = {"m-Q4_K_M.gguf": store.from_path(llama(), ignore).read_bytes(), "m-Q8_0.gguf": b"not this"}
    label = "Downloading m-Q4_K_M.gguf (1 MB, once)"
    assert (await reports(name))[1:3] == [label, f"{label}: 100%"]
    hub.asked.clear()
    assert (await reports(name), hub.asked) == ([f"Loading {name.removeprefix('local:')}"], [])
    assert capfd.readouterr() == ("", "")


async def test_a_repository_with_no_gguf_is_converted_and_can_be_again_offline(hub, llama, cache, monkeypatch):
    hub.files = contents(llama())
    assert any(line.startswith("Converting") for line in await reports("local:owner/repo"))
    next(cache.glob("*.gguf")).unlink()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert any(line.startswith("Converting") for line in await reports("local:owner/repo"))


async def test_weights_that_could_not_be_converted_are_not_downloaded(hub, llama):
    hub.files = contents(llama(model_type="gpt2"))
    with pytest.raises(CannotRun, match="gpt2"):
        await reports("local:owner/repo")
    assert not any("safetensors" in path for path in hub.asked)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("local:owner/gone", "no such repository"),
        ("local:owner/repo:m-Q8.gguf", "Did you mean m-Q8_0.gguf"),
        ("local:owner/forbidden", "^Hugging Face answered 403 Forbidden. The local model owner/forbidden"),
    ],
)
async def test_a_model_that_cannot_be_fetched_says_why_and_names_the_flag(hub, name, words):
    hub.files = {"m-Q8_0.gguf": b""}
    with pytest.raises(CannotFetch, match=f"{words}.*--model local:"):
        await reports(name)


async def test_offline_or_with_a_full_disk_the_cause_comes_first(hub, llama, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    hub.files = contents(llama())
    with monkeypatch.context() as offline, pytest.raises(CannotFetch, match=r"^It is not on this machine yet"):
        offline.setattr(constants, "HF_HUB_OFFLINE", True)
        await reports("local:owner/repo")
    monkeypatch.setattr("gguf.GGUFWriter.write_tensor_data", full)
    with pytest.raises(CannotFetch, match=r"^The disk is full\. "):
        await reports("local:owner/repo")
