import json

import pytest
from click.testing import CliRunner

from glossator.commands import main
from tests.fakes import HashingEncoder
from tests.rulings import rulings


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr("glossator_models.encoders.cached_encoder", lambda *_: HashingEncoder())

    def run(command, records, *options):
        path = tmp_path / "corpus.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        result = CliRunner().invoke(main, [*command.split(), str(path), "--encoder", "hashing", *options])
        return [json.loads(line) for line in result.stdout.splitlines()], result

    return run


def corpus(count):
    return [
        {"doc": doc, "text": text, "label": label} for doc, rows in enumerate(rulings(count)) for text, label in rows
    ]


def test_rows_come_back_in_input_order_with_missing_labels_filled(run):
    truth = sorted(({**record, "page": 7} for record in corpus(8)), key=lambda record: record["text"][::-1])
    printed, _ = run("label", [record if record["doc"] < 6 else {**record, "label": None} for record in truth])
    scores = [record.pop("score") for record in printed if record["doc"] >= 6]
    assert printed == truth
    assert all(0.5 < score <= 1 for score in scores)


def test_a_corpus_without_labels_is_refused(run):
    printed, result = run("label", [{"doc": 1, "text": "The appeal is allowed."}])
    assert (printed, result.exit_code) == ([], 1)
    assert "No sentence has a label" in result.stderr


def test_evaluate_labels_prints_each_method_and_the_simulation_and_draws_them(run, tmp_path):
    printed, _ = run("evaluate labels", corpus(5), "--documents", "1", "--documents", "9", "--plot", tmp_path / "a.svg")
    methods = ["glossator", "stock backend", "neighbour vote"]
    curve, rounds = printed[:6], printed[6:]
    assert [(line["training_documents"], line["method"]) for line in curve] == [(n, m) for n in (1, 4) for m in methods]
    assert {line["sentences"] for line in curve} == {60}
    assert curve[0]["macro_f1"] < curve[3]["macro_f1"] > 0.9
    assert [(line["documents"], line["random_sentences"]) for line in rounds] == [(2, 24), (3, 36), (4, 48)]
    # With every training document labelled, the order cannot matter.
    assert rounds[-1]["lowest_first_macro_f1"] == pytest.approx(rounds[-1]["random_macro_f1"])
    assert "lowest score first" in (tmp_path / "a.svg").read_text()


def test_evaluate_labels_keeps_the_test_documents_labels_from_every_method(run):
    records = [{**record, "label": f"only in {record['doc']}"} for record in corpus(5)]
    printed, _ = run("evaluate labels", records, "--documents", "4", "--no-ordering")
    assert [line["accuracy"] for line in printed] == [0, 0, 0]


@pytest.mark.parametrize(
    ("count", "options", "message"), [(4, [], "5 documents with labels"), (5, ["--plot", "curve.doc"], ".png")]
)
def test_evaluate_labels_says_what_it_needs(run, count, options, message):
    _, result = run("evaluate labels", corpus(count), *options)
    assert result.exit_code != 0
    assert message in result.stderr


def test_evaluate_audit_counts_the_flipped_labels_on_top(run):
    printed, _ = run("evaluate audit", corpus(25), "--top", "5")
    assert printed == [{"flipped": 9, "doubts": 9, "found": 9, "top": 5, "top_flipped": 5, "top_restored": 5}]
