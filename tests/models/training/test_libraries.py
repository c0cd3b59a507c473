"""With real pip, and small stand-ins for the wheels in a folder that pip's configuration names."""

import os
import shutil
import threading
import zipfile
from pathlib import Path

import psutil
import pytest

from anima_engine.errors import AnimaError
from anima_models import child, hub
from anima_models.training import libraries

ROOT = Path(__file__).parents[3]
PINS = dict(line.split("==") for line in libraries.PINS.read_text().splitlines() if "==" in line)
TORCH = f"{PINS['torch']}+cpu"


def wheel(folder, name, version, needs=""):
    folder.mkdir(parents=True, exist_ok=True)
    info = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        archive.writestr(f"{name}.py", f"import sys; print({version!r}, *sys.argv[1:])")
        requires = f"Requires-Dist: {needs}\n" if needs else ""
        archive.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{requires}")
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{info}/RECORD", "")
    (folder / "index.html").write_text("".join(f'<a href="{file.name}"></a>' for file in folder.glob("*.whl")))


def printed(module, *arguments):
    with libraries.start(module, *arguments) as process:
        return process.stdout.read().decode().strip()


def leftovers():
    return list(libraries.folder().parent.glob("*"))


@pytest.fixture
def index(tmp_path, monkeypatch):
    """It offers peft and transformers, and torch for CUDA. The app's own environment has none of them."""
    index = tmp_path / "index"
    for name, version in [("peft", PINS["peft"]), ("peft", "999"), ("transformers", PINS["transformers"])]:
        wheel(index / name, name, version, needs="torch")
    wheel(index / "torch", "torch", PINS["torch"])
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    for name, value in {"CONFIG_FILE": os.devnull, "INDEX_URL": index.as_uri(), "USER": "1"}.items():
        monkeypatch.setenv(f"PIP_{name}", value)
    monkeypatch.setenv("ANIMA_MODELS", str(tmp_path / "módels 100%"))
    monkeypatch.setattr(libraries, "find_spec", lambda _: None)
    monkeypatch.setattr(libraries, "DOWNLOAD_MB", 1)
    monkeypatch.setattr(libraries, "DISK_MB", 1)
    return index


def test_they_are_installed_at_their_pinned_versions_used_and_removed(index, tmp_path):
    wheel(index / "torch", "torch", TORCH)
    (libraries.folder().parent / "an-earlier-release").mkdir(parents=True)
    assert not libraries.installed()
    told = []
    libraries.install(told.append)
    assert libraries.installed()
    assert leftovers() == [libraries.folder()]
    assert told[0].done < told[-1].done == told[-1].total
    assert printed("peft", "a b", "-m") == f"{PINS['peft']} a b -m"
    assert printed("torch") == TORCH
    libraries.remove()
    assert not libraries.installed()
    assert not leftovers()


def test_the_usual_build_of_torch_serves_where_there_is_none_for_the_processor(index):
    libraries.install()
    assert printed("torch") == PINS["torch"]


def test_a_failure_names_its_cause_and_leaves_nothing(index):
    shutil.rmtree(index / "transformers")
    with pytest.raises(AnimaError, match="could not be installed"):
        libraries.install()
    assert not leftovers()


def test_cancelling_ends_pip_and_leaves_nothing(index):
    cancel, before = threading.Event(), psutil.Process().children()
    with pytest.raises(hub.Cancelled):
        libraries.install(lambda _: cancel.set(), cancel)
    assert not leftovers()
    assert set(psutil.Process().children()) <= set(before)


def test_what_will_not_fit_is_refused_first(index, monkeypatch):
    monkeypatch.setattr(libraries, "DISK_MB", 10**10)
    monkeypatch.setattr(child, "start", None)
    with pytest.raises(AnimaError, match="too full"):
        libraries.install()


def test_users_get_the_versions_that_the_tests_ran_with():
    pins = {f"{name}=={version}" for name, version in PINS.items()}
    assert pins <= set((ROOT / "packaging/constraints.txt").read_text().split())


@pytest.mark.parametrize(
    ("path", "long"),
    [("C:/Users/Zoë/a/../b", r"\\?\C:\Users\Zoë\b"), (r"\\nas\home\b", r"\\?\UNC\nas\home\b"), (r"\\?\C:\b",) * 2],
)
def test_windows_paths_are_given_in_the_form_that_has_no_limit(path, long):
    assert libraries.extended(path) == long
