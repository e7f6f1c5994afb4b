import sys
import zlib
from pathlib import Path

import pytest

from plenum.core.errors import BadInput
from plenum.core.formats.documents.cell_formats import shown
from plenum.core.formats.evidence import load_evidence
from plenum.core.text.quotes import QuoteIndex
from tests.support.documents import SCAN, docx, office, page, paragraph, pdf, row, xlsx


def read(name):
    (source,) = load_evidence([name]).sources
    return source, lambda quote: QuoteIndex([source]).find(quote).place


def test_a_pdf_is_cited_by_page_across_hyphens_and_running_lines_and_its_scanned_page_is_named():
    texts = [
        ["Fees are due monthly to any third-", "party host. Notice of termi-"],
        ["nation takes 90 days."],
        ["End."],
    ]
    pages = [page(*lines, header="Supply agreement", footer=f"Page {at} of 4") for at, lines in enumerate(texts, 1)]
    source, place = read(pdf("contract", *pages, SCAN, padding=30 * 2**20))
    assert place("monthly to any third-party host") == "page 1"
    assert place("Notice of termination takes 90 days") == "pages 1–2"
    assert place("Notice of termination takes 60 days") is None
    assert "[margin] Page 2 of 4" in source.text and place("Supply agreement") == "page 1"
    assert "PDF, 4 pages. Left out: 1 picture. No text on page 4 (scanned)." in source.note


def test_what_was_typed_into_a_pdf_form_is_read():
    form = Path(pdf("form.pdf", page("Order form")))
    field = b"9 0 obj<</Type/Annot/Subtype/Widget/FT/Tx/T(Seats ordered)/V(250)/Rect[72 500 200 520]>>endobj\nxref\n0"
    data = form.read_bytes().replace(b"/Catalog", b"/Catalog/AcroForm<</Fields[9 0 R]>>")
    form.write_bytes(data.replace(b"/Contents", b"/Annots[9 0 R]/Contents").replace(b"xref\n0", field))
    source, place = read("form.pdf")
    assert place("Seats ordered: 250") == "page 1" and "1 filled form field" in source.note


def test_a_workbook_reads_as_it_shows_with_its_own_row_numbers():
    costs = [
        row(2, "Item", "Margin", "Cost", "Rise", "Due"),
        row(5, "Support\nand upkeep", "private", (1200.5, 1), (0.075, 2), (46082, 3)),
        row(6, "Dropped", settings='hidden="1"'),
        row(7, "Total", "", "<f>SUM(C5:C6)</f><v>1200.5</v>", "", "<f>E5+1</f><v/>"),
        '<row r="1048576"><c r="XFD1048576" s="1"/></row>',
    ]
    before = '<dimension ref="A1:XFD1048576"/><cols><col min="2" max="2" hidden="1"/></cols>'
    formats = ["General", "$#,##0.00", "0.0%", "d mmm yyyy"]
    source, place = read(xlsx("costs.xls", {"Old": row(1, "x"), "Costs": "".join(costs)}, formats, ["Old"], before))
    assert source.text.split("\n") == [
        "[sheet Costs]",
        "[row 2] Item | Cost | Rise | Due",
        "[row 5] Support and upkeep | $1,200.50 | 7.5% | 1 Mar 2026",
        "[row 7] Total | 1200.5 | | =E5+1 (no saved value)",
    ]
    assert place("Support and upkeep, $1,200.50, 7.5%") == "sheet Costs, row 5"
    assert "1 hidden sheet, 1 hidden row, 1 hidden column. No value is saved for 1 formula." in source.note


