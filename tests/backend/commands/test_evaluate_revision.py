import json

from click.testing import CliRunner

from glossator.commands import main
from tests.loans import Loan


def test_it_prints_a_line_per_setting_and_system(tmp_path):
    for name, numbers in {"training": range(6), "test": (20, 21)}.items():
        (tmp_path / f"{name}.jsonl").write_text("\n".join(json.dumps(Loan(n).record) for n in numbers))
    arguments = ["evaluate", "revision", str(tmp_path / "training.jsonl"), str(tmp_path / "test.jsonl")]
    options = ["--no-bertscore", "--system", "consensus", "--system", "default"]
    result = CliRunner().invoke(main, [*arguments, *options], catch_exceptions=False)
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(row["setting"], row["system"], row["cases"], row.get("foreign")) for row in rows] == [
        ("SSwP", "consensus", 0, None),
        ("SSwP", "default", 0, None),
        ("LSwP", "consensus", 2, 100),
        ("LSwP", "default", 2, 0),
        ("LSw/oP", "consensus", 2, 100),
        ("LSw/oP", "default", 2, 0),
    ]
