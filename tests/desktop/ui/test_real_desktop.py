"""With a real X server, window manager, tray, message bus and notification daemon."""

import html
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

NEEDED = ("Xvfb", "dbus-run-session", "dunst", "openbox", "trayer", "xdotool", "weston", "fcitx5")
BUS = """<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it needs X11")


@pytest.fixture
def display():
    assert all(map(shutil.which, NEEDED)), "install the packages that .ci/run lists"
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def drive(display, tmp_path, script, *arguments):
    (tmp_path / "bus.conf").write_text(BUS)
    driver = [sys.executable, Path(__file__).with_name(script), tmp_path, *arguments]
    ran = subprocess.run(
        ["dbus-run-session", f"--config-file={tmp_path / 'bus.conf'}", "--", *driver],
        env=os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"},
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def test_under_wayland_a_minimised_window_rests_and_comes_back(display, tmp_path, offline_models):
    seen = drive(display, tmp_path, "on_other_desktops.py", "wayland")
    assert seen == dict.fromkeys(seen, True)


def test_korean_can_be_typed_through_fcitx(display, tmp_path, offline_models):
    assert drive(display, tmp_path, "on_other_desktops.py", "fcitx") == "안녕 꽃. 있다"


def test_an_outreach_arrives_as_a_notification_that_opens_the_window_at_it(display, tmp_path, offline_models):
    seen = drive(display, tmp_path, "on_a_real_desktop.py")
    assert seen["sent"] == "I have a job interview tomorrow at ten."
    assert seen["tray_docked"]
    assert seen["closed_to_tray"]
    assert "1 unread message" in seen["tooltip"]
    assert html.unescape(seen["notified"]) == seen["written"] == seen["opened_at"]
    assert seen["active_window"] == "Anima"
