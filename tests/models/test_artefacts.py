import numpy as np
import pytest

from glossator_models.artefacts import has_artefact, load_array, load_artefact, save_arrays, save_artefact
from glossator_models.errors import DamagedArtefactError


def save(folder, value, version=1):
    with save_artefact(folder, version, {"value": value}) as part:
        save_arrays(part, {"weights": np.full(3, value)})


def read(part, metadata):
    return metadata["value"], load_array(part, "weights").tolist()


def test_a_save_replaces_the_last_one_and_leaves_other_files_alone(tmp_path):
    (tmp_path / "checkpoint").mkdir()
    assert not has_artefact(tmp_path)
    save(tmp_path, 1)
    save(tmp_path, 2)
    assert load_artefact(tmp_path, 1, read) == (2, [2, 2, 2])
    assert len(list(tmp_path.rglob("weights.npy"))) == 1
    assert (tmp_path / "checkpoint").is_dir()


def test_a_failed_save_leaves_the_last_one(tmp_path):
    save(tmp_path, 1)
    with pytest.raises(ZeroDivisionError), save_artefact(tmp_path, 1, {"value": 2}) as part:
        save_arrays(part, {"weights": np.zeros(3)})
        raise ZeroDivisionError
    assert load_artefact(tmp_path, 1, read) == (1, [1, 1, 1])
    assert len(list(tmp_path.rglob("weights.npy"))) == 1


def test_a_reader_overtaken_by_a_writer_gets_the_new_artefact_whole(tmp_path):
    def overtaken(part, metadata):
        if metadata["value"] == 1:
            save(tmp_path, 2)
        return read(part, metadata)

    save(tmp_path, 1)
    assert load_artefact(tmp_path, 1, overtaken) == (2, [2, 2, 2])


def test_another_format_is_refused_by_number(tmp_path):
    save(tmp_path, 1, version=7)
    with pytest.raises(DamagedArtefactError, match="format 7, but this release reads format 1"):
        load_artefact(tmp_path, 1, read)


def test_a_pickle_is_never_loaded(tmp_path):
    save(tmp_path, 1)
    np.save(next(tmp_path.rglob("weights.npy")), np.array([{}]), allow_pickle=True)
    with pytest.raises(DamagedArtefactError):
        load_artefact(tmp_path, 1, read)
