"""The observer gate under a stream of noise: its hysteresis, its firing rate, and the self-model's guess at it."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from anima_engine.lab.findings import Curve, Finding, Panel, Report, above, at_least, near
from anima_engine.lab.substrate.bench import Bench
from anima_engine.log.layout import Values
from anima_engine.mind import clock, core, gate, self_model
from anima_engine.mind.dynamics import CEILING, DAY, HOUR

SETTLING_DAYS = 10
STIRRED_S = 12 * HOUR
RESTING_S = 10 * DAY
SHOWN_TICKS = 3600


class Trace(NamedTuple):
    pressure: Values
    """The gate's signal, as a multiple of its threshold."""
    is_open: NDArray[np.bool_]
    guess: Values
    """The self-model's chance that the gate would be open, before the tick."""


def watch(seed: int, dt: float, seconds: float) -> Trace:
    """White noise on every stimulus. The gate first gets as long again to calibrate to it."""
    bench, ticks = Bench(seed), int(seconds / dt)
    bench.rest(SETTLING_DAYS)
    m, noise = bench.m, np.random.default_rng(seed).normal(size=(2 * ticks, core.STIMULI))
    weights, features = m.gate_weights, m.gate_features
    for stimuli in noise[:ticks]:
        bench.tick(dt, stimuli)
    seen = []
    for stimuli in noise[ticks:]:
        guess = self_model.gate_chance(weights, features)
        bench.tick(dt, stimuli)
        seen.append((m.gate_drive / (CEILING - m.gate_drive), m.gate_open, guess))
    pressure, is_open, guesses = np.array(seen).T
    return Trace(pressure, is_open > 0, guesses)


def replayed(trace: Trace, release_share: float) -> NDArray[np.bool_]:
    """The gate over the same signal and threshold, with another hysteresis."""

    def step(is_open: float, pressure: float) -> float:
        return gate.schmitt(is_open, pressure, 1.0, release_share)

    return np.array(list(accumulate(trace.pressure[1:].tolist(), step, initial=float(trace.is_open[0])))) > 0


def auroc(scores: Values, truth: NDArray[np.bool_]) -> float:
    """The chance that a true case outscores a false one. A tie counts half."""
    negatives = np.sort(scores[~truth])
    beaten = np.searchsorted(negatives, scores[truth], "left") + np.searchsorted(negatives, scores[truth], "right")
    return float(beaten.mean() / 2 / len(negatives))


def gate_under_noise(seeds: int) -> Report:
    stirred = [watch(seed, clock.STIRRED_TICK_S, STIRRED_S) for seed in range(seeds)]
    resting = [watch(seed, clock.RESTING_TICK_S, RESTING_S) for seed in range(seeds)]
    (plain, held), (slow_plain, slow_held) = _toggles(stirred), _toggles(resting)
    rates = [100 * trace.is_open.mean() for trace in resting]
    aim = 100 * gate.TARGET_RATE
    guessed = np.mean([auroc(trace.guess[1:], trace.is_open[1:]) for trace in resting])
    repeated = float(np.mean([auroc(trace.is_open[:-1].astype(float), trace.is_open[1:]) for trace in resting]))
    findings = [
        Finding("Toggles without hysteresis, 1 s ticks", plain, 232),
        Finding("Toggles with hysteresis, 1 s ticks", held, 29),
        at_least("Hysteresis cuts toggles by, 1 s ticks", plain / max(held, 1), 8, 8),
        Finding("Hysteresis cuts toggles by, 1 min ticks", slow_plain / max(slow_held, 1)),
        near("Firing rate, % (worst seed)", max(rates, key=lambda rate: abs(rate - aim)), aim, 1, 10),
        Finding("AUROC of repeating the last tick", repeated, 0.949),
        above("AUROC of the self-model", float(guessed), repeated, 0.995),
    ]
    return Report(findings, [_chatter(stirred[0]), _rates(resting)])


def _toggles(traces: list[Trace]) -> tuple[int, int]:
    """Without and with hysteresis, over all the traces."""
    plain = sum(int(np.diff(replayed(trace, 1.0)).sum()) for trace in traces)
    return plain, sum(int(np.diff(trace.is_open).sum()) for trace in traces)


def _chatter(trace: Trace) -> Panel:
    plain = replayed(trace, 1.0)
    busiest = int(np.argmax(np.convolve(np.diff(plain), np.ones(SHOWN_TICKS), "valid")))
    shown = slice(max(0, busiest - 100), max(0, busiest - 100) + SHOWN_TICKS + 200)
    seconds = np.arange(len(plain[shown]))
    curves = [
        Curve("signal ÷ threshold", seconds, trace.pressure[shown]),
        Curve("open, without hysteresis", seconds, 0.2 * plain[shown] + 0.3),
        Curve("open, with hysteresis", seconds, 0.2 * trace.is_open[shown]),
    ]
    return Panel("The gate's busiest hour", "seconds", "", curves)


def _rates(traces: list[Trace]) -> Panel:
    ticks = np.arange(1, len(traces[0].is_open) + 1)
    days = ticks * clock.RESTING_TICK_S / DAY
    curves = [
        Curve(f"seed {seed}", days[days > 0.5], (100 * np.cumsum(trace.is_open) / ticks)[days > 0.5])
        for seed, trace in enumerate(traces[:5])
    ]
    target = Curve("target", [0, days[-1]], [100 * gate.TARGET_RATE] * 2, "dashes")
    return Panel("Firing rate so far", "days", "% of ticks", [*curves, target])
