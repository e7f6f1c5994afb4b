from pathlib import Path

from plenum.core.formats.export.journal import as_jsonl, read_jsonl
from plenum.core.formats.export.pages import as_html, as_markdown
from plenum.core.workflows import run_of
from tests.core.workflows.debate.test_learning import claim, quoting, script
from tests.support.documents import page, pdf, row, xlsx
from tests.support.table import asked, seated, step


async def test_a_documents_place_is_cited_everywhere_even_when_another_seat_repeats_the_quote():
    pdf("terms.pdf", page("The penalty is secret."), page("The dis-", "count ends in March."))
    xlsx("costs.xlsx", {"Costs": row(7, "Yearly licence", (900, 0))})
    said = {"security": "The discount ends in March", "performance": "Yearly licence: 900"}
    again = {"claims": [claim("Again", stance="for", option="A", quote="discount ends in March")]}
    session, engine = seated(
        script(positions=lambda seat: quoting(said.get(seat)), respond=again), evidence=["security=terms.pdf"]
    )
    assert "Excel workbook, 1 sheet" in engine.say("/evidence costs.xlsx")
    await step(engine, 5)
    run, found = engine.run, engine.summary()
    claims = {(each["seat"], each["point"]): each for each in found["claims"]}
    assert claims["security", "It matters"]["place"] == claims["performance", "Again"]["place"] == "page 2"
    cost = claims["performance", "It matters"]
    assert (cost["place"], cost["line"], cost["quote"]) == ("sheet Costs, row 7", None, "Yearly licence | 900")
    assert "costs.xlsx, sheet Costs, row 7" in repr(run.view().details(cost["id"]))
    heard = asked(session.models, "challenge")[-1].text
    for shown in (heard, as_html(run, "minutes"), as_markdown(run, "minutes")):
        assert "terms.pdf, page 2" in shown and "costs.xlsx, sheet Costs, row 7" in shown
    Path("out.jsonl").write_text(journal := as_jsonl(run))
    assert read_jsonl(Path("out.jsonl"), run_of).summary()["claims"] == found["claims"] and "penalty" not in journal


async def test_the_record_cites_the_place_of_each_quote_that_was_found_in_the_evidence():
    Path("legal").mkdir()
    pdf("legal/terms.pdf", page("The penalty is secret."), page("The discount ends in March."))
    xlsx("costs.xlsx", {"Costs": row(7, "Yearly licence", (900, 0))})
    said = {
        "security": claim("Time is short", quote="The discount ends in March"),
        "performance": claim("Money is short.", quote="Yearly licence: 900"),
        "simplicity": claim("Fines are low", quote="The penalty is small"),
    }
    positions = script(positions=lambda seat: {"arguments": [said[seat]]} if seat in said else None)
    _, engine = seated(positions, evidence=["legal", "costs.xlsx"])
    await step(engine, 5)
    record = Path(engine.summary()["record"]).read_text(encoding="utf-8")
    assert (
        "Time is short (terms.pdf, page 2)." in record and "Money is short (costs.xlsx, sheet Costs, row 7)." in record
    )
    assert "page 1" not in record


def test_a_skipped_file_is_named_before_the_notes_on_those_that_were_read():
    Path("own").mkdir()
    pdf("terms.pdf", page("The discount ends in March."))
    pdf("own/audit.pdf", page("Two findings are open."))
    Path("own/cut.pdf").write_bytes(b"%PDF-1.7")
    _, engine = seated(script(), evidence=["terms.pdf", "security=own"])
    assert [notice.partition(":")[0] for notice in engine.notices] == [
        "Skipped own/cut.pdf",
        "terms.pdf",
        "own/audit.pdf",
    ]
