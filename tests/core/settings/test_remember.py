import pytest

from plenum.core.errors import CannotRun
from plenum.core.settings.load import load_settings
from plenum.core.settings.places import config_folder
from plenum.core.settings.remember import remember_model


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, b'model: "cmd:codex"\n'),
        (b"# Mine\nbudget: 2", b'# Mine\nbudget: 2\nmodel: "cmd:codex"\n'),
        (b"model: opus  # dear\r\nbudget: 2\r\n", b'model: "cmd:codex"  # dear\r\nbudget: 2\r\n'),
        (b"models:\n  model: opus\n", b'models:\n  model: opus\nmodel: "cmd:codex"\n'),
    ],
)
def test_the_choice_is_written_and_the_rest_of_the_config_stays(before, after):
    file = config_folder() / "config.yaml"
    if before:
        file.write_bytes(before)
    remember_model("cmd:codex")
    assert (file.read_bytes(), load_settings().model) == (after, "cmd:codex")


def test_a_config_that_cannot_be_edited_safely_is_left_as_it_is():
    (file := config_folder() / "config.yaml").write_text("{budget: 2}")
    with pytest.raises(CannotRun, match='Add this line to it yourself: model: "local"'):
        remember_model("local")
    assert file.read_text() == "{budget: 2}"
