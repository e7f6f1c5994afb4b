from contextlib import suppress
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, ConfigDict, Field

from plenum.core.errors import BadInput
from plenum.core.text.yaml import load_yaml


class Task(BaseModel):
    model_config = ConfigDict(extra="forbid")
    title: str
    size: int = Field(1, ge=1)
    kind: Literal["code", "docs"] = "code"


class Plan(BaseModel):
    tasks: list[Task]


def test_scalars_stay_as_typed():
    value = load_yaml("a: [yes, no, 3.10, 007, 2026-01-02, 'null']\nb:\nc: ~\non: null", "f").value
    assert value == {"a": ["yes", "no", "3.10", "007", "2026-01-02", "null"], "b": None, "c": None, "on": None}


def test_a_path_gives_the_line_of_its_nearest_entry():
    document = load_yaml("# note\na:\n  - x\n  - b: 1\n    c: 2\n", "f")
    assert [document.line(*path) for path in [("a",), ("a", 0), ("a", 1, "c"), ("a", 1, "z"), ("a", 7)]] == [
        2,
        3,
        5,
        4,
        2,
    ]


def test_own_keys_beat_merged_ones_and_earlier_merges_beat_later():
    value = load_yaml("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 3\n  <<: [*a, *b]", "f").value
    assert value["c"] == {"x": "3", "y": "1", "z": "2"}


def test_pasted_no_break_spaces_do_not_break_the_structure():
    assert load_yaml("a:\xa01\xa0kg\nb:\n\xa0\xa0-\xa0x", "f").value == {"a": "1\xa0kg", "b": ["x"]}


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", "f:3: .*also on line 1"),
        ("a:\n\t- x", "f:2: .*tabs"),
        ("a: 1\nb: one: two", "f:2: .*in quotes"),
        ("a: 'open\nb: 1\nc: 2", "f:1: .*Close the quote"),
        ("a: !!python/object:os.getcwd {}", "f:1: .*not allowed"),
        ("a: &a [*a]", "f:1: .*no finished"),
        ("a: 1\n---\nb: 2", "f:2: A second"),
        ("a: \x07", "f:1: .*U.0007"),
        pytest.param("[" * 100_000, "32 levels", id="deep"),
        pytest.param(BOMB, "aliases expand", id="aliases"),
    ],
)
def test_faults_name_their_line_and_fix(text, message):
    with pytest.raises(BadInput, match=message):
        load_yaml(text, "f")


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ("size: 2\n    titel: x", 'f:3: "titel" is not a known key. Did you mean title?'),
        ("size: 2", 'f:2: "title" is missing'),
        ("title: x\n    size: big", 'f:3: "size" should be a whole number, not "big"'),
        ("title: x\n    size: 0", 'f:3: "size" should be greater than or equal to 1'),
        ("title: x\n    kind: art", "f:3: \"kind\" should be 'code' or 'docs'"),
        ("title:", 'f:2: "title" is empty'),
    ],
)
def test_a_models_first_complaint_names_the_line(task, message):
    with pytest.raises(BadInput) as caught:
        load_yaml(f"tasks:\n  - {task}", "f").parse(Plan)
    assert str(caught.value).startswith(message)


def test_a_model_turns_text_into_its_own_types():
    assert load_yaml("title: 3.10\nsize: 4", "f").parse(Task) == Task(title="3.10", size=4)


@given(st.text("ab1 \n\t:-[]{}&*!|>'\"#,?<%~\\", max_size=40))
def test_any_text_gives_plain_values_or_a_message(text):
    with suppress(BadInput):
        assert isinstance(load_yaml(text, "f").value, dict | list | str | None)
