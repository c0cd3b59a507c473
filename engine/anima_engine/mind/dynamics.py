"""The few shapes of change that every mechanism is built from."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

MINUTE = 60.0
HOUR = 60 * MINUTE
DAY = 24 * HOUR
CEILING = 0.95
"""What a level approaches when it is pushed again and again, so that it always has somewhere to go."""

_SETTLED = 1e-6
_LOW_32_BITS = 0xFFFFFFFF

Function = TypeVar("Function", bound=Callable[..., Any])
KERNELS: list[Callable[..., Any]] = []


def kernel(function: Function) -> Function:
    """Mark a function as callable from compiled code. It stays plain Python too, and numba is not loaded here."""
    KERNELS.append(function)
    return function


@kernel
def relax(value: float, target: float, half_life_s: float, dt: float) -> float:
    """Halve the distance to `target` every half-life. It does arrive, so that a settled field leaves the log."""
    gap = value - target
    return target if abs(gap) < _SETTLED else target + gap * math.exp(-0.6931471805599453 * dt / half_life_s)


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


@kernel
def ramp(value: float, start: float, end: float) -> float:
    """0 at `start`, 1 at `end`, and straight between."""
    return clamp((value - start) / (end - start), 0.0, 1.0)


@kernel
def toward(value: float, target: float, share: float) -> float:
    return value + (target - value) * clamp(share, 0.0, 1.0)


@kernel
def rise(value: float, share: float) -> float:
    return toward(value, CEILING, share)


@kernel
def squash(value: float) -> float:
    """tanh, through the cheaper exp."""
    return 1.0 - 2.0 / (math.exp(2.0 * clamp(value, -20.0, 20.0)) + 1.0)


@kernel
def noise(seed: float, tick: float, stream: int) -> float:
    """Uniform with mean 0 and variance 1, and a function of its arguments alone: there is no generator to carry."""
    bits = int(seed)
    for key in (int(tick), stream, stream):
        bits = (bits + key) & _LOW_32_BITS
        bits = ((bits ^ (bits >> 16)) * 0x45D9F3B) & _LOW_32_BITS
        bits = ((bits ^ (bits >> 15)) * 0x2C1B3C6D) & _LOW_32_BITS
    return ((bits ^ (bits >> 16)) / _LOW_32_BITS - 0.5) * math.sqrt(12.0)
