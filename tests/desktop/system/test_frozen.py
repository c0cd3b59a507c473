"""What differs in a frozen app. The app itself is tested in tests/installers."""

import subprocess
import sys
from pathlib import Path

import pytest
from numpy._core._multiarray_umath import __cpu_features__

from anima_desktop.cli import doctor
from anima_desktop.system import autostart, processor
from anima_engine.errors import AnimaError

ENTRY = Path(__file__).parents[3] / "packaging" / "frozen.py"


@pytest.fixture
def frozen(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "anima"))


@pytest.mark.parametrize("flags", [["-m"], ["-P", "-m"]])
def test_the_entry_script_runs_a_module_as_python_does(flags):
    command = [sys.executable, "-P", ENTRY, *flags, "json.tool", "--compact"]
    assert subprocess.check_output(command, input="[1, 2]", text=True) == "[1,2]\n"


def test_login_starts_the_installed_app_and_on_windows_the_one_without_a_console(frozen, tmp_path):
    command = autostart.command(tmp_path)
    assert command == [sys.executable, "--home", str(tmp_path), "--hidden"]
    assert f"\nTryExec={sys.executable}\n" in autostart.desktop_entry(command).decode()
    (tmp_path / "anima-desktop.exe").touch()
    assert autostart.command(tmp_path)[0].endswith("anima-desktop.exe")


@pytest.mark.skipif(not processor.is_x86(), reason="only the x86 build names instruction sets")
def test_an_old_processor_gets_a_message_instead_of_llama_cpp(frozen, monkeypatch):
    monkeypatch.setitem(__cpu_features__, "AVX2", False)
    monkeypatch.setattr(sys, "meta_path", [processor.Guard(), *sys.meta_path])
    monkeypatch.delitem(sys.modules, "llama_cpp", raising=False)
    with pytest.raises(AnimaError, match=r"lacks .*AVX2"):
        import llama_cpp  # noqa: F401
    with pytest.raises(doctor.Lacking, match=r"lacks .*AVX2"):
        doctor.CHECKS["libraries"]()
