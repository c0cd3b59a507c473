import builtins
import dis
import gzip
import os
import subprocess
import sys
from inspect import ismodule
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anima_engine.errors import AnimaError
from anima_engine.lab.anomaly import alarm, policies, scoring
from anima_engine.lab.anomaly import series as reading
from anima_engine.lab.anomaly.experiment import examine
from anima_engine.lab.anomaly.series import Series, read_series
from anima_engine.lab.anomaly.synthetic import synthetic_series
from anima_engine.lab.substrate.gating import auroc
from anima_engine.mind.dynamics import KERNELS

needs_scorer = pytest.mark.skipif(not scoring.has_scorer(), reason=scoring.HOW_TO_INSTALL)


def plant(rows=3000):
    random, steps = np.random.default_rng(0), np.arange(rows)
    values = np.column_stack([np.sin(steps / 9), 20 + np.cos(steps / 23)]) + random.normal(0, 0.03, (rows, 2))
    return Series("plant", ("flow", "heat", "valve"), np.column_stack([values, random.random(rows) < 0.02]), None, 600)


def strongest(series):
    return max(examine(series).alarms, key=lambda each: each.strength)


@pytest.mark.parametrize(("column", "value"), [("heat", 23.0), ("flow", 0.0), ("valve", 1.0)])
def test_the_strongest_alarm_is_on_the_fault_and_names_its_column(column, value):
    series = plant()
    series.values[2000:2150, series.columns.index(column)] = value
    found = strongest(series)
    assert found.column == column
    assert 2000 < found.first_row < 2060


def test_it_ranks_faults_high_on_series_that_it_was_not_tuned_on():
    made = [synthetic_series(seed) for seed in range(1000, 1014)]
    assert np.mean([auroc(alarm.watch(series).salience, series.labels) for series in made]) > 0.8


def test_no_row_depends_on_later_rows_or_on_labels():
    whole = synthetic_series(3)
    whole.values[2600:, -1] = 0.5  # a switch turns out to be a measurement
    part = whole._replace(values=whole.values[:2500], labels=None)
    seen, seen_in_part = alarm.watch(whole), alarm.watch(part)
    assert seen.salience[:2500] == pytest.approx(seen_in_part.salience, rel=1e-9)
    assert (alarm.open_gate(seen, whole.opening)[:2500] == alarm.open_gate(seen_in_part, part.opening)).all()


def test_units_do_not_matter():
    series = plant()
    rescaled = series._replace(values=series.values * [1e6, 1.8, 1] + [0, 32, 0])
    assert alarm.watch(rescaled).salience == pytest.approx(alarm.watch(series).salience, rel=1e-6)


def test_one_wild_reading_does_not_blind_it():
    series = plant()
    series.values[900, 1] = 1e100
    series.values[2500:2600, 1] += 3
    assert any(2500 < found.first_row < 2530 for found in examine(series).alarms)


def test_the_shortest_opening_is_enough_to_leave_a_healthy_series_mostly_quiet():
    series = plant(1500)._replace(opening=reading.SHORTEST_OPENING)
    assert alarm.open_gate(alarm.watch(series), series.opening).mean() < 0.2


def test_the_gate_settles_at_its_budget():
    series = plant(60_000)
    assert alarm.open_gate(alarm.watch(series), 600, budget=0.05)[20_000:].mean() == pytest.approx(0.05, abs=0.01)


@pytest.mark.parametrize("level", [0.0, 1.0, -7.5])
def test_a_series_that_never_moves_raises_no_alarm(level):
    assert not examine(Series("still", ("x",), np.full((50_000, 1), level), None, 200)).alarms


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(1, 30), min_size=1, max_size=40), st.sampled_from([0.8, 1.0]), st.integers(0, 40))
def test_a_rival_spends_as_much_of_the_budget_as_any_threshold_could(signal, release_share, allowed):
    def spent(threshold):
        is_open, total = False, 0
        for level in signal:
            is_open = level > threshold * (release_share if is_open else 1)
            total += is_open
        return total

    best = max(rows for rows in map(spent, [0, *signal]) if rows <= allowed)
    assert policies.triggered(np.array(signal, float), release_share, allowed).sum() == best


def test_delay_is_compared_only_where_every_policy_caught_the_anomaly():
    delays = ([2, 50, None], [4, None, None], [9, 1, 1])
    outcomes = {policy: policies.Outcome(10, 0, own) for policy, own in zip(policies.POLICIES, delays, strict=True)}
    assert [(t.caught, t.delay_rows) for t in policies.tally([outcomes]).values()] == [(2, 2), (1, 4), (3, 9)]


