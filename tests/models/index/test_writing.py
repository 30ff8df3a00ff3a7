import errno
import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from glossator_models.documents import Document, Span
from glossator_models.errors import DamagedArtefactError, InputError
from glossator_models.index import SentenceIndex, add_documents, compact, remove_documents
from glossator_models.index.segment import Segment
from tests.fakes import HashingEncoder

A = Document("a", ["The claim is granted.", "Costs follow.", "The claim is granted."], [0, 22, 40])
B = Document("b", ["Costs follow.", "A secret was kept \ud83d."], [3, 20])


def numbered(number, length=3):
    return Document(f"d{number}", [f"Point {place} of case {number}." for place in range(length)])


def contents(folder):
    index = SentenceIndex.open(folder)
    return {key: [index.text(row) for row in index.rows(key)] for key in index.keys}


def parts(folder):
    return sorted(path.name for path in folder.iterdir() if path.is_dir())


def on_disk(folder, words):
    return any(words in path.read_bytes().lower() for path in folder.rglob("*") if path.is_file())


def test_a_missing_folder_is_an_empty_index_and_is_not_created(tmp_path):
    folder = tmp_path / "index"
    index = SentenceIndex.open(folder)
    remove_documents(folder, ["a"])
    compact(folder)
    assert (index.size, index.keys, index.encoder, index.needs_compaction) == (0, [], None, False)
    assert index.nearest(np.ones((1, 64), np.float32), 2)[0].tolist() == [[-1, -1]]
    assert index.refreshed() is index
    assert not folder.exists()


def test_documents_come_back_as_they_were_added(tmp_path):
    encoder = HashingEncoder()
    for document in [Document("empty", []), A, B]:
        add_documents(tmp_path, [document], encoder)
    index = SentenceIndex.open(tmp_path)
    assert (index.keys, index.encoder) == (["empty", "a", "b"], "hashing")
    assert (index.rows("b"), len(index.rows("empty"))) == (range(3, 5), 0)
    assert (index.locate(4), index.span(3)) == (("b", 1), Span(3, 16))
    assert index.document("b").document == B
    assert index.twins(1).tolist() == [1, 3]
    assert index.vectors([3, 0]) == pytest.approx(encoder.encode(["Costs follow.", A.sentences[0]]), abs=1e-3)
    assert (index.wording([3, 0]) != index.wording([1, 2])).nnz == 0


def test_a_sentence_is_encoded_once_and_a_present_key_is_skipped(tmp_path):
    encoder = HashingEncoder()
    add_documents(tmp_path, [A], encoder)
    add_documents(tmp_path, [A, B, B], encoder)
    assert encoder.encoded == [*A.sentences[:2], B.sentences[1]]
    assert SentenceIndex.open(tmp_path).size == 5


def test_a_removed_document_leaves_search_at_once_and_the_disk_at_compaction(tmp_path):
    add_documents(tmp_path, [A, B], HashingEncoder())
    before = SentenceIndex.open(tmp_path)
    remove_documents(tmp_path, ["b", "unknown"])
    index = before.refreshed()
    assert ("b" in index, index.twins(1).tolist(), index.needs_compaction) == (False, [1], True)
    assert sorted(index.nearest(index.vectors([4]), 5)[0][0]) == [-1, -1, 0, 1, 2]
    assert on_disk(tmp_path, b"secret")
    compact(tmp_path)
    assert not on_disk(tmp_path, b"secret")
    assert contents(tmp_path) == {"a": A.sentences}
    assert before.document("b").document == B


def test_a_removed_key_can_be_added_again(tmp_path):
    add_documents(tmp_path, [A], HashingEncoder())
    remove_documents(tmp_path, ["a"])
    add_documents(tmp_path, [A], HashingEncoder())
    assert SentenceIndex.open(tmp_path).rows("a") == range(3, 6)
    compact(tmp_path)
    assert SentenceIndex.open(tmp_path).rows("a") == range(3)


def test_small_additions_merge_with_each_other_and_leave_the_big_segment_alone(tmp_path):
    add_documents(tmp_path, [numbered(0, 600)], HashingEncoder())
    [big] = parts(tmp_path)
    for number in range(1, 12):
        add_documents(tmp_path, [numbered(number)], HashingEncoder())
        compact(tmp_path)
    assert big in parts(tmp_path)
    assert len(parts(tmp_path)) <= 4
    assert contents(tmp_path)["d7"] == numbered(7).sentences


def test_changes_made_during_a_merge_survive_it(tmp_path, monkeypatch):
    for number in range(4):
        add_documents(tmp_path, [numbered(number)], HashingEncoder())
    save = Segment.save

    def interrupted(segment, part):
        monkeypatch.setattr(Segment, "save", save)
        remove_documents(tmp_path, ["d1", "d2"])
        add_documents(tmp_path, [numbered(2), numbered(9)], HashingEncoder())
        save(segment, part)

    monkeypatch.setattr(Segment, "save", interrupted)
    compact(tmp_path)
    assert sorted(SentenceIndex.open(tmp_path).keys) == ["d0", "d2", "d3", "d9"]


def test_writers_at_once_lose_nothing_and_add_nothing_twice(tmp_path):
    def write(first):
        for number in range(first, first + 8):
            add_documents(tmp_path, [numbered(number), numbered(number + 1)], HashingEncoder())
            assert contents(tmp_path)[f"d{number}"] == numbered(number).sentences
            compact(tmp_path)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(write, [0, 0, 5]))
    assert sorted(SentenceIndex.open(tmp_path).keys) == sorted(f"d{number}" for number in range(14))


def test_a_full_disk_leaves_the_old_index_whole(tmp_path, monkeypatch):
    add_documents(tmp_path, [A], HashingEncoder())

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        add_documents(tmp_path, [B], HashingEncoder())
    assert contents(tmp_path) == {"a": A.sentences}
    assert not on_disk(tmp_path, b"secret")


def add_and_die(folder):
    os.fsync = lambda descriptor: os.kill(os.getpid(), signal.SIGKILL)
    add_documents(folder, [B], HashingEncoder())


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_killed_writer_leaves_the_old_index_whole_and_its_files_are_swept(tmp_path):
    add_documents(tmp_path, [A], HashingEncoder())
    writer = multiprocessing.get_context("fork").Process(target=add_and_die, args=[tmp_path])
    writer.start()
    writer.join()
    assert writer.exitcode == -signal.SIGKILL
    assert contents(tmp_path) == {"a": A.sentences}
    assert on_disk(tmp_path, b"secret")
    compact(tmp_path)
    assert not on_disk(tmp_path, b"secret")


@pytest.mark.parametrize("pattern", ["manifest.json", "*/vectors.npy", "*/texts-bytes.npy"])
@pytest.mark.parametrize("kept", [0, -3])
def test_a_truncated_file_is_reported_as_damage(tmp_path, pattern, kept):
    add_documents(tmp_path, [A], HashingEncoder())
    [path] = tmp_path.glob(pattern)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(DamagedArtefactError, match="built again"):
        SentenceIndex.open(tmp_path)


def test_vectors_of_two_encoders_are_never_mixed(tmp_path):
    add_documents(tmp_path, [A], HashingEncoder())
    other = HashingEncoder()
    other.name = "other"
    with pytest.raises(DamagedArtefactError, match="made with hashing"):
        add_documents(tmp_path, [B], other)


def test_an_index_in_memory_refuses_a_repeated_key():
    with pytest.raises(InputError, match="2 documents have the key 'a'"):
        SentenceIndex.from_documents([A, A], HashingEncoder())
