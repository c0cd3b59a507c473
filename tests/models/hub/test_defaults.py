import time
from types import SimpleNamespace

import psutil
import pytest

from anima_models import hub
from anima_models.hub import speed

SMALL, OLD, NEW = "smollm2-360m", "smollm2-1.7b", "smollm3-3b"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """By default, the two AVX2 threads on which the 3B was measured."""
    machine = SimpleNamespace(total=7.6 * 2**30, operations=93e9, bandwidth=22e9, measured=0, real=speed.measure)

    def measure():
        machine.measured += 1
        return machine.operations and speed.Core(speed.machine(), time.time(), machine.operations, machine.bandwidth)

    def have(*names):
        for name in names:
            (tmp_path / "voices" / f"{name}.gguf").write_bytes(b"GGUF")

    (tmp_path / "voices").mkdir()
    monkeypatch.setenv("ANIMA_MODELS", str(tmp_path))
    monkeypatch.setenv("ANIMA_VOICE_THREADS", "2")
    monkeypatch.setattr(psutil, "virtual_memory", lambda: machine)
    monkeypatch.setattr(speed, "measure", measure)
    machine.have = have
    return machine


@pytest.mark.parametrize(
    ("gibibytes", "operations", "bandwidth", "voice"),
    [
        (7.6, 93e9, 22e9, NEW),
        (7.6, 60e9, 9e9, NEW),
        (7.6, 40e9, 22e9, OLD),
        (7.6, 93e9, 5e9, OLD),
        (16, 12e9, 5e9, SMALL),
        (5.8, 93e9, 22e9, SMALL),
    ],
)
def test_the_default_fits_the_memory_and_the_speed(machine, gibibytes, operations, bandwidth, voice):
    machine.total, machine.operations, machine.bandwidth = gibibytes * 2**30, operations, bandwidth
    assert hub.default_voice() == voice


def test_a_real_measurement_gives_figures_that_a_processor_could_have(machine, monkeypatch):
    monkeypatch.setattr(speed, "PATIENCE_S", 120)
    core = machine.real()
    assert 1e8 < core.operations_per_s < 1e13
    assert 1e8 < core.bytes_per_s < 1e12


def test_it_is_measured_once_unless_it_was_slow_or_the_machine_is_another(machine, monkeypatch, tmp_path):
    now, machine.operations = time.time(), 40e9
    assert hub.default_voice() == OLD
    machine.operations = 93e9
    assert (hub.default_voice(), machine.measured) == (OLD, 1)
    for days in (8, 80):
        monkeypatch.setattr(time, "time", lambda days=days: now + days * 86400)
        assert (hub.default_voice(), machine.measured) == (NEW, 2)
    monkeypatch.setattr(speed, "machine", lambda: "another")
    assert (hub.default_voice(), machine.measured) == (NEW, 3)
    (tmp_path / speed.FILE_NAME).write_text("{")
    assert (hub.default_voice(), machine.measured) == (NEW, 4)


def test_a_measurement_that_fails_is_not_remembered(machine):
    machine.operations = None
    assert hub.default_voice() == OLD
    machine.operations = 93e9
    assert hub.default_voice() == NEW


@pytest.mark.parametrize(
    ("here", "spoken", "voice"),
    [
        ([OLD], ["plain", OLD], OLD),
        ([OLD, NEW], [OLD, NEW, NEW], OLD),
        ([OLD, NEW], ["plain"], OLD),
        ([SMALL, OLD, NEW], [SMALL, OLD], OLD),
        ([OLD], [], OLD),
        ([OLD, NEW], [], NEW),
        ([OLD, NEW], ["plain", NEW, OLD], NEW),
        ([NEW], [OLD], NEW),
        ([SMALL], [SMALL], NEW),
    ],
)
def test_a_companion_keeps_the_default_that_it_has(machine, here, spoken, voice):
    machine.have(*here)
    assert hub.default_voice(iter(spoken)) == voice


@pytest.mark.parametrize("voice", [OLD, NEW])
def test_a_slow_machine_takes_no_voice_away_and_is_offered_none(machine, voice):
    machine.operations = 12e9
    machine.have(voice, SMALL)
    assert (hub.default_voice([voice]), machine.measured) == (voice, 0)
    assert not hub.better_voice(voice)
