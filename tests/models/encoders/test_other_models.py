"""Models of other shapes, tiny and with random weights, against sentence-transformers itself."""

import json
import shutil

import numpy as np
import pytest

from glossator_models.encoders import load_encoder, loading
from glossator_models.encoders.exported import ExportedRuntime
from glossator_models.encoders.hub import model_files
from glossator_models.encoders.loading import Precision, deviation, load_runtime
from glossator_models.encoders.recipe import Recipe
from glossator_models.encoders.stock import StockRuntime
from glossator_models.errors import ModelUnavailableError

TEXTS = ["Costs follow the event.", "  REVERSED.", "", "Rent is due. " * 30, "See § 12(b)(6)."]
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 64}


def make_model(folder, architecture="bert", pooling="mean", dense=False, prompt=None):
    import torch
    from sentence_transformers import SentenceTransformer, models
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    torch.manual_seed(0)
    bare = folder.with_name("bare")
    config = AutoConfig.for_model(architecture, vocab_size=30522, initializer_range=0.2, **SIZES)
    AutoModel.from_config(config).save_pretrained(bare)
    AutoTokenizer.from_pretrained(model_files("intfloat/e5-small-v2")).save_pretrained(bare)
    modules = [models.Transformer(str(bare), max_seq_length=40), models.Pooling(32, pooling)]
    modules += [models.Dense(32, 16)] if dense else []
    prompts = {"prompts": {"task": prompt}, "default_prompt_name": "task"} if prompt else {}
    model = SentenceTransformer(modules=modules, device="cpu", **prompts)
    model.save(str(folder), create_model_card=False)
    return model.encode(TEXTS, normalize_embeddings=True)


@pytest.mark.parametrize(
    ("shape", "runtime"),
    [
        ({"pooling": "cls", "prompt": "Represent: "}, ExportedRuntime),
        ({"architecture": "distilbert", "dense": True}, ExportedRuntime),
        ({"architecture": "roberta"}, ExportedRuntime),
        ({"pooling": "max"}, StockRuntime),
        ({"architecture": "mpnet"}, StockRuntime),
    ],
    ids=["cls and prompt", "dense layer", "roberta", "pooling that fails the check", "other architecture"],
)
def test_a_model_gives_its_stock_vectors_on_the_fastest_runtime_that_can(tmp_path, shape, runtime):
    expected = make_model(tmp_path / "model", **shape)
    for _ in ("export", "load the export"):
        loaded = load_runtime(str(tmp_path / "model"), tmp_path / "cache", Precision.EXACT)
        assert isinstance(loaded, runtime)
        assert np.allclose(loaded.vectors(TEXTS), expected, atol=1e-4)
    assert loaded.vectors([]).shape == (0, expected.shape[1])


def test_a_model_that_int8_would_spoil_runs_in_float32(tmp_path, monkeypatch):
    expected = make_model(tmp_path / "model")
    monkeypatch.setattr("glossator_models.encoders.graph._WEIGHT_LIMIT", 1)
    loaded = load_runtime(str(tmp_path / "model"), tmp_path / "cache")
    assert isinstance(loaded, ExportedRuntime)
    assert np.allclose(loaded.vectors(TEXTS), expected, atol=1e-4)


def test_a_model_that_no_longer_matches_its_record_is_checked_against_the_stock_one(tmp_path, monkeypatch):
    expected = make_model(tmp_path / "model", pooling="max")
    name = str(tmp_path / "model")
    monkeypatch.setattr(loading, "recorded_probes", lambda: {name: np.eye(len(loading.PROBES), 8)})
    assert np.allclose(load_encoder(name, tmp_path / "cache").encode(TEXTS), expected, atol=1e-4)


def test_a_folder_whose_model_was_replaced_is_exported_again(tmp_path):
    folder = tmp_path / "model"
    for pooling in ("mean", "cls"):
        shutil.rmtree(folder, ignore_errors=True)
        expected = make_model(folder, pooling=pooling)
        assert deviation(load_encoder(str(folder), tmp_path / "cache").encode(TEXTS), expected) < 0.2


def test_unusable_models_are_refused_with_the_cause(tmp_path):
    make_model(tmp_path / "model")
    (tmp_path / "empty").mkdir()
    for name, cause in [("absent", "does not exist"), ("empty", "cannot be loaded"), ("model@3", "only 2")]:
        with pytest.raises(ModelUnavailableError, match=cause):
            load_encoder(str(tmp_path / name), tmp_path / "cache")


def test_code_that_comes_with_a_model_is_not_run(tmp_path):
    folder = tmp_path / "model"
    make_model(folder)
    (folder / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()\nclass Pooling: ...\n")
    modules = json.loads((folder / "modules.json").read_text())
    modules[1]["type"] = "custom.Pooling"
    (folder / "modules.json").write_text(json.dumps(modules))
    with pytest.raises(ModelUnavailableError):
        load_encoder(str(folder), tmp_path / "cache")
    assert not (tmp_path / "ran").exists()


def test_both_runtimes_give_the_same_token_states(tmp_path):
    make_model(tmp_path / "model", prompt="Represent: ")
    name = str(tmp_path / "model@1")
    exported = load_runtime(name, tmp_path / "cache", Precision.EXACT).tokens(TEXTS)
    assert [len(states) for states in exported[1:4]] == [4, 2, 40]
    for ours, stock in zip(exported, StockRuntime(Recipe.parse(name), "cpu").tokens(TEXTS), strict=True):
        assert np.allclose(ours, stock, atol=1e-4)
