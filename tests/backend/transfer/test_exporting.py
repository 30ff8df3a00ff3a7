import csv
import io
import json

import pytest
from click.testing import CliRunner

from glossator.commands import main
from glossator.files.corpus import read_corpus
from glossator.transfer import spreadsheet
from glossator.transfer.dossier import Dossier
from glossator_models.errors import InputError
from tests.payloads import CONFIG, Caller, span

SEEN, DENIED, RULE = "The examiner saw a scar.", "The claim is denied.", "The law requires a nexus."
TEXT = f"{SEEN} {DENIED} {RULE}"


def export(*arguments, code=0):
    result = CliRunner().invoke(main, ["export", *map(str, arguments)])
    assert result.exit_code == code, result.output
    return result


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def summary(labels):
    return [(one["text"], one["label"], one["author"], one["status"]) for one in labels]


def test_the_majority_counts_and_a_tie_is_left_out_and_listed(caller):
    (task,) = caller.add(TEXT)
    caller.annotate(task, {SEEN: "Evidence", DENIED: "Finding"}, author=1)
    caller.annotate(task, {SEEN: "Evidence", DENIED: "Rule"}, author=2)
    caller.annotate(task, {SEEN: "Rule", RULE: "Dictum"}, author=3)
    (record,) = lines(result := export())
    assert summary(record["spans"]) == [(SEEN, "Evidence", "user 1", "counts")]
    assert summary(record["set_aside"]) == [
        (SEEN, "Evidence", "user 2", "agrees"),
        (SEEN, "Rule", "user 3", "overruled"),
        (DENIED, "Finding", "user 1", "tie"),
        (DENIED, "Rule", "user 2", "tie"),
        (RULE, "Dictum", "user 3", "retired"),
    ]
    assert "Task 1, 25 to 45: a tie between Finding and Rule" in result.stderr


def test_two_phrases_of_one_sentence_both_count(caller):
    (task,) = caller.add(TEXT)
    caller.annotate(task, {"examiner": "Evidence", "scar": "Finding"})
    assert [(one["start"], one["label"]) for one in lines(export())[0]["spans"]] == [(4, "Evidence"), (19, "Finding")]


@pytest.mark.parametrize("form", ["jsonl", "csv", "label-studio", "corpus"])
def test_probes_and_our_panels_stay_out_of_every_format(client, form):
    extra = (
        '<Labels name="probe" toName="body" smartOnly="true"><Label value="Find similar"/></Labels>'
        '<TextArea name="glossator_panel" toName="body"/><TextArea name="remark" toName="body"/></View>'
    )
    caller = Caller(client, CONFIG.replace("</View>", extra))
    (task,) = caller.add(TEXT)
    box = {"to_name": "body", "type": "textarea"}
    result = [span(TEXT, SEEN, "Evidence"), span(TEXT, DENIED, "Find similar", "probe")]
    result.append({**box, "from_name": "glossator_panel", "value": {"text": ["Another document"]}})
    result.append({**box, "from_name": "remark", "value": {"text": ["Hard case"]}})
    caller.annotate(task, result)
    output = export("--format", form).stdout
    found = [word for word in ("Evidence", "Hard case", "Find similar", "Another document") if word in output]
    assert found == ["Evidence"] + ["Hard case"] * (form != "corpus")


def test_documents_come_in_the_projects_order_however_they_were_heard_of(caller):
    caller.send(caller.event("TASKS_CREATED", tasks=[caller.task(number, DENIED) for number in range(60, 0, -1)]))
    assert [record["id"] for record in lines(export())] == list(range(1, 61))


def test_an_export_without_label_studio_says_what_it_lacks(caller):
    (task,) = caller.add(TEXT)
    caller.annotate(task, {SEEN: "Evidence"})
    assert "ratings, relations, per-region answers and notes are left out" in export().stderr


def test_guesses_come_only_on_request_and_never_as_labels(caller, tmp_path):
    first, _ = caller.add(TEXT, DENIED)
    caller.annotate(first, {SEEN: "Evidence", DENIED: "Finding", RULE: "Rule"})
    assert not any("guesses" in record for record in lines(export()))
    labelled, open_ = lines(export("--guesses"))
    (guess,) = open_["guesses"]
    assert ("guesses" in labelled, open_["spans"]) == (False, [])
    assert (guess["label"], guess["origin"], guess["text"]) == ("Finding", "model", DENIED)
    assert 0 < guess["score"] <= 1
    export("--guesses", "--format", "corpus", "--out", tmp_path / "corpus.jsonl")
    file = read_corpus(tmp_path / "corpus.jsonl")
    assert (file.corpus.labels, file.records[3]["guess"]) == (["Evidence", "Finding", "Rule", None], "Finding")


def test_a_failed_export_leaves_the_last_file_in_place(client, tmp_path):
    Caller(client, "<View/>").add(TEXT)
    (path := tmp_path / "out.csv").write_text("last week")
    assert "has no labels of its own" in export("--out", path, code=1).output
    assert (path.read_text(), list(tmp_path.glob(".export*"))) == ("last week", [])


def test_csv_is_utf8_for_excel_and_holds_no_formula(caller):
    (task,) = caller.add("=1+1 是 two.")
    caller.annotate(task, {"=1+1 是 two.": "Rule"})
    content = export("--format", "csv").stdout_bytes
    assert content.startswith(b"\xef\xbb\xbfkind,")
    row = next(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert [row[name] for name in ("kind", "start", "end", "text")] == ["label", "0", "11", "'=1+1 是 two."]


@pytest.mark.parametrize(
    "text", ["=A1", "+1", "-a", "@a", " =A1", "\t=A1", "'tis", "007", "1/2", "May 2012", "1e5", "TRUE"]
)
def test_what_a_spreadsheet_would_change_is_guarded(text):
    assert spreadsheet.guarded(text) == "'" + text


@pytest.mark.parametrize("text", ["Denied.", "38 C.F.R. § 3.304", "1. 驳回上诉。", "May"])
def test_ordinary_text_is_not(text):
    assert spreadsheet.guarded(text) == text


def test_a_long_text_fits_excels_cells_survives_sorting_and_is_missed_if_cut():
    text = "😀 x" * 20_000
    rows = [
        {name: None if row.get(name) is None else str(row[name]) for name in spreadsheet.COLUMNS}
        for row in spreadsheet.to_rows(Dossier(id=1, title="a", text=text))
    ]
    assert max(len(row["text"].encode("utf-16-le")) // 2 for row in rows) <= 32_767
    assert spreadsheet.from_rows(rows[::-1])["text"] == text
    for cut in (0, 1, 3):
        with pytest.raises(InputError, match="missing or were changed"):
            spreadsheet.from_rows(rows[:cut] + rows[cut + 1 :])
