import gguf
import pytest

from plenum.core.models.local.memory import Layout, layout


@pytest.mark.parametrize(
    ("context", "layers", "heads", "head", "expected"),
    [
        pytest.param(8192, 30, 3, 64, Layout(8, 8 * 8192, pooled=False), id="SmolLM2-135M"),
        pytest.param(8192, 32, 5, 64, Layout(6, 6 * 8192, pooled=False), id="SmolLM2-360M"),
        pytest.param(262_144, 36, 8, 128, Layout(10, 24_576, pooled=True), id="Qwen3-4B"),
        pytest.param(8192, 2, [3, 0], 64, Layout(10, 24_576, pooled=True), id="layers that differ"),
    ],
)
def test_slots_have_their_own_memory_only_where_it_is_cheap(tmp_path, context, layers, heads, head, expected):
    writer = gguf.GGUFWriter(tmp_path / "model.gguf", "llama")
    writer.add_context_length(context)
    writer.add_block_count(layers)
    writer.add_head_count_kv(heads)
    writer.add_key_length(head)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()
    assert layout(tmp_path / "model.gguf") == expected
