import logging
import plistlib
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from anima_desktop.system import autostart, libraries, logs
from anima_desktop.system.region import region_of

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it would touch the user's own settings")


@pytest.mark.parametrize(
    ("locale", "country"),
    [("en_GB.UTF-8", "GB"), ("de_AT@euro", "AT"), ("zh-Hant_TW", "TW"), ("en_US@rg=dezzzz", "DE"), ("C.UTF-8", "")],
)
def test_the_region_comes_from_the_locale(locale, country):
    assert region_of(locale) == country


@on_linux
def test_start_at_login_can_be_switched_on_and_off(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    assert not autostart.is_enabled()
    autostart.set_enabled(True, Path('/a b/100% "$x"'))
    assert autostart.is_enabled()
    [entry] = (tmp_path / "autostart").iterdir()
    assert r'"--home" "/a b/100%% \\"\\$x\\"" "--hidden"' in entry.read_text()
    entry.write_text(entry.read_text() + "Hidden=true\n")
    assert not autostart.is_enabled()
    autostart.set_enabled(False, tmp_path)
    assert not entry.exists()


def test_a_launch_agent_keeps_its_arguments():
    arguments = autostart.command(Path("/a <b> & 田中"))
    assert plistlib.loads(autostart.launch_agent(arguments))["ProgramArguments"] == arguments


def test_launchd_is_told_not_to_throttle_the_app():
    assert plistlib.loads(autostart.launch_agent(["anima"]))["ProcessType"] == "Interactive"


def test_on_windows_an_entry_that_the_system_switched_off_shows_as_off_and_can_be_switched_on(monkeypatch, tmp_path):
    values = {}

    def query(key, name):
        if (key, name) not in values:
            raise FileNotFoundError
        return values[key, name], None

    winreg = SimpleNamespace(HKEY_CURRENT_USER=None, REG_SZ=None, QueryValueEx=query)
    winreg.OpenKey = winreg.CreateKey = lambda _, key: nullcontext(key.rpartition("CurrentVersion\\")[2])
    winreg.SetValueEx = lambda key, name, _, __, value: values.update({(key, name): value})
    winreg.DeleteValue = lambda key, name: (query(key, name), values.pop((key, name)))
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "winreg", winreg)
        patch.setattr(sys, "platform", "win32")
        autostart.set_enabled(True, tmp_path)
        assert autostart.is_enabled()
        values["Explorer\\StartupApproved\\Run", autostart.NAME] = b"\x03" + bytes(11)
        assert not autostart.is_enabled()
        autostart.set_enabled(True, tmp_path)
        assert autostart.is_enabled()
        autostart.set_enabled(False, tmp_path)
    assert not values


@on_linux
def test_a_missing_library_is_named_with_its_install_command(monkeypatch):
    monkeypatch.setitem(libraries.QT_NEEDS, "libabsent.so.9", ("libabsent9",) * 3)
    assert "needs libabsent.so.9: run `sudo " in libraries.window_obstacle()
    assert libraries.window_obstacle().endswith(" libabsent9`")


@on_linux
def test_the_log_file_holds_no_message_text(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging, "raiseExceptions", True)
    logs.start_logging()
    secret = "zanzibar".upper()
    try:
        raise ValueError(secret) from KeyError(secret)
    except ValueError:
        logging.getLogger("anima_desktop.test").exception("A job failed: %s", secret)
    logging.getLogger("some_library").warning(f"could not send {secret}")
    logging.root.handlers[0].close()
    written = logs.log_file().read_text()
    assert secret not in written
    assert all(kept in written for kept in ("A job failed", "ValueError", "KeyError", "some_library", __file__))
