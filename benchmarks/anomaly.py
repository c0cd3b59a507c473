"""The substrate as an alarm on TSB-AD-M's SMAP and MSL series, scored by the publisher's code.

    python benchmarks/anomaly.py [DATA] [--split eval|tuning|synthetic] [--only checks|alarm]

DATA (or ANIMA_DATA) holds anomaly/manifest.csv, anomaly/published_vus_pr.csv and anomaly/series/*.csv.gz. Choose
settings on the tuning and synthetic splits only. docs/figures.md says how to install the scorer.
"""

import argparse
import csv
import io
import os
import sys
import time
from contextlib import redirect_stdout
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import numpy as np

from anima_engine.lab.anomaly import alarm, policies, scoring
from anima_engine.lab.anomaly.series import Series, read_series
from anima_engine.lab.anomaly.synthetic import synthetic_series
from anima_engine.log.layout import Values

BUDGETS = (0.01, 0.05, 0.1)
SYNTHETIC_SERIES = 84
PUBLISHERS_SEED = 2024
RIVALS = ("PCA", "LSTMAD", "CNN", "KMeansAD")


def table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as lines:
        return list(csv.DictReader(lines))


def load(folder: Path, split: str) -> tuple[list[Series], dict[str, float]]:
    """The series of a split, and the rivals' published means over it."""
    if split == "synthetic":
        return [synthetic_series(seed) for seed in range(SYNTHETIC_SERIES)], {}
    names = [row["file"] for row in table(folder / "manifest.csv") if row["split"] == split]
    rows = [row for row in table(folder / "published_vus_pr.csv") if row["file"] in names]
    means = {rival: float(np.mean([float(row[rival]) for row in rows])) for rival in RIVALS if len(rows) == len(names)}
    return [read_series(folder / "series" / f"{name}.gz") for name in names], means


def show(measure: str, value: float, target: str = "", met: bool | None = None) -> bool:
    print(f"{measure:48} {value:7.3f}  {target:16} {'' if met is None else 'met' if met else 'MISSED'}", flush=True)
    return met is None or bool(met)


def kmeans_score(series: Series) -> Values:
    """The publisher's KMeansAD, with the publisher's settings."""
    if "torch" not in sys.modules and find_spec("torch") is None:  # their helpers import it for other models
        torch, layers = ModuleType("torch"), ModuleType("torch.nn")
        import_module("sklearn.cluster")
        sys.modules.update({"torch": torch, "torch.nn": layers})
        import_module("TSB_AD.models.KMeansAD")
        del sys.modules["torch"], sys.modules["torch.nn"]
    settings = import_module("TSB_AD.HP_list").Optimal_Multi_algo_HP_dict["KMeansAD"]
    model = import_module("TSB_AD.models.KMeansAD").KMeansAD(settings["n_clusters"], settings["window_size"], stride=1)
    with redirect_stdout(io.StringIO()):
        score: Values = model.fit_predict(series.values)
    return score


def check_pipeline(split: list[Series], published: dict[str, float]) -> bool:
    grader, random = import_module("TSB_AD.evaluation.basic_metrics").basic_metricor(), np.random.default_rng(0)
    noise = [(np.asarray(series.labels, int), random.random(len(series.values))) for series in split]
    adjusted = float(np.median([grader.metric_PointF1PA(labels, score) for labels, score in noise]))
    area = float(np.median([grader.metric_ROC(labels, score) for labels, score in noise]))
    passed = show("Random score: median point-adjusted F1", adjusted, "> 0.5", adjusted > 0.5)
    passed &= show("Random score: median AUC-ROC", area, "0.47 to 0.53", abs(area - 0.5) <= 0.03)
    if published:
        np.random.seed(PUBLISHERS_SEED)
        mean, aim = float(np.mean([scoring.vus_pr(each, kmeans_score(each)) for each in split])), published["KMeansAD"]
        passed &= show("KMeansAD: mean VUS-PR", mean, f"{aim:.3f} within 5%", abs(mean / aim - 1) <= 0.05)
    return passed


def score_alarm(split: list[Series], published: dict[str, float]) -> bool:
    alarm.watch(split[0])  # compile
    started_s = time.process_time()
    watched = [(series, alarm.watch(series)) for series in split]
    show("CPU seconds a series, fitting included", (time.process_time() - started_s) / len(split))
    scores = np.array([scoring.vus_pr(series, seen.salience) for series, seen in watched])
    mean, bar = float(scores.mean()), published.get("LSTMAD")
    passed = show("Substrate: mean VUS-PR", mean, f"> {bar:.3f}" if bar else "", mean > bar if bar else None)
    if bar:
        show("  as a multiple of LSTMAD's", mean / bar, "aim: 2", mean >= 2 * bar)
    show("  standard error over series", float(scores.std(ddof=1) / np.sqrt(len(scores))))
    coreless = [scoring.vus_pr(series, alarm.watch(series, with_core=False).salience) for series in split]
    show("  without the core", float(np.mean(coreless)))
    for rival, figure in published.items():
        show(f"Published: {rival}", figure)

    rows = sum(len(series.values) - series.opening for series in split)
    print(f"\n{'Budget':7} {'Policy':20} {'Alert rows':>10} {'Caught':>9} {'Mean delay':>11} {'False alarms':>13}")
    for budget in BUDGETS:
        compared = [policies.compare(each, seen, alarm.open_gate(seen, each.opening, budget)) for each, seen in watched]
        for policy, t in policies.tally(compared).items():
            caught = f"{t.caught} of {t.anomalies}"
            figures = f"{t.alert_rows / rows:10.1%} {caught:>9} {t.delay_rows:11.1f} {t.false_alarms:13}"
            print(f"{budget:<7.0%} {policy:20} {figures}")
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="?", default=os.environ.get("ANIMA_DATA"))
    parser.add_argument("--split", choices=("eval", "tuning", "synthetic"), default="eval")
    parser.add_argument("--only", choices=("checks", "alarm"))
    arguments = parser.parse_args()
    if not arguments.data and arguments.split != "synthetic":
        parser.error("name the data folder, or set ANIMA_DATA")
    if not scoring.has_scorer():
        parser.error(f"the scorer is missing: {scoring.HOW_TO_INSTALL}")
    split, published = load(Path(arguments.data or ".") / "anomaly", arguments.split)
    print(f"{len(split)} {arguments.split} series")
    passed = arguments.only == "alarm" or check_pipeline(split, published)
    if arguments.only != "checks":
        passed &= score_alarm(split, published)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
