"""The benchmarks that measure quality, and not speed, end with a failure when a target is missed."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
needs_data = pytest.mark.skipif("ANIMA_DATA" not in os.environ, reason="set ANIMA_DATA")


@pytest.mark.accept
@pytest.mark.timeout(3600)
@pytest.mark.parametrize(
    "name",
    [
        pytest.param("appraisal", marks=needs_data),
        pytest.param("locomo", marks=needs_data),
        "facts",
        "training_manners",
    ],
)
def test_a_benchmark_of_quality_meets_its_targets(name):
    subprocess.run([sys.executable, BENCHMARKS / f"{name}.py"], check=True)
