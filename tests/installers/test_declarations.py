"""What the package says of its libraries and its licences, and the release's check of an installed app."""

import ast
import os
import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions, requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

import anima_desktop

ROOT = Path(anima_desktop.__file__).parents[1]
RESOURCES = ROOT / "resources" / "anima_resources"
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PROJECT, PACKAGES = SETTINGS["project"], SETTINGS["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
NOTICES = (ROOT / "THIRD_PARTY_NOTICES.md").read_text("utf-8")
VOICES = {each["name"]: each for each in tomllib.loads((RESOURCES / "catalogue.toml").read_text("utf-8"))["voices"]}
WEIGHTS = sorted(file for file in RESOURCES.rglob("*") if file.suffix in (".gguf", ".npz", ".onnx", ".safetensors"))
SYSTEMS = {"linux": "Linux", "darwin": "Darwin", "win32": "Windows"}


def on(system, lines):
    """The requirements that apply there, by name."""
    there = {"sys_platform": system, "platform_system": SYSTEMS[system], "extra": ""}
    wanted = (Requirement(line) for line in lines if line and not line.startswith("#"))
    return {canonicalize_name(each.name): each for each in wanted if not each.marker or each.marker.evaluate(there)}


def pins(system):
    lines = (ROOT / "packaging/constraints.txt").read_text().splitlines()
    return {name: str(pin.specifier).removeprefix("==") for name, pin in on(system, lines).items()}


def imported():
    for file in (file for package in PACKAGES for file in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_every_library_that_is_imported_is_declared():
    extras = [line for name, lines in PROJECT["optional-dependencies"].items() if name != "dev" for line in lines]
    declared = {canonicalize_name(Requirement(line).name) for line in PROJECT["dependencies"] + extras}
    libraries = set(imported()) - sys.stdlib_module_names - {Path(package).name for package in PACKAGES}
    providers = packages_distributions()
    assert len(libraries) > 20
    assert not {name for name in libraries if declared.isdisjoint(map(canonicalize_name, providers.get(name, [name])))}


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_library_and_all_that_it_asks_for_has_a_pin_that_fits(system):
    pinned, direct = pins(system), on(system, PROJECT["dependencies"])
    installed = direct.keys() & on(sys.platform, PROJECT["dependencies"]).keys()
    wanted = [*direct.items(), *(each for name in installed for each in on(system, requires(name) or []).items())]
    assert not [str(each) for name, each in wanted if name not in pinned or pinned[name] not in each.specifier]


def test_the_faiss_for_macos_is_one_with_a_wheel_for_macos_14():
    assert pins("darwin")["faiss-cpu"] in SpecifierSet("<1.16")


@pytest.mark.parametrize(
    ("name", "unfit"),
    [("faiss-cpu", "1.9.0"), ("desktop-notifier", "6.1.1"), ("numba", "0.99"), ("llvmlite", "0.99")],
)
def test_a_version_that_does_not_work_or_was_never_tried_is_not_admitted(name, unfit):
    assert unfit not in on("linux", PROJECT["dependencies"])[name].specifier


def test_make_takes_only_a_python_that_the_package_admits(monkeypatch, tmp_path):
    admitted = [f"3.{minor}" for minor in range(30, 0, -1) if f"3.{minor}" in SpecifierSet(PROJECT["requires-python"])]
    assert "3.15" not in admitted
    script = runpy.run_path(str(ROOT / "packaging/environment.py"))
    assert script["PYTHONS"] == admitted
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path))
        patch.setattr(sys, "version_info", (3, 15, 0))
        with pytest.raises(SystemExit, match=r"3\.11 to 3\.14, and this is 3\.15"):
            script["suitable_python"]()
        (tmp_path / "python3.12").symlink_to(sys.executable)
        assert script["suitable_python"]() == str(tmp_path / "python3.12")


@pytest.mark.parametrize("file", WEIGHTS, ids=lambda file: file.relative_to(RESOURCES).as_posix())
def test_the_notices_and_the_wheels_licence_cover_each_file_of_weights(file):
    row = re.search(rf"^\| `{file.relative_to(RESOURCES).parts[0]}/` \|(.*)\| ([\w.-]+).*\|$", NOTICES, re.MULTILINE)
    assert row
    made_from, terms = row.groups()
    assert terms in PROJECT["license"].split(" AND ")
    if file.parent.name in ("adapters", "steering"):
        voice = VOICES[file.stem]
        assert voice["title"].split()[0] in made_from
        assert voice["licence"] == terms


def test_every_voice_on_offer_is_in_the_notices_and_every_licence_file_exists():
    downloaded = NOTICES.partition("## Downloaded")[2]
    assert not [name for name, voice in VOICES.items() if voice["title"].split()[0] not in downloaded]
    assert all((ROOT / file).is_file() for file in PROJECT["license-files"])
    assert PROJECT["license"] in next((ROOT / "installers/linux").glob("*.metainfo.xml")).read_text()


@pytest.mark.parametrize("broken", [False, True])
def test_the_release_fails_unless_the_voice_really_speaks(broken, offline_models, tmp_path):
    workflow = (ROOT / ".github/workflows/release.yml").read_text()
    steps = re.findall(r"run: (?:.*&& )?(.*\banima(?:\.exe)?(?: .*)?)$", workflow, re.MULTILINE)
    program, python = tmp_path / "program", shlex.quote(sys.executable)
    program.write_text(f'#!/bin/sh\nexec {python} -m anima_desktop "$@"\n')
    program.chmod(0o700)
    (check,) = {re.sub(r"\S*anima(\.exe)?", "$PROGRAM", re.sub(r"^python3?", "$PYTHON", step)) for step in steps}
    assert len(steps) == len(SYSTEMS)
    if broken:
        (voice,) = (offline_models / "voices").iterdir()
        with voice.open("rb") as whole:
            beginning = whole.read(3_000_000)
        voice.unlink()
        voice.write_bytes(beginning)
    environment = os.environ | {"PROGRAM": str(program), "PYTHON": sys.executable, "ANIMA_HOME": str(tmp_path / "home")}
    ran = subprocess.run(["bash", "-eo", "pipefail", "-c", check], cwd=ROOT, env=environment, capture_output=True)
    assert bool(ran.returncode) == broken, ran.stderr
    assert not broken or b"smollm2-135m" in ran.stderr
