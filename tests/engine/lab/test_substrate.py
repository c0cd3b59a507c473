import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anima_engine.lab.substrate import cues, gating, motion, regimes
from anima_engine.lab.substrate.experiment import substrate
from anima_engine.mind import gate


def missed(report):
    assert any(finding.met is not None for finding in report.findings)
    return [finding for finding in report.findings if finding.met is False]


def value(report, words):
    [found] = [finding.value for finding in report.findings if words in finding.measure]
    return found


def test_the_core_moves_without_input_only_while_the_oscillators_run():
    assert not missed(motion.idle_activity(seeds=1))


def test_coherence_rises_from_a_tenth_to_nearly_one_and_is_half_way_near_two():
    assert not missed(motion.coupling_sweep(seeds=1))


def test_a_cue_comes_back_with_memory_and_is_lost_without():
    report = cues.cue_recovery(seeds=1)
    assert not missed(report)
    assert value(report, "while it is shown") > 60


def test_the_gate_keeps_its_rate_and_the_self_model_beats_repeating_the_last_tick():
    trace = gating.watch(seed=0, dt=60.0, seconds=gating.RESTING_S)
    assert trace.is_open.mean() == pytest.approx(0.1, abs=0.01)
    repeated = gating.auroc(trace.is_open[:-1] * 1.0, trace.is_open[1:])
    assert gating.auroc(trace.guess[1:], trace.is_open[1:]) > repeated > 0.5


def test_hysteresis_calms_the_very_gate_that_was_recorded():
    trace = gating.watch(seed=0, dt=1.0, seconds=gating.STIRRED_S)
    assert (gating.replayed(trace, gate.RELEASE_SHARE) == trace.is_open).all()
    assert np.diff(gating.replayed(trace, 1.0)).sum() > 3 * np.diff(trace.is_open).sum() > 0


def test_a_forecast_that_keeps_learning_flags_both_regime_changes():
    assert value(regimes.regime_changes(seeds=1), "flagged of 2, learning at every tick") == 2


def test_a_flag_is_false_unless_it_soon_follows_a_change():
    surprise = np.zeros(1200)
    surprise[[100, 101, 399, 803]] = 0.9
    assert regimes.flags(surprise) == (1, 2)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(*[st.lists(st.integers(0, 5), min_size=1, max_size=10)] * 2)
def test_auroc_is_the_share_of_pairs_in_the_right_order(positives, negatives):
    pairs = [(high > low) + (high == low) / 2 for high in positives for low in negatives]
    truth = np.arange(len(positives + negatives)) < len(positives)
    assert gating.auroc(np.array(positives + negatives, float), truth) == pytest.approx(np.mean(pairs))


@pytest.mark.accept
@pytest.mark.timeout(900)
def test_every_published_figure_holds_over_twenty_seeds():
    assert not missed(substrate(seeds=20))
