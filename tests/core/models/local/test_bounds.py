import json

import jsonschema
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from plenum.core.models.local.bounds import bounded


class Claim(BaseModel):
    title: str = Field(max_length=300)
    sure: float = Field(ge=0, le=1)
    line: int


class Position(BaseModel):
    claims: list[Claim] = Field(min_length=1, max_length=5)
    summary: str = Field(min_length=30, max_length=600)


def wordiest(node):
    if node["type"] == "object":
        return {name: wordiest(inner) for name, inner in node["properties"].items()}
    if node["type"] == "array":
        return [wordiest(node["items"])] * node["maxItems"]
    return {"integer": -999_999_999, "number": 0.55}.get(node["type"]) or "7" * node["maxLength"]


@given(st.integers(min_value=170, max_value=4000))
def test_the_longest_reply_fits_both_the_room_and_the_first_schema(characters):
    reply = wordiest(bounded(Position.model_json_schema(), characters))
    jsonschema.validate(reply, Position.model_json_schema())
    assert len(json.dumps(reply)) <= characters


def test_a_schema_with_room_to_spare_keeps_its_lengths():
    assert len(wordiest(bounded(Position.model_json_schema(), 10_000))["summary"]) == 600


def test_a_ranking_and_a_files_content_are_never_shortened():
    fields = {
        "ranking": {"type": "array", "items": {"enum": list("ABCD")}, "maxItems": 4},
        "content": {"type": "string"},
    }
    assert bounded({"type": "object", "properties": fields}, 10)["properties"] == fields
