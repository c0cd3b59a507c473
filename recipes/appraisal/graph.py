"""Builds ONNX graphs node by node."""

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

FUSED = ("Attention", "BiasGelu")
"""onnxruntime's own operators. The graph is written with them, as its optimiser does not find them in a traced one."""


class Graph:
    def __init__(self, prefix: str = "") -> None:
        self.prefix = prefix
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | Tensor, **attributes: object) -> str:
        """Append a node and return its output's name. Tensors among the inputs become constants."""
        name = f"{self.prefix}{operator}_{len(self.nodes)}"
        names = [value if isinstance(value, str) else f"{name}_{place}" for place, value in enumerate(inputs)]
        for value, known_as in zip(inputs, names, strict=True):
            if isinstance(value, Tensor):
                self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value.detach().numpy()), known_as))
        domain = "com.microsoft" if operator in FUSED else ""
        self.nodes.append(helper.make_node(operator, names, [name], name, domain=domain, **attributes))
        return name

    def look_up(self, vectors: Tensor, tokens: str) -> str:
        """The tokens' rows of a table that is stored as int8, with a step for each row."""
        steps = vectors.abs().amax(dim=1, keepdim=True) / 127
        whole = self.add("Gather", (vectors / steps).round().to(torch.int8), tokens)
        return self.add("Mul", self.add("Cast", whole, to=TensorProto.FLOAT), self.add("Gather", steps, tokens))

    def model(self, output: str, shape: list[int | str]) -> onnx.ModelProto:
        tokens = helper.make_tensor_value_info("tokens", TensorProto.INT64, ["length"])
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, shape)
        return helper.make_model(
            helper.make_graph(self.nodes, "appraisal", [tokens], [result], self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
            ir_version=8,
        )
