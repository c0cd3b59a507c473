"""Refits a few outputs of the exported model, with its encoder and every other output left as they are."""

import argparse
import random
import re
from collections.abc import Sequence
from pathlib import Path

import torch
from frozen import Frozen
from public import emobank, goemotions, with_absences
from rows import Row
from torch import Tensor, nn
from written import examples, joined, refining, retyped

from anima_models.appraisal.appraiser import SHIPPED
from anima_models.appraisal.outputs import OUTPUTS

TAUGHT = ("goodbye", "warmth", "hostility", "challenge")
REFINED = ("goodbye", "warmth", "challenge")
"""Refitted, hostility has fewer false alarms but misses more insults, so the output layer's own is kept."""
LIKE_LEAVING = re.compile(
    r"\b(sleep|bed|leav|gotta|going|off\b|talk|chat|tomorrow|night|phone|battery|back\b|done\b|soon|time to)", re.I
)
"""Only chooses which public texts serve as near misses."""
FOREIGN_GOODBYES = ("buenas noches", "bonne nuit", "gute Nacht", "vi snakkes")
"""Those among the `foreign` examples, which carry no signals of their own."""
HIDDEN = 64
KEPT = 0.4
"""The share of the output layer's own logit that stays."""
CAUTION = 0.7
"""Taken off the logit of a goodbye, as the examples hold far more goodbyes than real talk does. Chosen on dev data."""
DROPOUT = 0.4
LEAST_SPREAD = 0.05
DECAY = 1.0
EPOCHS = 16
BATCH = 128


def public_rows(data: Path) -> list[Row]:
    rows = [row for row in goemotions(data, "train") + emobank(data, "train") if len(row.text) < 130]
    return [
        with_absences(row)
        for index, row in enumerate(rows)
        if LIKE_LEAVING.search(row.text) or len(row.text) < 36 or index % 16 == 0
    ]


def training_rows(data: Path) -> list[Row]:
    """The written examples as they are, retyped, and at the end of a longer message; and public text."""
    earlier, new = [row for row in examples("train") if row.targets["english"]], refining("train")
    leaving = [row for row in earlier if row.targets.get("goodbye")]
    quiet = [row for row in earlier + new if row.targets.get("goodbye") == 0 and abs(row.targets["valence"]) < 0.7]
    quiet = [row for row in quiet if not any(row.targets[name] for name in (*TAUGHT, "crisis_sign"))]
    varied = [retyped(row) for row in (new + leaving) * 2]
    longer = [joined([*random.sample(quiet, random.randint(1, 2)), row]) for row in new + leaving]
    foreign = [
        Row(row.text).teach({"goodbye": float(any(words in row.text for words in FOREIGN_GOODBYES))})
        for row in examples("train")
        if not row.targets["english"]
    ]
    return earlier + new + varied + longer + foreign + public_rows(data)


def fit(features: Tensor, logits: Tensor, rows: Sequence[Row]) -> tuple[nn.Linear, nn.Linear]:
    targets = torch.tensor([[row.targets.get(name, 0.0) for name in TAUGHT] for row in rows])
    weights = torch.tensor([[row.weights.get(name, 0.0) for name in TAUGHT] for row in rows])
    mean, spread = features.mean(0), features.std(0) + LEAST_SPREAD
    inputs, start = (features - mean) / spread, KEPT * logits[:, [OUTPUTS.index(name) for name in TAUGHT]]
    hidden, last = nn.Linear(len(mean), HIDDEN), nn.Linear(HIDDEN, len(TAUGHT))
    network = nn.Sequential(hidden, nn.ReLU(), nn.Dropout(DROPOUT), last)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=DECAY, fused=True)
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(rows)).split(BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-3, total_steps=len(batches), pct_start=0.1)
    masks = nn.functional.dropout(torch.ones(BATCH * 16, len(mean)), DROPOUT).split(BATCH)  # fresh ones cost the most
    for batch in batches:
        outputs = start[batch] + network(inputs[batch] * random.choice(masks)[: len(batch)])
        nn.functional.binary_cross_entropy_with_logits(outputs, targets[batch], weights[batch]).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    with torch.no_grad():
        last.bias[TAUGHT.index("goodbye")] -= CAUTION
        hidden.weight /= spread  # the shipped layer takes the features as they come
        hidden.bias -= hidden.weight @ mean
    return hidden, last


def graft(model: Frozen, hidden: nn.Linear, last: nn.Linear) -> None:
    shipped = [TAUGHT.index(name) for name in REFINED]
    last.weight, last.bias = nn.Parameter(last.weight[shipped]), nn.Parameter(last.bias[shipped])
    model.graft(hidden, last, REFINED, KEPT)


def refine(data: Path, folder: Path) -> None:
    random.seed(0)
    torch.manual_seed(0)
    model, rows = Frozen(folder), training_rows(data)
    graft(model, *fit(*model.read([row.text for row in rows]), rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds emobank/ and goemotions/")
    parser.add_argument("--model", type=Path, default=SHIPPED, help="the model's folder (default: the shipped one)")
    arguments = parser.parse_args()
    refine(arguments.data, arguments.model)
