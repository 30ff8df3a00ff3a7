import pytest

from glossator.encoding import corpus_encoder
from glossator_models.documents import Document
from glossator_models.encoders import default_encoder
from glossator_models.progress import no_progress

ENGLISH = Document("en", ["The appeal is dismissed with costs."])
CHINESE = Document("zh", ["本院认为，被告应当返还原告借款及利息。"] * 500)


@pytest.mark.parametrize(
    ("documents", "name", "chosen"),
    [
        ([ENGLISH], None, default_encoder("en")),
        ([ENGLISH, CHINESE], None, default_encoder("zh")),
        ([CHINESE], "our/model", "our/model"),
    ],
)
def test_the_encoder_is_the_named_one_or_follows_the_main_language(tmp_path, documents, name, chosen):
    assert corpus_encoder(documents, name, tmp_path, no_progress).name == chosen
