"""The observer gate, which picks the moment for speaking first.

Ignition × uncertainty × phase coherence, amplified by surprise, meets a threshold that arousal lowers. A Schmitt
trigger keeps it from chattering, and the threshold keeps calibrating itself to the target firing rate.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from anima_engine.mind.dynamics import CEILING, DAY, HOUR, kernel, relax
from anima_engine.mind.fields import Level, Number

if TYPE_CHECKING:
    from anima_engine.mind.whole import Mind

TARGET_RATE = 0.1
RELEASE_SHARE = 0.68
"""An open gate closes only under this share of the threshold."""
SURPRISE_GAIN = 1.5
AROUSAL_RELIEF = 0.8
IMPATIENCE = 0.45
"""How far the threshold gives way when something has long been waiting to be said."""
PATIENCE_S = 6 * HOUR
CALIBRATION_S = 5 * HOUR
RATE_HALF_LIFE_S = 2 * DAY
SMALLEST_THRESHOLD = 1e-3


class Fields:
    gate_open = Number(1.0)
    gate_threshold = Number(0.125)
    gate_drive = Level(0.0, "How ripe the moment is for speaking")
    gate_rate = Level(TARGET_RATE, "The share of moments that were ripe of late")


@kernel
def salience(ignition: float, uncertainty: float, coherence: float, surprise: float) -> float:
    return ignition * uncertainty * coherence * (1.0 + SURPRISE_GAIN * surprise)


@kernel
def lowered(threshold: float, arousal: float) -> float:
    return threshold * (1.0 - AROUSAL_RELIEF * (arousal - 0.3))


@kernel
def schmitt(is_open: float, signal: float, threshold: float, release_share: float) -> float:
    return 1.0 if signal > threshold * (release_share if is_open else 1.0) else 0.0


@kernel
def calibrate(threshold: float, is_open: float, target_rate: float, step: float) -> float:
    """Raise the threshold while open and lower it while shut. It balances at the target rate."""
    return max(SMALLEST_THRESHOLD, threshold * math.exp(step * (is_open - target_rate)))


@kernel
def tick(m: Mind, dt: float) -> None:
    uncertainty = 0.5 + 0.25 * (m.free_energy + 1.0 - m.self_confidence)
    signal = salience(m.ignition, uncertainty, m.phase_coherence, m.surprise)
    threshold = lowered(m.gate_threshold, m.arousal) * (1.0 - IMPATIENCE * min(1.0, m.ready_for_s / PATIENCE_S))
    m.gate_drive = CEILING * signal / (signal + threshold)
    m.gate_open = schmitt(m.gate_open, signal, threshold, RELEASE_SHARE)
    m.gate_threshold = calibrate(m.gate_threshold, m.gate_open, TARGET_RATE, dt / CALIBRATION_S)
    m.gate_rate = relax(m.gate_rate, m.gate_open, RATE_HALF_LIFE_S, dt)
