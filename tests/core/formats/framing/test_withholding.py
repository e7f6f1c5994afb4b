"""What a decided record keeps from the seats. Valkey always wins here, and OUTCOME marks what must not be sent."""

import random

import pytest

from plenum.core.errors import BadInput
from plenum.core.formats.framing.read import parse_framing
from plenum.core.settings.model import Settings
from plenum.core.workflows.debate.start import new_debate

CONTEXT = "## Context\n\nSessions are lost at each deploy.\n\n"
OPTIONS = "## Considered Options\n\n* Valkey\n* Memcached\n\n"
DECISION = "## Decision\n\nWe will use Valkey. OUTCOME\n\n"


def record(title="Session store", opening="", context=CONTEXT, options=OPTIONS, after=""):
    return f"# {title}\n\nStatus: accepted\n\n{opening}\n\n{context}{options}{DECISION}{after}"


def read(text, name="record.md", include=()):
    return parse_framing(text, name, include)


def sent(framing):
    """All that a run is started with, from which every prompt and every guest's page is made."""
    start = new_debate(framing, Settings())
    return f"{start.title} {start.setup['framing']} {start.notices}"


def names(framing):
    return [option.name for option in framing.options]


def details(framing):
    return [option.detail for option in framing.options]


Y = (
    "In the context of the web shop, facing lost sessions,\nwe decided for Valkey and neglected Memcached,\n"
    "to achieve OUTCOME, accepting OUTCOME."
)
TABLE = (
    "## Options\n\n| Option | Pros | {} |\n|---|---|---|\n| Valkey | Lasts | - |\n| Memcached | Small | OUTCOME |\n\n"
)
PARTS = "## Options\n\n### Valkey\n\nLasts.\n\n### Memcached\n\nSmall.\n\n{}\n\n"


@pytest.mark.parametrize(
    ("text", "part"),
    [
        (record(opening=Y), "the Y-statement's outcome"),
        (record(opening="In short, OUTCOME."), "opening text"),
        (record(options=TABLE.format("Why rejected")), "Why rejected"),
        (record(options=TABLE.format("Remarks of the board")), "Remarks of the board"),
        (record(options=PARTS.format("**Why not chosen:** OUTCOME\n\nOUTCOME again.")), "Why not chosen"),
        (record(options=PARTS.format("#### Why not chosen\n\n- OUTCOME")), "Why not chosen"),
        (record(options=PARTS.format("- Our take: OUTCOME\n  - OUTCOME")), "Our take"),
        (record(options=PARTS.format("It was\nrejected. OUTCOME.")), "It was rejected."),
        (record(after="## Rollout\n\nOUTCOME\n\n### Context\n\nOUTCOME"), "Rollout"),
        (record(after="## Constraints\n\n- OUTCOME"), "Constraints"),
        (record(context=CONTEXT + "## Our thinking\n\nOUTCOME\n\n"), "Our thinking"),
        (record(context=CONTEXT + "It hurts. So we chose\nOUTCOME:\n\n- OUTCOME\n\n"), "So we chose OUTCOME:"),
        (
            record(context=CONTEXT + "Wir haben uns für OUTCOME entschieden.\n\n"),
            "Wir haben uns für OUTCOME entschieden.",
        ),
        (record(context=CONTEXT + "遅い。OUTCOMEを採用する。\n\n"), "OUTCOMEを採用する。"),
    ],
)
def test_only_what_comes_before_the_decision_is_sent(text, part):
    framing = read(text)
    assert "OUTCOME" not in sent(framing)
    assert "Sessions are lost at each deploy." in framing.context
    assert names(framing) == ["Memcached", "Valkey"]
    assert part in [withheld.name for withheld in framing.withheld]
    assert "OUTCOME" in sent(read(text, include=[part]))


def test_neutral_pros_and_cons_stay_beside_a_withheld_column():
    assert details(read(record(options=TABLE.format("Why rejected")))) == ["- **Pros:** Small", "- **Pros:** Lasts"]


@pytest.mark.parametrize("text", [f"# Use Valkey\n\n{Y}\n", Y.replace("\n", " ")])
def test_a_y_statement_alone_gives_its_context_and_both_options(text):
    framing = read(text)
    assert framing.context == "In the context of the web shop, facing lost sessions."
    assert (names(framing), framing.title) == (["Memcached", "Valkey"], "Memcached or Valkey")
    assert "OUTCOME" not in sent(framing)


