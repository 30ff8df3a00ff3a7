import io
import json
import struct
from datetime import datetime, time

import pytest
import xlwt
from openpyxl import Workbook

from glossator.files import isolation
from glossator.files.cases import read_drafts
from glossator.files.corpus import read_corpus
from glossator.files.records import read_records, records_from_bytes
from glossator_models.errors import InputError

ROWS = [
    {"doc": "007", "text": "Denied; late, too.", "label": "Finding"},
    {"doc": "007", "text": "驳回。", "label": None},
]
LINES = [json.dumps(row) for row in ROWS]


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        path = tmp_path / name
        if isinstance(content, Workbook):
            content.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_records(path, ["doc", "text"], ["label"])

    return read


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", "\n".join(LINES)),
        ("a.jsonl", "\ufeff" + "\r\n\r\n".join(LINES) + "\r\n"),
        ("a.json", "\n".join(LINES).replace('"text"', '" Text"')),
        ("a.json", json.dumps(ROWS, indent=2)),
        ("a.txt", json.dumps({"version": 1, "rows": ROWS}, indent=2)),
        ("a.csv", 'doc,text,label\n007,"Denied; late, too.",Finding\n007,驳回。,\n'),
        ("a.csv", 'ｄｏｃ,Ｔｅｘｔ,label\n007,"Denied; late, too.",Finding\n007,驳回。,\n'),
        ("a.csv", 'doc, text, label\n007, "Denied; late, too.", Finding\n007, 驳回。\n'),
        (
            "a.csv",
            'sep=;\r\nDoc;TEXT ;Label;;\r\n007;"Denied; late, too.";Finding;;\r\n;;;;\r\n007;驳回。;;;\r\n',
        ),
        (
            "a.csv",
            '"Decisions, 2020\n\ndoc|text|label\n007|Denied; late, too.|Finding\ndoc|text|label\n007|驳回。|',
        ),
        ("a.txt", "doc\ttext\tlabel\n007\tDenied; late, too.\tFinding\n007\t驳回。\t\n".encode("utf-16")),
        ("a.csv", 'doc,text,label\r007,"Denied; late, too.",Finding\r007,驳回。,\r'.encode("gbk")),
        (
            "a.xlsx",
            workbook(["Title"], [], [None, "Doc", "Text", "Label"], *([None, *r.values()] for r in ROWS)),
        ),
    ],
)
def test_every_form_of_a_table_gives_the_same_records(read, name, content):
    assert read(name, content) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.jsonl",
            f'{LINES[0]}\n\n{{"doc": 1, "text": "cut',
            r"a\.jsonl, line 3, column \d+: .* not valid JSON",
        ),
        ("a.jsonl", f'{{"doc": 1\n{LINES[0]}', r"line 1, column \d+"),
        (
            "a.jsonl",
            f'{LINES[0]}\n{{"doc": 1, "body": "a"}}',
            'line 2: there is no "text", only "doc", "body"',
        ),
        ("a.jsonl", f'{LINES[0]}\n{{"doc": 1, "text": null}}', 'line 2: "text" is empty'),
        ("a.jsonl", f'{LINES[0]}\n{{"doc": 1, "text": "\\ud800"}}', "line 2, .* not valid JSON"),
        ("a.json", '["a"]', "record 1: this must be an object"),
        ("a.json", "[" * 100_000, "deeper than the limit"),
        ("a.csv", "Title\ndoc;body\n1;a", 'line 2: the header has no column "text", only "doc", "body"'),
        ("a.csv", 'doc,text\n1,"a\nb"\n1,late, too', "line 4: there are more values than"),
        ("a.csv", 'doc,text\n1,"open\n1,b\n', "line 2: a quoted value is not closed"),
        ("a.csv", "doc,text,Text\n1,a,b", 'line 1: two columns are called "text"'),
        ("a.csv", "doc,text\n1,a\n,b", 'line 3: "doc" is empty'),
        ("a.xlsx", workbook(["doc", "text"], [], [1]), 'row 3: "text" is empty'),
        ("a.jsonl", "\n", "holds no records"),
        ("a.csv", "doc,text\n", "holds no records"),
        ("a.xlsx", workbook(["doc", "text"]), "holds no records"),
        ("a.xlsx", workbook(["doc", "text", "label"], [1, "a", "#N/A"]), 'row 2: "label" is #N/A'),
        ("a.csv", "doc,text,other\n1,a,#N/A\n1,#NAME?,", 'line 3: "text" is #NAME'),
        ("a.pdf", "%PDF-1.4", "is a PDF document"),
    ],
)
def test_an_error_names_the_place_and_the_cause(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_a_cell_keeps_its_spaces_and_line_breaks_however_long(read):
    text = "a\r\n" * 100_000
    assert [row["text"] for row in read("a.csv", f'doc,text\n1,"{text}"\n1, b \n')] == [text, " b "]


def test_quotation_marks_in_unquoted_tsv_are_text(read):
    rows = read("a.tsv", 'doc\ttext\n1\t"It began.\n1\tIt ended."\n')
    assert [row["text"] for row in rows] == ['"It began.', 'It ended."']


def test_columns_stand_in_for_a_missing_header():
    file = records_from_bytes(b"Late, too\tFacts\nDenied\tRuling\n", "a.txt", ["text"], columns=["text", "label"])
    assert file.records == [{"text": "Late, too", "label": "Facts"}, {"text": "Denied", "label": "Ruling"}]


def test_an_object_of_records_gives_each_its_key_as_id():
    file = records_from_bytes(b'{"a": {"text": "One."}, "b": {"text": "Two."}}', "a.json", ["text"])
    assert file.records == [{"id": "a", "text": "One."}, {"id": "b", "text": "Two."}]


def test_excel_values_are_text_as_shown(read):
    book = workbook(["doc", "text"], [7, datetime(2020, 1, 2)], [1302554.0, "a_x000D_\nb"])
    book.active["A2"].number_format = "000"
    assert read("a.xlsx", book) == [
        {"doc": "007", "text": "2020-01-02"},
        {"doc": "1302554", "text": "a\r\nb"},
    ]


def old_workbook(*rows):
    """Beside a hidden sheet with the same columns. A cell is a value, or a value and its number format."""
    book = xlwt.Workbook()
    sheet, hidden = book.add_sheet("2020"), book.add_sheet("Old")
    hidden.visibility = 1
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            value, form = cell if isinstance(cell, tuple) else (cell, "General")
            for one in (sheet, hidden) if value is not None else ():
                one.write(number, column, value, xlwt.easyxf(num_format_str=form))
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize("name", ["a.xls", "a.xlsx", "upload"])
def test_old_excel_values_are_text_as_shown(read, name):
    rows = [[(7, "000"), (datetime(2020, 1, 2), "d/m/yy"), True], [1302554, "驳回。\n😀"], [1.5, (time(9, 30), "h:mm")]]
    content = old_workbook(["Title"], [], *([None, *row] for row in (["Doc", "Text", "Label"], *rows)))
    assert read(name, content) == [
        {"doc": "007", "text": "2020-01-02", "label": "TRUE"},
        {"doc": "1302554", "text": "驳回。\n😀", "label": None},
        {"doc": "1.5", "text": "09:30:00", "label": None},
    ]


def test_an_old_workbook_with_a_password_is_named(read):
    # The record that follows the first one becomes FILEPASS.
    content = old_workbook(["doc", "text"]).replace(b"\xe1\x00\x02\x00", b"\x2f\x00\x02\x00", 1)
    with pytest.raises(InputError, match=r"a\.xls has a password"):
        read("a.xls", content)


def test_an_old_workbook_whose_sectors_loop_is_refused(read, monkeypatch):
    monkeypatch.setattr(isolation, "MAX_CHILD_SECONDS", 2)
    content = bytearray(old_workbook(["doc", "text"]))
    # The workbook becomes a short stream, and its first sector a table in which short sector 0 follows itself.
    struct.pack_into("<ii", content, 60, 0, 1)
    struct.pack_into("<i", content, 512, 0)
    struct.pack_into("<i", content, 512 * (1 + struct.unpack_from("<i", content, 76)[0]), -2)
    struct.pack_into("<ii", content, content.index("Workbook".encode("utf-16-le")) + 116, 0, 100)
    with pytest.raises(InputError, match="than the limit"):
        read("a.xls", bytes(content))


def test_the_sheet_with_the_columns_is_read_and_two_are_refused(read):
    book = workbook(["Notes"])
    for row in (["doc", "text"], ["1", "a"]):
        (book["2020"] if "2020" in book else book.create_sheet("2020")).append(row)
    assert read("a.xlsx", book) == [{"doc": "1", "text": "a"}]
    book.create_sheet("2021").append(["doc", "text"])
    with pytest.raises(InputError, match='several sheets: "2020", "2021"'):
        read("a.xlsx", book)


def test_a_dash_reads_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"doc;text\n1;a\n")))
    assert read_records("-", ["doc", "text"]) == [{"doc": "1", "text": "a"}]


