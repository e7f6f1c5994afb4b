import pytest
from hypothesis import given
from hypothesis import strategies as st

from plenum.core.text.names import seat_name, slug


@pytest.mark.parametrize(
    "typed", ["UX", "user experience", "User-Experience", "User Experience (UX)", "ux perspective"]
)
def test_spellings_of_one_perspective_are_one_seat(typed):
    assert seat_name(typed) == "user-experience"


def test_names_keep_their_script():
    assert [seat_name(name) for name in ("Защита данных", "सुरक्षा", "運用")] == ["защита-данных", "सुरक्षा", "運用"]


def test_a_slug_is_safe_as_a_file_name():
    assert [slug(text) for text in ("../Zürich: 東京?", "🙂", "CON")] == ["zürich-東京", "untitled", "con-1"]


@given(st.text())
def test_a_slug_is_short_and_never_empty(text):
    name = slug(text * 20)
    assert 0 < len(name.encode()) <= 60
    assert not set(name) & set('/\\.:*?"<>| \n\x00')
