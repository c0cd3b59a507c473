"""Fit the model that tells what form of reply a message calls for, and print how it does on lines held out.

    python recipes/appraisal/forms.py DATA

It learns from `forms.txt` and the starter corpus, both model-written, and from people's talk in Topical-Chat.
"""

import json
import random
import sys
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from anima_models.appraisal import forms
from anima_models.appraisal.appraiser import SHIPPED
from anima_models.appraisal.encoder import Encoder
from anima_models.training.corpus import starter_lives

PEOPLES_CHATS, PEOPLES_LINES = 250, 400
PENALTY = 0.1
CAUTION = 0.85
"""Added to the logit of ordinary talk. A missed request is still answered, where talk taken for one gets an essay."""
HELD_OUT_ONE_IN = 5


def labelled(data: Path) -> list[tuple[str, str]]:
    rows = [line.split("\t") for line in Path(__file__).with_name("forms.txt").read_text("utf-8").splitlines()[1:]]
    rows += [[turn.brief.plan.form, turn.brief.message] for life in starter_lives() for turn in life]
    chats = (data / "everyday" / "topical_chat.jsonl").read_bytes().splitlines()[:PEOPLES_CHATS]
    talk = [turn for chat in chats for turn in json.loads(chat)["turns"]]
    rows += [["chat", turn] for turn in random.Random(0).sample(talk, PEOPLES_LINES)]
    return [("chat" if form == "brief" else form, text) for form, text in rows if text.strip()]


def fitted(features: Tensor, wanted: Tensor) -> Tensor:
    mean = features.mean(0)
    weights = torch.zeros(features.shape[1], len(forms.FORMS), requires_grad=True)
    optimiser, centred = torch.optim.LBFGS([weights], max_iter=40, line_search_fn="strong_wolfe"), features - mean
    centred[:, -1] = 1

    def cost() -> Tensor:
        optimiser.zero_grad()
        total = torch.nn.functional.cross_entropy(centred @ weights, wanted, reduction="sum")
        total = total + PENALTY * weights[:-1].square().sum()
        total.backward()
        return total

    optimiser.step(cost)
    found = weights.detach()
    found[-1] -= mean[:-1] @ found[:-1]
    found[-1, 0] += CAUTION
    return found


def main() -> None:
    rows, encoder = labelled(Path(sys.argv[1])), Encoder(SHIPPED)
    features = torch.tensor(np.array([forms.features(text, encoder.passages(text)[1]) for _, text in rows]))
    wanted = torch.tensor([forms.FORMS.index(form) for form, _ in rows])
    held = torch.arange(len(rows)) % HELD_OUT_ONE_IN == 0
    asks = (features[held] @ fitted(features[~held], wanted[~held])).softmax(1)[:, 0] < 0.5
    for name, which in (("Requests found", wanted[held] > 0), ("Talk taken for a request", wanted[held] == 0)):
        print(f"{name}: {int(asks[which].sum())} of {int(which.sum())}")
    np.save(SHIPPED / forms.FILE, fitted(features, wanted).half().numpy())


if __name__ == "__main__":
    main()
