"""The judge of a reply's mood: a model that takes no part in generation or training."""

from collections.abc import Sequence

import numpy as np

JUDGE = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def judged(texts: Sequence[str]) -> np.ndarray:
    from transformers import pipeline

    judge = pipeline("text-classification", JUDGE, top_k=None, function_to_apply="none")
    logits = [{each["label"]: each["score"] for each in scores} for scores in judge(list(texts))]
    return np.array([each["POSITIVE"] - each["NEGATIVE"] for each in logits])
