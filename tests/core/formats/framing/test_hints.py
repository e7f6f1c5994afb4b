"""Records that never say what won, and show it all the same. Valkey always wins."""

import pytest

from tests.core.formats.framing.test_withholding import CONTEXT, OPTIONS, RFC, details, names, read, record, sent


def argued(valkey, memcached):
    return record(after=f"## Pros and Cons of the Options\n\n### Valkey\n\n{valkey}\n\n### Memcached\n\n{memcached}\n")


@pytest.mark.parametrize(
    ("pro", "con"),
    [("* Good, because {}", "* Bad, because {}"), ("- `+` {}", "- `-` {}"), ("- 好：{}", "- 坏：{}")],
)
def test_pros_and_cons_stay_whole_though_they_favour_the_winner(pro, con):
    valkey = "\n".join([pro.format("lasts"), pro.format("is fast " * 20).strip()])
    memcached = "\n".join([con.format("forgets"), con.format("is small, but slow")])
    assert details(read(argued(valkey, memcached))) == [memcached, valkey]


def test_an_aside_does_not_take_the_pros_and_cons_after_it():
    text = argued("Our host: OUTCOME.\n\n* Good, because it lasts", "* Good, because it is small")
    assert details(read(text)) == ["* Good, because it is small", "* Good, because it lasts"]


def test_pros_and_cons_that_go_by_a_label_find_their_option():
    options = "## Options\n\n- Option A: Valkey\n- Option B: Memcached\n\n"
    after = "## Options Pros and Cons Table\n- Option A\n  - Pros\n    - Lasts\n- Option B\n  - Pros\n    - Small\n"
    assert details(read(record(options=options, after=after))) == ["- Pros\n  - Small", "- Pros\n  - Lasts"]


def test_pros_and_cons_under_a_reworded_name_find_their_option_by_its_place():
    options = "## Options\n\n- Run Valkey on a host of its own\n- Add Memcached to each web server\n\n"
    after = "## Pros and Cons\n\n### One Valkey cluster\n\nLasts.\n\n### Local Memcached\n\nSmall.\n"
    assert details(read(record(options=options, after=after))) == ["Small.", "Lasts."]


def test_a_verdict_beside_the_winner_shows_what_the_text_beside_the_others_is():
    options = "## Options\n\n- Valkey: the chosen route.\n- Memcached: it forgets.\n- Cookies: too small.\n\n"
    assert details(read(record(options=options))) == ["", "", ""]


def test_reasons_against_a_listed_option_are_no_further_option():
    framing = read(record(after="## Rejected alternatives\n\n- Warum nicht Cache (Option 2)? OUTCOME\n"))
    assert names(framing) == ["Memcached", "Valkey"]
    assert "OUTCOME" not in sent(framing)


def test_what_is_wrong_with_a_loser_is_a_fact_for_the_seats():
    options = "## Options\n\n- Valkey: A store. It lasts.\n- Memcached: A cache. Small, but it forgets.\n\n"
    assert details(read(record(options=options))) == ["A cache. Small, but it forgets.", "A store. It lasts."]


@pytest.mark.parametrize("tag", ["Rejected.", "Imekataliwa."])
def test_text_that_ends_in_a_verdict_on_each_loser_was_written_to_explain_it(tag):
    options = f"## Options\n\n- Valkey: lasts.\n- Memcached: too OUTCOME. {tag}\n- Cookies: OUTCOME. {tag}\n\n"
    assert details(read(record(options=options))) == ["", "", ""]


@pytest.mark.parametrize(
    "text",
    [
        record("Use Valkey", context=CONTEXT + "Valkey keeps its keys, OUTCOME.\n\n", options=""),
        record(context=CONTEXT + "Valkey lasts, OUTCOME.\n\n", options="").replace("use Valkey", "use a hosted Valkey"),
        record(context=CONTEXT + "## Decision Drivers\n\n- Speed\n- We like Valkey's OUTCOME\n\n", options=""),
    ],
)
def test_a_sentence_that_names_the_winner_is_withheld_where_no_rival_is_listed(text):
    assert "OUTCOME" not in sent(read(text))
    assert "Sessions are lost at each deploy." in read(text).context
    assert "OUTCOME" in sent(read(text, include=["all"]))


@pytest.mark.parametrize(
    ("context", "options"),
    [
        ("Sessions get lost. We run Valkey for the queue already.", OPTIONS),
        ("Sessions get lost. Valkey lasts. Memcached is small.", OPTIONS),
        ("Sessions get lost. Valkey or a file could hold them. Valkey lasts.", ""),
        ("Our Valkey is nearly full. Valkey costs $40 a month.", OPTIONS),
    ],
)
def test_a_context_that_weighs_the_winner_or_is_about_it_stays_whole(context, options):
    assert read(record(context=f"## Context\n\n{context}\n\n", options=options)).context == context


