"""Builds small PDF and Office files."""

import zlib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

RELATED = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SPACES = f'xmlns="urn:main" xmlns:w="urn:main" xmlns:r="{RELATED}"'
SCAN = b"q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"


def page(*lines, header="", footer=""):
    placed = [(760, header), (30, footer), *((600 - 14 * at, line) for at, line in enumerate(lines))]
    return "\n".join(f"BT /F 11 Tf 72 {y} Td ({text}) Tj ET" for y, text in placed if text).encode("latin-1")


def pdf(name, *pages, trailer="", padding=0, packed=zlib.compress):
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"
    kids = " ".join(f"{3 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode()]
    for content in map(packed, pages):
        stream = len(objects) + 2
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources{font}/Contents {stream} 0 R>>".encode()
        )
        objects.append(b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(content), content))
    objects.append(b"<</Length %d>>stream\n%s\nendstream" % (padding, bytes(padding)))
    data, table = b"%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    end = f"trailer<</Root 1 0 R/Size {len(objects) + 1}{trailer}>>\nstartxref\n{len(data)}\n%%EOF\n"
    Path(name).write_bytes(data + (table + end).encode())
    return name


def office(name, main, parts, links):
    """`parts` maps a part's name to its root tag and content; `links` maps it to the kinds and names it refers to."""
    with ZipFile(name, "w", ZIP_DEFLATED) as archive:
        for part, (tag, content) in parts.items():
            archive.writestr(part, f"<{tag} {SPACES}>{content}</{tag.split()[0]}>")
        for part, targets in {"": [("officeDocument", main)], **links}.items():
            folder, _, file = part.rpartition("/")
            listed = "".join(
                f'<Relationship Id="{to}" Type="{RELATED}/{kind}" Target="/{to}"/>' for kind, to in targets
            )
            archive.writestr(f"{folder}/_rels/{file}.rels".lstrip("/"), f"<Relationships>{listed}</Relationships>")
    return name


def paragraph(text, settings=""):
    return f"<p><pPr>{settings}</pPr>{text if text.startswith('<') else f'<r><t>{text}</t></r>'}</p>"


def docx(name, body, **others):
    parts = {
        f"word/{kind}.xml": (kind, content) for kind, content in {"document": f"<body>{body}</body>", **others}.items()
    }
    return office(name, "word/document.xml", parts, {"word/document.xml": [(it, f"word/{it}.xml") for it in others]})


def row(number, *cells, settings=""):
    """A cell is text, a number with the index of its format, or XML."""

    def written(letter, cell):
        if isinstance(cell, tuple):
            return f'<c r="{letter}{number}" s="{cell[1]}"><v>{cell[0]}</v></c>'
        if cell.startswith("<"):
            return f'<c r="{letter}{number}">{cell}</c>'
        return f'<c r="{letter}{number}" t="inlineStr"><is><t>{cell}</t></is></c>' if cell else ""

    return f'<row r="{number}" {settings}>{"".join(map(written, "ABCDEFG", cells))}</row>'


def xlsx(name, sheets, formats=("General",), hidden=(), before=""):
    codes = "".join(f'<numFmt numFmtId="{164 + at}" formatCode="{code}"/>' for at, code in enumerate(formats))
    styles = "".join(f'<xf numFmtId="{164 + at}"/>' for at in range(len(formats)))
    states = {sheet: "hidden" if sheet in hidden else "visible" for sheet in sheets}
    listed = "".join(f'<sheet name="{it}" state="{state}" r:id="xl/{it}.xml"/>' for it, state in states.items())
    parts = {f"xl/{it}.xml": ("worksheet", f"{before}<sheetData>{rows}</sheetData>") for it, rows in sheets.items()}
    links = [*(("worksheet", part) for part in parts), ("styles", "xl/styles.xml")]
    parts["xl/workbook.xml"] = ("workbook", f"<sheets>{listed}</sheets>")
    parts["xl/styles.xml"] = ("styleSheet", f"<numFmts>{codes}</numFmts><cellXfs>{styles}</cellXfs>")
    return office(name, "xl/workbook.xml", parts, {"xl/workbook.xml": links})
