import json
import subprocess
import sys

import click
import numpy as np
import pytest
from PIL import Image

from anima_desktop.cli import experiments, terminal
from anima_engine.errors import AnimaError
from anima_engine.lab.anomaly import scoring


@pytest.fixture
def lab(qapp, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def lab(name, *arguments, as_json=False):
        with click.Context(click.Group()) as parent:
            parent.meta[terminal.JSON] = as_json
            getattr(experiments, name).main(arguments, name, standalone_mode=False, parent=parent)
        printed = capsys.readouterr()
        return [json.loads(line) for line in printed.out.splitlines()] if as_json else printed

    return lab


def write_series(path, labelled):
    faulty = (np.arange(1000) // 50 == 14) * 1
    heat = np.random.default_rng(0).normal(20, 0.1, 1000) + 5 * faulty
    rows = [f"day {n},{heat[n]:.2f}" + f",{faulty[n]}" * labelled for n in range(1000)]
    path.write_text("\n".join(["when,<b>heat" + ",Label" * labelled, *rows]))


def test_the_arena_prints_its_table_and_never_replaces_an_earlier_plot(lab, tmp_path):
    (tmp_path / "anima-arena.png").write_text("mine")
    assert "99.48" in lab("arena", "--seeds", "1").out
    assert (tmp_path / "anima-arena.png").read_text() == "mine"
    with Image.open(tmp_path / "anima-arena-2.png") as picture:
        assert len(picture.getcolors(1 << 24)) > 100


def test_a_file_without_labels_gets_its_alarms(lab, tmp_path):
    write_series(tmp_path / "plant.csv", labelled=False)
    series, plot = lab("anomaly", "plant.csv", as_json=True)
    found = max(series["alarms"], key=lambda each: each["strength"])
    assert (found["first_row"], found["at"], found["column"], series["vus_pr"]) == (701, "day 700", "<b>heat", None)
    assert (tmp_path / plot["path"]).is_file()


def test_without_the_scorer_it_still_compares_the_policies_and_says_how_to_get_it(lab, tmp_path, monkeypatch):
    monkeypatch.setattr(scoring, "has_scorer", lambda: False)
    write_series(tmp_path / "plant.csv", labelled=True)
    printed = lab("anomaly", "plant.csv")
    assert "gate: anomalies caught of 1" in printed.out
    assert "--no-deps TSB-AD" in printed.err


@pytest.mark.parametrize("name", ["plant.csv", "missing/plot.png"])
def test_a_plot_that_cannot_be_saved_is_refused_before_the_experiment(lab, name):
    with pytest.raises(AnimaError, match="plot"):
        lab("substrate", "--plot", name)


def test_loading_the_commands_loads_nothing_heavy():
    check = "import sys, anima_desktop.cli.experiments; sys.exit(len({'numpy', 'numba', 'PySide6'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
