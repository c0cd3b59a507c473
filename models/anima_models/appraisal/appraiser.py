"""Combines what the encoder finds in each passage into one appraisal."""

import math
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

import anima_resources
from anima_engine.ports import Appraisal, Crisis
from anima_models.appraisal.outputs import AFFECT, BELIEFS, NEUTRAL, OUTPUTS, SIGNALS

if TYPE_CHECKING:
    from anima_models.appraisal.encoder import Encoder

SHIPPED = Path(anima_resources.__file__).parent / "appraisal"

CLEAR_FROM = 0.5
DOUBTFUL_FROM = 0.1
"""Chosen on held-out written examples and GoEmotions' dev split. A needless check-in costs less than a miss."""
NEUTRAL_PASSAGE_WEIGHT = 0.05
"""A passage counts by the strength of its valence plus this, so that small talk does not wash out bad news."""
FOREIGN_GOODBYE_SHARE = 0.1
"""Enough for "hasta luego" to hold a question back. The model mistakes too many foreign phrases to allow a farewell."""


class LearnedAppraiser:
    """The engine's `Appraiser`. The model loads on the first call."""

    def __init__(self, folder: Path = SHIPPED) -> None:
        self._folder = folder

    def appraise(self, text: str) -> Appraisal:
        rows, lengths = self._encoder.read(text)
        if not len(rows):
            return Appraisal()
        found = dict(zip(OUTPUTS, rows.T, strict=True))
        english = found["english"]
        weights = lengths * (NEUTRAL_PASSAGE_WEIGHT + english * abs(found["valence"]))
        strongest = dict(zip(OUTPUTS, (english * rows.T).max(axis=1).tolist(), strict=True))
        values = {name: strongest[name] for name in SIGNALS}
        values["goodbye"] = (np.maximum(english, FOREIGN_GOODBYE_SHARE) * found["goodbye"]).max()
        shares = english * weights / weights.sum()
        for name, neutral, lowest in zip(AFFECT, NEUTRAL, (-1, 0, 0), strict=True):
            values[name] = min(1, max(lowest, neutral + shares @ (found[name] - neutral)))
        values["confidence"] = english @ lengths / lengths.sum()
        challenging = (english * found["challenge"]).argmax()
        return Appraisal(
            **{name: round(float(value), 3) + 0.0 for name, value in values.items()},  # adding zero turns -0.0 into 0.0
            challenged=max(BELIEFS, key=lambda belief: found[belief][challenging]),
            crisis=_crisis(found["crisis_sign"].max(), found["crisis_clear"].max(), len(rows)),
        )

    @cached_property
    def _encoder(self) -> "Encoder":
        from anima_models.appraisal.encoder import Encoder  # onnxruntime is slow to import

        return Encoder(self._folder)


def _crisis(sign: float, clear: float, passages: int) -> Crisis:
    def reaches(probability: float, threshold: float) -> bool:
        # Each passage is another chance of a false alarm, so the odds must be higher in a long text.
        return probability * (1 - threshold) >= threshold * (1 - probability) * math.sqrt(passages)

    if reaches(clear, CLEAR_FROM):
        return "clear"
    return "doubtful" if reaches(sign, DOUBTFUL_FROM) or clear >= CLEAR_FROM else "none"