def test_a_label_typed_in_several_ways_is_one_label(tmp_path):
    typed = ["legal rule", "Legal Rule", "Legal\xa0Rule", "Ｌｅｇａｌ Rule", "Legal Rule", "Legal Rule.", "-1", "1"]
    (tmp_path / "a.csv").write_bytes("".join(["doc,text,label\n", *(f"1,a,{one}\n" for one in typed)]).encode())
    assert read_corpus(tmp_path / "a.csv").corpus.labels == ["Legal Rule"] * 6 + ["-1", "1"]


def test_a_number_that_cannot_be_read_is_quoted(tmp_path):
    (tmp_path / "a.csv").write_text("id;facts;draft;position\n1;a;b;1,200")
    with pytest.raises(InputError, match="line 2: \"position\" is not usable as '1,200'"):
        read_drafts(tmp_path / "a.csv")


def test_a_corpus_groups_scattered_rows_and_remembers_their_order(tmp_path):
    rows = [
        {"doc": 1, "text": "One\u2028line.", "label": 0, "caseID": "x"},
        {"doc": "b", "text": "", "label": " Rule "},
        {"doc": "1", "text": "Two.", "label": float("nan")},
    ]
    (tmp_path / "a.jsonl").write_bytes("\n".join(json.dumps(row, ensure_ascii=False) for row in rows).encode())
    file = read_corpus(tmp_path / "a.jsonl")
    assert [(document.key, document.sentences) for document in file.corpus.documents] == [
        ("1", ["One\u2028line.", "Two."]),
        ("b", [""]),
    ]
    assert (file.corpus.labels, file.order) == (["0", None, "Rule"], [0, 2, 1])
    assert file.records[0] == rows[0]
