import random
from dataclasses import replace

import numpy as np
import pytest
import torch
from gensim.models import KeyedVectors

from glossator_models.errors import DamagedArtefactError, InputError
from glossator_models.revision.seq2seq import FAST, PAPER, Seq2Seq, train, training
from glossator_models.revision.seq2seq.vocabulary import RESERVED, UNKNOWN

SMALL = {"hidden": 24, "embedding": 16, "attention": 12, "batch": 8, "max_target": 12, "learning_rate": 0.02}
COPYING = replace(FAST, **SMALL, epochs=6)
PLAIN = replace(PAPER, **SMALL, epochs=12)


def loan(lender, amount, padding=0):
    source = ["and"] * padding + ["the", "lender", lender, "lent", amount, "in", "cash", "."]
    return source, ["repay", amount, "to", lender, "."]


def loans(lenders, amounts):
    draw = random.Random(0)
    examples = [loan(draw.choice(lenders), draw.choice(amounts), draw.randrange(4)) for _ in range(96)]
    return [source for source, _ in examples], [target for _, target in examples]


UNIQUE = loans([f"party{n}" for n in range(9999)], [str(n) for n in range(9999)])
FEW = loans(["A", "B"], ["10", "20"])


@pytest.fixture(scope="module")
def copier():
    return train(*UNIQUE, COPYING)


@pytest.fixture(scope="module")
def plain():
    return train(*FEW, PLAIN)


def test_the_paper_preset_has_the_published_values():
    assert (PAPER.hidden, PAPER.embedding, PAPER.batch, PAPER.vocabulary) == (256, 300, 32, 10_000)
    assert (PAPER.max_source, PAPER.min_target, PAPER.max_target, PAPER.beam) == (600, 1, 100, 4)
    assert not PAPER.copy


def test_without_copying_the_output_follows_the_source(plain):
    sources, targets = zip(loan("A", "20"), loan("B", "10", 2), strict=True)
    assert [found[0].tokens for found in plain.generate(sources)] == list(targets)


def test_words_never_seen_are_copied_from_the_source(copier):
    source, target = loan("甲", "5000元")
    assert copier.generate([source])[0][0].tokens == target


def test_words_of_a_single_case_are_not_in_the_fast_vocabulary(copier):
    assert [word for word in copier.vocabulary.words if word.startswith("party") or word.isdigit()] == []


@pytest.mark.parametrize("name", ["copier", "plain"])
def test_scoring_agrees_with_beam_search(name, request):
    model = request.getfixturevalue(name)
    source = loan("A", "77")[0]
    found = model.generate([source], beam=5)[0]
    assert len({tuple(one.tokens) for one in found}) == 5
    assert model.score(source, [one.tokens for one in found]) == pytest.approx(
        [one.log_probability for one in found], abs=1e-3
    )


def test_a_source_gives_the_same_output_alone_and_in_a_batch(copier):
    sources = [loan("X", "1", 9)[0], [], loan("Y", "2")[0]]
    for source, together in zip(sources, copier.generate(sources), strict=True):
        alone = copier.generate([source])[0]
        assert [one.tokens for one in alone] == [one.tokens for one in together]
        assert alone[0].log_probability == pytest.approx(together[0].log_probability, abs=1e-3)


@pytest.mark.parametrize(("shortest", "longest"), [(8, 12), (1, 3)])
def test_outputs_keep_to_the_length_limits(plain, monkeypatch, shortest, longest):
    monkeypatch.setattr(plain, "preset", replace(PLAIN, min_target=shortest, max_target=longest))
    lengths = [len(one.tokens) for one in plain.generate([loan("A", "10")[0]])[0]]
    assert shortest <= min(lengths) <= max(lengths) <= longest


def test_three_words_are_not_repeated_unless_the_preset_allows_it(monkeypatch):
    model = train([["go"]] * 8, [["a", "b"] * 4] * 8, replace(PLAIN, epochs=30))
    assert model.generate([["go"]])[0][0].tokens[:6] == ["a", "b"] * 3
    monkeypatch.setattr(model, "preset", replace(PLAIN, repeats=False))
    for found in model.generate([["go"]])[0]:
        triples = list(zip(found.tokens, found.tokens[1:], found.tokens[2:], strict=False))
        assert len(triples) == len(set(triples))


def test_a_saved_model_answers_as_before(copier, tmp_path):
    copier.save(tmp_path)
    sources = [loan("Z", "3")[0]]
    assert Seq2Seq.load(tmp_path).generate(sources) == copier.generate(sources)


def test_truncated_weights_are_reported_as_damage(copier, tmp_path):
    copier.save(tmp_path)
    (weights,) = tmp_path.rglob("*.safetensors")
    weights.write_bytes(weights.read_bytes()[:500])
    with pytest.raises(DamagedArtefactError):
        Seq2Seq.load(tmp_path)


def test_an_interrupted_run_resumes_and_ends_with_the_same_weights(tmp_path, monkeypatch):
    preset = replace(COPYING, epochs=1)
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)

    def interrupt(stage, done, total):
        if done == 9:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(*UNIQUE, preset, tmp_path, interrupt)
    steps = []
    resumed = train(*UNIQUE, preset, tmp_path, lambda stage, done, total: steps.append(done))
    assert steps == [9, 10, 11, 12]
    torch.testing.assert_close(resumed.network.state_dict(), train(*UNIQUE, preset).network.state_dict())


def test_a_finished_run_is_reused_only_for_the_same_examples(tmp_path):
    def steps(examples):
        done = []
        train(*examples, replace(COPYING, epochs=1), tmp_path, lambda stage, step, total: done.append(step))
        return len(done) - 1

    assert [steps(FEW), steps(FEW), steps(UNIQUE)] == [12, 0, 12]
    assert len(list(tmp_path.iterdir())) == 1


def write_vectors(path, size):
    vectors = KeyedVectors(size)
    vectors.add_vectors(["lender", "repay", "other"], np.eye(size, dtype=np.float32)[[0, 0, 1]])
    vectors.save_word2vec_format(str(path), binary=path.suffix == ".bin")
    return path


@pytest.mark.parametrize("name", ["law.txt", "law.bin"])
def test_embeddings_start_from_a_file_of_word_vectors(tmp_path, name):
    model = train(*FEW, replace(PLAIN, epochs=0, min_steps=0), vectors=write_vectors(tmp_path / name, 16))
    lender, repay, cash = model.network.embedding.weight[model.read(["lender", "repay", "cash"]).ids[:3]]
    assert torch.equal(lender, repay)
    assert not torch.equal(lender, cash)


def test_word_vectors_of_another_size_are_refused(tmp_path):
    with pytest.raises(InputError, match="vectors of 5 numbers; the model needs 16"):
        train(*FEW, PLAIN, vectors=write_vectors(tmp_path / "law.txt", 5))


def test_without_copying_a_new_word_is_unknown(plain):
    source = plain.read(["new"])
    assert source.ids[0] >= RESERVED + len(plain.vocabulary.words)
    assert plain.vocabulary.target(["new"], source, copy=False)[0] == UNKNOWN


def test_one_example_is_enough_and_none_is_refused():
    assert train([["a", "b"]], [["b"] * 5], COPYING).generate([["a", "b"]])[0]
    with pytest.raises(InputError, match="no examples"):
        train([], [], COPYING)
