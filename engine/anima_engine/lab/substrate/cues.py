"""Recovering a cue after it has gone, from the core alone and with the companion's vector memory.

Each tick shows one of six cues on an occasion of its own, so the ticks in between are all distractors. The core feels
the cue. The memory keeps cue and occasion as one vector, and is asked with a blurred copy of the occasion alone.
"""

import numpy as np
from numpy.typing import NDArray

from anima_engine.lab.findings import Curve, Finding, Panel, Report, at_least, near
from anima_engine.lab.substrate.bench import Bench
from anima_engine.log.layout import Values
from anima_engine.memory.vector_index import VectorIndex, pack
from anima_engine.mind import clock, core

CUES = core.STIMULUS_GAIN * np.vstack([np.eye(core.STIMULI)[:3], -np.eye(core.STIMULI)[:3]])
DELAY_TICKS = 40
TICKS = 4000
ASKED = 500
"""The memory is asked on each of the last ticks."""
HELD_OUT_EVERY = 5
"""The core's readout is tested on ticks spread among those it is fitted on, so that slow drift does not defeat it."""
DIMENSIONS = 384
BLUR = 1.0
"""The length of the noise on a question, beside that of the occasion."""
RIDGE = 1e-4


def cue_recovery(seeds: int) -> Report:
    from_core, from_memory = [], []
    for seed in range(seeds):
        random = np.random.default_rng(seed)
        shown = random.integers(len(CUES), size=TICKS)
        states = _felt(seed, shown)
        from_core.append([_read_out(states[delay:], shown[: TICKS - delay]) for delay in range(DELAY_TICKS + 1)])
        from_memory.append(_recalled(shown, random))
    fading, chance = np.mean(from_core, axis=0), 100 / len(CUES)
    findings = [
        at_least(f"Cue recovered after {DELAY_TICKS} ticks with memory, %", min(from_memory), 100, 100),
        near(f"Cue recovered after {DELAY_TICKS} ticks without, %", fading[-1], chance, 5, 16),
        Finding("Cue read from the core while it is shown, %", float(fading[0])),
    ]
    curves = [
        Curve("the core alone", np.arange(DELAY_TICKS + 1), fading),
        Curve("with vector memory", [DELAY_TICKS], [min(from_memory)], "marks"),
        Curve("chance", [0, DELAY_TICKS], [chance, chance], "dashes"),
    ]
    return Report(findings, [Panel("Cue recovery", "ticks since the cue", "% right", curves)])


def _felt(seed: int, shown: NDArray[np.int64]) -> Values:
    bench, states = Bench(seed), []
    for cue in shown:
        bench.tick(clock.STIRRED_TICK_S, CUES[cue])
        states.append(np.concatenate([bench.m.core, bench.m.core_targets, [1.0]]))
    return np.array(states)


def _read_out(states: Values, shown: NDArray[np.int64]) -> float:
    tested = np.arange(len(shown)) % HELD_OUT_EVERY == 0
    known, answers = states[~tested], np.eye(len(CUES))[shown[~tested]]
    weights = np.linalg.solve(known.T @ known + RIDGE * np.eye(states.shape[1]), known.T @ answers)
    return 100 * float(np.mean((states[tested] @ weights).argmax(axis=1) == shown[tested]))


def _recalled(shown: NDArray[np.int64], random: np.random.Generator) -> float:
    looks, occasions, blurs = (_unit(random.normal(size=(count, DIMENSIONS))) for count in (len(CUES), TICKS, TICKS))
    lines, questions = pack(_unit(looks[shown] + occasions)), _unit(occasions + BLUR * blurs)
    index, ticks, right = VectorIndex(), np.arange(TICKS), 0
    index.add(ticks[:-ASKED], lines[:-ASKED])
    for now in ticks[-ASKED:]:
        index.add(ticks[now : now + 1], lines[now : now + 1])
        found = index.nearest(questions[now - DELAY_TICKS], 1).ids[0]
        right += shown[found] == shown[now - DELAY_TICKS]
    return 100 * int(right) / ASKED


def _unit(vectors: NDArray[np.floating]) -> NDArray[np.float32]:
    units: NDArray[np.float32] = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    return units
