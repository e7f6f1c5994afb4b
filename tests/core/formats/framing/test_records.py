import pytest

from plenum.core.errors import BadInput
from plenum.core.formats.framing.read import parse_framing

MADR = """\
---
status: accepted
decision-makers: SECRET
---
# Image thumbnails

## Context and Problem Statement

Measured in March. Where should thumbnails be made?

## Decision Drivers <!-- optional -->

* Page speed
* Cost

## Considered Options

* Option 1: **[On upload](https://example.com/a)** (chosen)
* Option 2: [At the edge]

## Decision Outcome

Chosen option: "On upload", because SECRET.

### Consequences

* Good, because SECRET

## Pros and Cons of the Options

### On upload

```markdown
### Not an option
```

* Bad, because every size is stored

### Option 2

* Good, because sizes can change

## More Information

SECRET

[at the edge]: https://example.com/b
"""
NYGARD = """\
# 7. Thumbnails

Date: 2024-02-01

## Status

SECRET

## Context

Measured in March.

- Uploads are large
- Pages are slow

## Decision

We will SECRET.

## Consequences

SECRET
"""
RST = """\
.. _thumbs:

##########
Thumbnails
##########

Status
~~~~~~

SECRET

Context
~~~~~~~

Measured in March.

Decision
~~~~~~~~
SECRET

Rejected Alternatives
~~~~~~~~~~~~~~~~~~~~~

At the edge
===========
Costly.

In the browser
==============
Slow.
"""
GERMAN = """\
# ADR-0007: Vorschaubilder

**Status:** SECRET · **Datum:** 2024-02-01

## Kontext
Measured in March.

## Betrachtete Optionen
1. **Beim Hochladen**
2. Im CDN — teuer

## Entscheidung
Option 1, SECRET.

## Begründung
SECRET
"""
TABLE = """\
# Thumbnails

| | |
|---|---|
| Status | SECRET |

## Why
Measured in March.

## How
SECRET

## Alternatives
1. At the edge
   * Consequences: costly
"""
LABELS = "Title: Thumbnails\nStatus: SECRET\nContext: Measured in March.\nDecision: SECRET\nConsequences: SECRET\n"


@pytest.mark.parametrize(
    ("text", "title", "options", "incomplete"),
    [
        (MADR, "Image thumbnails", ["At the edge", "On upload"], False),
        (NYGARD, "7. Thumbnails", [], True),
        (NYGARD.replace("## Decision\n\nWe", "## Decision: We"), "7. Thumbnails", [], True),
        (NYGARD.replace("## ", "").replace("# ", ""), "7. Thumbnails", [], True),
        (RST, "Thumbnails", ["At the edge", "In the browser"], True),
        (GERMAN, "ADR-0007: Vorschaubilder", ["Beim Hochladen", "Im CDN"], True),
        (TABLE, "Thumbnails", ["At the edge"], True),
        (LABELS, "Thumbnails", [], True),
    ],
    ids=["madr", "nygard", "inline", "plain", "rst", "german", "table", "labels"],
)
def test_a_record_is_a_framing_without_its_outcome(text, title, options, incomplete):
    framing = parse_framing(text, "record.md")
    assert (framing.record, framing.title, framing.incomplete) == (True, title, incomplete)
    assert [option.name for option in framing.options] == options
    assert "Measured in March." in framing.context
    assert "SECRET" not in framing.model_dump_json(exclude={"withheld"})
    assert "chosen" not in framing.model_dump_json(exclude={"withheld"}).lower()
    before, after = (whole.partition("Measured")[0].count("\n") for whole in (text, framing.text))
    assert before == after


def test_madr_gives_its_question_drivers_and_each_options_arguments():
    framing = parse_framing(MADR, "record.md")
    assert framing.question == "Where should thumbnails be made?"
    assert [criterion.name for criterion in framing.criteria] == ["Page speed", "Cost"]
    assert "every size is stored" in framing.options[1].detail
    assert "sizes can change" in framing.options[0].detail


def test_a_choice_that_is_not_listed_joins_the_options_or_leaves_the_record_incomplete():
    unmarked = MADR.replace(" (chosen)", "")
    framing = parse_framing(unmarked.replace('"On upload"', "a worker"), "record.md")
    assert [option.name for option in framing.options] == ["A worker", "At the edge", "On upload"]
    assert parse_framing(unmarked.replace('Chosen option: "On upload"', "Neither"), "record.md").incomplete


def test_headings_in_an_unknown_language_all_join_the_context():
    framing = parse_framing("# Picha ndogo\n## Muktadha\nPicha ni kubwa.\n## Chaguo\n- Moja\n- Mbili\n", "record.md")
    assert (framing.context, framing.incomplete) == ("Muktadha\nPicha ni kubwa.\n\nChaguo\n- Moja\n- Mbili", True)


def test_a_record_is_not_refused_for_what_a_framing_would_be():
    many = "".join(f"* Way {number}\n" for number in range(10))
    framing = parse_framing(MADR.replace("* Option 2", many + "* Option 2").replace("* Cost", "* Page speed"), "r.md")
    assert framing.options == framing.criteria == ()
    assert all(text in framing.context for text in ("Way 9", "Page speed", "every size is stored"))


def test_a_framings_own_decision_section_is_not_taken_for_an_outcome():
    framing = parse_framing("# Queue\n## Question\nWhich?\n## Decision\nNeeded by Friday.", "f.md")
    assert (framing.record, framing.context) == (False, "Decision\nNeeded by Friday.")


def test_options_inside_the_outcome_are_kept_and_the_rest_of_it_is_not():
    inner = "### Alternatives\n- Edge\n- Browser\n### Rollout\nSECRET\n### Context\nSECRET\n"
    framing = parse_framing(NYGARD.replace("## Consequences\n", inner).replace("SECRET.", "use a worker."), "record.md")
    assert [option.name for option in framing.options] == ["Browser", "Edge", "Worker"]
    assert "SECRET" not in framing.model_dump_json()


def test_a_records_later_questions_are_context():
    framing = parse_framing(TABLE + "\n## Question\nWhere?\n## Question\nWho pays?", "record.md")
    assert framing.question == "Where?"
    assert "Who pays?" in framing.context


def test_a_record_from_a_newer_plenum_is_refused():
    with pytest.raises(BadInput, match=r"record.md:2: .*newer Plenum"):
        parse_framing("---\nplenum-format: 99\n---\n# T\n", "record.md")
