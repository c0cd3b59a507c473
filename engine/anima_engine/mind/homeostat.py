"""The homeostat. While arousal stays away from its resting level, a damping builds against it.

Arousal sets the energy of a reply, quickens the pulse and lowers the observer gate's threshold.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from anima_engine.mind.dynamics import MINUTE, kernel, relax
from anima_engine.mind.fields import Level

if TYPE_CHECKING:
    from anima_engine.mind.whole import Mind

RESTING_AROUSAL = 0.3
DAMPING_GAIN = 0.8
DAMPING_HALF_LIFE_S = 30 * MINUTE


class Fields:
    damping = Level(0.0, "The pull back toward rest", -1.0)


@kernel
def restore(damping: float, arousal: float, half_life: float, dt: float) -> float:
    return relax(damping, DAMPING_GAIN * (arousal - RESTING_AROUSAL), half_life, dt)


@kernel
def tick(m: Mind, dt: float) -> None:
    m.damping = restore(m.damping, m.arousal, DAMPING_HALF_LIFE_S, dt)
