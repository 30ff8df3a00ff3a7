"""Writing a BERT-family model as an ONNX graph, straight from its weights.

Tracing with torch would take longer than encoding a first corpus does. The graph takes one sentence, so it
needs neither padding nor a mask, and a vector cannot depend on other sentences.
"""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from glossator_models.encoders.hub import module_folders, read_settings
from glossator_models.encoders.recipe import NotExportableError

# Without VNNI, a CPU sums pairs of products in 16 bits, which full 8-bit weights overflow.
# With 7 bits, every CPU does the same integer arithmetic.
_WEIGHT_LIMIT = 63
_FUSED = {"DynamicQuantizeMatMul", "Gelu", "MultiHeadAttention"}
_PAGE = 4096

# Each architecture's names for: the layer; query, key, value; attention output and its norm; feed-forward.
_BERT = (
    "encoder.layer",
    ("attention.self.query", "attention.self.key", "attention.self.value"),
    ("attention.output.dense", "attention.output.LayerNorm"),
    ("intermediate.dense", "output.dense", "output.LayerNorm"),
)
_DISTILBERT = (
    "transformer.layer",
    ("attention.q_lin", "attention.k_lin", "attention.v_lin"),
    ("attention.out_lin", "sa_layer_norm"),
    ("ffn.lin1", "ffn.lin2", "output_layer_norm"),
)
_ARCHITECTURES = {"bert": _BERT, "roberta": _BERT, "xlm-roberta": _BERT, "distilbert": _DISTILBERT}


def write_graph(source: Path, layers: int | None, path: Path, *, quantised: bool) -> None:
    """Write a graph from `ids` and `positions` (1 x tokens) to `tokens` and the pooled `vector`."""
    with path.with_suffix(".weights").open("wb") as store:
        graph = _Graph(store, quantised)
        tokens = graph.transformer(source, layers)
        vector = graph.head(source, tokens)
    nodes = [
        *graph.nodes,
        helper.make_node("Identity", [tokens], ["tokens"]),
        helper.make_node("Identity", [vector], ["vector"]),
    ]
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "n"]) for name in ("ids", "positions")]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ("tokens", "vector")]
    model = helper.make_model(
        helper.make_graph(nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )
    path.write_bytes(model.SerializeToString())


class _Weights:
    """A safetensors file, read by the names that a bare model gives its weights today."""

    def __init__(self, folder: Path) -> None:
        if not (folder / "model.safetensors").exists():
            raise NotExportableError("its weights are not in one safetensors file")
        file: Any = safe_open(folder / "model.safetensors", "numpy")
        self._read = file.get_tensor
        self.names = {self._modern(stored): stored for stored in file.keys()}  # noqa: SIM118

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._read(self.names[name]), dtype=np.float32)

    @staticmethod
    def _modern(name: str) -> str:
        owner, _, rest = name.partition(".")
        name = rest if owner in _ARCHITECTURES else name
        return name.replace(".gamma", ".weight").replace(".beta", ".bias")


