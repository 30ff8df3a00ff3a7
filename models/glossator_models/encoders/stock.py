"""sentence-transformers itself: the reference for exports, and the runtime on CUDA and for other models."""

import shutil
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from glossator_models.documents import Vectors
from glossator_models.encoders.hub import model_files
from glossator_models.encoders.recipe import Recipe, encodable
from glossator_models.errors import ModelUnavailableError


def has_cuda() -> bool:
    # Importing torch takes seconds, so look for a driver first.
    if not shutil.which("nvidia-smi"):
        return False
    import torch

    return torch.cuda.is_available()


class StockRuntime:
    def __init__(self, recipe: Recipe, device: str) -> None:
        folder = model_files(recipe.source)
        from sentence_transformers import SentenceTransformer
        from transformers import AutoConfig
        from transformers.utils import logging

        # Otherwise it lists each layer that was left out on purpose.
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        try:
            if recipe.layers and recipe.layers > (has := AutoConfig.from_pretrained(folder).num_hidden_layers):
                raise ValueError(f"it has only {has} layers")
            self._model = SentenceTransformer(
                str(folder),
                device=device,
                local_files_only=True,
                config_kwargs={"num_hidden_layers": recipe.layers} if recipe.layers else None,
            ).float()
        except Exception as error:  # A broken folder fails in any of several libraries, each in its own way.
            raise ModelUnavailableError(
                f"{recipe.name} cannot be loaded as a sentence-transformers model: {error}"
            ) from error
        self._prompt = recipe.prompt
        self._lock = threading.Lock()

    def vectors(self, texts: Sequence[str]) -> Vectors:
        # An empty result still needs its width.
        vectors = self._encode(texts or [""], prompt=self._prompt, normalize_embeddings=True)
        return np.asarray(vectors, dtype=np.float32)[: len(texts)]

    def tokens(self, texts: Sequence[str]) -> list[Vectors]:
        states = self._encode(texts, prompt="", output_value="token_embeddings")
        return [tokens.cpu().numpy() for tokens in states]

    def save(self, folder: Path) -> None:
        """Write float32 safetensors and a `tokenizer.json`, whatever form the model came in."""
        self._model.save(str(folder), create_model_card=False)

    def _encode(self, texts: Sequence[str], **options: Any) -> Any:
        with self._lock:
            return self._model.encode([encodable(text) for text in texts], show_progress_bar=False, **options)
