import json

import pytest
from click.testing import CliRunner

from glossator.commands import main

# The documents' rows are interleaved, so input order is not document order.
ROWS = [
    {"doc": "a", "text": "The tenant stopped paying rent in March.", "label": "fact"},
    {"doc": "b", "text": "The appeal is dismissed.", "label": "order"},
    {"doc": "a", "text": "The appeal is dismissed."},
    {"doc": "b", "text": "From June the lessee made no further payments.", "label": "fact"},
    {"doc": "a", "text": "Costs are awarded to the respondent.", "label": "order"},
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    options = ["--data-dir", str(tmp_path_factory.mktemp("data"))]

    def invoke(*arguments, rows=ROWS):
        corpus = "".join(json.dumps(row) + "\n" for row in rows)
        result = CliRunner().invoke(main, [*map(str, arguments), "-", *options], input=corpus)
        return result, [json.loads(line) for line in result.stdout.splitlines()]

    return invoke


def neighbours(record):
    return [neighbour["row"] for neighbour in record["neighbours"]]


def test_every_row_gets_its_neighbours_in_input_order(run):
    _, records = run("similar", "--all")
    assert [neighbours(record)[0] for record in records[:4]] == [3, 2, 1, 0]
    assert records[1]["neighbours"][0] == {"row": 2, "score": 1}
    assert sorted(neighbours(records[4])) == [0, 1, 2, 3]


def test_other_docs_leaves_out_the_own_document(run):
    _, records = run("similar", "--all", "--other-docs", "--top", 3)
    assert [sorted(neighbours(record)) for record in records[:2]] == [[1, 3], [0, 2, 4]]


def test_a_query_prints_the_best_rows(run):
    _, [record] = run("similar", "--query", "Who pays the legal costs?", "--top", 1)
    assert 0 < record.pop("score") < 1
    assert record == {**ROWS[4], "row": 4}


@pytest.mark.parametrize("arguments", [[], ["--all", "--query", "rent"], ["--query", " "]])
def test_one_of_query_and_all_is_needed(run, arguments):
    result, _ = run("similar", *arguments)
    assert result.exit_code == 2
    assert "--query" in result.stderr.splitlines()[-1]


def test_evaluate_scores_each_method_and_draws_the_plot(run, tmp_path):
    result, records = run("evaluate", "similar", "--plot", tmp_path / "plot.png")
    assert result.exit_code == 0
    ours = {record["setting"]: record for record in records if record["method"] == "glossator"}
    assert {"random", "tf-idf"} < {record["method"] for record in records}
    assert (ours["other-documents"]["precision_at_20"], ours["other-documents"]["queries"]) == (0.5, 4)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