def test_a_compiled_loop_uses_nothing_whose_edit_would_leave_its_cache_stale():
    loops = [each.py_func for module in (alarm, policies) for each in vars(module).values() if hasattr(each, "py_func")]
    assert loops
    for loop in loops:
        source = Path(loop.__code__.co_filename).read_text(encoding="utf-8")
        for load, following in pairwise(dis.get_instructions(loop)):
            if load.opname == "LOAD_GLOBAL" and not hasattr(builtins, load.argval):
                used = loop.__globals__[load.argval]
                if ismodule(used):
                    assert used.__name__ in ("math", "numpy") or getattr(used, following.argval) in KERNELS
                else:
                    assert used in KERNELS or f"\n{load.argval} = {used!r}\n" in source


ROWS = [(f"2026-03-01 {row // 60:02}:{row % 60:02}", row / 4 - 3, row % 7 * 1.5, int(row > 390)) for row in range(400)]
CLEAN = "time,flow,heat,Label\n" + "".join(",".join(map(str, row)) + "\n" for row in ROWS)


def read(tmp_path, text, name="plant.csv", **options):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_series(tmp_path / name, **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",,\n") + ",,,,,\n",
        "Plant report,,,\n\n" + CLEAN.replace("\n", "\n\n"),
        "Year,2026\n" + CLEAN,
        CLEAN.replace("Label\n", "Label\n,l/s,°C,\n") + "Total,937.5,442.5,9\n",
        CLEAN.replace(",0\n", ",FALSE\n").replace(",1\n", ",TRUE\n").replace("Label", "label"),
    ],
    ids=lambda _: "",
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text):
    series = read(tmp_path, text)
    assert series.columns == ("flow", "heat")
    assert series.values.tolist() == [[flow, heat] for _, flow, heat, _ in ROWS]
    assert series.labels.tolist() == [row > 390 for row in range(400)]
    assert series.times[61] == "2026-03-01 01:01"


def test_it_reads_packed_files_and_takes_the_opening_from_the_name(tmp_path):
    assert read(tmp_path, gzip.compress(CLEAN.encode()), "1_tr_370_1st_391.csv.gz").opening == 370


@pytest.mark.parametrize("header", ["", "0,1\n", "a,b\n"])
def test_a_header_and_labels_are_optional(tmp_path, header):
    series = read(tmp_path, header + "".join(f"{row % 3},{row % 5}\n" for row in range(1000)))
    assert (series.values.shape, series.labels, series.opening) == ((1000, 2), None, 500)


@pytest.mark.parametrize("number", ["1,234.5", "1.234,5", "1\xa0234,5", "1'234.5", "1,2345E3"])
def test_digits_may_be_grouped(tmp_path, number):
    assert read(tmp_path, "a;b\n" + f"{number};7\n" * 400).values[0].tolist() == [1234.5, 7]


def test_a_gap_repeats_the_last_reading_and_a_row_counter_is_not_a_measurement(tmp_path):
    series = read(tmp_path, "index,x\n" + "".join(f"{row},{['', 2, 'N/A', 5][row % 4]}\n" for row in range(400)))
    assert series.values[:5].tolist() == [[2], [2], [2], [5], [5]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rows of numbers"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.replace(",-2.75,", ",high,"), "line 3 has 'high' in the column flow"),
        (CLEAN.replace(",-2.75,", ",inf,"), "line 3 .* too large"),
        (CLEAN.replace(",-2.75,", ","), "line 3 has 3 cells"),
        (CLEAN.replace(",1\n", ",2\n"), "only 0 and 1"),
        (CLEAN.replace(",0\n", ",1\n", 1), "opens with 0 rows"),
        (CLEAN[: CLEAN.index("2026-03-01 00:20")], "it has 20 rows"),
        ("a;b\n" + "1,234;7\n" * 400, "line 2 has '1,234'"),
        ("\n".join([CLEAN.splitlines()[0], *CLEAN.splitlines()[:0:-1]]), "newest row comes first"),
        ("1," * reading.MOST_COLUMNS + "1\n", "the limit is"),
    ],
    ids=lambda each: each if len(each) < 50 else "",
)
def test_a_bad_file_gets_its_cause(tmp_path, text, cause):
    with pytest.raises(AnimaError, match=f"plant.csv: .*{cause}"):
        read(tmp_path, text)


def test_it_refuses_to_learn_from_labelled_anomalies(tmp_path):
    with pytest.raises(AnimaError, match="row 392 is labelled"):
        read(tmp_path, CLEAN, opening=395)


@needs_scorer
def test_the_publishers_scorer_tells_the_alarm_from_noise():
    series = synthetic_series(1002)
    assert examine(series).vus_pr > 3 * scoring.vus_pr(series, np.random.default_rng(0).random(len(series.values)))


@pytest.mark.accept
@pytest.mark.timeout(3600)
@needs_scorer
@pytest.mark.skipif("ANIMA_DATA" not in os.environ, reason="set ANIMA_DATA")
def test_the_pipeline_checks_hold_and_the_alarm_beats_lstmad():
    script = Path(__file__).parents[3] / "benchmarks" / "anomaly.py"
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
