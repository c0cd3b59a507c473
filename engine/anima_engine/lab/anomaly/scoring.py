"""VUS-PR by the benchmark publisher's own code, TSB-AD, which is not one of our dependencies."""

import warnings
from importlib import import_module
from importlib.util import find_spec

from anima_engine.lab.anomaly.series import Series
from anima_engine.log.layout import Values

HOW_TO_INSTALL = "pip install scikit-learn statsmodels, then pip install --no-deps TSB-AD"


def has_scorer() -> bool:
    return all(find_spec(package) for package in ("TSB_AD", "sklearn", "statsmodels"))


def vus_pr(series: Series, score: Values) -> float:
    """Over the whole series, with the window that the publisher's multivariate runs take from the first column."""
    assert series.labels is not None
    with warnings.catch_warnings(action="ignore"):  # a constant column has no autocorrelation, and gets their default
        window = import_module("TSB_AD.utils.slidingWindows").find_length_rank(series.values[:, :1], rank=1)
        *_, volume = import_module("TSB_AD.evaluation.basic_metrics").generate_curve(series.labels * 1, score, window)
    return float(volume)
