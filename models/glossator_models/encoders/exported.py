"""Running an exported model on ONNX Runtime, without torch."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from glossator_models.documents import Vectors
from glossator_models.encoders.recipe import encodable
from glossator_models.errors import DamagedArtefactError

GRAPH = "graph.onnx"
TOKENIZER = "tokenizer.json"


def thread_count() -> int:
    """The cores that affinity and a container's quota leave us, and no more than OMP_NUM_THREADS."""
    from joblib import cpu_count

    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0]
    cores: int = cpu_count()
    return min(cores, int(asked)) if asked.isdecimal() and int(asked) else cores


class ExportedRuntime:
    """Gives each thread whole sentences: with matrices this small, splitting one among threads gains less."""

    def __init__(self, folder: Path, prompt: str) -> None:
        # ONNX Runtime reports to its maker unless this is set before it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        # A memory plan is kept per input length, and there are hundreds of lengths.
        options.enable_mem_pattern = False
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self._session = onnxruntime.InferenceSession(
                folder / GRAPH,
                options,
                providers=["CPUExecutionProvider"],
                # The fused kernel is slower than the two that it replaces.
                disabled_optimizers=["SkipLayerNormFusion"],
            )
        except Exception as error:  # Neither library has a narrower base class.
            raise DamagedArtefactError(f"The exported model in {folder} cannot be loaded.") from error
        self._prompt = prompt
        self._threads = thread_count()

    def vectors(self, texts: Sequence[str]) -> Vectors:
        # An empty result still needs its width.
        return np.stack(self._run("vector", [self._prompt + text for text in texts or [""]]))[: len(texts)]

    def tokens(self, texts: Sequence[str]) -> list[Vectors]:
        return self._run("tokens", texts)

    def _run(self, output: str, texts: Sequence[str]) -> list[Vectors]:
        def run(text: str) -> Vectors:
            ids = np.array([self._tokenizer.encode(encodable(text)).ids], dtype=np.int64)
            inputs = {"ids": ids, "positions": np.arange(ids.size, dtype=np.int64)[None]}
            # A copy, so that a result does not pin a block of the runtime's arena.
            return np.array(self._session.run([output], inputs)[0][0], dtype=np.float32)

        if min(self._threads, len(texts)) < 2:
            return [run(text) for text in texts]
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(run, texts))
