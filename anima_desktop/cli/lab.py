"""The health probe and the experiments on the whole mind."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from anima_desktop.cli import experiments, terminal
from anima_desktop.cli.progress import fetched_embedder
from anima_desktop.cli.stored import open_history
from anima_engine.errors import AnimaError

if TYPE_CHECKING:
    from anima_engine.lab.lives import Lab
    from anima_engine.lab.probe import Check


@click.command()
def probe() -> None:
    """Run the health checks on a throwaway copy, against a twin that gets no input.

    Where there is no companion yet, a newborn is checked.
    """
    from anima_engine.lab import probe
    from anima_engine.log.database import NoCompanion
    from anima_models.appraisal import LearnedAppraiser

    try:
        with open_history() as history:
            state = history.state()
    except NoCompanion:
        terminal.note("There is no companion here yet, so a newborn is checked.")
        state = probe.newborn()
    _report(probe.probe(state, LearnedAppraiser()))


@click.group(commands=[experiments.arena, experiments.substrate, experiments.anomaly])
def lab() -> None:
    """Experiments, run with the companion's own kernels."""


@lab.command()
@click.option("--seeds", type=click.IntRange(1, 100), default=5, show_default=True, help="How many lives of each kind.")
def health(seeds: int) -> None:
    """Live every scenario, and check what a healthy life must show."""
    from anima_engine.lab.health import health, worst_cases

    lives = _lab()
    _report(worst_cases([list(health(lives, seed)) for seed in range(seeds)]))


@lab.command()
@click.argument("mechanisms", metavar="[MECHANISM]...", nargs=-1)
@click.option("--seeds", type=click.IntRange(2, 100), default=5, show_default=True, help="How many lives of each kind.")
def ablation(mechanisms: tuple[str, ...], seeds: int) -> None:
    """Switch each mechanism off, and compare the effect with the prediction."""
    from anima_engine.lab.ablation import ablate

    heading = f"{'mechanism':<15}{'scenario':<12}{'measure':<44}{'when off':<9}{'on':>8}{'off':>8}{'spread':>8}\n"
    for found in ablate(_lab(), seeds, mechanisms):
        row = f"{found.mechanism:<15}{found.scenario:<12}{found.measure:<44}{found.predicted:<9}"
        figures = f"{found.on:>8.3f}{found.off:>8.3f}{found.spread:>8.3f}"
        terminal.emit(found, f"{heading}{row}{figures}  {'holds' if found.holds else 'FAILS'}")
        heading = ""


def _lab() -> Lab:
    from anima_engine.lab.lives import Lab
    from anima_models.appraisal import LearnedAppraiser

    return Lab(LearnedAppraiser(), fetched_embedder())


def _report(checks: Iterable[Check]) -> None:
    failed = 0
    for check in checks:
        terminal.emit(
            check, f"{'pass' if check.passed else 'FAIL'}  {check.check:<58}{check.value:>9g}  {check.wanted}"
        )
        failed += not check.passed
    if failed:
        raise AnimaError(f"{failed} of the checks failed")
