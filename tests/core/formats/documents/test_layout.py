"""What a document says by its layout or its type, and not in its characters."""

from pathlib import Path

from plenum.core.formats.evidence import load_evidence
from plenum.core.text.quotes import QuoteIndex
from tests.support.documents import docx, office, page, paragraph, pdf

BODY = "The supplier keeps all of the records for as long as the law requires it to"


def read(name):
    (source,) = load_evidence([name]).sources
    return source, lambda quote: QuoteIndex([source]).find(quote).place


def drawn(y, operators, size=11):
    return f"\nBT /F {size} Tf 72 {y} Td {operators} ET".encode()


def raised(text):
    return f"/F 7 Tf 4 Ts ({text}) Tj 0 Ts /F 11 Tf"


def test_a_pdf_tells_two_cells_from_one_number_even_in_a_justified_line():
    cells = drawn(600, "(Yearly licence) Tj 150 0 Td (12) Tj 60 0 Td (500 EUR a year) Tj")
    number = drawn(500, "(Support costs 13 600 EUR a year) Tj") + drawn(
        400, "12 Tw (Hosting costs 14 700 EUR a year) Tj"
    )
    _, place = read(pdf("a.pdf", cells + number))
    assert place("500 EUR a year") == place("Yearly licence 12") == place("14 700 EUR a year") == "page 1"
    assert place("600 EUR a year") is place("700 EUR a year") is None


def cell(row, column, text):
    return drawn(700 - 14 * row, f"{130 * column} 0 Td ({text}) Tj")


def test_a_table_that_is_stored_from_its_foot_up_is_read_in_rows():
    dates = b"".join(cell(row, 0, f"July {row}") for row in range(8))
    rest = b"".join(cell(row, 2, f"{row}0 jobs") + cell(row, 1, f"Firm {row}") for row in reversed(range(8)))
    source, place = read(pdf("a.pdf", dates + rest))
    assert source.text.split("\n")[1:] == [f"July {row} | Firm {row} | {row}0 jobs" for row in range(8)]
    assert place("Firm 3, 30 jobs") == "page 1" and place("Firm 3, 20 jobs") is None


def test_a_sentence_that_wraps_in_its_cell_stays_whole():
    cells = (
        cell(2 * row, column, f"Fee {row}{column} is due") + cell(2 * row + 1, column, "in March")
        for row in range(8)
        for column in range(3)
    )
    _, place = read(pdf("a.pdf", b"".join(cells)))
    assert place("Fee 41 is due in March") == "page 1"


def test_a_pdf_sentence_runs_past_a_footnote_and_a_superscript_joins_no_number():
    first = page(BODY, BODY) + drawn(
        300, f"(It holds 10) Tj {raised(6)} ( rows, and fees) Tj {raised(1)} ( are due) Tj"
    )
    first += drawn(100, "(1 All fees are net of any) Tj", 8) + drawn(90, "(sales tax.) Tj", 8)
    source, place = read(pdf("a.pdf", first, page("on the first of the month.") + drawn(90, "(2 free = 0) Tj", 8)))
    assert place("and fees are due on the first") == "pages 1–2"
    assert place("All fees are net of any sales tax") == place("It holds 10^6 rows") == "page 1"
    assert place("It holds 106 rows") is place("It holds 10 rows") is None
    assert "\n2 free = 0" in source.text


def test_struck_text_is_left_out_of_a_pdf_but_not_what_is_underlined_or_crossed_by_a_grid():
    price = drawn(600, "(900 EUR) Tj 48 0 Td (700 EUR a month) Tj") + b" 72 603 45 0.5 re f"
    others = drawn(500, "(Underlined) Tj") + b" 72 498 53 0.5 re f" + drawn(400, "(Label) Tj") + b" 20 403 400 0.5 re f"
    source, _ = read(pdf("a.pdf", price + others + drawn(300, "(Smudged) Tj") + b" 88 303 13 0.5 re f"))
    assert source.text.split("\n")[1:] == ["700 EUR a month", "Underlined", "Label", "Smudged"]
    assert "Left out: 1 struck-out passage" in source.note


def test_word_keeps_numbers_apart_and_columns_in_place_and_leaves_out_what_is_struck():
    def run(text, look=""):
        return f"<r><rPr>{look}</rPr><t>{text}</t></r>"

    runs = run("Fee ") + run("900 ", "<strike/>") + run("secret ", '<rStyle val="Unseen"/>') + run("12")
    runs += "<r><tab/></r>" + run("500 at 10") + run("-3", '<vertAlign val="superscript"/>')
    cells = f'<tc><tcPr><gridSpan val="2"/></tcPr>{paragraph("Total")}</tc><tc>{paragraph("14")}{paragraph("700")}</tc>'
    styles = '<style styleId="Unseen"><rPr><vanish/></rPr></style>'
    source, _ = read(docx("a.docx", f"{paragraph(runs)}<tbl><tr>{cells}</tr></tbl>", styles=styles))
    assert source.text.split("\n") == ["Fee 12 | 500 at 10^-3", "Total | | 14 | 700"]
    assert "1 struck-out passage, 1 hidden passage" in source.note


def test_a_workbook_that_was_never_calculated_does_not_pass_off_its_zeros_as_results():
    power = '<is><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>6</t></r></is>'
    cells = f'<c><v>0</v></c><c><f>A1+5</f><v>0</v></c><c s="1"><v>900</v></c><c t="inlineStr">{power}</c>'
    parts = {
        "book.xml": ("workbook", '<sheets><sheet name="S" r:id="s.xml"/></sheets><calcPr fullCalcOnLoad="1"/>'),
        "s.xml": ("worksheet", f"<sheetData><row>{cells}</row></sheetData>"),
        "styles.xml": ("styleSheet", '<fonts><font><strike/></font></fonts><cellXfs><xf/><xf fontId="0"/></cellXfs>'),
    }
    source, _ = read(
        office("a.xlsx", "book.xml", parts, {"book.xml": [("worksheet", "s.xml"), ("styles", "styles.xml")]})
    )
    assert source.text.endswith("[row 1] 0 | =A1+5 (no saved value) | 10^6") and "1 struck-out cell" in source.note


def test_a_web_page_reads_as_a_browser_shows_it_though_it_leaves_out_end_tags():
    Path("a.html").write_text(
        "<!doctype html><div role=heading>Prices</div><p>Now <s>900</s> 700 EUR<table>"
        "<tr><td rowspan=2>Team<td>12<td>500<tr><td>24<td><img alt=Free></table>"
        "<ol><li>One<li>Two</ol>"
        "<details><summary>Region</summary><select><option>US<option selected>EU</select></details>"
        "<template shadowrootmode=open><p>Billed once a year</template><template><p>Never shown</template>"
    )
    source, place = read("a.html")
    assert source.text.split("\n") == [
        *["## Prices", "Now 700 EUR", "| Team | 12 | 500 |", "| | 24 | [picture: Free] |"],
        *["1. One", "2. Two", "Region", "EU", "Billed once a year"],
    ]
    assert place("Billed once a year") == 'under "Prices"'
