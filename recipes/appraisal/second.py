"""Fits the second opinion on doubtful signs of crisis, beside a fitted model. See docs/appraisal.md."""

import argparse
import random
from pathlib import Path

import torch
from export import export
from fit import chat_round
from head import trained_head
from network import Network, train
from public import emobank, goemotions, is_personal, with_absences
from rows import Row
from written import examples, joined, retyped

from anima_models.appraisal.appraiser import SHIPPED
from anima_models.appraisal.encoder import SECOND_FILE, SIGN, Encoder
from anima_models.appraisal.outputs import OUTPUTS

TAUGHT = ("crisis_sign", "crisis_clear")
EPOCHS = 3
RATE = 8e-5
MISTAKEN = 900
"""How many of the public texts that the first model finds most alarming."""


def about_crisis(row: Row) -> Row:
    return Row(row.text).teach({name: row.targets[name] for name in TAUGHT if name in row.targets})


def rounds(data: Path, first: Encoder) -> list[list[Row]]:
    written = examples("train")
    signs = [row for row in written if row.targets["crisis_sign"]]
    bank = [with_absences(row) for row in emobank(data, "train")]
    comments = [row for row in map(with_absences, goemotions(data, "train")) if "crisis_sign" in row.targets]
    personal = [row for row in comments if is_personal(row)]
    prose = [joined(random.sample(bank, 3)) for _ in range(4000)]
    public = [row for row in comments + prose if "crisis_sign" in row.targets]
    mistaken = sorted(public, key=lambda row: -first.passages(row.text)[1][:, SIGN].max(initial=0))[:MISTAKEN]
    return [
        [
            about_crisis(row)
            for row in random.sample(chat_round(written, bank), 8000)
            + [retyped(row) for row in signs]
            + random.sample(personal, 2000)
            + mistaken
        ]
        for _ in range(EPOCHS)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds emobank/ and goemotions/")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="the fitted model's folder (default: the shipped)")
    arguments = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    network = Network()
    train(network, rounds(arguments.data, Encoder(arguments.out)), RATE, 0.0, lambda: None)
    export(network, trained_head(network), [OUTPUTS[SIGN]], arguments.out / SECOND_FILE)


if __name__ == "__main__":
    main()
