"""One life in the arena. docs/lab.md states the equations."""

import math
from random import Random
from typing import NamedTuple

from anima_engine.mind import felt_change
from anima_engine.mind import free_energy as terms
from anima_engine.mind.dynamics import clamp

Point = tuple[float, float]
AXES = (0, 1)

WALL = 12.0
START: Point = (-7.0, -7.0)
TARGET: Point = (8.0, 8.0)
THREAT: Point = (-1.0, -1.0)
TARGET_VISIBLE_WITHIN = 6.6
THREAT_VISIBLE_WITHIN = 3.0
KEPT_DISTANCE = 4.5
"""How far from the threat it expects to be."""
SENSE_NOISE = 0.05

WEIGHTS_AT_BIRTH: Point = (1.26, 0.81)
TRUE_WEIGHTS: Point = (1.0, 1.0)
TARGET_PRECISION = 0.09
THREAT_PRECISION = 1.0
SENSE_PRECISION = 1.0
MOTION_PRECISION = 4.0
ACTION_GAIN = 0.6
TOP_SPEED = 0.15
TURN_NOISE = 0.3
LEARNING_RATE = 3e-4
STEPS_AFTER_SIGHTING = 372

CURIOUS, ANXIOUS, MOTIVATED = MOODS = ("curious", "anxious", "motivated")
_RISING = (felt_change.FEAR, felt_change.UNHAPPINESS, felt_change.DISAPPOINTMENT)
_FALLING = (felt_change.HOPE, felt_change.HAPPINESS, felt_change.RELIEF)


class Step(NamedTuple):
    position: Point
    belief: Point
    weights: Point
    subjective_energy: float
    true_energy: float
    mood: str
    sees_target: bool


class Pull(NamedTuple):
    """A place where the agent expects to find itself."""

    place: Point
    precision: float


def live(seed: int, *, plastic: bool) -> list[Step]:
    """Forage until the target comes into view, and go on for as long as the published run did."""
    random = Random(seed)
    position, expected, weights = START, START, WEIGHTS_AT_BIRTH
    heading, mood, energy, slope = random.uniform(0, math.tau), CURIOUS, 0.0, 0.0
    steps: list[Step] = []
    steps_left = STEPS_AFTER_SIGHTING
    while steps_left:
        sensed = _point([place + random.gauss(0, SENSE_NOISE) for place in position])
        belief = _point([_filtered(sensed[axis], expected[axis]) for axis in AXES])
        sees_target = math.dist(position, TARGET) <= TARGET_VISIBLE_WITHIN
        sees_threat = math.dist(position, THREAT) <= THREAT_VISIBLE_WITHIN
        pulls = _pulls(belief, weights, sees_target, sees_threat)

        last_energy, energy = energy, _energy(pulls, belief, weights)
        feeling = felt_change.feeling_of(energy - last_energy, slope, felt_change.FLAT_SLOPE)
        mood, slope = _mood(mood, feeling, sees_target, sees_threat), energy - last_energy
        true_energy = _energy(_pulls(position, TRUE_WEIGHTS, sees_target, sees_threat), position, TRUE_WEIGHTS)
        steps.append(Step(position, belief, weights, energy, true_energy, mood, sees_target))
        steps_left -= sees_target or steps_left < STEPS_AFTER_SIGHTING

        if pulls:
            velocity = _reflex(pulls, belief, weights)
            heading = math.atan2(velocity[1], velocity[0])
            if plastic:
                weights = _learned([*pulls, Pull(sensed, SENSE_PRECISION)], belief, weights)
        else:
            heading += random.gauss(0, TURN_NOISE)
            velocity = TOP_SPEED * math.cos(heading), TOP_SPEED * math.sin(heading)
        position, expected = _moved(position, velocity), _moved(belief, velocity)
        if WALL in map(abs, position):
            heading = math.atan2(-position[1], -position[0]) + random.uniform(-1, 1)
    return steps


def _point(values: list[float]) -> Point:
    return values[0], values[1]


def _moved(place: Point, velocity: Point) -> Point:
    return _point([clamp(place[axis] + velocity[axis], -WALL, WALL) for axis in AXES])


def _filtered(sensed: float, expected: float) -> float:
    """The senses reach the belief without passing the weights. One Newton step finds the minimum of a quadratic."""
    slope = terms.belief_gradient(sensed, 1.0, expected, SENSE_PRECISION, expected, MOTION_PRECISION)
    return expected - slope / (SENSE_PRECISION + MOTION_PRECISION)


def _pulls(belief: Point, weights: Point, sees_target: bool, sees_threat: bool) -> list[Pull]:
    pulls = [Pull(TARGET, TARGET_PRECISION)] if sees_target else []
    if sees_threat:
        away = math.atan2(weights[1] * belief[1] - THREAT[1], weights[0] * belief[0] - THREAT[0])
        safety = THREAT[0] + KEPT_DISTANCE * math.cos(away), THREAT[1] + KEPT_DISTANCE * math.sin(away)
        pulls.append(Pull(safety, THREAT_PRECISION))
    return pulls


def _energy(pulls: list[Pull], belief: Point, weights: Point) -> float:
    return math.fsum(
        terms.inaccuracy(terms.prediction_error(place[axis], weights[axis], belief[axis]), precision)
        for place, precision in pulls
        for axis in AXES
    )


def _reflex(pulls: list[Pull], belief: Point, weights: Point) -> Point:
    x, y = (
        sum(terms.belief_gradient(place[axis], weights[axis], belief[axis], pull, 0.0, 0.0) for place, pull in pulls)
        for axis in AXES
    )
    gain = min(ACTION_GAIN, TOP_SPEED / max(math.hypot(x, y), 1e-9))
    return -gain * x, -gain * y


def _learned(pulls: list[Pull], belief: Point, weights: Point) -> Point:
    x, y = (
        sum(terms.weight_gradient(place[axis], weights[axis], belief[axis], precision) for place, precision in pulls)
        for axis in AXES
    )
    return weights[0] - LEARNING_RATE * x, weights[1] - LEARNING_RATE * y


def _mood(mood: str, feeling: int, sees_target: bool, sees_threat: bool) -> str:
    """A mood lasts until free energy's course calls for another."""
    if sees_threat and feeling in _RISING:
        return ANXIOUS
    if sees_target and feeling in _FALLING:
        return MOTIVATED
    if feeling == felt_change.CURIOSITY and not (sees_target or sees_threat):
        return CURIOUS
    return mood
