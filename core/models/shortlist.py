"""The models that `local` stands for, best first. It takes the first that is here or can be fetched."""

from plenum.core.frozen import frozen

LOCAL = "local"


@frozen
class LocalModel:
    name: str
    """As `--model` takes it."""
    label: str
    download: str
    remark: str
    """On its speed and its sense."""


# The first answers without a thinking phase, which matters on a CPU.
# SmolLM2-1.7B is left out: it is no match for the first, and takes minutes a call where that one cannot be had.
SHORTLIST = (
    LocalModel(
        "local:unsloth/Qwen3-4B-Instruct-2507-GGUF:Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
        "Qwen3-4B",
        "2.5 GB",
        "The best here, but slow with no GPU",
    ),
    LocalModel("local:HuggingFaceTB/SmolLM2-360M-Instruct", "SmolLM2-360M", "730 MB", "Minutes a round; little sense"),
    LocalModel("local:HuggingFaceTB/SmolLM2-135M-Instruct", "SmolLM2-135M", "270 MB", "Quickest; writes nonsense"),
)


def candidates(name: str) -> list[str]:
    """The models to try for a name, in order. One that the user named is its only candidate."""
    return [model.name for model in SHORTLIST] if name == LOCAL else [name]


def label_of(name: str) -> str:
    return next((model.label for model in SHORTLIST if model.name == name), name)
