import io
import zipfile
import zlib

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml

from glossator.files import isolation, limits
from glossator.files.text import read_text, text_from_bytes
from glossator_models.errors import InputError

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def word_file(body, footnotes=None, prolog=""):
    document = docx.Document()
    document.element.body[:] = list(parse_xml(f"<w:body {W}>{body}</w:body>"))
    if footnotes:
        blob = f"{prolog}<w:footnotes {W}>{footnotes}</w:footnotes>".encode()
        part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, blob, document.part.package)
        document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(content := io.BytesIO())
    return content.getvalue()


def pdf_file(*pages):
    """From each page's drawing commands, compressed."""
    kids = " ".join(f"{3 + 2 * page} 0 R" for page in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>".encode()]
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for stream in pages:
        contents = f"/Contents {len(objects) + 2} 0 R"
        page = f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{font}{contents}>>"
        objects.append(page.encode())
        objects.append(b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(stream), stream))
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % item for item in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


def page(*lines, scanned=False):
    picture = b"q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q\n" if scanned else b""
    text = "".join(f"({line}) Tj T* " if line else "T* " for line in lines)
    return zlib.compress(picture + f"BT /F 12 Tf 14 TL 50 700 Td {text} ET".encode())


def test_plain_text_keeps_its_line_endings(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"\xef\xbb\xbf One.\r\n\r\nTwo.\r")
    assert read_text(tmp_path / "a.txt") == " One.\r\n\r\nTwo.\r"


def test_a_json_document_gives_its_text():
    assert text_from_bytes(b'{\n "id": 1,\n "Text": "One.\\nTwo."\n}', "a.json") == "One.\nTwo."


def test_word_gives_paragraphs_and_tables_in_order():
    cells = "".join(f"<w:tc><w:p>{run(text)}</w:p></w:tc>" for text in ("Costs", "007"))
    stops = '<w:pPr><w:tabs><w:tab w:val="left" w:pos="9"/></w:tabs></w:pPr>'
    body = (
        f"<w:p>{stops}{run('1.')}<w:r><w:tab/></w:r><w:hyperlink>{run('Order')}</w:hyperlink></w:p>"
        f"<w:tbl><w:tr>{cells}</w:tr></w:tbl><w:sdt><w:sdtContent><w:p>{run('驳回。')}</w:p></w:sdtContent></w:sdt>"
    )
    assert text_from_bytes(word_file(body), "a.docx") == "1.\tOrder\nCosts\t007\n驳回。\n"


def test_word_reads_as_if_tracked_changes_were_accepted():
    body = (
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('It is ')}"
        f"<w:moveFrom>{run('Moved.')}</w:moveFrom></w:p>"
        f"<w:p><w:del><w:r><w:delText>granted</w:delText></w:r></w:del><w:ins>{run('denied.')}</w:ins></w:p>"
        f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc><w:p>{run('Gone')}</w:p></w:tc></w:tr></w:tbl>"
        f"<w:p><w:moveTo>{run('Moved.')}</w:moveTo></w:p>"
    )
    assert text_from_bytes(word_file(body), "a.docx") == "It is denied.\nMoved.\n"


CITING = f'<w:p>{run("Denied.")}<w:r><w:footnoteReference w:id="7"/></w:r></w:p>'


def test_word_footnotes_follow_the_text():
    notes = '<w:footnote w:id="0"><w:p/></w:footnote>'
    notes += f'<w:footnote w:id="7"><w:p>{run(" See § 2.")}</w:p></w:footnote>'
    assert text_from_bytes(word_file(CITING, notes), "upload") == "Denied.[1]\n\n[1] See § 2.\n"


def test_word_cannot_pull_in_another_file(tmp_path):
    (tmp_path / "private").write_text("private")
    prolog = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    content = word_file(CITING, f'<w:footnote w:id="7"><w:p>{run("See &e;")}</w:p></w:footnote>', prolog)
    assert text_from_bytes(content, "a.docx") == "Denied.[1]\n\n[1] See\n"