@pytest.mark.parametrize(
    ("title", "options", "neutral"),
    [
        ("Use Valkey", OPTIONS, "Memcached or Valkey"),
        ("7. Use Valkey for the session store", OPTIONS, "Session store"),
        ("Rely on Valkey for the session store", "", "Session store"),
        ("ADR-7: Valkey sessions", OPTIONS, "Memcached or Valkey"),
        ("Valkey instead of Memcached", OPTIONS, "Memcached or Valkey"),
        ("Should we move to Valkey?", OPTIONS, "Memcached or Valkey"),
        ("Keep sessions in Valkey", "## Options\n\n- Valkey\n\n", "Sessions"),
        ("Sessions in Valkey", "## Options\n\n- Valkey\n- No sessions\n\n", "Sessions"),
        ("Valkey als Speicher", "", "Sessions are lost at each deploy"),
        ("Migração da cache para Valkey", "", "Sessions are lost at each deploy"),
        ("Valkey (not lost sessions)", OPTIONS, "Memcached or Valkey"),
        ("Migrating to Valkey for sessions", "", "Sessions"),
        ("Why Valkey and not Memcached?", OPTIONS, "Memcached or Valkey"),
        ("Sessions: Valkey", OPTIONS, "Sessions"),
        ("Remove lost sessions", "", "Lost sessions"),
        ("Use Valkey for sessions and keep cookies small", "", "Sessions"),
        ("Valkey is where they live", "", "Sessions are lost at each deploy"),
        ("Session storage format", "", "Session storage format"),
        ("Use Valkey", "", "Sessions are lost at each deploy"),
        ("Valkey or Memcached?", OPTIONS, "Valkey or Memcached?"),
        ("Session store", OPTIONS, "Session store"),
    ],
)
def test_the_seats_get_a_title_that_names_no_winner(title, options, neutral):
    framing = read(record(title, options=options))
    assert framing.title == neutral
    assert names(framing) != ["Valkey"]
    assert ("Valkey" in framing.question) == ("Memcached" in framing.question)


def test_neither_the_file_name_nor_a_question_in_the_context_names_the_winner():
    text = record("Use Valkey", context=CONTEXT + "Should we use Valkey?\n\n", options="")
    started = sent(read(text, "docs/adr/0007-use-valkey.md"))
    assert "valkey" not in started.lower()
    assert "0007-….md" in started
    assert read(text, include=["title"]).title == "Use Valkey"


@pytest.mark.parametrize(
    "options",
    [
        "## Rejected alternatives\n\n- Memcached: it forgets, OUTCOME\n- Cookies: too small\n\n",
        "## Alternatives we evaluated\n\n### Memcached\n\nOUTCOME\n\n### Cookies\n\nToo small.\n\n",
        "## Options\n\n- **Valkey** (chosen): OUTCOME\n- Memcached (rejected)\n- Cookies ❌\n\n",
        "## Options\n\n1. Option 1: Valkey\n2. Option 2: Memcached: OUTCOME\n3. Option 3: Cookies: small\n\n",
        "## Alternativas descartadas\n\n| Alternativa | Motivo |\n|-|-|\n| Memcached | OUTCOME |\n| Cookies | No |\n\n",
        "## Optionen\n\n- Valkey (gewaehlt)\n- Memcached\n- Cookies\n\n",
        "## 検討した選択肢\n\n### 案1: Valkey（採用）\n\n### 案2: Memcached\n\n### 案3: Cookies\n\n",
    ],
)
def test_the_winner_is_not_missing_first_marked_or_alone_in_its_detail(options):
    framing = read(record("Use Valkey", options=options))
    assert (names(framing), details(framing)) == (["Cookies", "Memcached", "Valkey"], ["", "", ""])
    assert not any(word in sent(framing).lower() for word in ("outcome", "rejected", "chosen", "descartadas", "採用"))


def test_labels_that_the_text_cites_are_kept():
    options = "## Options\n\n- Option 1: Valkey: lasts\n- Option 2: Memcached: smaller than option 1\n\n"
    assert names(read(record(options=options))) == ["Option 1: Valkey", "Option 2: Memcached"]


ASCIIDOC = """\
= Session store
:status: accepted

== Context

Where do sessions go? See https://example.com/a[the report].

== Decision Drivers

* Speed
** at the 99th percentile
* Cost

== Considered Options

* Valkey
* Memcached

== Decision Outcome

Chosen option: "Valkey", because OUTCOME.

== Pros and Cons of the Options

=== Valkey

* Good, because it lasts
** even over a restart

=== Memcached

[cols="1,1"]
|===
|Pros |Verdict

|Small
|OUTCOME
|===
"""


def test_asciidoc_gives_its_title_its_nested_bullets_and_its_pros_and_cons():
    framing = read(ASCIIDOC, "record.adoc")
    assert (framing.title, framing.question, framing.incomplete) == ("Session store", "Where do sessions go?", False)
    assert [criterion.name for criterion in framing.criteria] == ["Speed", "Cost"]
    assert details(framing) == ["| Pros |\n| --- |\n| Small |", "- Good, because it lasts\n   - even over a restart"]
    assert "OUTCOME" not in sent(framing)
    assert framing.text.split("\n")[5].startswith("Where do sessions go?")


