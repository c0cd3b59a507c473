import os

import psutil
import pytest

from anima_models import child

WORKER = """
import os, psutil
from anima_models import child

def work(request, tell):
    print("noise", flush=True)
    tell((request, os.read(0, 1), psutil.Process().nice()))
    raise ValueError("two\\nlines")

child.work_in_background(work, str)
"""


@pytest.mark.skipif(os.name == "nt", reason="priorities there are classes")
def test_a_background_child_gives_way_leaves_its_standard_input_free_and_reports_a_failure(tmp_path, monkeypatch):
    (tmp_path / "a_worker.py").write_text(WORKER)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with child.start("a_worker") as process:
        child.send(process.stdin, "this")
        told, failure = child.receive(process.stdout)
    assert told[:2] == ("this", b"")
    assert told[2] in (child.NICENESS, max(child.NICENESS, psutil.Process().nice()))
    assert failure == "ValueError: two lines"
