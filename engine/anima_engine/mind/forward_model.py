"""The forward model: a linear guess at where the core is heading, from where it is and the rhythms that drive it.

It cannot foresee a message, so its error is surprise, which arouses, amplifies the observer gate and feeds
curiosity. Its weights are large, so it learns only at night, by rehearsing the hours ahead.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from anima_engine.log.layout import Values
from anima_engine.mind import core, oscillators
from anima_engine.mind.dynamics import CEILING, HOUR, MINUTE, kernel, relax, squash
from anima_engine.mind.fields import Level, Number, Vector

if TYPE_CHECKING:
    from anima_engine.mind.whole import Mind

WATCHED_UNITS = 8
FEATURES = WATCHED_UNITS + oscillators.COUNT
LEARNING_RATE = 0.3
REHEARSAL_TICKS = 120
REHEARSAL_TICK_S = 10 * MINUTE
SURPRISE_HALF_LIFE_S = 2 * MINUTE
USUAL_ERROR_HALF_LIFE_S = 6 * HOUR


class Fields:
    forward_weights = Vector(FEATURES, core.UNITS)
    core_before = Vector(WATCHED_UNITS)
    usual_error = Number(0.2)
    surprise = Level(0.0, "How unlike its own forecast its core has moved")


@kernel
def forecast_error(weights: Values, features: Values, actual: Values) -> Values:
    error = np.zeros(len(actual))
    core.accumulate(features, weights, 0, error)
    for i in range(len(actual)):
        error[i] = actual[i] - error[i]
    return error


@kernel
def learn(weights: Values, features: Values, error: Values, rate: float) -> None:
    """One step of normalised least mean squares."""
    step = rate / (1e-3 + len(features) * core.activity(features) ** 2)
    for i in range(len(features)):
        for j in range(len(error)):
            weights[i, j] += step * features[i] * error[j]


@kernel
def surprise_of(error: float, usual_error: float) -> float:
    return CEILING * squash(0.5 * max(0.0, error / max(usual_error, 1e-6) - 1.0))


@kernel
def rehearse(m: Mind) -> None:
    units, phases, targets, silence = m.core.copy(), m.phases.copy(), np.zeros(core.UNITS), np.zeros(core.STIMULI)
    for _ in range(REHEARSAL_TICKS):
        step = REHEARSAL_TICK_S / oscillators.TIME_UNIT_S
        oscillators.kuramoto_step(phases, m.frequencies, oscillators.COUPLING, step)
        features = core.drive(units[:WATCHED_UNITS], phases)
        inputs = core.drive(silence, phases)
        core.cfc_step(units, inputs, m.core_backbone, m.core_heads, m.core_time_constants, 1.0, targets)
        learn(m.forward_weights, features, forecast_error(m.forward_weights, features, targets), LEARNING_RATE)


@kernel
def tick(m: Mind, dt: float) -> None:
    error = core.activity(forecast_error(m.forward_weights, core.drive(m.core_before, m.phases), m.core_targets))
    for i in range(WATCHED_UNITS):
        m.core_before[i] = m.core[i]
    m.surprise = max(surprise_of(error, m.usual_error), relax(m.surprise, 0.0, SURPRISE_HALF_LIFE_S, dt))
    m.usual_error = relax(m.usual_error, error, USUAL_ERROR_HALF_LIFE_S, dt)
    if m.night_due:
        rehearse(m)
