"""Compiles every mechanism's `tick` into one kernel that lives through time with the GIL released.

Importing this module loads numba, so whatever only reads the log must not.
"""

import hashlib
from collections.abc import Callable, Sequence
from inspect import ismodule
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.extending import register_jitable

from anima_engine.log.layout import Values
from anima_engine.mind.clock import STIRRED_TICK_S, tick_length
from anima_engine.mind.dynamics import KERNELS, MINUTE
from anima_engine.mind.whole import FIELDS, MECHANISMS, Mind

ARRIVED, ALARM, WANTS_TO_SPEAK, STRETCH_OVER = range(4)
STIRRED_STRETCH_S = 5 * MINUTE

RECORD = np.dtype([(field.name, np.float64, field.shape) for field in FIELDS.values()], align=True)

Step = Callable[[Mind, float, int], None]


def _inlined(step: Step) -> Step:
    """Otherwise each level of the chain would optimise and compile all the ticks under it again."""
    dispatcher: Step = numba.njit(inline="always")(step)
    return dispatcher


def _chain(ticks: Sequence[tuple[int, Callable[[Mind, float], None]]]) -> Step:
    """One function that runs each tick whose bit is not off."""
    if len(ticks) == 1:
        ((bit, tick),) = ticks

        def one(m: Mind, dt: float, off: int) -> None:
            if not off & bit:
                tick(m, dt)

        return _inlined(one)
    first, second = _chain(ticks[: len(ticks) // 2]), _chain(ticks[len(ticks) // 2 :])

    def both(m: Mind, dt: float, off: int) -> None:
        first(m, dt, off)
        second(m, dt, off)

    return _inlined(both)


_tick_all = _chain([(1 << n, module.tick) for n, module in enumerate(MECHANISMS.values()) if hasattr(module, "tick")])


def run(
    minds: Sequence[Mind],
    until_s: float,
    recorded_s: float,
    stretch_s: float,
    speak_from_s: float,
    exact: bool,
    off: int,
) -> int:
    """Live whole ticks up to a lived time, or with `exact`, a last short one too. Says why it stopped."""
    m = minds[0]
    while True:
        dt = tick_length(m)
        if m.lived_s + dt > until_s:
            dt = until_s - m.lived_s
            if not exact or dt <= 0:
                return ARRIVED
        _tick_all(m, dt, off)
        if m.alarm:
            return ALARM
        if m.wants_to_speak and m.lived_s >= speak_from_s:
            return WANTS_TO_SPEAK
        if m.lived_s - recorded_s >= (STIRRED_STRETCH_S if dt == STIRRED_TICK_S else stretch_s):
            return STRETCH_OVER


def _cache_folder() -> Path:
    """numba sees a change only in a function's own file, so the folder is named after all that the kernels hold."""
    digest = hashlib.sha256(repr((RECORD.descr, list(MECHANISMS))).encode())
    for function in sorted(KERNELS, key=lambda function: (function.__module__, function.__qualname__)):
        code, scope = function.__code__, function.__globals__
        scopes = [scope, *(vars(scope[name]) for name in code.co_names if ismodule(scope.get(name)))]
        named = [each.get(name) for each in scopes for name in code.co_names]
        constants = [value for value in (*code.co_consts, *named) if isinstance(value, int | float | tuple)]
        digest.update(code.co_code + repr((function.__qualname__, code.co_names, constants)).encode())
    return platformdirs.user_cache_path("anima", appauthor=False) / "kernels" / digest.hexdigest()[:16]


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile an entry point that calls kernels."""
    for unseen in KERNELS[len(_registered) :]:
        _registered.append(register_jitable(error_model="numpy", no_cfunc_wrapper=True)(unseen))
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_cache_folder())
    try:
        dispatcher: Callable[..., Any] = numba.njit(nogil=True, cache=True, error_model="numpy")(function)
    finally:
        numba.config.CACHE_DIR = usual
    return dispatcher


_registered: list[Callable[..., Any]] = []
_run = compiled(run)


def live(
    values: Values, until_s: float, recorded_s: float, stretch_s: float, speak_from_s: float, exact: bool, off: int
) -> int:
    stop: int = _run(values.view(RECORD), float(until_s), recorded_s, float(stretch_s), float(speak_from_s), exact, off)
    return stop
