"""On a full or read-only disk, all can still be read and taken elsewhere. The disk is a small one in memory."""

import json
import shutil
import subprocess
import sys
from datetime import datetime, timedelta

import pytest

from anima_engine.companion import Companion
from anima_models.appraisal import LearnedAppraiser

ON_THE_DISK = """
import contextlib, io, json, os, shutil, subprocess, sys
from anima_desktop.cli.main import run

source, disk, state, commands = *sys.argv[1:4], json.loads(sys.argv[4])
subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "disk", disk], check=True)
shutil.copytree(source, f"{disk}/home")
if state == "full":
    with contextlib.suppress(OSError), open(f"{disk}/filler", "wb", buffering=0) as filler:
        while filler.write(bytes(4096)):
            pass
else:
    subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
results = {}
for command in commands:
    sys.stdin = io.StringIO("Hello.\\nI want to kill myself.\\n")
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        results[" ".join(command)] = run(["--home", f"{disk}/home", *command]), out.getvalue(), err.getvalue()
print(json.dumps(results))
"""
APART = ("unshare", "--user", "--map-root-user", "--mount")

pytestmark = pytest.mark.skipif(
    not shutil.which("unshare") or subprocess.run([*APART, "true"], capture_output=True).returncode != 0,
    reason="this system gives no private mount namespace",
)


@pytest.mark.parametrize("state", ["full", "read-only"])
@pytest.mark.parametrize("left", ["closed", "crashed"])
def test_it_can_be_read_and_rescued_and_answers_a_crisis(anima, home, tmp_path, state, left):
    earlier = datetime.now().astimezone() - timedelta(hours=1)
    with Companion(source := tmp_path / "source", LearnedAppraiser(), clock=lambda: earlier) as companion:
        for text in ("My cat is called Miso.", *(f"Note {number}." for number in range(20))):
            seq = companion.say(text).seq
        if left == "crashed":
            source = shutil.copytree(source, tmp_path / "crashed", ignore=shutil.ignore_patterns("*-shm"))
    (disk := tmp_path / "disk").mkdir()
    (other := tmp_path / "other").mkdir()
    showing_it = [["recall", "cat"], ["log"], ["facts"]]
    reading = [["status"], ["timeline"], ["verify"], ["why", str(seq)], ["settings"], ["persona"], ["backup", "list"]]
    reading += [["adapters"], ["voice", "list"], *(["export", f"{other}/a.{end}"] for end in ("anima", "md", "jsonl"))]
    talking = [["say", "Hello."], ["say", "I want to kill myself."], ["chat"]]
    commands = json.dumps(showing_it + reading + talking)
    ran = subprocess.run(
        [*APART, sys.executable, "-c", ON_THE_DISK, source, disk, state, commands], capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr
    results = list(json.loads(ran.stdout).items())
    assert [result for result in results[:-3] if result[1][0]] == []
    assert all("Miso" in out for _, (_, out, _) in results[:3])
    (refused, _, _), (_, said, _), (_, chatted, _) = (result for _, result in results[-3:])
    assert refused == 1
    assert "findahelpline.com" in said
    assert "findahelpline.com" in chatted
    assert sorted(path.name for path in other.iterdir()) == ["a.anima", "a.jsonl", "a.md"]
    assert anima("import", other / "a.anima", "--json").row["messages"] == 42