def test_an_archive_that_unpacks_to_too_much_is_refused():
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(limits.MAX_MARKUP_BYTES + 1))
    with pytest.raises(InputError, match=r"markup in a\.docx is larger than the limit of 30 MB"):
        text_from_bytes(content.getvalue(), "a.docx")


def test_a_file_over_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(10**11)
    with pytest.raises(InputError, match="larger than the limit of 100 MB"):
        read_text(tmp_path / "a.txt")


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "a.doc", "old format .* Save it as .docx"),
        (b"{\\rtf1 Denied.}", "a.doc", "Rich Text"),
        (b"\xd0\xcf\x11\xe0" + "WordDocument Workbook".encode("utf-16-le"), "a.doc", "Word's old format"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "a.docx", "has a password"),
        (b"\xd0\xcf\x11\xe0 cut", "a.xls", "damaged"),
        (b"<html><table><tr><td>text", "a.xls", "web page .* Save it as .xlsx"),
        (b"MIME-Version: 1.0", "a.doc", "web page .* Save it as .docx"),
        (b"PK\x03\x04", "a.odt", "OpenDocument file. Save it as .docx"),
        (b"PK\x03\x04 xl/workbook.bin", "a.xlsb", "binary Excel .* Save it as .xlsx"),
        (b"PK\x03\x04 cut", "a.docx", "damaged"),
        (b"PK\x03\x04", "a.zip", "Unpack it"),
        (b"%PDF-1.7 cut", "a.pdf", "damaged"),
        (b'[{"text": "a"}, {"text": "b"}]', "a.json", "2 records, not one document"),
        (b"<div>" * 3000, "a.html", "deeper than the limit"),
    ],
)
def test_what_cannot_be_read_is_named_with_the_cause(content, name, cause):
    with pytest.raises(InputError, match=f"{name} .*{cause}"):
        text_from_bytes(content, name)


def test_html_gives_what_a_browser_shows():
    source = """<html><head><title>Site</title><style>p {}</style></head><body><script>alert(1)</script>
        <h1>Order</h1><p><b>T</b>he   appeal &amp;
        costs<span style="display: none">hidden</span> <i>fail</i>.<br>被告<b>张某</b>上诉。<!-- note --></p>
        <table><tr><td>Costs</td> <td>007</td></tr><tr><td>Fees<td>1</table><pre>a\n  b</pre>"""
    assert text_from_bytes(source.encode(), "a.html") == (
        "Order\n\nThe appeal & costs fail.\n被告张某上诉。\n\nCosts\t007\nFees\t1\n\na\n  b"
    )


def test_html_saved_as_doc_with_many_unclosed_tags_is_read_whole():
    source = '<html><meta charset="gb2312">' + "<font>判" * 400 + "决"
    assert text_from_bytes(source.encode("gbk"), "a.doc") == "判" * 400 + "决"


def test_pdf_gives_lines_and_paragraphs_over_pages():
    content = pdf_file(page("ORDER", "", "The appeal", "is denied", "because it"), page("came late."))
    assert text_from_bytes(content, "a.pdf") == "ORDER\n\nThe appeal\nis denied\nbecause it\ncame late.\n"


def test_a_scan_is_refused_even_with_a_filing_stamp():
    with pytest.raises(InputError, match=r"a\.pdf has no text layer: it is a scan"):
        text_from_bytes(pdf_file(page("Filed. Page 1 of 1", scanned=True)), "a.pdf")


def test_one_scanned_page_is_marked_in_the_text():
    text = text_from_bytes(pdf_file(page("Denied."), page(scanned=True)), "a.pdf")
    assert text.split() == "Denied. [Page 2 is a picture. Its text could not be read.]".split()  # noqa: SIM905


def test_a_pdf_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(isolation, "MAX_CHILD_SECONDS", 0.001)
    with pytest.raises(InputError, match="takes longer than the limit"):
        text_from_bytes(pdf_file(page("Denied.")), "a.pdf")


def test_a_hyphen_at_the_end_of_a_line_goes_only_where_the_word_is_known():
    content = pdf_file(page("A well-", "known judg-", "ment is a judgment."))
    assert text_from_bytes(content, "a.pdf") == "A well-known judgment is a judgment.\n"
