import json

import pytest
from click.testing import CliRunner

from glossator.commands import main
from tests.fakes import HashingEncoder

RULE = "A landlord must return every deposit within thirty days"
DAMP = "The inspector found damp and mould on the north wall of flat {}"


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    monkeypatch.setattr("glossator.commands.evaluate.effort.corpus_encoder", lambda *_: HashingEncoder())

    def run(rows, *options):
        corpus = tmp_path / "corpus.jsonl"
        corpus.write_text("\n".join(json.dumps(dict(zip(("doc", "text", "label"), row, strict=True))) for row in rows))
        return CliRunner().invoke(main, ["evaluate", "effort", str(corpus), *options], catch_exceptions=False)

    return run


def test_each_method_is_charged_for_what_it_reads_and_does(evaluate):
    rows = []
    for doc in range(6):
        rows += [(doc, RULE, "Finding" if doc == 5 else "Rule"), (doc, DAMP.format("abcdef"[doc] * 3), "Evidence")]
    hourly = {"word": 360, "label": 3600, "click": 0, "row": 1800, "skip": 0, "task": 0}
    result = evaluate(rows, *(part for name, cost in hourly.items() for part in ("--cost", name, str(cost))))
    by_hand, suggested, lateral = map(json.loads, result.stdout.splitlines())

    reading = 6 * (9 + 13) / 10
    assert (by_hand["method"], by_hand["hours"], by_hand["wrong_labels"]) == ("by hand", reading + 12, 0)
    assert by_hand["hours_to"]["50%"] == by_hand["hours"] / 2
    # The first document opens blank, and the last one has a rule that is not one.
    assert reading + 3 <= suggested["hours"] < by_hand["hours"]
    # The rule is read once, so its odd copy gets the label of the others.
    assert (lateral["hours"], lateral["wrong_labels"]) == (pytest.approx((9 + 6 * 13) / 10 + 7 / 2), 1)
    assert lateral["review"] == {
        "tasks": 2,
        "sentences_labelled": 12,
        "rows": 5,
        "rows_right": 1.0,
        "rows_ticked": 5,
        "ticks_right": 1.0,
        "proposals_right": None,
    }


def test_a_corpus_without_two_labels_is_refused(evaluate):
    result = evaluate([(1, RULE, "Rule"), (2, RULE, None)])
    assert result.exit_code == 1
    assert 'at least two different "label"s' in result.stderr
