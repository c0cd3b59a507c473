"""An encoder with appraisal's outputs, and the loop that trains it. The teacher and the student are both one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from batching import DEVICE, Texts, in_half_precision
from rows import COLUMNS, Row
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from anima_models.appraisal.outputs import AFFECT, NEUTRAL

AFFECT_SPREAD = (0.21, 0.08, 0.074)
"""EmoBank's standard deviations on our scales: errors are measured in these."""
AFFECT_LOSS_WEIGHT = (2.0, 1.0, 0.3)
WARM_UP_SHARE = 0.06
HEAD_RATE = 5e-4
READING_TOKENS = 32_768


class Network(nn.Module):
    def __init__(self, base: str, dropout: float) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(base)
        self.encoder = AutoModel.from_pretrained(
            base, add_pooling_layer=False, attention_probs_dropout_prob=0.0, hidden_dropout_prob=dropout
        )
        self.head = nn.Linear(2 * self.encoder.config.hidden_size, len(COLUMNS))
        extra = len(COLUMNS) - len(AFFECT)
        self.scale = nn.Buffer(torch.tensor([*AFFECT_SPREAD, *[2.0] * extra]))
        self.offset = nn.Buffer(torch.tensor([*NEUTRAL, *[-3.0] * extra]))
        self.to(DEVICE)

    @property
    def word_vectors(self) -> Tensor:
        return self.encoder.embeddings.word_embeddings.weight.detach()

    def forward(self, tokens: Tensor) -> Tensor:
        """Affect as values, and the rest as logits."""
        mask = tokens != self.tokenizer.pad_token_id
        with in_half_precision():
            states = self.encoder(tokens, attention_mask=mask).last_hidden_state.float()
        mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return self.head(torch.cat([mean, states[:, 0]], dim=1)) * self.scale + self.offset

    @torch.no_grad()
    def predict(self, texts: Sequence[str]) -> Tensor:
        """In the form of targets: affect as values, and the rest as probabilities."""
        self.eval()
        outputs = torch.empty(len(texts), len(COLUMNS), device=DEVICE)
        for tokens, places in Texts(self.tokenizer, texts).batches(READING_TOKENS):
            outputs[places] = self(tokens)
        outputs[:, len(AFFECT) :].sigmoid_()
        return outputs


class Epoch(NamedTuple):
    texts: Texts
    targets: Tensor
    weights: Tensor

    @classmethod
    def of(cls, network: Network, rows: Sequence[Row]) -> "Epoch":
        targets = torch.tensor([[row.targets.get(name, 0.0) for name in COLUMNS] for row in rows], device=DEVICE)
        weights = torch.tensor([[row.weights.get(name, 0.0) for name in COLUMNS] for row in rows], device=DEVICE)
        return cls(Texts(network.tokenizer, [row.text for row in rows]), targets, weights)


def train(
    network: Network, epochs: Sequence[Epoch], rate: float, batch_tokens: int, report: Callable[[], None]
) -> None:
    """Warm up to `rate`, then fall in a line to nothing."""
    steps = [epoch.texts.batches(batch_tokens) for epoch in epochs]
    total, split = sum(map(len, steps)), len(AFFECT)
    groups = [{"params": network.encoder.parameters()}, {"params": network.head.parameters(), "lr": HEAD_RATE}]
    optimizer = torch.optim.AdamW(groups, lr=rate, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (WARM_UP_SHARE * total), 1 - step / total)
    )
    affect_weights = torch.tensor(AFFECT_LOSS_WEIGHT, device=DEVICE)
    for epoch, batches in zip(epochs, steps, strict=True):
        network.train()
        for tokens, places in batches:
            outputs, targets = network(tokens), epoch.targets[places]
            errors = (outputs - targets)[:, :split] / network.scale[:split]
            affect = nn.functional.huber_loss(errors, torch.zeros_like(errors), reduction="none", delta=1.5)
            labels = nn.functional.binary_cross_entropy_with_logits(
                outputs[:, split:], targets[:, split:], reduction="none"
            )
            (torch.cat([affect * affect_weights, labels], dim=1) * epoch.weights[places]).sum(1).mean().backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
        report()
