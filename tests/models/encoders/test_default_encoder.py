import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from glossator_models.encoders import default_encoder, load_encoder, sentence
from glossator_models.encoders.exported import thread_count
from glossator_models.encoders.hub import model_files
from glossator_models.encoders.loading import PROBES, Precision, deviation, recorded_probes
from glossator_models.revision import bertscore

SENTENCES = [
    "The appeal is dismissed.",
    "We dismiss the appeal.",
    "An X-ray showed arthritis of the left knee.",
    "Imaging of the knee revealed degenerative changes.",
    "",
    "The lease ends in March. " * 200,
]
ENCODE = """
import json, sys
from pathlib import Path
from glossator_models.encoders import load_encoder
vector = load_encoder(sys.argv[1], Path(sys.argv[2])).encode(["The appeal is dismissed."])[0]
print(json.dumps([vector.tolist(), [name for name in ("torch", "transformers") if name in sys.modules]]))
"""


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return load_encoder(default_encoder("en"), tmp_path_factory.mktemp("cache"))


@pytest.fixture
def broken_hub():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            self.send_error(503)

        do_HEAD = do_GET

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.requests = []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def start_encoding(name, cache, hub):
    environment = {**os.environ, "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_OFFLINE": "0"}
    command = [sys.executable, "-c", ENCODE, name, str(cache)]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_the_default_is_the_sixth_layer_of_e5_with_its_prompt(encoder):
    from sentence_transformers import SentenceTransformer

    stock = SentenceTransformer(str(model_files("intfloat/e5-small-v2")), device="cpu")
    layers = stock[0].auto_model.encoder
    layers.layer = layers.layer[:6]
    expected = stock.encode(["query: " + text for text in [*SENTENCES, *PROBES]], normalize_embeddings=True)
    assert deviation(encoder.encode(SENTENCES), expected[: len(SENTENCES)]) < Precision.CLOSE.value
    assert deviation(expected[len(SENTENCES) :], recorded_probes()[encoder.name]) < 0.001


def test_every_model_that_glossator_picks_has_recorded_probes():
    recorded = recorded_probes()
    assert set(recorded) == {sentence.ENGLISH, sentence.MULTILINGUAL, *bertscore.MODELS.values()}
    assert {len(rows) for rows in recorded.values()} == {len(PROBES)}


def test_paraphrases_are_each_others_nearest(encoder):
    vectors = encoder.encode(SENTENCES[:4])
    assert (vectors @ vectors.T - np.eye(4)).argmax(axis=1).tolist() == [1, 0, 3, 2]


def test_a_vector_is_the_same_alone_in_company_and_from_any_thread(encoder):
    together = encoder.encode(SENTENCES * 2)
    with ThreadPoolExecutor(4) as pool:
        alone = np.concatenate(list(pool.map(lambda text: encoder.encode([text]), SENTENCES)))
    assert np.array_equal(together, np.concatenate([alone, alone]))
    assert together.dtype == np.float32
    assert np.allclose(np.linalg.norm(together, axis=1), 1)


def test_no_sentences_and_half_a_surrogate_pair_are_encodable(encoder):
    assert encoder.encode([]).shape == (0, 384)
    assert np.array_equal(encoder.encode(["Costs \ud83d"]), encoder.encode(["Costs ?"]))


def test_first_runs_at_once_share_one_export_without_torch_or_the_hub(encoder, tmp_path, broken_hub):
    processes = [start_encoding(encoder.name, tmp_path, broken_hub) for _ in range(2)]
    for process in processes:
        vector, heavy_imports = json.loads(process.communicate(timeout=120)[0])
        assert vector == encoder.encode(SENTENCES[:1])[0].tolist()
        assert heavy_imports == []
    assert len(list(tmp_path.rglob("graph.onnx"))) == 1
    assert broken_hub.requests == []


def test_a_failing_hub_is_asked_once_and_the_error_names_the_fix(tmp_path, broken_hub):
    errors = start_encoding("court/absent", tmp_path, broken_hub).communicate(timeout=120)[1]
    assert "ModelUnavailableError: The model court/absent is not on this machine" in errors
    assert "hf download court/absent" in errors
    assert len(broken_hub.requests) == 1


def test_a_damaged_export_is_made_again(encoder, tmp_path):
    load_encoder(encoder.name, tmp_path)
    os.truncate(next(tmp_path.rglob("graph.weights")), 1000)
    assert np.array_equal(load_encoder(encoder.name, tmp_path).encode(["Costs."]), encoder.encode(["Costs."]))


@pytest.mark.parametrize(("asked", "threads"), [("1", 1), ("3,1", 3), ("64", 4), ("", 4), ("0", 4)])
def test_threads_stay_within_the_cores_and_omp_num_threads(monkeypatch, asked, threads):
    monkeypatch.setattr("joblib.cpu_count", lambda: 4)
    monkeypatch.setenv("OMP_NUM_THREADS", asked)
    assert thread_count() == threads
