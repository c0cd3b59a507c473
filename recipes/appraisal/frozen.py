"""Reads features from the exported encoder, and grafts a small network onto it without touching what is there."""

import copy
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from graph import Graph
from onnx import TensorProto, helper
from tokenizers import Tokenizer
from torch import Tensor, nn

from anima_models.appraisal.outputs import OUTPUTS
from anima_models.appraisal.text import PASSAGE_TOKENS, plain

GRAFT = "graft_"
"""Starts the name of everything grafted on, so that a new graft replaces the last."""


class Frozen:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "model.onnx"
        self._tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text(encoding="utf-8"))
        self._model = onnx.load(self._path)
        for parts in (self._model.graph.node, self._model.graph.initializer):
            while parts[-1].name.startswith(GRAFT):
                del parts[-1]
        nodes = self._model.graph.node
        norms = [node.output[0] for node in nodes if node.op_type == "LayerNormalization"]
        self._layers = [next(node.output[0] for node in nodes if node.op_type == "Unsqueeze"), *norms[2::2]]
        self._logits = next(node.input[0] for node in nodes if node.op_type == "Sigmoid")
        self._outputs = nodes[-1].output[0]

    def read(self, texts: Sequence[str]) -> tuple[Tensor, Tensor]:
        """For each text: the mean state of every layer, and the logits of the output layer."""
        graph, options = Graph(GRAFT), onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        model = self._with(graph, graph.add("Concat", self._pooled(graph), self._logits, axis=1))
        session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, disabled_optimizers=["SkipLayerNormFusion"]
        )
        tokens = (self._tokenizer.encode(plain(text), add_special_tokens=False).ids for text in texts)
        rows = [session.run(None, {"tokens": np.array(ids[:PASSAGE_TOKENS], dtype=np.int64)})[0] for ids in tokens]
        both = torch.from_numpy(np.concatenate(rows))
        return both[:, : -len(OUTPUTS)], both[:, -len(OUTPUTS) :]

    def graft(self, hidden: nn.Linear, last: nn.Linear, names: Sequence[str], kept: float) -> None:
        """Save the model with new logits for `names`: a share of the old ones, plus the two layers' result."""
        graph, columns = Graph(GRAFT), torch.tensor([OUTPUTS.index(name) for name in names])
        states = graph.add("Relu", graph.add("Gemm", self._pooled(graph), hidden.weight, hidden.bias, transB=1))
        old = graph.add("Mul", graph.add("Gather", self._logits, columns, axis=1), torch.tensor(kept))
        logits = graph.add("Add", graph.add("Gemm", states, last.weight, last.bias, transB=1), old)
        new = graph.add("Squeeze", graph.add("Sigmoid", logits), torch.tensor([0]))
        onnx.save(self._with(graph, graph.add("ScatterElements", self._outputs, columns, new)), self._path)

    def _pooled(self, graph: Graph) -> str:
        means = [graph.add("ReduceMean", states, axes=[1], keepdims=0) for states in self._layers]
        return graph.add("Concat", *means, axis=1)

    def _with(self, graph: Graph, output: str) -> onnx.ModelProto:
        model = copy.deepcopy(self._model)
        model.graph.node.extend(graph.nodes)
        model.graph.initializer.extend(graph.constants)
        model.graph.output[0].CopyFrom(helper.make_tensor_value_info(output, TensorProto.FLOAT, None))
        return model
