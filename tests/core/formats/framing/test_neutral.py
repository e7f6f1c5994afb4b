"""A decided record's title, drivers and file name reach the seats only when they are known to be neutral."""

import pytest

from tests.core.formats.framing.test_withholding import CONTEXT, OPTIONS, read, record, sent

LATER = "Sessions are lost at each deploy.\n\nThe hosts have a shared disk, and one of them runs Valkey."


def listed(*options):
    return "## Options\n\n" + "".join(f"- {option}\n" for option in options) + "\n"


def decided(title, decision, context=LATER, options=""):
    text = record(title, context=f"## Context\n\n{context}\n\n", options=options)
    return text.replace("We will use Valkey.", decision)


@pytest.mark.parametrize(
    ("title", "decision", "options"),
    [
        ("Shared disk", "From May they go to the shared disk.", ""),
        ("Shared disk", "Rule:\n\nThey go to the shared disk.", ""),
        ("Take a relaxed view of sessions", "People sign in again.", ""),
        ("Weka vikao kwenye diski", "People sign in again.", ""),
        ("Valkey behind the shop", "Valkey 8 runs beside each host.", "## Alternatives\n\n- Cookies\n- A file\n\n"),
        ("Deploy 2.1 at least", "Require deploy 2.1 on each host.", listed("Require deploy 2.1 on each host", "Wait")),
        ("Shrink sessions", "Valkey.", listed("Valkey", "Shrink them to fit a cookie", "Memcached")),
        ("[Superseded] Do not lose sessions", "We will use Valkey.", OPTIONS),
    ],
)
def test_a_title_that_is_not_known_to_be_neutral_is_withheld_and_can_be_put_back(title, decision, options):
    text = decided(title, decision, options=options)
    framing = read(text)
    assert title not in f"{framing.title} {framing.question}"
    assert "Sessions are lost at each deploy." in framing.context
    assert [title in part.why for part in framing.withheld if part.name == "title"] == [True]
    assert read(text, include=["title"]).title == title


@pytest.mark.parametrize(
    ("title", "decision", "options"),
    [
        ("Lost sessions", "Sessions go to the shared disk.", ""),
        ("Sessions on our hosts", "They go to the shared disk.", ""),
        ("Where do we put login state?", "They go to the shared disk.", ""),
        ("Login state", "We will use Valkey.", OPTIONS),
        ("Login state", "We will use Valkey.\n\nThe login state moves in May.", OPTIONS),
        ("Disk vs RAM", "They go to the shared disk.", ""),
        ("Valkey vs Memcached", "We will use Valkey.", OPTIONS),
    ],
)
def test_a_topic_an_open_question_and_a_title_that_names_the_options_alike_stay(title, decision, options):
    assert read(decided(title, decision, options=options)).title == title


def test_a_withheld_sentence_does_not_vouch_for_the_title():
    text = decided("Sticky routing", "Each goes to one host.", "Sessions get lost. We chose sticky routing.")
    assert "ticky" not in sent(read(text))


def test_a_draft_keeps_its_title_and_its_drivers():
    framing = read(
        f"# Valkey at last\n\nStatus: draft\n\n{CONTEXT}## Decision Drivers\n\n- We know Valkey\n\n{OPTIONS}"
    )
    assert (framing.title, [one.name for one in framing.criteria]) == ("Valkey at last", ["We know Valkey"])


@pytest.mark.parametrize(
    "drivers",
    [
        "- Speed\n- Valkey is on the price list\n- Cost",
        "- Speed\n- Valkey steht in der Preisliste\n- Cost",
        "| Driver | Weight |\n|---|---|\n| Speed | 1 |\n| Support for Valkey | 1 |\n| Cost | 1 |",
    ],
)
def test_a_driver_that_names_the_winner_alone_is_withheld_beside_rivals_too(drivers):
    text = record(context=f"{CONTEXT}## Decision Drivers\n\n{drivers}\n\n")
    framing = read(text)
    assert [one.name for one in framing.criteria] == ["Speed", "Cost"]
    (line,) = [part.line for part in framing.withheld if "Valkey" in part.name]
    assert "Valkey" in read(text, include=[str(line)]).criteria[1].name


@pytest.mark.parametrize("driver", ["We know Valkey and Memcached", "Each host has little memory"])
def test_a_driver_stays_if_it_names_a_rival_too_or_shares_only_a_common_word(driver):
    options = "## Options\n\n- Valkey on a spare host\n- Memcached\n\n"
    text = decided(
        "Sessions", "Valkey on a spare host.", f"They get lost.\n\n## Decision Drivers\n\n- {driver}", options
    )
    assert [one.name for one in read(text).criteria] == [driver]


@pytest.mark.parametrize(
    ("name", "cited"),
    [
        ("docs/adr/0007-sessions.md", "docs/adr/0007-sessions.md"),
        ("ADR-7-not-sessions.md", "ADR-7-….md"),
        ("s3-sessions.md", "the record"),
        ("2fa-sessions.md", "the record"),
    ],
)
def test_a_file_is_cited_by_the_words_of_a_neutral_title_or_by_its_number(name, cited):
    assert f"'file': '{cited}'" in sent(read(record("Sessions"), name))


@pytest.mark.parametrize(("later", "stays"), [("Our web shop sessions", True), ("Our shop and its sessions", False)])
def test_a_name_that_the_context_gives_in_full_only_later_is_still_the_topic(later, stays):
    context = f"Web sessions are lost at each deploy.\n\n{later} last an hour."
    text = decided("Web shop sessions", "The shop keeps them on the disk.", context)
    assert (read(text).title == "Web shop sessions") == stays


@pytest.mark.parametrize(
    ("summary", "name"),
    [
        ("In this RFC, we propose a shared session store.", "A shared session store"),
        ("With this document I suggest a shared session store.", "A shared session store"),
        ("Here we would like to propose a shared session store.", "A shared session store"),
        ("In this RFC, a shared session store is set out.", "Make the change"),
    ],
)
def test_an_untitled_proposal_is_not_named_by_the_words_that_lead_up_to_it(summary, name):
    sections = {"Summary": summary, "Motivation": "Sessions get lost.", "Detailed design": "One host keeps them."}
    text = "".join(f"# {heading}\n\n{body}\n\n" for heading, body in sections.items())
    framing = read(f"- Start Date: 2024-05-01\n\n{text}# Alternatives\n\n- Signed cookies\n- Sticky routing\n")
    assert name in [option.name for option in framing.options]