class _Graph:
    def __init__(self, store: BinaryIO, quantised: bool) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._store = store
        self._quantised = quantised

    def transformer(self, source: Path, layers: int | None) -> str:
        config = read_settings(source / "config.json")
        kind = config.get("model_type")
        if kind not in _ARCHITECTURES or config.get("hidden_act", config.get("activation")) != "gelu":
            raise NotExportableError(f"its architecture is {kind}")
        stack, projections, (merge, merge_norm), (up, down, down_norm) = _ARCHITECTURES[kind]
        weights = _Weights(source)

        def add_and_norm(left: str, right: str, name: str) -> str:
            scale, shift = weights[f"{name}.weight"], weights[f"{name}.bias"]
            total = self._op("Add", left, right)
            return self._op("LayerNormalization", total, scale, shift, epsilon=config.get("layer_norm_eps", 1e-12))

        positions = weights["embeddings.position_embeddings.weight"]
        if "roberta" in kind:
            positions = positions[config["pad_token_id"] + 1 :]
        if (segments := "embeddings.token_type_embeddings.weight") in weights.names:
            positions = positions + weights[segments][0]
        words = self._op("Gather", weights["embeddings.word_embeddings.weight"], "ids")
        state = add_and_norm(words, self._op("Gather", positions, "positions"), "embeddings.LayerNorm")
        heads = config.get("num_attention_heads") or config["n_heads"]
        for number in range(layers or config.get("num_hidden_layers") or config["n_layers"]):
            layer = f"{stack}.{number}."
            joined = self._linear(state, weights, *(layer + name for name in projections))
            parts = [f"{joined}_{name}" for name in ("query", "key", "value")]
            self.nodes.append(helper.make_node("Split", [joined], parts, axis=-1))
            attended = self._op("MultiHeadAttention", *parts, num_heads=heads)
            state = add_and_norm(self._linear_by_token(attended, weights, layer + merge), state, layer + merge_norm)
            wide = self._op("Gelu", self._linear(state, weights, layer + up))
            state = add_and_norm(self._linear_by_token(wide, weights, layer + down), state, layer + down_norm)
        return state

    def head(self, source: Path, tokens: str) -> str:
        """Pooling and dense layers. A setting that this overlooks fails the check against the stock model."""
        vector = self._op("ReduceMean", tokens, axes=[1], keepdims=0)
        for kind, folder in module_folders(source)[1:]:
            settings = read_settings(folder / "config.json")
            if kind == "Pooling":
                if settings.get("pooling_mode") == "cls" or settings.get("pooling_mode_cls_token"):
                    vector = self._op("Gather", tokens, np.array(0), axis=1)
            elif kind == "Dense":
                weights = _Weights(folder)
                vector = self._op("MatMul", vector, weights["linear.weight"].T)
                if settings["bias"]:
                    vector = self._op("Add", vector, weights["linear.bias"])
                if settings["activation_function"].endswith("Tanh"):
                    vector = self._op("Tanh", vector)
            elif kind != "Normalize":
                raise NotExportableError(f"it has a {kind} module")
        return self._op("LpNormalization", vector)

    def _linear(self, state: str, weights: _Weights, *names: str) -> str:
        matrix = np.concatenate([weights[f"{name}.weight"] for name in names])
        bias = np.concatenate([weights[f"{name}.bias"] for name in names])
        if not self._quantised:
            return self._op("Add", self._op("MatMul", state, matrix.T), bias)
        return self._op("DynamicQuantizeMatMul", state, *_quantise(matrix), "", bias)

    def _linear_by_token(self, state: str, weights: _Weights, name: str) -> str:
        """A few tokens have huge values here. Scaling each token alone saves the others' precision."""
        if not self._quantised:
            return self._linear(state, weights, name)
        peak = self._op("ReduceMax", self._op("Abs", state), axes=[-1])
        peak = self._op("Max", peak, np.array(1e-12, dtype=np.float32))
        scaled = self._op("Mul", state, self._op("Reciprocal", peak))
        product = self._op("DynamicQuantizeMatMul", scaled, *_quantise(weights[f"{name}.weight"]))
        return self._op("Add", self._op("Mul", product, peak), weights[f"{name}.bias"])

    def _op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"value{len(self.nodes)}"
        domain = "com.microsoft" if kind in _FUSED else ""
        self.nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        if array.ndim < 2:
            self.constants.append(numpy_helper.from_array(array, name))
            return name
        # The runtime maps matrices from a file of their own, so processes share the large word table.
        offset = self._store.seek(-self._store.tell() % _PAGE, 1)
        self._store.write(np.ascontiguousarray(array).data)
        tensor = TensorProto(
            name=name,
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        place = {"location": Path(self._store.name).name, "offset": offset, "length": array.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self.constants.append(tensor)
        return name


def _quantise(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Integer weights as inputs x outputs, and each output's scale."""
    scale = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / _WEIGHT_LIMIT
    return np.rint(matrix / scale[:, None]).astype(np.int8).T, scale
