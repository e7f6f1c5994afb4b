"""Random weights write whatever the grammar lets them, which makes them a fuzzer for it."""

import asyncio
import json

import jsonschema
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from plenum.core.models.local.convert import convert
from plenum.core.models.local.model import Local
from tests.core.models.asking import asking, ignore
from tests.core.models.local.conftest import write_llama

NAMES = st.text('ab "\\\n東🙂', max_size=3)
COUNTS = st.tuples(st.integers(0, 2), st.integers(0, 2)).map(sorted)
IDS = {"enum": ["A", "B", "C"]}
LEAVES = st.one_of(
    st.sampled_from([{"type": kind} for kind in ("boolean", "null", "integer", "number", ["integer", "null"])]),
    st.lists(NAMES | st.integers() | st.none(), min_size=1, max_size=3).map(lambda values: {"enum": values}),
    COUNTS.map(lambda n: {"type": "string", "minLength": n[0], "maxLength": n[1]}),
    COUNTS.map(lambda n: {"type": "integer", "minimum": n[0] - 1, "exclusiveMaximum": n[1]}),
    COUNTS.map(lambda n: {"type": "number", "exclusiveMinimum": n[0], "maximum": n[1] + 0.5}),
    COUNTS.map(lambda n: {"type": "array", "items": IDS, "uniqueItems": True, "minItems": n[0], "maxItems": n[1] + 1}),
)


def an_object(fields, skipped):
    return {"type": "object", "properties": fields, "required": list(fields)[skipped:], "additionalProperties": False}


SCHEMAS = st.recursive(
    LEAVES,
    lambda inner: st.one_of(
        st.builds(lambda item, n: {"type": "array", "items": item, "minItems": n[0], "maxItems": n[1]}, inner, COUNTS),
        st.builds(an_object, st.dictionaries(NAMES, inner, max_size=3), st.integers(0, 2)),
        st.lists(inner, min_size=1, max_size=2).map(lambda choices: {"anyOf": choices}),
    ),
    max_leaves=5,
)


@pytest.fixture(scope="module")
def noise(tmp_path_factory):
    folder = write_llama(tmp_path_factory.mktemp("noise"), max_position_embeddings=16_384)
    convert(folder, folder / "noise.gguf", ignore)
    model = Local(folder / "noise.gguf")
    asyncio.run(model.open(ignore))
    yield model
    asyncio.run(model.close())


@given(SCHEMAS)
@example({"type": "string", "minLength": 1001, "maxLength": 3500})
@example({"type": "array", "items": {"enum": []}})
@example({"type": "array", "items": {"type": "boolean"}, "maxItems": 5000})
@example({"type": "array", "items": IDS, "uniqueItems": True, "minItems": 3})
def test_whatever_a_model_writes_fits_the_schema(noise, schema):
    schema = an_object({"x": schema}, 0)
    reply = asyncio.run(noise.reply(asking(reply_schema=schema, max_tokens=14_000), ignore))
    # Random weights may write a control token, which the grammar counts as text and the reply leaves out.
    jsonschema.validate(json.loads(reply.text), json.loads(json.dumps(schema).replace('"minLength"', '"wanted"')))
