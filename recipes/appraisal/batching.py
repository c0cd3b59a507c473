"""Texts as tokens on the device, in batches of like length."""

import random
from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from anima_models.appraisal.text import plain

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
MOST_TOKENS = 96
WIDTH_STEP = 4
"""Batches are padded to a multiple of this, as a GPU plans its work anew for each shape."""


def in_half_precision() -> torch.autocast:
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=DEVICE.type == "cuda")


class Texts:
    def __init__(self, tokenizer: PreTrainedTokenizerBase, texts: Sequence[str]) -> None:
        tokenizer.backend_tokenizer.no_padding()
        tokenizer.backend_tokenizer.enable_truncation(MOST_TOKENS)
        rows = [each.ids for each in tokenizer.backend_tokenizer.encode_batch_fast([plain(text) for text in texts])]
        self.lengths = torch.tensor([len(row) for row in rows], device=DEVICE)
        self.tokens = torch.full((len(rows), MOST_TOKENS), tokenizer.pad_token_id, device=DEVICE)
        filled = torch.arange(MOST_TOKENS, device=DEVICE) < self.lengths[:, None]
        self.tokens[filled] = torch.from_numpy(np.fromiter(chain.from_iterable(rows), np.int64)).to(DEVICE)

    def batches(self, batch_tokens: int) -> list[tuple[Tensor, Tensor]]:
        """Padded tokens and their texts' places, in a random order."""
        widths, found = (self.lengths / WIDTH_STEP).ceil().long() * WIDTH_STEP, []
        for width in widths.unique().tolist():
            places = (widths == width).nonzero()[:, 0]
            shuffled = places[torch.randperm(len(places), device=DEVICE)]
            found += [(self.tokens[part, :width], part) for part in shuffled.split(batch_tokens // width)]
        return random.sample(found, len(found))
