"""Records that keep their options, or their verdict, where no heading says so. Valkey always wins."""

import pytest

from tests.core.formats.framing.test_withholding import (
    CONTEXT,
    DECISION,
    PARTS,
    RFC,
    details,
    names,
    read,
    record,
    sent,
)


@pytest.mark.parametrize(
    "text",
    [
        record(context=CONTEXT + "### Trials\n\nOUTCOME ran well.\n\n#### Memcached\n\nIt was not a good fit.\n\n"),
        record(context=CONTEXT + "Our recommendation was OUTCOME.\n\n"),
        record(context=CONTEXT + "I think that OUTCOME is the way.\n\n"),
        record(context=CONTEXT + "OUTCOME would neatly solve this.\n\n"),
        record(context=CONTEXT + "Se propone OUTCOME.\n\n"),
        record(options=PARTS.format("We passed on it, OUTCOME.")),
        record().replace("accepted", "draft").replace(DECISION, "## Proposal\n\n### Keys\n\nValkey, OUTCOME.\n"),
    ],
)
def test_hindsight_and_pleading_are_withheld_and_can_be_put_back(text):
    framing = read(text)
    assert "OUTCOME" not in sent(framing)
    assert "Sessions are lost at each deploy." in framing.context
    assert names(framing) == ["Memcached", "Valkey"]
    assert "OUTCOME" in sent(read(text, include=["all"]))


def test_an_earlier_decision_is_a_fact_and_the_present_one_is_not():
    history = "For the first release, we chose cookies. They overflow."
    context = f"{CONTEXT}{history} So we decided on OUTCOME.\n\n"
    assert read(record(context=context)).context.endswith(history)


def test_a_title_that_only_calls_its_subject_an_approach_stays():
    text = record("Sessions approach", options="").replace("We will use Valkey.", "Our approach is Valkey.")
    assert read(text).title == "Sessions approach"


def test_a_sub_section_of_facts_stays():
    assert "900 a second" in read(record(context=CONTEXT + "### Load\n\n900 a second.\n\n")).context


@pytest.mark.parametrize(
    "listed",
    [
        "We see these options:\n- **Valkey**: lasts\n- **Memcached**: small\n\nIt is urgent.\n\n",
        "It is urgent. Hay dos opciones:\n\n1. Valkey\n\nlasts\n\n2. Memcached\n\nsmall\n\n",
    ],
)
def test_options_are_found_in_the_context_and_a_title_that_names_one_goes(listed):
    framing = read(record("Valkey for sessions", context=CONTEXT + listed, options=""))
    assert (names(framing), details(framing)) == (["Memcached", "Valkey"], ["small", "lasts"])
    assert framing.title == "Sessions"
    assert "It is urgent." in framing.context


def test_a_list_of_settings_is_no_list_of_options():
    framing = read(record(context=CONTEXT + "Its configuration options:\n- ttl\n- size\n\n", options=""))
    assert (names(framing), "- ttl\n- size" in framing.context) == ([], True)


def test_an_only_option_is_withheld_even_in_other_words_than_the_title():
    framing = read(record("Use Valkey", options="## Options\n\n- Keys in a server of OUTCOME\n\n"))
    assert names(framing) == []
    assert "OUTCOME" not in sent(framing)


def test_a_record_written_as_one_list_with_a_table_of_scores():
    framing = read(
        "=== ADR-3: Sessions Live Outside The Process\n\n* **Status**: Accepted\n* **Context**: They get lost.\n"
        "* **Decision**: Run Valkey, OUTCOME.\n* **Alternatives considered**:\n\n"
        "|===\n|Criterion |Valkey |Memcached\n\n|Total\n|OUTCOME\n|0\n|===\n\n* **Gains**:\n** OUTCOME\n",
        "adr-3.adoc",
    )
    assert (framing.context, names(framing)) == ("They get lost.", ["Memcached", "Valkey"])
    assert "OUTCOME" not in sent(framing)


