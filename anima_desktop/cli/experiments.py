"""The published experiments: the arena, the substrate and the anomaly alarm."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from anima_desktop.cli import terminal
from anima_engine.errors import AnimaError

if TYPE_CHECKING:
    from anima_engine.lab.anomaly.experiment import Examined
    from anima_engine.lab.anomaly.series import Series
    from anima_engine.lab.findings import Finding, Panel

PLOTTED_FILES = 6
LISTED_ALARMS = 10


def _picture(context: click.Context, _: click.Parameter, given: Path | None) -> Path:
    """Checked before the experiment runs. A name that the user did not choose never replaces a file."""
    if given is None:
        names = (Path(f"anima-{context.command.name}{f'-{n}' if n > 1 else ''}.png") for n in count(1))
        return next(name for name in names if not name.exists())
    if given.suffix.lower() != ".png":
        raise AnimaError(f"--plot needs a name that ends in .png, not {given}")
    if not given.parent.is_dir():
        raise AnimaError(f"there is no folder {given.parent} to save the plot in")
    return given


_plot_option = click.option(
    "--plot",
    type=click.Path(path_type=Path),
    callback=_picture,
    metavar="FILE.png",
    help="Where to save the plot. The default is a new file in the current folder.",
)


@click.command()
@click.option(
    "--seeds", type=click.IntRange(1, 1000), default=20, show_default=True, help="How many lives of each kind."
)
@_plot_option
def arena(seeds: int, plot: Path) -> None:
    """An agent stops short of its target, until its weights may learn."""
    from anima_engine.lab.arena import experiment

    report = experiment.arena(seeds)
    _print_findings(report.findings)
    _save(report.panels, plot)


@click.command()
@click.option("--seeds", type=click.IntRange(1, 100), default=5, show_default=True, help="How many newborn minds.")
@_plot_option
def substrate(seeds: int, plot: Path) -> None:
    """The core, oscillators, gate, memory and self-model on the bench."""
    from anima_engine.lab.substrate import experiment

    terminal.note("Running five experiments…")
    report = experiment.substrate(seeds)
    _print_findings(report.findings)
    _save(report.panels, plot)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--opening", type=click.IntRange(1), metavar="ROWS", help="How many first rows are free of anomalies.")
@click.option(
    "--budget",
    type=click.FloatRange(0, 50, min_open=True),
    metavar="PERCENT",
    help="The share of rows that alarms aim for in the long run. The default is 1.",
)
@_plot_option
def anomaly(files: Sequence[Path], opening: int | None, budget: float | None, plot: Path) -> None:
    """Raise alarms on CSV series, with the substrate and its gate.

    Each FILE has a row for each moment, oldest first, and a column for each measurement. It learns from the opening:
    the number after _tr_ in the file's name, or else the first fifth (more of a short file). A column called Label,
    with 1 on anomalous rows, is used only to score the alarms.
    """
    from anima_engine.lab.anomaly import alarm, experiment, scoring
    from anima_engine.lab.anomaly.series import read_series

    if math.isnan(budget or 0):
        raise click.UsageError("--budget needs a number.")
    examined: list[Examined] = []
    for file in files:
        series = read_series(file, opening)
        result = experiment.examine(series, budget / 100 if budget else alarm.BUDGET)
        _print_alarms(series, result)
        examined.append(result if len(examined) < PLOTTED_FILES else result._replace(panels=[]))
    if findings := experiment.summary(examined):
        _print_findings(findings)
    if any(each.outcomes for each in examined) and not scoring.has_scorer():
        terminal.note(f"For VUS-PR, get the benchmark's scorer: {scoring.HOW_TO_INSTALL}")
    if len(files) > PLOTTED_FILES:
        terminal.note(f"The plot shows the first {PLOTTED_FILES} files.")
    _save([panel for each in examined for panel in each.panels], plot)


def _print_alarms(series: Series, result: Examined) -> None:
    rows, columns = series.values.shape
    name = terminal.one_line(series.name)
    lines = [f"{name}: {rows} rows of {columns} columns, learned from the first {series.opening}"]
    if series.left_out:
        lines.append(f"  Not watched: {terminal.one_line(', '.join(series.left_out))}")
    if result.vus_pr is not None:
        lines.append(f"  VUS-PR {result.vus_pr:.3f}")
    for each in sorted(result.alarms, key=lambda each: -each.strength)[:LISTED_ALARMS]:
        where = f"rows {each.first_row}-{each.last_row}" + (f" (from {each.at})" if each.at else "")
        lines.append(terminal.one_line(f"  Alarm of strength {each.strength:.1f}: {where}, column {each.column}"))
    if len(result.alarms) > LISTED_ALARMS:
        lines.append(f"  And {len(result.alarms) - LISTED_ALARMS} weaker alarms, which --json lists")
    if not result.alarms:
        lines.append("  No alarms")
    fields = {"kind": "series", "file": series.name, "rows": rows, "columns": columns, "opening": series.opening}
    terminal.emit(fields | {"vus_pr": result.vus_pr, "alarms": result.alarms}, "\n".join(lines) + "\n")


def _print_findings(findings: Sequence[Finding]) -> None:
    width = max(len(finding.measure) for finding in findings)
    if not terminal.wants_json():
        terminal.show(f"{'':{width}}  {'Here':>10}  {'Published':>10}  Target")
    for finding in findings:
        verdict = {None: "", True: "met", False: "MISSED"}[finding.met]
        figures = f"{_figure(finding.value):>10}  {_figure(finding.published):>10}"
        line = f"{finding.measure:{width}}  {figures}  {finding.target:14}  {verdict}"
        terminal.emit({"kind": "finding"} | terminal.fields_of(finding), line.rstrip())


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.0f}" if value >= 1000 else f"{value:.4g}"


def _save(panels: Sequence[Panel], path: Path) -> None:
    from anima_desktop.cli.plots import save_plot

    save_plot(panels, path)
    terminal.emit({"kind": "plot", "path": str(path)}, f"\nThe plot is in {path}")
