"""Start at login: an autostart entry on Linux, a launch agent on macOS, a Run value on Windows.

The app is started with `--hidden`, so that it stays in the tray. The system holds this choice, not the companion.
"""

import plistlib
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from anima_engine.errors import AnimaError

NAME = "anima-desktop"
RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
APPROVED_KEY = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"
"""Where Windows' own settings switch a Run value off, with an odd first byte."""
BUNDLE = "org.anima-desktop.Anima"


def is_enabled() -> bool:
    if sys.platform == "win32":
        import winreg

        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, APPROVED_KEY) as key:
            if int.from_bytes(winreg.QueryValueEx(key, NAME)[0][:1]) % 2:
                return False
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
            return bool(winreg.QueryValueEx(key, NAME))
        return False
    with suppress(OSError):  # desktops switch an entry off by editing it
        return not re.search(rb"^(Hidden=true|X-GNOME-Autostart-enabled=false)", _file().read_bytes(), re.MULTILINE)
    return False


def set_enabled(enabled: bool, home: Path) -> None:
    """Have the companion in `home` start at login, or nothing start. Raises AnimaError."""
    if enabled and "/AppTranslocation/" in sys.executable:  # where macOS runs an app that was never installed
        raise AnimaError("move Anima into Applications first: the place that it runs from now is temporary")
    try:
        if sys.platform == "win32":
            import winreg

            for place in (RUN_KEY, APPROVED_KEY):
                with winreg.CreateKey(winreg.HKEY_CURRENT_USER, place) as key, suppress(FileNotFoundError):
                    winreg.DeleteValue(key, NAME)
            if enabled:
                with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
                    winreg.SetValueEx(key, NAME, 0, winreg.REG_SZ, subprocess.list2cmdline(command(home)))
        elif enabled:
            _file().parent.mkdir(parents=True, exist_ok=True)
            _file().write_bytes((launch_agent if sys.platform == "darwin" else desktop_entry)(command(home)))
        else:
            _file().unlink(missing_ok=True)
    except OSError as error:
        raise AnimaError(f"cannot change whether Anima starts at login: {error.strerror}") from error


def command(home: Path) -> list[str]:
    frozen = getattr(sys, "frozen", False)
    windowless = Path(sys.executable).with_name(f"{NAME}.exe" if frozen else "pythonw.exe")
    program = str(windowless) if windowless.exists() else sys.executable
    return [program, *([] if frozen else ["-P", "-m", "anima_desktop"]), "--home", str(home), "--hidden"]


def launch_agent(arguments: list[str]) -> bytes:
    return plistlib.dumps(
        {
            "Label": NAME,
            "ProgramArguments": arguments,
            "RunAtLoad": True,
            "ProcessType": "Interactive",  # otherwise launchd throttles the app, and its voice with it
            "AssociatedBundleIdentifiers": [BUNDLE],  # so that Login Items names the app
        }
    )


def desktop_entry(arguments: list[str]) -> bytes:
    """The Desktop Entry Specification escapes twice: inside an argument's quotes, and then the value as a whole.

    TryExec has the desktop pass over the entry once Anima is uninstalled.
    """
    quoted = " ".join('"' + re.sub(r'["`$\\]', r"\\\g<0>", argument) + '"' for argument in arguments)
    values = {"TryExec": arguments[0], "Exec": quoted.replace("%", "%%")}
    entry = f"[Desktop Entry]\nType=Application\nName=Anima\nIcon={NAME}\nTerminal=false\n" + "".join(
        f"{key}={value}".replace("\\", "\\\\").replace("\n", "\\n") + "\n" for key, value in values.items()
    )
    return entry.encode(errors="surrogateescape")


def _file() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library" / "LaunchAgents" / f"{NAME}.plist"
    return platformdirs.user_config_path() / "autostart" / f"{NAME}.desktop"
