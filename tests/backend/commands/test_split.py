import json

import pytest
from click.testing import CliRunner

from glossator.commands import main


def run(*arguments, **options):
    result = CliRunner().invoke(main, list(map(str, arguments)), **options)
    return result, [json.loads(line) for line in result.stdout.splitlines()]


def test_offsets_index_each_file_with_its_line_endings_kept(tmp_path):
    first, empty, second = (tmp_path / name for name in ("b.txt", "empty.txt", "a.txt"))
    first.write_bytes("ORDER\r\n\r\nSee § 5. It fails.\r\n".encode())
    empty.write_bytes(b" \n")
    second.write_bytes("驳回。".encode())
    result, records = run("split", first, empty, second)
    assert result.exit_code == 0
    assert records == [
        {"doc": str(first), "start": 0, "end": 5, "text": "ORDER"},
        {"doc": str(first), "start": 9, "end": 17, "text": "See § 5."},
        {"doc": str(first), "start": 18, "end": 27, "text": "It fails."},
        {"doc": str(second), "start": 0, "end": 3, "text": "驳回。"},
    ]


def test_a_dash_splits_standard_input():
    _, records = run("split", "-", input="It fails. We affirm.")
    assert [(record["doc"], record["text"]) for record in records] == [
        ("-", "It fails."),
        ("-", "We affirm."),
    ]


def test_a_missing_file_is_named_before_anything_is_printed(tmp_path):
    (tmp_path / "a.txt").write_text("It fails.")
    result, records = run("split", tmp_path / "a.txt", tmp_path / "gone.txt")
    assert (result.exit_code, records) == (2, [])
    assert "gone.txt" in result.stderr


def marked(*spans):
    annotations = [{"start": start, "end": end} for start, end in spans]
    return json.dumps({"one": {"text": "ORDER\nIt fails. We affirm. ", "annotations": annotations}})


def test_evaluation_scores_trimmed_spans_beside_the_baselines():
    _, records = run("evaluate", "boundaries", "-", input=marked((0, 15), (15, 27)))
    assert [record["splitter"] for record in records] == ["glossator", "sentencex", "nupunkt"]
    # We find three sentences, of which only the last is one of the two marked.
    assert [records[0][figure] for figure in ("precision", "recall", "f1")] == [0.3333, 0.5, 0.4]
    assert records[2]["f1"] == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "Invalid JSON"),
        ('{"one": {"text": "It fails."}}', "one, annotations: Field required"),
        (marked((20, 99)), "from 20 to 99 does not lie in the text"),
        (marked(), "marks no sentences"),
    ],
)
def test_evaluation_names_what_is_wrong_with_a_file(content, cause):
    result, _ = run("evaluate", "boundaries", "-", input=content)
    assert result.exit_code == 1
    assert cause in result.stderr
