"""Finding a model's files. The hub is asked only for a model that is not on the disk."""

import json
import os
from pathlib import Path
from typing import Any

from glossator_models.errors import ModelUnavailableError

HUB_TIMEOUT_SECONDS = 10
_WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin")
_TOKENIZERS = ("tokenizer.json", "vocab.*", "*.model")
_SETTINGS = (".json", ".txt", ".model")
_OTHER_RUNTIMES = ("onnx/", "openvino/", "coreml/")


def model_files(name: str) -> Path:
    """The folder of a model that is given by its folder or by its hub name."""
    # The hub's client reads this once, when it is imported.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    if name.startswith((".", "/", "~")):
        raise ModelUnavailableError(f"The model folder {name} does not exist.")
    from huggingface_hub import try_to_load_from_cache

    try:
        # sentence-transformers lets its own models go by their short names.
        names = [name] if "/" in name else [f"sentence-transformers/{name}", name]
        for repository in names:
            config = try_to_load_from_cache(repository, "config.json")
            if isinstance(config, str) and _is_complete(Path(config).parent):
                return Path(config).parent
        return _download(names)
    except Exception as error:  # The client raises its HTTP library's errors, which change between releases.
        raise ModelUnavailableError(
            f"The model {name} is not on this machine and could not be downloaded ({type(error).__name__}). "
            "Check its name and the connection to the model hub (HF_ENDPOINT selects a mirror). Offline, "
            f"run `hf download {name}` on another machine and copy its Hugging Face cache (HF_HOME) here."
        ) from error


def read_settings(path: Path) -> dict[str, Any]:
    """One of a model's JSON files, many of which are optional."""
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except ValueError as error:
        raise ModelUnavailableError(f"{path} is not valid JSON. Replace the model's files.") from error


def module_folders(folder: Path) -> list[tuple[str, Path]]:
    """The class name and the folder of each sentence-transformers module; none for a bare transformer."""
    if not (folder / "modules.json").exists():
        return []
    modules = json.loads((folder / "modules.json").read_bytes())
    return [(module["type"].rpartition(".")[2], folder / module["path"]) for module in modules]


def _is_complete(folder: Path) -> bool:
    """False for what an interrupted download leaves."""

    def has(place: Path, patterns: tuple[str, ...]) -> bool:
        return any(any(place.glob(pattern)) for pattern in patterns)

    needs = {"Pooling": ("config.json",), "Dense": _WEIGHTS}
    modules = (has(place, needs[kind]) for kind, place in module_folders(folder) if kind in needs)
    return has(folder, _WEIGHTS) and has(folder, _TOKENIZERS) and all(modules)


def _download(names: list[str]) -> Path:
    from huggingface_hub import model_info, snapshot_download
    from huggingface_hub.errors import HfHubHTTPError

    try:
        # Unlike the download, this call takes a time limit and does not retry.
        listing = model_info(names[0], timeout=HUB_TIMEOUT_SECONDS)
    except HfHubHTTPError:
        if len(names) == 1:
            raise
        return _download(names[1:])
    files = [file.rfilename for file in listing.siblings or ()]
    files = [file for file in files if not file.startswith(_OTHER_RUNTIMES)]
    weights = ".safetensors" if any(file.endswith(".safetensors") for file in files) else "pytorch_model.bin"
    # Weights come last, so that a folder which has them has everything.
    for ending in (_SETTINGS, weights):
        folder = snapshot_download(names[0], allow_patterns=[file for file in files if file.endswith(ending)])
    return Path(str(folder))
