"""Files of texts with marked sentences: `{id: {"text", "annotations": [{"start", "end"}]}}`."""

from pathlib import Path

from pydantic import BaseModel, StrictInt, TypeAdapter, ValidationError

from glossator.files.decoding import decode
from glossator.files.limits import MAX_DOCUMENT_BYTES, read_bytes, source_name
from glossator_models.documents import Span
from glossator_models.errors import InputError
from glossator_models.evaluation.boundaries import MarkedText

_SHAPE = '{id: {"text": ..., "annotations": [{"start": ..., "end": ...}]}}'


class _Sentence(BaseModel):
    start: StrictInt
    end: StrictInt


class _Document(BaseModel):
    text: str
    annotations: list[_Sentence]


def read_marked_texts(path: Path) -> list[MarkedText]:
    name = source_name(path)
    content = decode(read_bytes(path, MAX_DOCUMENT_BYTES), name)
    try:
        documents = TypeAdapter(dict[str, _Document]).validate_json(content)
    except ValidationError as error:
        first = error.errors()[0]
        place = ", ".join([name, *map(str, first["loc"])])
        raise InputError(f"{place}: {first['msg']}. Give JSON of the form {_SHAPE}.") from None
    texts = []
    for key, document in documents.items():
        spans = [Span(sentence.start, sentence.end) for sentence in document.annotations]
        for start, end in spans:
            if not 0 <= start <= end <= len(document.text):
                raise InputError(
                    f"{name}, {key}: the sentence from {start} to {end} does not lie in the text, "
                    f"which has {len(document.text):,} code points."
                )
        texts.append(MarkedText(document.text, spans))
    if not any(marked.sentences for marked in texts):
        raise InputError(f"{name} marks no sentences. Give JSON of the form {_SHAPE}.")
    return texts