def test_an_arc42_chapter_gives_its_first_question_and_its_shortlist():
    framing = read(
        "## 9.1 Wo liegen Sitzungen?\n\n### Zur Fragestellung\n\nSie gehen verloren.\n\n"
        "### Betrachtete Alternativen\n\nBefragt wurden:\n\n* Betrieb\n* Einkauf\n\nEs bleiben:\n\n"
        "* Option 1: Valkey\n* Option 2: Memcached\n\n### Entscheidung\n\nBeide liegen nah. Valkey, OUTCOME.\n\n"
        "## 9.2 Wer baut?\n\n### Entscheidung\n\nOUTCOME\n"
    )
    assert (framing.question, names(framing)) == ("Wo liegen Sitzungen?", ["Memcached", "Valkey"])
    assert "Sie gehen verloren." in framing.context
    assert "OUTCOME" not in sent(framing)


def test_pros_and_cons_find_their_option_behind_the_name_of_its_group():
    after = "## Pros and Cons of the Options\n\n### Store: Valkey\n\nLasts.\n\n### Store: Memcached\n\nSmall.\n"
    assert details(read(record(after=after))) == ["Small.", "Lasts."]


@pytest.mark.parametrize("title", ["ADR-0003 · Valkey cluster", "Shop Decision Record #11: Valkey cluster"])
def test_no_part_of_a_records_number_marks_the_winner(title):
    framing = read(record(title, options="## Other Tools\n\n- Memcached\n- Cookies\n\n"))
    assert names(framing) == ["Cookies", "Memcached", "Valkey"]


def test_an_rfcs_motivation_does_not_name_its_proposal_and_no_alternative_is_judged():
    text = RFC.partition("# Rationale")[0].replace("This RFC ends that,", "A `retry-keyword` is short,")
    framing = read(f"- Feature Name: `retry_keyword`\n\n{text}# Alternatives\n\n## `try ... Again`\n\nTempting.\n")
    assert names(framing) == ["Add a retry keyword", "Keep things as they are", "try ... Again"]
    assert details(framing) == ["", "", ""]
    assert framing.context == "Motivation\nLoops that retry are easy to get wrong."


@pytest.mark.parametrize("title", ["Expose sessions through Valkey", "Extract sessions into Valkey"])
def test_a_title_that_gives_an_order_is_withheld(title):
    context = "## Context\n\nWe expose sessions through cookies, and extract them into logs. Valkey runs here.\n\n"
    assert title not in sent(read(record(title, context=context, options="")))


@pytest.mark.parametrize("more", ["### Glossary\n\n- OUTCOME: a store\n\n", "OUTCOME needs this new feature.\n\n"])
def test_the_context_does_not_explain_the_answer(more):
    text = record(context=CONTEXT + more)
    assert "OUTCOME" not in sent(read(text))
    assert "OUTCOME" in read(text, include=["all"]).context


@pytest.mark.parametrize(
    ("prose", "losers"),
    [
        ("Memcached and sticky sessions.", ["Memcached", "Sticky sessions"]),
        ("We also considered Memcached, but OUTCOME.", ["Memcached"]),
        ("An alternative to Valkey might have been Memcached yet OUTCOME.", ["Memcached"]),
        (
            "Memcached is not an option, OUTCOME.\n\nA file means OUTCOME and was not an option.",
            ["A file", "Memcached"],
        ),
        ("None, OUTCOME.", []),
        ("Memcached is small and OUTCOME.", []),
        ("That is not an option, given OUTCOME.", []),
    ],
)
def test_alternatives_in_prose_give_their_names_and_no_more(prose, losers):
    framing = read(record("Use Valkey", options=f"## Alternatives\n\n{prose}\n\n"))
    assert names(framing) == ([*losers, "Valkey"] if losers else [])
    assert "OUTCOME" not in sent(framing)


@pytest.mark.parametrize("title", ["Use Valkey instead of a database for sessions", "Valkey rather than the database"])
def test_a_title_that_sets_two_things_against_each_other_gives_the_options(title):
    framing = read(record(title, options=""))
    assert (framing.title, names(framing)) == ("Database or Valkey", ["Database", "Valkey"])
    assert title not in sent(framing)