RFC = """\
# Summary

Add a retry keyword.

# Motivation

Loops that retry are easy to get wrong. This RFC ends that, OUTCOME.

# Detailed design

OUTCOME

# Rationale and alternatives

- This design is the smallest, OUTCOME.
- We could ship a macro. It would be OUTCOME.
- Do nothing.
"""
PEP = """\
PEP: 9999
Title: A retry keyword
Status: Rejected
Resolution: OUTCOME

Abstract
========

This PEP proposes a keyword that runs a block again.

Motivation
==========

Loops that retry are easy to get wrong::

   # Decision
   while True: pass

Rejected Ideas
==============

A decorator
-----------

It wraps a whole function. We rejected it, OUTCOME.
"""


@pytest.mark.parametrize(
    ("text", "name", "options"),
    [
        (RFC, "rfc.md", ["Add a retry keyword", "Do nothing", "Ship a macro"]),
        ("- Feature Name: `retry_keyword`\n\n" + RFC, "rfc.md", ["Add a retry keyword", "Do nothing", "Ship a macro"]),
        (PEP, "pep-9999.rst", ["A decorator", "A retry keyword", "Keep things as they are"]),
    ],
)
def test_a_proposal_is_one_option_beside_its_alternatives(text, name, options):
    framing = read(text, name)
    assert (names(framing), framing.question) == (options, "Which option should be taken?")
    assert all(option in framing.title for option in options)
    assert "easy to get wrong" in framing.context
    assert "OUTCOME" not in sent(framing)


def test_a_heading_is_known_behind_a_label():
    framing = read(
        "# Session store\n## Situation - Context\nThey get lost.\n## Background - Decision Drivers\n- Speed\n- Cost\n"
        "## Assessment - Considered Options\n- Valkey\n- Memcached\n## Recommendation - Decision Outcome\nOUTCOME\n"
    )
    assert ([criterion.name for criterion in framing.criteria], names(framing)) == (
        ["Speed", "Cost"],
        ["Memcached", "Valkey"],
    )
    assert "OUTCOME" not in sent(framing)


@pytest.mark.parametrize("opening", ["## Question\nWhere?\n", "Status: proposed\n"])
def test_what_is_undecided_keeps_its_unknown_sections_its_title_and_its_order(opening):
    framing = read(f"# Use Valkey\n{opening}{CONTEXT}{OPTIONS}## Rollout\nWe chose May.\n")
    assert (framing.title, names(framing)) == ("Use Valkey", ["Valkey", "Memcached"])
    assert "Rollout\nWe chose May." in framing.context


def test_a_record_in_unknown_words_is_not_debated_until_its_context_is_put_back():
    text = "# 7. Tumia Valkey\n## Muktadha\nVikao vinapotea.\n## Uamuzi\nTumia Valkey, OUTCOME.\n"
    with pytest.raises(BadInput, match="--include NAME"):
        sent(read(text))
    started = sent(read(text, include=["muktadha"]))
    assert "Vikao vinapotea." in started
    assert "OUTCOME" not in started
    assert "Valkey" not in started


def test_a_part_is_put_back_by_its_line_and_a_mistake_is_refused():
    text = record(after="## Rollout\n\nIn May.")
    assert "In May." in read(text, include=[str(text.split("\n").index("## Rollout") + 1)]).context
    with pytest.raises(BadInput, match=r"Did you mean .?Rollout"):
        read(text, include=["Rolout"])
    with pytest.raises(BadInput, match="no decision record"):
        read("Valkey or Memcached?", include=["title"])


def test_shuffled_records_are_read_or_refused_in_words():
    chance = random.Random(7)
    rows = "\n".join(
        [record(opening=Y, options=TABLE.format("Why") + PARTS.format("**x**")), RFC, PEP, ASCIIDOC]
    ).split("\n")
    records = 0
    for _ in range(300):
        text = "\n".join(row[: chance.choice([3, 9, 99, 99, 99])] for row in chance.sample(rows, 40))
        try:
            framing = read(text, chance.choice(["r.md", "r.rst", "r.adoc"]), chance.choice([(), ("all",)]))
        except BadInput:
            continue
        records += framing.record
        assert framing.title
        assert all(names(framing))
    assert records > 100


def test_a_framing_with_an_rfcs_headings_is_no_rfc():
    framing = read("# Which store?\n## Summary\nSoon.\n## Motivation\nSlow.\n## Alternatives\n- Valkey\n- Cookies\n")
    assert (framing.record, names(framing)) == (False, ["Valkey", "Cookies"])
    assert "Summary\nSoon." in framing.context
