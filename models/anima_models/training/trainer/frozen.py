"""The base model's linear layers, which never change and take nearly all of the time."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import torch
from torch import Tensor, nn

BLOCK = 32
WEIGHT_LEVELS = 63
"""AVX2 adds pairs of products in 16 bits, which a full byte on both sides would overflow."""
INPUT_LEVELS = 127
INPUT_ZERO = 128
LIKELY_ONE_IN = 8


class Dense(nn.Module):
    """In bfloat16 on a GPU, and float32 on a processor."""

    def __init__(self, weight: Tensor, device: torch.device) -> None:
        super().__init__()
        self._weight = weight.to(device, torch.float32 if device.type == "cpu" else torch.bfloat16)

    def forward(self, inputs: Tensor) -> Tensor:
        return nn.functional.linear(inputs.to(self._weight.dtype), self._weight).float()


class Int8(nn.Module):
    """About twice as fast as float32 on an x86 processor. A gradient needs the transposed weights as well."""

    def __init__(self, weight: Tensor, needs_gradient: bool) -> None:
        super().__init__()
        self._products = _Product(weight), _Product(weight.T.contiguous()) if needs_gradient else None

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = _ThroughProducts.apply(inputs, *self._products)  # type: ignore[no-untyped-call]
        return outputs


class _Product:
    """Multiplies rows by a matrix's transpose, each row of both rounded to bytes on a scale of its own.

    A language model's activations have a few huge entries, which would leave no precision for the rest. Turning both
    sides by the same orthogonal matrix spreads those out, and does not change the product.
    """

    def __init__(self, matrix: Tensor) -> None:
        turned = _turned(matrix)
        self._scales = _largest(turned).squeeze(1) / WEIGHT_LEVELS
        self._zeros = torch.zeros(len(matrix), dtype=torch.long)
        self._packed = torch.ops.onednn.qlinear_prepack(turned.div_(self._scales[:, None]).round_().char(), None)

    def __call__(self, rows: Tensor) -> Tensor:
        levels, scales = _in_bytes(rows)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            levels,
            1.0,
            INPUT_ZERO,
            self._packed,
            self._scales,
            self._zeros,
            None,
            1.0,
            0,
            torch.float32,
            "none",
            [],
            "",
        )
        return product.mul_(scales)


class _ThroughProducts(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, forward: _Product, backward: Callable[[Tensor], Tensor] | None) -> Tensor:
        context.backward_product = backward
        return forward(inputs)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.backward_product(gradient), None, None


class Head(nn.Module):
    """The logits in int8. Their gradient is next to nothing for most words, so their mean stands in for those."""

    def __init__(self, words: Tensor) -> None:
        super().__init__()
        self._words, self._mean, self._product = words, words.mean(0), _Product(words)

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = _ThroughProducts.apply(inputs, self._product, self._back)  # type: ignore[no-untyped-call]
        return outputs

    def _back(self, gradient: Tensor) -> Tensor:
        likely = gradient.abs().amax(0).topk(len(self._words) // LIKELY_ONE_IN, sorted=False).indices
        kept = gradient.index_select(1, likely)
        return (kept @ self._words[likely]).addr_(gradient.sum(1) - kept.sum(1), self._mean)


@lru_cache(1)
def _in_bytes(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Their levels and scales. Several layers in turn get the very same tensor, and share this work."""
    turned = _turned(rows.detach())
    scales = _largest(turned) / INPUT_LEVELS
    return turned.div_(scales).add_(INPUT_ZERO + 0.5).to(torch.int32).byte(), scales  # by int32 it is vectorised


def _turned(rows: Tensor) -> Tensor:
    return (rows.reshape(-1, BLOCK) @ _hadamard()).view(rows.shape)


def _largest(rows: Tensor) -> Tensor:
    return torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True)).clamp_min_(1e-30)


@cache
def _hadamard() -> Tensor:
    signs = [[(-1.0) ** (row & column).bit_count() for column in range(BLOCK)] for row in range(BLOCK)]
    return torch.tensor(signs) / math.sqrt(BLOCK)
