from plenum.core.models.local.outline import outline
from tests.core.models.asking import BALLOT


def test_an_outline_keeps_fields_choices_limits_and_descriptions():
    fields = BALLOT["properties"] | {"line": {"type": "integer", "minimum": 1, "description": "Where it is."}}
    assert outline(BALLOT | {"properties": fields}) == (
        '{"ranking": ["C"|"A"|"B"] (3 items), "reason": string (max 40 chars), '
        '"quote": string (max 20 chars) or null, "line": optional integer (min 1; Where it is)}'
    )
