import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from glossator_models.encoders import cached_encoder, caching
from tests.fakes import HashingEncoder

TEXTS = ["The secret ruling.", "Costs follow.", "驳回。"]


@pytest.fixture
def model(monkeypatch):
    model = HashingEncoder()
    model.loads = []
    monkeypatch.setattr(caching, "load_encoder", lambda name, cache: model.loads.append(name) or model)
    return model


def expected(texts):
    return HashingEncoder().encode(texts)


def test_only_new_sentences_are_encoded_and_rows_keep_their_order(model, tmp_path):
    cached_encoder("a/model", tmp_path).encode(TEXTS[:2])
    texts = [TEXTS[2], TEXTS[1], TEXTS[2], TEXTS[0]]
    assert np.array_equal(cached_encoder("a/model", tmp_path).encode(texts), expected(texts))
    assert model.encoded == TEXTS


def test_the_model_is_loaded_only_on_a_miss_and_models_do_not_share_vectors(model, tmp_path):
    for name in ("a/model", "a/model", "b/model", "a/model@2"):
        cached_encoder(name, tmp_path).encode(TEXTS)
    assert model.loads == ["a/model", "b/model", "a/model@2"]


def test_the_cache_holds_no_text(model, tmp_path):
    cached_encoder("a/model", tmp_path).encode(TEXTS)
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert len(stored) == len(TEXTS) * (64 * 4 + caching.DIGEST_BYTES)
    assert b"secret" not in stored


@pytest.mark.parametrize("damage", ["short digests", "short vectors", "zeroed vectors"])
def test_a_half_written_row_is_encoded_again(model, tmp_path, damage):
    cached_encoder("a/model", tmp_path).encode(TEXTS)
    path = next(tmp_path.rglob("digests" if damage == "short digests" else "vectors-*"))
    size = path.stat().st_size
    os.truncate(path, size - (200 if damage == "zeroed vectors" else 5))
    if damage == "zeroed vectors":
        os.truncate(path, size)
    texts = ["A new one.", *TEXTS]
    for _ in range(2):
        assert np.array_equal(cached_encoder("a/model", tmp_path).encode(texts), expected(texts))
    assert model.encoded == [*TEXTS, "A new one.", TEXTS[2]]


def test_an_interrupted_run_keeps_its_finished_chunks(model, tmp_path, monkeypatch):
    def interrupt(stage, done, total):
        if (done, total) == (2, 3):
            raise KeyboardInterrupt

    monkeypatch.setattr(caching, "CHUNK", 2)
    with pytest.raises(KeyboardInterrupt):
        cached_encoder("a/model", tmp_path, interrupt).encode(TEXTS)
    assert np.array_equal(cached_encoder("a/model", tmp_path).encode(TEXTS), expected(TEXTS))
    assert model.encoded == TEXTS


def test_writers_at_once_leave_every_vector_with_its_sentence(model, tmp_path, monkeypatch):
    monkeypatch.setattr(caching, "CHUNK", 3)
    texts = [f"sentence {number}" for number in range(60)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda start: cached_encoder("a/model", tmp_path).encode(texts[start::3]), range(4)))
    model.encoded.clear()
    assert np.array_equal(cached_encoder("a/model", tmp_path).encode(texts), expected(texts))
    assert model.encoded == []
