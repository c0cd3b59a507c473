"""Average starter adapters into one of the same rank. It needs the `train` extra.

python recipes/voice/average.py OUTPUT ADAPTER...
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from anima_models.training.trainer.weights import read_adapter, write_adapter


def averaged(pairs: Sequence[tuple[Tensor, Tensor]]) -> tuple[Tensor, Tensor]:
    """The pair whose product is nearest to the mean of theirs. Its rows keep their length, for later training."""
    firsts, seconds = zip(*pairs, strict=True)
    rank, length = len(firsts[0]), torch.cat(firsts).norm(dim=1).mean()
    inputs, inputs_mixed = torch.linalg.qr(torch.cat(firsts).T)
    outputs, outputs_mixed = torch.linalg.qr(torch.cat(seconds, 1) / len(pairs))
    left, sizes, right = torch.linalg.svd(outputs_mixed @ inputs_mixed.T)
    return (right[:rank] @ inputs.T * length).contiguous(), (outputs @ (left * sizes)[:, :rank] / length).contiguous()


if __name__ == "__main__":
    output, *paths = map(Path, sys.argv[1:])
    adapters = [read_adapter(path) for path in paths]
    write_adapter({part: averaged([each[part] for each in adapters]) for part in adapters[0]}, output)
