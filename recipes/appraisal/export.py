"""Writes the network and the skimmer as ONNX graphs that take one text's tokens, and the tokenizer."""

from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from graph import Graph
from head import EARLY_LAYERS
from network import Network
from onnx import TensorProto
from onnxruntime.quantization import quantize_dynamic
from skimmer import Skimmer
from torch import Tensor, nn

from anima_models.appraisal.outputs import AFFECT, OUTPUTS
from anima_models.appraisal.skim import SOUGHT
from anima_models.appraisal.text import PASSAGE_TOKENS


def _embed(graph: Graph, network: Network) -> str:
    parts, tokenizer = network.encoder.embeddings, network.tokenizer
    start, end = torch.tensor([tokenizer.cls_token_id]), torch.tensor([tokenizer.sep_token_id])
    tokens = graph.add("Concat", start, "tokens", end, axis=0)
    words = graph.look_up(network.word_vectors(torch.arange(len(tokenizer))), tokens)
    places = parts.position_embeddings.weight[: PASSAGE_TOKENS + 2] + parts.token_type_embeddings.weight[0]
    summed = graph.add("Add", words, graph.add("Slice", places, torch.tensor([0]), graph.add("Shape", tokens)))
    norm = parts.LayerNorm
    states = graph.add("LayerNormalization", summed, norm.weight, norm.bias, epsilon=norm.eps)
    return graph.add("Unsqueeze", states, torch.tensor([0]))


def _layer(graph: Graph, layer: nn.Module, states: str) -> str:
    def merge(block: nn.Module, change: str, before: str) -> str:
        norm, product = block.LayerNorm, graph.add("MatMul", change, block.dense.weight.T)
        summed = graph.add("Add", graph.add("Add", product, block.dense.bias), before)
        return graph.add("LayerNormalization", summed, norm.weight, norm.bias, epsilon=norm.eps)

    heads, widen = layer.attention.self, layer.intermediate.dense
    weight = torch.cat([heads.query.weight, heads.key.weight, heads.value.weight]).T
    bias = torch.cat([heads.query.bias, heads.key.bias, heads.value.bias])
    attended = graph.add("Attention", states, weight, bias, num_heads=heads.num_attention_heads)
    states = merge(layer.attention.output, attended, states)
    return merge(layer.output, graph.add("BiasGelu", graph.add("MatMul", states, widen.weight.T), widen.bias), states)


def _head(graph: Graph, head: Tensor, names: Sequence[str], layers: list[str]) -> str:
    first, head = torch.tensor([0]), head[:, [OUTPUTS.index(name) for name in names]]
    means = [graph.add("ReduceMean", states, axes=[1], keepdims=0) for states in (*layers[:EARLY_LAYERS], layers[-1])]
    opening = graph.add("Squeeze", graph.add("Gather", layers[-1], first, axis=1), first)
    raw = graph.add("Gemm", graph.add("Concat", *means, opening, axis=1), head[:-1].T, head[-1], transB=1)
    outputs = graph.add("Where", torch.tensor([name in AFFECT for name in names]), raw, graph.add("Sigmoid", raw))
    return graph.add("Squeeze", outputs, first)


@torch.no_grad()
def export(network: Network, head: Tensor, names: Sequence[str], path: Path) -> None:
    graph = Graph()
    layers = [_embed(graph, network)]
    for layer in network.encoder.encoder.layer:
        layers.append(_layer(graph, layer, layers[-1]))
    quantize_dynamic(
        graph.model(_head(graph, head, names, layers), [len(names)]),
        path,
        op_types_to_quantize=["MatMul", "Attention"],
        nodes_to_exclude=[f"{node.name}_MatMul" for node in graph.nodes if node.op_type == "Gemm"],  # the head
        per_channel=True,
        reduce_range=True,  # full-range weights overflow on processors that have AVX2 but not VNNI
        extra_options={"DefaultTensorType": TensorProto.FLOAT},
    )


def export_tokenizer(network: Network, folder: Path) -> None:
    tokenizer = network.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)


@torch.no_grad()
def export_skimmer(skimmer: Skimmer, folder: Path) -> None:
    graph, first = Graph(), torch.tensor([0])
    words = graph.look_up(skimmer.narrow(skimmer.vectors), "tokens")
    states = graph.add("Unsqueeze", graph.add("Transpose", words), first)
    for depth, layer in enumerate(skimmer.layers):
        states = graph.add("Relu", states) if depth else states
        states = graph.add("Conv", states, layer.weight, layer.bias, pads=[*layer.padding] * 2)
    onnx.save(graph.model(graph.add("Squeeze", states, first), [len(SOUGHT), "length"]), folder / "skim.onnx")
