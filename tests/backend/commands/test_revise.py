import json
import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner

from glossator.commands import main
from tests.loans import Loan

NEW = Loan(70)
DRAFT = {"id": 7, "facts": NEW.facts, "draft": NEW.draft}


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return str(path)


def run(*arguments):
    return CliRunner().invoke(main, arguments)


def printed(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_trained_reviser_prints_one_line_per_draft_in_order(tmp_path):
    cases = write(tmp_path / "cases.jsonl", [Loan(number).record for number in range(5)])
    assert printed(run("train-reviser", cases, "--out", str(tmp_path / "model"))) == []
    drafts = [DRAFT, {**DRAFT, "id": "whole", "draft": NEW.view}, {**DRAFT, "id": "placed", "position": 0}]
    lacking, whole, placed = printed(
        run("revise", write(tmp_path / "drafts.jsonl", drafts), "--model", str(tmp_path / "model"))
    )
    start = NEW.facts.index(NEW.unpaid)
    assert (lacking["id"], lacking["sentence"], lacking["position"]) == (7, NEW.sentence, len(NEW.opening) + 1)
    assert lacking["support"] == [[start, start + len(NEW.unpaid)]]
    assert {"sentence": NEW.unpaid, "support": lacking["support"]} in lacking["alternatives"]
    assert whole["missing"] < 0.5 < lacking["missing"]
    assert whole["sentence"] and not whole["suggested"]
    assert (placed["id"], placed["position"]) == ("placed", 0)


def test_a_table_of_drafts_is_revised_without_a_model(tmp_path):
    path = tmp_path / "drafts.csv"
    path.write_text(f'ID,Facts,Draft,Position\n007,"{NEW.facts}",{NEW.draft},\nb,"{NEW.facts}",{NEW.draft},31\n')
    first, second = printed(run("revise", str(path)))
    assert (first["id"], second["position"]) == ("007", 31)
    assert first["sentence"] in NEW.facts


@pytest.mark.parametrize(
    ("change", "message"),
    [({"facts": ""}, "facts are empty"), ({"position": 999}, "outside the draft"), ({"position": "x"}, '"position"')],
)
def test_a_bad_draft_is_refused_by_its_line_before_anything_is_printed(tmp_path, change, message):
    result = run("revise", write(tmp_path / "drafts.jsonl", [DRAFT, DRAFT | change]))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "line 2" in result.stderr and message in result.stderr


def test_a_folder_without_a_reviser_names_the_command_that_makes_one(tmp_path):
    result = run("revise", write(tmp_path / "drafts.jsonl", [DRAFT]), "--model", str(tmp_path))
    assert result.exit_code == 1 and "glossator train-reviser" in result.stderr


def test_a_mask_outside_its_view_is_refused(tmp_path):
    cases = write(tmp_path / "cases.jsonl", [NEW.record | {"masked": [5, 9999]}])
    result = run("train-reviser", cases, "--out", str(tmp_path / "model"))
    assert result.exit_code == 1 and '"masked" is [5, 9999]' in result.stderr


def test_the_cases_script_makes_facts_of_evidence_and_a_view_of_reasons(tmp_path):
    labels = ["EvidenceSentence", "CitationSentence", "ReasoningSentence", "EvidenceSentence", "FindingSentence"]
    rows = [{"doc": doc, "text": f"{doc}{n}.", "label": label} for doc in "AB" for n, label in enumerate(labels)]
    script = runpy.run_path(str(Path(__file__).parents[3] / "scripts" / "bva_cases.py"))["main"]
    result = CliRunner().invoke(script, [write(tmp_path / "corpus.jsonl", rows), "--part", "test"])
    assert printed(result) == [{"id": "B", "facts": "B0. B3.", "view": "B2. B4."}]
