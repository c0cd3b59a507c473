import math

import numpy as np
import pytest

from anima_engine.lab.arena import agent
from anima_engine.lab.arena.experiment import arena
from anima_engine.mind import free_energy

SEEDS = range(20)


@pytest.fixture(scope="module")
def frozen():
    return [agent.live(seed, plastic=False) for seed in SEEDS]


@pytest.fixture(scope="module")
def plastic():
    return [agent.live(seed, plastic=True) for seed in SEEDS]


def test_with_frozen_weights_it_stops_where_it_only_believes_the_target_is(frozen):
    for life in frozen:
        last = life[-1]
        assert last.weights == (1.26, 0.81)
        assert last.position == pytest.approx((8 / 1.26, 8 / 0.81), abs=0.05)
        assert last.subjective_energy < 0.001
        assert last.true_energy > 0.25


def test_with_plasticity_it_matches_the_published_run(plastic):
    for life in plastic:
        sighting, last = next(step for step in life if step.sees_target), life[-1]
        assert last.subjective_energy <= (1 - 0.9948) * sighting.subjective_energy
        assert last.weights == pytest.approx((1, 1), abs=0.01)
        assert all(math.dist(step.position, (8, 8)) <= 0.05 for step in life[-20:])


def test_the_equations_give_the_published_free_energy_at_the_published_sighting():
    errors = [free_energy.prediction_error(8, weight, place) for weight, place in ((1.2615, 1.5933), (0.8135, 6.292))]
    energy = sum(free_energy.inaccuracy(error, agent.TARGET_PRECISION) for error in errors)
    assert energy == pytest.approx(1.9858, rel=0.005)


def test_its_belief_stays_closer_to_the_truth_than_its_senses(frozen):
    errors = np.array([np.subtract(step.belief, step.position) for life in frozen for step in life])
    assert 0 < errors.std() < agent.SENSE_NOISE / 2


def test_it_forages_curious_is_repelled_anxious_and_locks_on_motivated(plastic):
    assert {(life[0].mood, life[-1].mood) for life in plastic} == {("curious", "motivated")}
    reaches = [(math.dist(step.position, agent.THREAT), step.mood) for life in plastic for step in life]
    near = [mood for distance, mood in reaches if distance <= agent.THREAT_VISIBLE_WITHIN]
    assert set(near) == {"anxious"}
    assert min(reaches)[0] > agent.THREAT_VISIBLE_WITHIN - 2 * agent.TOP_SPEED


def test_the_report_meets_every_target_and_misses_them_when_the_companions_kernel_is_broken(monkeypatch):
    assert {finding.met for finding in arena(2).findings} == {True, None}
    monkeypatch.setattr(free_energy, "weight_gradient", lambda *_: 0.0)
    assert "Plastic: distance of a weight from 1" in [each.measure for each in arena(2).findings if each.met is False]
