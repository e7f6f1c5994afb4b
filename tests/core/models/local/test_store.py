import json

import pytest

from plenum.core.errors import CannotRun
from plenum.core.models.local.store import chosen_gguf
from tests.core.models.asking import asking, ignore, opened

LLAMA_3 = {
    "rope_type": "llama3",
    "factor": 8,
    "low_freq_factor": 1,
    "high_freq_factor": 4,
    "original_max_position_embeddings": 512,
}


@pytest.mark.parametrize("scaling", [None, LLAMA_3])
async def test_a_folder_is_converted_once_and_even_random_weights_keep_to_a_schema(llama, cache, scaling, capfd):
    folder = llama(rope_scaling=scaling)
    schema = {"type": "object", "properties": {"vote": {"enum": ["A", "B"]}}, "required": ["vote"]}
    async with opened(f"local:{folder}") as model:
        reply = await model.reply(asking(reply_schema=schema), ignore)
    assert (json.loads(reply.text)["vote"] in "AB", model.capacity.context_tokens) == (True, 4096 - 768)
    (converted,) = cache.glob("*.gguf")
    written = converted.stat().st_mtime_ns
    async with opened(f"local:{folder}"), opened(f"local:{converted}"), opened(f"local:{cache}"):
        assert converted.stat().st_mtime_ns == written
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"model_type": "gpt2"}, "it is a gpt2 model"),
        ({"rope_scaling": {"rope_type": "yarn"}}, "scales positions by yarn"),
        ({"vocab_size": 5}, "damaged or not as expected"),
    ],
)
async def test_what_cannot_be_converted_says_why_and_leaves_no_file(llama, cache, config, words):
    with pytest.raises(CannotRun, match=f"{words}.*--model local:"):
        async with opened(f"local:{llama(**config)}"):
            pass
    assert [file.suffix for file in cache.iterdir() if file.suffix != ".lock"] == []


@pytest.mark.parametrize(
    ("content", "words"), [(b"<html>", "not a GGUF file"), (b"GGUF\x03\0\0\0cut short", "could not load")]
)
async def test_a_file_that_is_no_model_says_so_and_prints_nothing(tmp_path, content, words, capfd):
    (tmp_path / "bad.gguf").write_bytes(content)
    with pytest.raises(CannotRun, match=words):
        async with opened("local:bad.gguf"):
            pass
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("names", "chosen"),
    [
        (["m-Q8_0.gguf", "m-Q4_K_M.gguf", "README.md"], "m-Q4_K_M.gguf"),
        (["mmproj-f16.gguf", "m-f16.gguf"], "m-f16.gguf"),
        (["m-00002-of-00002.gguf", "m-00001-of-00002.gguf"], "m-00001-of-00002.gguf"),
        (["model.safetensors"], None),
    ],
)
def test_one_models_usual_file_is_chosen(names, chosen):
    assert chosen_gguf(names, "here") == chosen


async def test_a_model_can_be_closed_the_moment_that_it_is_open(llama):
    folder = llama()
    for _ in range(10):
        async with opened(f"local:{folder}") as model:
            assert model.capacity.small


def test_between_two_models_none_is_chosen_silently():
    with pytest.raises(CannotRun, match=r"several models.*a-Q4_K_M.gguf, b-Q4_K_M.gguf"):
        chosen_gguf(["a-Q4_K_M.gguf", "b-Q4_K_M.gguf"], "here")
