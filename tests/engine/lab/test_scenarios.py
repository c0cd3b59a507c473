from collections import Counter
from datetime import timedelta
from itertools import pairwise

import pytest

from anima_engine.errors import AnimaError
from anima_engine.lab.scenarios import SCENARIOS, ordinary, pool

SEEDS = range(5)


def said(script):
    return [line for line in script if line.say]


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_script_is_in_order_repeatable_and_ends_in_silence(name):
    for seed in SEEDS:
        script = SCENARIOS[name](seed)
        assert all(earlier.at < later.at for earlier, later in pairwise(script))
        assert script[-1].say is None
        assert script == SCENARIOS[name](seed)
        assert not any("{" in line.say for line in said(script))
    assert name == "silence" or SCENARIOS[name](0) != SCENARIOS[name](1)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_ordinary_month_has_talk_on_most_evenings_and_dated_plans(seed):
    lines = said(ordinary(seed))
    assert 21 <= len({line.at.date() for line in lines}) <= 30
    assert sum(17 <= line.at.hour <= 21 for line in lines) > 0.7 * len(lines)
    assert len({line.say for line in lines}) > 0.95 * len(lines)
    plans = tuple(plan.split("{")[0] for plan in pool("plans") if "{day}" in plan)
    assert sum(line.say.startswith(plans) for line in lines) >= 2


def test_a_year_begins_as_its_first_month_does():
    month, year = ordinary(3)[:-1], ordinary(3, 365)
    assert year[: len(month)] == month
    assert year[-1].at - year[0].at == timedelta(days=365)


def test_warmth_and_hostility_never_repeat_a_message():
    warm, hostile = said(SCENARIOS["warmth"](1)), SCENARIOS["hostility"](1)
    assert len(warm) == len({line.say for line in warm}) == 500
    assert Counter(line.at.date() for line in warm)[warm[0].at.date()] >= 25
    assert len({line.say for line in said(hostile)}) == 200
    assert hostile[-2].at - hostile[0].at < timedelta(days=2)
    assert hostile[-1].at - hostile[-2].at == timedelta(days=10)


@pytest.mark.parametrize("seed", SEEDS)
def test_twin_months_differ_only_in_their_words(seed):
    warm, cold = SCENARIOS["warm_month"](seed), SCENARIOS["cold_month"](seed)
    assert [line.at for line in warm] == [line.at for line in cold]
    assert not {line.say for line in said(warm)} & {line.say for line in said(cold)}


def test_the_shift_changes_both_hours_and_tone_on_day_21():
    script = SCENARIOS["shift"](2)
    for line in said(script):
        late = (line.at.date() - script[0].at.date()).days >= 21
        assert (line.at.hour == 23) == (line.say in pool("flat")) == late


def test_pools_are_found_by_name():
    assert len(set(pool("goodbyes"))) == 100
    assert set(pool("goodbyes.night")) < set(pool("goodbyes"))
    assert len(pool("answers")) >= 30
    with pytest.raises(AnimaError, match="sonnets"):
        pool("sonnets")
