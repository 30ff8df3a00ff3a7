import json

import pytest

from glossator.studio.client import Person
from glossator.studio.layout import read_layout
from glossator.transfer.choices import Choices, Report
from glossator.transfer.fitting import Fitter
from glossator.transfer.placing import Finder
from glossator.transfer.sources import Source, read_source
from glossator_models.errors import InputError
from tests.payloads import CONFIG

PEOPLE = [Person(1, "Manager", "manager@example.com"), Person(2, "Clerk", "clerk@example.com")]


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (path := tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
        layout, choices = read_layout(CONFIG), Choices(**options)
        fitter = Fitter(layout, PEOPLE, PEOPLE[0], choices)
        return [fitter.fit(item.read())[0] for item in read_source(Source(path, "a"), layout, choices, Report())]

    return read


def labels(dossier):
    return [(dossier.text[one.start : one.end], one.label) for one in dossier.labels]


def test_repeated_sentences_are_placed_in_turn_even_out_of_order():
    finder = Finder("No.\nIt is\r\n late. No. R&D.")
    quotes = ["It is late.", "No.", "No.", "R&amp;D.", "Absent."]
    assert [finder.place(None, None, quote) for quote in quotes] == [(4, 17), (18, 21), (0, 3), (22, 26), None]


def test_offsets_yield_to_the_quoted_words():
    finder = Finder("😀 No. 😀 No.")
    assert [finder.place(10, 13, "No."), finder.place(2, 5, ""), finder.place(9, 99, "")] == [(8, 11), (2, 5), None]


def test_a_table_without_a_header_is_one_document(read):
    (dossier,) = read("a.txt", "Seen, twice\tevidence\nDenied\tFinding\n", columns=["text", "label"])
    assert (dossier.title, dossier.text, len(dossier.annotations)) == ("a", "Seen, twice\n\nDenied", 1)
    assert labels(dossier) == [("Seen, twice", "Evidence"), ("Denied", "Finding")]


def test_the_projects_own_name_for_the_text_is_found(read):
    (dossier,) = read("a.csv", "Name,Decision,Judge\nOne,Denied.,Judge A\n")
    assert (dossier.title, dossier.text, dossier.data["judge"]) == ("One", "Denied.", "Judge A")


def test_text_that_a_database_saved_as_xls_is_a_table(read):
    assert [one.text for one in read("a.xls", "title\ttext\nOne\tDenied.\nTwo\tGranted.\n")] == ["Denied.", "Granted."]


def test_what_the_label_command_guessed_is_not_taken_for_a_label(read):
    rows = [{"doc": 1, "text": "Seen.", "label": "Evidence"}, {"doc": 1, "text": "No.", "label": "Rule", "score": 0.9}]
    (dossier,) = read("a.json", rows)
    assert (labels(dossier), dossier.annotations) == ([("Seen.", "Evidence")], [])


def test_each_author_gets_an_annotation(read):
    spans = [{"start": 0, "end": 3, "label": "Rule", "by": by} for by in ("Clerk", "MANAGER@example.com")]
    (dossier,) = read("a.json", {"text": "No.", "spans": spans}, fields={"author": "by"})
    assert [(one.id, one.author) for one in dossier.annotations] == [(0, 2), (1, 1)]
    assert [one.annotation for one in dossier.labels] == [0, 1]


def test_labels_can_be_left_out_or_kept_unfinished(read):
    record = {"text": "No. Yes.", "spans": [[0, 3, "Rule"], [4, 8, "Other"]]}
    assert read("a.json", record, labels=False)[0].labels == []
    (dossier,) = read("a.json", record, renamed={"Other": ""}, unfinished=True)
    assert (labels(dossier), dossier.annotations) == ([("No.", "Rule")], [])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", " \n", "it has no text"),
        ("a.jsonl", "", "is empty"),
        ("a.csv", "a,b\n1,2", "no column .* --field text=NAME"),
        ("a.json", {"body": "No."}, 'no "text", only "body". Name the field with --field text=NAME'),
        ("a.json", {"text": "No.", "spans": [[5, 9, "Rule"]]}, "none of its labels fits"),
        ("a.json", {"text": "No.", "spans": [["x", 2, "Rule"]]}, '"start" is not usable'),
        ("a.json", {"text": "No.", "spans": [[0, 2]]}, r"\[start, end, label\]"),
        ("a.json", {"glossator": 2}, "later version"),
        ("a.json", {"glossator": 1, "title": "a", "text": "No.", "spans": [{}]}, '"spans.0.label" is not usable'),
        ("a.json", [{"data": {"text": "No."}, "annotations": [1]}], '"annotations.0" is not usable'),
    ],
)
def test_a_fault_is_named(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_a_fault_that_many_files_share_is_told_once():
    report = Report(failures=["a.json: no label.", "b.pdf is a scan.", "c\x1b.json: no label."])
    assert report.text("P").splitlines()[2:] == [
        "Not imported (3):",
        "  Each of these 2: no label.",
        "    a.json",
        "    c?.json",
        "  b.pdf is a scan.",
    ]


def test_a_span_is_carried_to_a_copy_with_other_spacing():
    old, new = Finder(" No.\r\n\r\nNo.  It is late. "), Finder("No.\nNo. It is\nlate.")
    assert [old.carry(span, new) for span in [(0, 4), (6, 13), (14, 25), (4, 8)]] == [(0, 3), (4, 7), (9, 19), None]