def test_a_record_may_say_what_it_is_about():
    context = "This ADR addresses two faults:\n\n- Lost sessions\n- Slow logins"
    assert read(record(context=f"## Context\n\n{context}\n\n")).context == context


def test_a_list_of_ways_holds_the_options_only_if_the_decision_takes_one():
    ways = "There are two ways to keep\nthem.\n\n - {}: lasts\n - Memcached: small\n\n"
    assert names(read(record(context=CONTEXT + ways.format("Valkey"), options=""))) == ["Memcached", "Valkey"]
    assert names(read(record(context=CONTEXT + ways.format("Disks"), options=""))) == []


@pytest.mark.parametrize(
    ("losers", "winner"),
    [
        ("- Memcached\n- Cookies", "Valkey"),
        (
            "- Put each session in a signed cookie\n- Pin each user to one of the servers",
            "Use Valkey to hold each session",
        ),
    ],
)
def test_a_winner_that_is_not_listed_gets_a_name_like_the_others(losers, winner):
    text = record("Valkey-based session layer", options=f"## Alternatives\n\n{losers}\n\n")
    assert names(read(text.replace("use Valkey.", "use Valkey to hold each session.")))[-1] == winner


def test_a_bold_word_in_mid_sentence_is_no_option():
    prose = (
        "**Memcached.** It is small, and it is at its best where the trouble is\n**speed** alone.\n\n**Cookies.** No."
    )
    assert names(read(record(options=f"## Alternatives\n\n{prose}\n\n"))) == ["Cookies", "Memcached", "Valkey"]


@pytest.mark.parametrize(
    ("title", "decision"),
    [
        ("Persistent sessions", "They move. Each persists on a disk."),
        ("Ne pas perdre les sessions", "Valkey."),
        ("Edge sessions", "We will use Acme Edge Store."),
    ],
)
def test_a_title_that_takes_a_word_from_the_decision_is_withheld(title, decision):
    text = record(title, context=CONTEXT + "The edge is new.\n\n", options="").replace("We will use Valkey.", decision)
    assert title not in sent(read(text))


def test_an_alternative_is_named_without_the_proposal_that_it_replaces():
    assert "Wrap the loop" in names(read(RFC + "- Instead of a keyword, wrap the loop.\n"))


def test_the_file_name_goes_with_the_title_though_the_stand_in_has_all_its_words():
    assert "0007-….md" in sent(read(record("Use Valkey"), "0007-valkey.md"))


def test_a_title_that_repeats_the_decision_is_withheld_though_the_context_has_its_words():
    text = record(
        "Sessions by signed cookie", context="## Context\n\nSessions may fit a signed cookie.\n\n", options=""
    )
    assert read(text.replace("use Valkey", "use signed cookies")).title == "Sessions"


@pytest.mark.parametrize(
    ("context", "title"),
    [
        ("Sessions must live somewhere. But where?", "Sessions must live somewhere. But where?"),
        ("Sessions are lost (often) at a deploy, which " + "really " * 12 + "hurts.", "Sessions are lost at a deploy"),
        ("Sessions are " + "really " * 22 + "lost.", "An open decision"),
    ],
)
def test_a_stand_in_title_makes_sense_alone(context, title):
    assert read(record("Use Valkey", context=f"## Context\n\n{context}\n\n", options="")).title == title


def test_an_rfcs_motivation_goes_on_after_a_mention_of_the_proposal():
    problem = "Loops that retry are easy to get wrong. " * 9
    text = RFC.replace("Loops that retry are easy to get wrong. ", f"{problem}\n\n")
    text = text.replace("# Detailed", "One crate in ten has such a loop.\n\n# Detailed")
    assert "One crate in ten" in read(text).context and "This RFC" not in read(text).context


@pytest.mark.parametrize(("title", "kept"), [("A retry keyword", True), ("Add a retry keyword", False)])
def test_beside_doing_nothing_alone_a_proposals_name_is_its_title(title, kept):
    assert (read(f"# {title}\n\n{RFC.partition('# Rationale')[0]}# Drawbacks\n").title == title) == kept


def test_an_alternative_that_only_varies_the_proposal_is_no_option():
    text = (
        RFC.replace("design\n\n", "design\n\nAdd `again`. An `again` restarts. ") + "- We could call `again` twice.\n"
    )
    assert names(read(text)) == ["Add a retry keyword", "Do nothing", "Ship a macro"]
    assert "Call again twice" in names(read(text, include=["Call again twice"]))
