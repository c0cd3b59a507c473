"""The arena with frozen and with plastic weights, beside the published run."""

import math

import numpy as np

from anima_engine.lab.arena import agent
from anima_engine.lab.arena.agent import Step
from anima_engine.lab.findings import Curve, Finding, Panel, Report, at_least, at_most

PUBLISHED_SHARES = {agent.CURIOUS: 66.73, agent.ANXIOUS: 18.27, agent.MOTIVATED: 15.0}

Life = list[Step]


def arena(seeds: int = 20) -> Report:
    """A figure with a target is that of the worst seed, at the last step."""
    frozen = [agent.live(seed, plastic=False) for seed in range(seeds)]
    plastic = [agent.live(seed, plastic=True) for seed in range(seeds)]
    shown = max(range(seeds), key=lambda seed: _share(plastic[seed], agent.ANXIOUS))
    return Report([*_illusion(frozen), *_learning(plastic)], _panels(frozen[shown], plastic[shown], shown))


def _sighting(life: Life) -> Life:
    return life[-agent.STEPS_AFTER_SIGHTING :]


def _distance(life: Life) -> float:
    return math.dist(life[-1].position, agent.TARGET)


def _share(life: Life, mood: str) -> float:
    return 100 * sum(step.mood == mood for step in life) / len(life)


def _illusion(lives: list[Life]) -> list[Finding]:
    return [
        at_least("Frozen: distance left to the target", min(map(_distance, lives)), 2),
        at_most("Frozen: subjective free energy", max(life[-1].subjective_energy for life in lives), 0.01),
        at_least("Frozen: true free energy", min(life[-1].true_energy for life in lives), 0.2),
    ]


def _learning(lives: list[Life]) -> list[Finding]:
    first = np.array([_sighting(life)[0].subjective_energy for life in lives])
    last = np.array([life[-1].subjective_energy for life in lives])
    weight_error = max(abs(weight - 1) for life in lives for weight in life[-1].weights)
    whole = [step for life in lives for step in life]
    return [
        Finding("Plastic: free energy on sighting the target (mean)", float(first.mean()), 1.9858),
        Finding("Plastic: free energy at the end", float(last.max()), 0.0102),
        at_least("Plastic: fall in free energy, %", 100 * (1 - last / first).min(), 99.48, 99.48),
        at_most("Plastic: true free energy at the end", max(life[-1].true_energy for life in lives), 0.01),
        at_most("Plastic: distance of a weight from 1", weight_error, 0.01, 0.0008),
        at_most("Plastic: distance left to the target", max(map(_distance, lives)), 0.05, 0.0054),
        *(Finding(f"Plastic: steps {mood}, %", _share(whole, mood), share) for mood, share in PUBLISHED_SHARES.items()),
    ]


def _panels(frozen: Life, plastic: Life, seed: int) -> list[Panel]:
    steps = np.arange(agent.STEPS_AFTER_SIGHTING)
    weights = np.array([step.weights for step in _sighting(plastic)])
    energies = []
    for name, life in (("frozen", _sighting(frozen)), ("plastic", _sighting(plastic))):
        energies.append(Curve(f"{name}, subjective", steps, [step.subjective_energy for step in life]))
        energies.append(Curve(f"{name}, true", steps, [step.true_energy for step in life], "dashes"))
    since = "steps since sighting the target"
    return [
        _map(f"Frozen weights: it stops short (seed {seed})", frozen),
        _map(f"Plastic weights: it arrives (seed {seed})", plastic),
        Panel("Free energy", since, "free energy", energies, log_y=True),
        Panel("Plastic weights", since, "weight", [Curve("x", steps, weights[:, 0]), Curve("y", steps, weights[:, 1])]),
    ]


def _map(title: str, life: Life) -> Panel:
    places, moods = np.array([step.position for step in life]), np.array([step.mood for step in life])
    trail = [Curve(mood, places[moods == mood, 0], places[moods == mood, 1], "dots") for mood in agent.MOODS]
    (x, y), reach, around = agent.THREAT, agent.THREAT_VISIBLE_WITHIN, np.linspace(0, math.tau, 100)
    threat = Curve("threat in view", x + reach * np.cos(around), y + reach * np.sin(around), "dashes")
    target = Curve("target", agent.TARGET[:1], agent.TARGET[1:], "marks")
    return Panel(title, "x", "y", [*trail, threat, target], to_scale=True)
