import json
import subprocess
import sys
from pathlib import Path

BENCHMARK = Path(__file__).parents[1] / "scripts" / "benchmark"
SENTENCES = {
    "Evidence": "The witness said that parcel {} was delivered late in the evening.",
    "Rule": "A carrier is liable for loss under clause {} of the standard terms.",
}


def test_the_benchmark_measures_a_tiny_project_through_a_real_server(tmp_path):
    corpus = tmp_path / "corpus.jsonl"
    rows = [
        {"doc": number // 5, "text": text.format(number), "label": label}
        for number in range(20)
        for label, text in SENTENCES.items()
    ]
    corpus.write_text("\n".join(map(json.dumps, rows)))
    options = "--sentences 60 --task-length 10 --labelled 50 --runs 1 --no-baselines --only lateral --only search"

    ended = subprocess.run([sys.executable, BENCHMARK, corpus, *options.split()], capture_output=True, text=True)

    assert ended.returncode == 0, ended.stderr
    assert "## The pages: 60 sentences in 6 tasks, 50% labelled" in ended.stdout
    assert "| Similar sentences, unlabelled only | " in ended.stdout
    assert ended.stdout.count("| 1.000 of its top 20; P@20 +0.000 |") >= 3
