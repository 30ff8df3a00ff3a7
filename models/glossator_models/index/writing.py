"""Changing an index on disk. Any number of processes may do so at once, and any may be killed.

The slow work (encoding, merging, growing a forest) happens outside the folder's lock. Under it, a writer
reads the layout again, allows for what others did meanwhile, and switches.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from filelock import FileLock

from glossator_models.artefacts import has_artefact, locked, new_part, seal, sweep
from glossator_models.documents import Document
from glossator_models.encoders import Encoder
from glossator_models.errors import DamagedArtefactError
from glossator_models.index.features import gather_features
from glossator_models.index.layout import MOST_ROWS, Layout
from glossator_models.index.segment import Features, Segment
from glossator_models.progress import Progress, no_progress


def add_documents(
    folder: Path,
    documents: Iterable[Document],
    encoder: Encoder,
    progress: Progress = no_progress,
    opened: Sequence[Segment] = (),
) -> None:
    """Add the documents whose keys are new, encoding only the sentences that the index lacks.

    `opened` takes a snapshot's segments, which are then not opened again.
    """
    layout = Layout(segments=opened)
    for batch in _batches({document.key: document for document in documents}.values()):
        layout = Layout.read(folder, layout.segments)
        _check_encoder(folder, layout, encoder)
        present = layout.find([document.key for document in batch])
        if not (new := [document for document in batch if document.key not in present]):
            continue
        features = partial(gather_features, known=layout.segments, encoder=encoder, progress=progress)
        with _written(folder, new, features) as segment, locked(folder):
            layout = Layout.read(folder, layout.segments)
            _check_encoder(folder, layout, encoder)
            overtaken = layout.find([document.key for document in new])
            if len(overtaken) < len(new):
                grown = Layout(encoder.name, [*layout.segments, segment], layout.removed)
                grown.without((segment, segment.document_numbers[key]) for key in overtaken).write(folder)


def remove_documents(folder: Path, keys: Iterable[str]) -> None:
    """Take documents out of every later snapshot. Their text leaves the disk at the next `compact`."""
    if has_artefact(folder):
        with locked(folder):
            layout = Layout.read(folder)
            if found := layout.find(list(keys)):
                layout.without(found.values()).write(folder)


def compact(folder: Path, progress: Progress = no_progress) -> None:
    """Merge small segments and rewrite those with removed documents, until nothing is due."""
    if not has_artefact(folder):
        return
    with FileLock(folder / "compact.lock"):
        with locked(folder):
            sweep(folder)
        layout = Layout.read(folder)
        done = 0
        while due := layout.next_merge():
            progress("Compacting the index", done, done + max(1, len(layout.removed)))
            _merge(folder, layout, due)
            layout = Layout.read(folder, layout.segments)
            done += 1
        if done:
            progress("Compacting the index", done, done)


def _merge(folder: Path, before: Layout, due: Sequence[Segment]) -> None:
    sources = [segment for segment in before.segments if segment in due]
    documents = [
        segment.document(number) for segment in sources for number in np.flatnonzero(before.kept(segment)).tolist()
    ]
    features = partial(gather_features, known=sources, encoder=None, progress=no_progress)
    with _written(folder, documents, features) as merged, locked(folder):
        now = Layout.read(folder, before.segments)
        segments = [merged if segment is sources[0] else segment for segment in now.segments]
        segments = [segment for segment in segments if segment not in sources and len(segment.keys)]
        removed_meanwhile = [
            (merged, merged.document_numbers[segment.keys[number]])
            for segment in sources
            for number in np.flatnonzero(before.kept(segment) & ~now.kept(segment)).tolist()
        ]
        Layout(now.encoder, segments, now.removed).without(removed_meanwhile).write(folder)


@contextmanager
def _written(folder: Path, documents: Sequence[Document], features: Features) -> Iterator[Segment]:
    """Yield a new segment on disk, which is deleted unless the block switches to a layout that has it."""
    segment = Segment.build(documents, features)
    with new_part(folder) as part:
        segment.save(part)
        seal(part)
        segment = Segment.load(part)
        yield segment


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    rows = 0
    for document in documents:
        if batch and rows + len(document.sentences) > MOST_ROWS:
            yield batch
            batch, rows = [], 0
        batch.append(document)
        rows += len(document.sentences)
    if batch:
        yield batch


def _check_encoder(folder: Path, layout: Layout, encoder: Encoder) -> None:
    if layout.segments and layout.encoder != encoder.name:
        raise DamagedArtefactError(
            f"{folder} was made with {layout.encoder}, and has to be built again for {encoder.name}."
        )
