"""Made-up telemetry with known faults, for choosing the alarm's settings without touching the evaluation series."""

import numpy as np

from anima_engine.lab.anomaly.series import Series
from anima_engine.log.layout import Values

SHAPES = ("waves", "square", "saw", "pulses", "steady", "wander")
FAULTS = ("spike", "shift", "step", "stuck", "hurry", "noise", "swell")
SWITCHES = 12


def synthetic_series(seed: int, rows: int = 4000) -> Series:
    """One to three measurements and a dozen switches, with one fault in the first measurement."""
    random = np.random.default_rng([seed, 10])
    shape, fault = SHAPES[seed % len(SHAPES)], FAULTS[seed % len(FAULTS)]
    switches = (random.random((rows, SWITCHES)) < 10 ** random.uniform(-3.7, -1, SWITCHES)).astype(float)
    measured = _measurement(shape, rows, random)
    if shape in ("square", "saw", "pulses") and random.random() < 0.7:  # commands announce its jumps
        jumps = np.diff(measured, append=measured[-1])
        switches[:, 0], switches[:, 1] = jumps > 0.5, jumps < -0.5
    start, length = int(random.integers(rows // 3, rows - 400)), int(random.integers(30, 300))
    if shape == "steady" and fault in ("stuck", "hurry", "swell"):
        fault = "spike"  # the others would leave no mark
    end = start + _break(measured, fault, start, length, random)
    labels = np.zeros(rows, bool)
    labels[start - int(random.integers(0, 25)) : end + int(random.integers(5, 40))] = True
    others = [_measurement(str(random.choice(SHAPES)), rows, random) for _ in range(random.choice([0, 0, 1, 2]))]
    values = np.column_stack([measured, *others, switches])
    names = tuple(str(column) for column in range(values.shape[1]))
    return Series(f"{shape}-{fault}-{seed}", names, values, labels, rows // 4)


def _measurement(shape: str, rows: int, random: np.random.Generator) -> Values:
    pace = 1 + random.uniform(0, 0.3) * np.repeat(random.uniform(-1, 1, rows // 100 + 1), 100)[:rows]
    cycles = np.cumsum(pace) / random.uniform(25, 160)
    clean = {
        "waves": 0.7 * np.sin(2 * np.pi * cycles) + 0.3 * np.sin(2 * np.pi * cycles * random.uniform(1.5, 4)),
        "square": np.where(cycles % 1 < random.uniform(0.2, 0.8), 1.0, -1.0),
        "saw": 2 * (cycles % 1) - 1,
        "pulses": np.where(cycles % 1 < 0.06, np.repeat(random.uniform(0.7, 2, rows // 50 + 1), 50)[:rows], 0.0) - 1,
        "steady": np.full(rows, -0.5),
        "wander": np.convolve(random.normal(0, 0.1, rows), 0.98 ** np.arange(300))[:rows],
    }[shape]
    noisy: Values = np.round(clean + random.choice([0, 0.01, 0.05, 0.15]) * random.normal(size=rows), 2)
    return noisy


def _break(measured: Values, fault: str, start: int, length: int, random: np.random.Generator) -> int:
    """Put a fault into a measurement, and return how many rows it lasts."""
    size, part = random.choice([-1, 1]) * random.uniform(0.8, 2.5), slice(start, start + length)
    match fault:
        case "spike":
            measured[start : start + 3] += 1.5 * size
            return 3
        case "step":
            measured[start:] += size
            return 40
        case "shift":
            measured[part] += size
        case "stuck":
            measured[part] = measured[start]
        case "hurry":
            measured[part] = measured[start - 3 * length : start : 3]
        case "noise":
            measured[part] += 0.2 * size * random.normal(size=length)
        case _:
            measured[part] += abs(size) * 0.6 * (measured[part] - measured.mean())
    return length
