"""A desktop of the benchmark's own: an X server, a window manager, a tray, a message bus and notifications."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

BUS = """<busconfig><type>session</type><listen>unix:dir={}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


@contextmanager
def running(*command: str | Path, **environment: str) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def own_desktop(scratch: Path) -> Iterator[None]:
    """This process and its children use it from now on."""
    with ExitStack() as held:
        server = held.enter_context(running("Xvfb", "-displayfd", "1", "-screen", "0", "1600x900x24", "-noreset"))
        os.environ.update(DISPLAY=f":{server.stdout.readline().strip()}", QT_QPA_PLATFORM="xcb")
        (rules := scratch / "bus.conf").write_text(BUS.format(scratch))
        bus = held.enter_context(running("dbus-daemon", f"--config-file={rules}", "--print-address"))
        address = bus.stdout.readline().strip()
        os.environ.update(DBUS_SESSION_BUS_ADDRESS=address, DBUS_SYSTEM_BUS_ADDRESS=address)
        for program in (["openbox"], ["trayer"], ["dunst", "-verbosity", "crit"]):
            held.enter_context(running(*program))
        time.sleep(2)
        yield
