"""Makes many texts from a few, for the teacher to label and the student to learn from."""

import random
from collections.abc import Sequence

import torch
from batching import Texts, in_half_precision
from network import READING_TOKENS
from transformers import AutoModelForMaskedLM, AutoTokenizer

MASKED_SHARE = 0.22
CROPPED_SHARE = 0.1
RARE_WORD_SHARE = 0.15


class Rewriter:
    """A masked language model, which replaces some tokens of a text with others that fit there."""

    def __init__(self, base: str, device: torch.device) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(base)
        self._model = AutoModelForMaskedLM.from_pretrained(base).to(device).eval()

    @torch.no_grad()
    def rewritten(self, texts: Sequence[str], times: int) -> list[str]:
        """Each text that many times, each time from the last, so that it drifts further."""
        tokenizer, found = self._tokenizer, []
        for tokens, _ in Texts(tokenizer, texts).batches(READING_TOKENS):
            special = torch.tensor(tokenizer.all_special_ids, device=tokens.device)
            words, seen = ~torch.isin(tokens, special), tokens != tokenizer.pad_token_id
            for _ in range(times):
                masked = words & (torch.rand(tokens.shape, device=tokens.device) < MASKED_SHARE)
                with in_half_precision():
                    states = self._model.base_model(tokens.masked_fill(masked, tokenizer.mask_token_id), seen)
                    logits = self._model.lm_head(states.last_hidden_state[masked]).float()
                tokens[masked] = logits.index_fill(1, special, -torch.inf).softmax(1).multinomial(1)[:, 0]
                found += tokenizer.backend_tokenizer.decode_batch(tokens.tolist())
        return found


def roughened(text: str, vocabulary: Sequence[str]) -> str:
    """Now and then only a part of it, or with any word at all in it: the language model seldom offers a rare one."""
    words = text.split()
    if len(words) > 3 and random.random() < CROPPED_SHARE:
        start = random.randrange(len(words) - 2)
        words = words[start : random.randint(start + 2, len(words))]
    if words and random.random() < RARE_WORD_SHARE:
        words[random.randrange(len(words))] = random.choice(vocabulary)
    return " ".join(words)
