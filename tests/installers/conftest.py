"""Builds the installers, and provides an ordinary user who can reach neither the checkout nor any Python."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("ANIMA_BUILD") or ROOT / "build")
NOBODY = 65534
NETWORK = re.compile(r"(?i)PIP_|HF_|SSL_CERT_|.*_CA_BUNDLE$|.*_proxy$")
BUS = """<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""
# In a mount namespace of its own, so that no other process notices.
HIDE = f"""set -e
while [ "$1" != -- ]; do if [ -d "$1" ]; then mount -t tmpfs -o ro none "$1"; fi; shift; done
exec setpriv --reuid={NOBODY} --regid={NOBODY} --clear-groups "$@"
"""


class User:
    def __init__(self, home):
        self.home = home
        self.env = {name: value for name, value in os.environ.items() if NETWORK.match(name)}
        self.env |= {"HOME": str(home), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
        self.env["ANIMA_VOICE_THREADS"] = "1"  # llama.cpp's threads spin while they wait for a busy machine
        pythons = {sys.prefix, sys.base_prefix, *Path("/usr/lib").glob("python3*")} - {"/usr"}
        self._wrapper = ["unshare", "--mount", "sh", "-c", HIDE, "sh", ROOT, BUILD, *pythons, "--"]

    def attempt(self, *command, typed=""):
        return subprocess.run(
            [*self._wrapper, *command], env=self.env, cwd=self.home, input=typed, capture_output=True, text=True
        )

    def run(self, *command, typed=""):
        done = self.attempt(*command, typed=typed)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout.strip()

    def rows(self, *arguments):
        return [json.loads(line) for line in self.run("anima", *arguments, "--json").splitlines()]

    @contextmanager
    def running(self, *command):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([*self._wrapper, *command], env=self.env, cwd=self.home, **pipes) as process:
            try:
                yield process
            finally:
                process.terminate()


@pytest.fixture(scope="session")
def pack(tmp_path_factory):
    if not (shutil.which("dpkg") and os.geteuid() == 0):
        pytest.skip("it installs a package, so it needs root on Debian or Ubuntu")
    subprocess.run([sys.executable, ROOT / "packaging/build.py"], check=True)

    def pack(kind):
        dist = tmp_path_factory.mktemp("dist")
        choices = {"ANIMA_DIST": str(dist), "ANIMA_COMPRESSION": "fast"}
        subprocess.run([ROOT / "installers/linux/build.sh", kind], env=os.environ | choices, check=True)
        return next(dist.iterdir())

    return pack


@pytest.fixture
def user():
    with tempfile.TemporaryDirectory(prefix="Zoë's home ") as home:
        os.chown(home, NOBODY, NOBODY)
        user = User(Path(home))
        assert user.attempt("test", "-e", __file__).returncode
        assert user.attempt(sys.executable, "-c", "import json").returncode
        yield user


@pytest.fixture
def desktop(user):
    """An X server, a message bus, a window manager, a tray and dunst, all the user's own."""
    (user.home / "bus.conf").write_text(BUS)
    (user.home / "dunstrc").write_text("[urgency_normal]\ntimeout = 0\n")
    with ExitStack() as held:

        def start(command):
            return held.enter_context(user.running(*command.split())).stdout

        display = start("Xvfb -displayfd 1 -screen 0 1280x800x24 -nolisten tcp -noreset").readline().strip()
        bus = start("dbus-daemon --config-file=bus.conf --print-address").readline().strip()
        user.env |= {"DISPLAY": f":{display}", "DBUS_SESSION_BUS_ADDRESS": bus}
        for command in ("openbox", "trayer", "dunst -config dunstrc"):
            start(command)
        yield


@pytest.fixture
def deb(pack):
    assert subprocess.run(["dpkg", "--status", "anima-desktop"], capture_output=True).returncode, "uninstall it first"
    try:
        subprocess.run(["dpkg", "--install", pack("deb")], check=True)
        yield
    finally:
        subprocess.run(["dpkg", "--purge", "anima-desktop"], check=True)
