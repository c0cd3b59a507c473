"""Commands that need a desktop."""

import click

from anima_desktop.cli import terminal
from anima_desktop.system import libraries
from anima_engine.errors import AnimaError


def start_app(hidden: bool) -> int:
    """Start the tray app or, if it is running already, bring its window forward."""
    from anima_desktop.runtime import AlreadyRunning, channel, operations

    home = terminal.home()
    try:
        if channel.is_served(home):
            raise AlreadyRunning
        _require_window()
        from anima_desktop.ui.app import run

        return run(home, hidden=hidden)
    except AlreadyRunning:
        if not hidden:
            operations.raise_window(home)
        terminal.note(f"Anima is already running in {home}{'' if hidden else ', and has opened its window'}.")
        return 0


@click.command()
def demo() -> None:
    """Open the app on a throwaway companion with a simulated past, and a clock that can be sped up."""
    _require_window()
    from anima_desktop.ui.demo import run

    click.get_current_context().exit(run())


@click.command("test-notification")
def send_test_notification() -> None:
    """Send a notification, to see how the companion's messages will arrive."""
    from anima_desktop.system.notifications import APP_NAME, Notifier

    with Notifier() as notifier:
        notifier.show_test(APP_NAME).result()
    terminal.emit({"sent": True}, "The desktop took it. If nothing appeared, see whether do-not-disturb is on.")


def _require_window() -> None:
    if obstacle := libraries.window_obstacle():
        raise AnimaError(obstacle)