@pytest.mark.parametrize(
    ("number", "code", "text"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (2.675, "0.00", "2.68"),
        (-1234, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "$(1,234)"),
        (0, '#,##0;-#,##0;"-"', "-"),
        (-5, "0;[Red]0", "-5"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (2500000, '0.0,,"M"', "2.5M"),
        (950, '[>=1000]0,"k";0', "950"),
        (12345, "0.00E+00", "1.23E+04"),
        (2.75, "# ?/?", "2 3/4"),
        (501, "00000", "00501"),
        (45000.75, "mm/dd/yy h:mm AM/PM", "03/15/23 6:00 PM"),
        (-1.5, "[h]:mm", "-36:00"),
    ],
)
def test_a_number_follows_its_format(number, code, text):
    assert shown(number, code) == text


def test_a_word_file_has_its_clause_numbers_accepted_changes_and_footnotes():
    def clause(depth):
        return f'<numPr><ilvl w:val="{depth}"/><numId w:val="1"/></numPr>'

    levels = "".join(
        f'<lvl w:ilvl="{at}"><start w:val="1"/><numFmt w:val="{style}"/><lvlText w:val="{text}"/></lvl>'
        for at, (style, text) in enumerate([("decimal", "%1."), ("lowerLetter", "%1(%2)")])
    )
    changed = (
        "<r><t>Notice takes </t></r><del><r><delText>30</delText></r></del><ins><r><t>90</t></r></ins><r><t> days</t>"
        '<footnoteReference w:id="2"/><t> in all.</t><commentReference/></r><r><rPr><vanish/></rPr><t>Psst</t></r>'
    )
    heading = '<pStyle w:val="Kop1"/>'
    body = [paragraph("Fees", heading), paragraph("# of seats", clause(1)), paragraph("Exit", heading)]
    body += [
        paragraph(changed, clause(1)),
        f"<tbl><tr><tc>{paragraph('# Exit fee')}</tc><tc>{paragraph('None')}</tc></tr></tbl>",
    ]
    parts = {
        "styles": f'<style w:styleId="Kop1"><name w:val="heading 1"/><pPr>{clause(0)}</pPr></style>',
        "numbering": f'<abstractNum w:abstractNumId="0">{levels}</abstractNum>'
        '<num w:numId="1"><abstractNumId w:val="0"/></num>',
        "footnotes": f'<footnote w:id="2">{paragraph("Working days only.")}</footnote>',
    }
    source, place = read(docx("terms.bin", "".join(body), **parts))
    assert "1(a) # of seats\n# 2. Exit\n2(a) Notice takes 90 days[^1] in all.\n[^1]: Working days only." in source.text
    assert place("Notice takes 90 days in all") == place("Exit fee: None") == 'under "2. Exit"'
    assert "1 footnote. Left out: 1 comment, 1 hidden passage. Read as if its 2 tracked changes" in source.note


def test_a_deck_is_cited_by_slide_and_a_hidden_slide_keeps_its_number():
    parts = {
        "p.xml": ("presentation", '<sldIdLst><sldId id="1" r:id="b.xml"/><sldId id="2" r:id="a.xml"/></sldIdLst>'),
        "b.xml": ('sld show="0"', paragraph("A draft that nobody saw")),
        "a.xml": ("sld", f"<pic/><sp>{paragraph('Latency fell by half')}</sp>"),
        "n.xml": ("notes", paragraph("Measured on staging only")),
    }
    links = {"p.xml": [("slide", "a.xml"), ("slide", "b.xml")], "a.xml": [("notesSlide", "n.xml")]}
    source, place = read(office("deck.pptx", "p.xml", parts, links))
    assert [place("Latency fell by half"), place("Measured on staging only")] == ["slide 2", "slide 2, notes"]
    assert "draft" not in source.text and "Left out: 1 hidden slide, 1 picture." in source.note


def test_a_saved_page_is_its_visible_text_and_a_template_stays_source():
    html = (
        "<!DOCTYPE html><nav>Home</nav><script>track()</script><table><tr><td><h2>Limits</h2><img src=a.png>"
        "<p>A queue <b>holds</b><sup>[1]</sup> 120,000 <a href=x>messages</a> &amp; more.</p><p hidden>Psst</p>"
        "<table><tr><td>Size</td><td>256 KB</td></tr></table></td></tr></table>"
    )
    Path("d/Quotas_files").mkdir(parents=True)
    Path("d/Quotas_files/app.js").write_text("track()")
    Path("d/Quotas.html").write_text(html)
    Path("d/base.html").write_text("<html>{% block body %}{% endblock %}</html>")
    head = 'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html\n'
    Path("d/one.mhtml").write_text(
        f"{head}Content-Transfer-Encoding: quoted-printable\n\n<p>Caf=C3=A9 pri=\nces</p>\n--b--\n"
    )
    evidence = load_evidence(["d"])
    found = {source.name: source for source in evidence.sources}
    assert found["d/Quotas.html"].text == "## Limits\nA queue holds^[1]^ 120,000 messages & more.\n| Size | 256 KB |"
    assert QuoteIndex(evidence.sources).find("A queue holds 120,000 messages").place == 'under "Limits"'
    assert found["d/one.mhtml"].text == "Café prices" and not found["d/base.html"].kind and len(found) == 3
    assert "Skipped d/Quotas_files: the scripts, styles and pictures of a saved page." in evidence.notices
    assert "web page, 11 words. Left out: 1 menu, 1 picture, 1 hidden passage." in evidence.notices[1]


def test_each_file_that_cannot_be_read_is_skipped_with_its_cause_and_fix(capfd):
    Path("d").mkdir()
    ole, key = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(512), "ab" * 32
    pdf("d/scan.pdf", SCAN + b"\n" + page(footer="Scanned with a phone"))
    pdf("d/locked.pdf", page("x"), trailer=f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>")
    Path("d/cut.pdf").write_bytes(Path(pdf("d/good.pdf", page("Readable text"))).read_bytes()[:-90])
    Path("d/cut.docx").write_bytes(Path(docx("whole.docx", paragraph("x"))).read_bytes()[:-40])
    Path("d/locked.xlsx").write_bytes(ole + "EncryptedPackage\0".encode("utf-16-le"))
    Path("d/old.doc").write_bytes(ole + "WordDocument\0".encode("utf-16-le"))
    docx("d/bomb.docx", " " * (101 * 2**20))
    evidence = load_evidence(["d"])
    assert [source.text for source in evidence.sources] == ["[page 1]\nReadable text"]
    said = "\n".join(evidence.notices)
    assert "d/scan.pdf: this PDF is a scan, with no text. Run it through OCR" in said
    assert "d/locked.pdf, d/locked.xlsx: this file is locked with a password. Open it and save a copy" in said
    assert "d/cut.docx, d/cut.pdf: this file is damaged or cut short. Download it again" in said
    assert "d/old.doc: this file is in the old .doc format. Open it and save it as .docx" in said
    assert "d/bomb.docx: this file unpacks to more than the limit of 100 MB." in said
    with pytest.raises(BadInput, match=r"d/old\.doc: This file is in the old"):
        load_evidence(["d/old.doc"])
    assert capfd.readouterr() == ("", "")


@pytest.mark.skipif(sys.platform == "win32", reason="Memory is not watched on Windows")
def test_a_pdf_stream_that_explodes_is_stopped_and_the_next_file_is_read():
    packer = zlib.compressobj()
    first, again = (packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    Path("d").mkdir()
    pdf("d/bomb.pdf", first + again * 900, packed=bytes)
    pdf("d/good.pdf", page("Readable text"))
    evidence = load_evidence(["d"])
    assert [source.name for source in evidence.sources] == ["d/good.pdf"]
    assert "d/bomb.pdf: this file unpacks to more than the limit" in evidence.notices[0]


def test_a_documents_text_counts_toward_the_limit():
    Path("big.log").write_text("x" * (20 * 2**20 - 100))
    with pytest.raises(BadInput, match=r"the limit is 20 MB\. The largest: big\.log .*, a\.docx"):
        load_evidence(["big.log", docx("a.docx", paragraph("word " * 50))])


def test_check_shows_how_a_document_was_read(plenum):
    done = plenum("check", xlsx("a.xlsx", {"Costs": row(3, "Licence", (12, 0))}))
    assert "Excel workbook, 1 sheet, 1 row." in done.out and "[row 3] Licence | 12" in done.out
    assert [
        (file["file"], file["read_as"]) for file in plenum("check", ".", "--json").json["files"] if file["note"]
    ] == [("a.xlsx", "Excel workbook")]
