"""The tone that a corrected reply is taught under.

A user corrects the manner, and seldom minds the mood that the cue asked for. Taught under that cue, the voice would
learn to ignore it. So each correction gets the tone that it really has, beside that user's others.
"""

from collections.abc import Sequence
from statistics import fmean, pstdev

from msgspec.structs import replace

from anima_engine.ports import Appraiser
from anima_models.training.examples import Example
from anima_models.voice.cue import TONE_ONLY

SPREAD = 0.45
"""Of the tones given, so that the user's manner is seen in each of them."""
LEAST_SPREAD = 0.1
"""Smaller differences in appraised valence are not stretched into moods."""


def matched(examples: Sequence[Example], appraiser: Appraiser) -> list[Example]:
    toned = {each for each in examples if each.corrected and each.brief.plan.intent in TONE_ONLY}
    if not toned:
        return list(examples)
    valences = {each: appraiser.appraise(each.reply).valence for each in toned}
    middle, spread = fmean(valences.values()), max(LEAST_SPREAD, pstdev(valences.values()))

    def retoned(example: Example) -> Example:
        plan = replace(example.brief.plan, valence=max(-1.0, min(1.0, SPREAD * (valences[example] - middle) / spread)))
        return replace(example, brief=replace(example.brief, plan=plan))

    return [retoned(each) if each in toned else each for each in examples]
