"""Alarms on a series and, where it has labels, how good they were."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from anima_engine.lab.anomaly import alarm, policies, scoring
from anima_engine.lab.anomaly.series import Series
from anima_engine.lab.findings import Curve, Finding, Panel

PUBLISHED_VUS_PR = {"LSTMAD": 0.178, "KMeansAD": 0.390}
"""Means over the 37 SMAP and MSL evaluation series of TSB-AD-M that benchmarks/anomaly.py scores."""
BLAME_ROWS = 20
FAR_DEVIATIONS = 3.0
LEAST_DEVIATION = 0.1


class Alarm(Struct, frozen=True):
    first_row: int
    """Counted from 1, without the header."""
    last_row: int
    at: str | None
    column: str
    strength: float
    """Its highest score, as a multiple of the highest in the opening."""


class Examined(NamedTuple):
    alarms: list[Alarm]
    vus_pr: float | None
    outcomes: dict[str, policies.Outcome] | None
    panels: list[Panel]


def examine(series: Series, budget: float = alarm.BUDGET) -> Examined:
    seen = alarm.watch(series)
    is_open = alarm.open_gate(seen, series.opening, budget)
    strength = seen.salience / seen.salience[: series.opening].max()
    alarms = []
    for start, end in policies.runs(is_open):
        peak = start + int(strength[start:end].argmax())
        at, column = series.times[start].strip() if series.times else None, series.columns[_blamed(series, seen, peak)]
        alarms.append(Alarm(start + 1, end, at, column, round(float(strength[peak]), 2)))
    labelled = series.labels is not None and bool(series.labels.any())
    return Examined(
        alarms,
        scoring.vus_pr(series, seen.salience) if labelled and scoring.has_scorer() else None,
        policies.compare(series, seen, is_open) if labelled else None,
        _panels(series, seen, is_open),
    )


def _blamed(series: Series, seen: alarm.Watch, row: int) -> int:
    """A column far from its usual level spoils the forecasts of the others, so it goes before the worst forecast."""
    away = np.abs(seen.rows[max(0, row - BLAME_ROWS) : row + 1].mean(axis=0))
    deviations = away / np.maximum(seen.rows[: series.opening].std(axis=0), LEAST_DEVIATION)
    return int(deviations.argmax() if deviations.max() > FAR_DEVIATIONS else seen.culprit[row])


def summary(examined: Sequence[Examined]) -> list[Finding]:
    findings = []
    if scores := [each.vus_pr for each in examined if each.vus_pr is not None]:
        for rival, published in PUBLISHED_VUS_PR.items():
            measure = f"Mean VUS-PR of these {len(scores)}, beside {rival} on the benchmark's 37"
            findings.append(Finding(measure, float(np.mean(scores)), published))
    if compared := [each.outcomes for each in examined if each.outcomes]:
        for policy, tally in policies.tally(compared).items():
            findings.append(Finding(f"{policy}: alert rows", tally.alert_rows))
            findings.append(Finding(f"{policy}: anomalies caught of {tally.anomalies}", tally.caught))
            findings.append(Finding(f"{policy}: false alarms", tally.false_alarms))
            if not np.isnan(tally.delay_rows):
                findings.append(Finding(f"{policy}: mean delay in rows", tally.delay_rows))
    return findings


def _panels(series: Series, seen: alarm.Watch, is_open: policies.Flags) -> list[Panel]:
    rows, column = np.arange(1, len(is_open) + 1), _blamed(series, seen, int(seen.salience.argmax()))
    values, strength = series.values[:, column], seen.salience / seen.salience[: series.opening].max()
    readings = [Curve(f"column {series.columns[column]}", rows, values)]
    if series.labels is not None:
        readings.append(Curve("labelled anomaly", rows[series.labels], values[series.labels], "dots"))
    scores = [
        Curve("score", rows, strength),
        Curve("alarm", rows[is_open], strength[is_open], "dots"),
        Curve("the opening's highest", [1, series.opening], [1, 1], "dashes"),
    ]
    return [Panel(series.name, "row", "", readings), Panel("Alarms", "row", "strength", scores)]
