"""Finds the command, loads only its module, and turns every failure into one line."""

import sys
from importlib import import_module

import click

from anima_desktop.cli import terminal
from anima_engine.errors import AnimaError

INTERRUPTED = 130
BACKED_UP_AFTER = {"say", "chat", "import", "forget"}
"""For someone who never runs the app, the daily backup follows these."""

# Each command's module and summary, by section, so that the list of commands loads none of them.
COMMANDS = {
    "Talking": {
        "say": ("say", "Say one thing, and print the reply."),
        "chat": ("chat", "Talk in the terminal."),
        "edit": ("training", "Correct one of its replies."),
    },
    "Its life": {
        "status": ("reading", "How it is now, or how it was."),
        "timeline": ("reading", "The milestones and chapters of its life."),
        "why": ("reading", "The causes behind a reply, an outreach or a milestone."),
        "log": ("reading", "Every event."),
    },
    "Memory": {
        "recall": ("memory", "Search its memory."),
        "facts": ("memory", "What it believes about you."),
        "forget": ("memory", "Erase messages, and all that came of them."),
        "import": ("memory", "Bring in chats, a character card or an exported companion."),
    },
    "Settings": {
        "voice": ("voices", "List, download and choose voices."),
        "train": ("training", "Let its voice learn from your conversations."),
        "adapters": ("training", "List the trained versions of its voice, switch or roll back."),
        "settings": ("settings", "Show or change the settings."),
        "persona": ("settings", "Show or change the names and the persona."),
        "pause": ("settings", "Stop it from writing first."),
        "resume": ("settings", "Let it write first again."),
    },
    "Upkeep": {
        "export": ("keeping", "Write the companion, or its conversation, to a file."),
        "backup": ("keeping", "Make a backup now, or list them."),
        "restore": ("keeping", "Mend a damaged companion, or go back to a backup."),
        "doctor": ("doctor", "Check the installation, and say how to mend it."),
        "verify": ("reading", "Check that the log is whole."),
        "catch-up": ("settings", "Live up to now, even after more than a year."),
        "test-notification": ("desktop", "Send a test notification."),
    },
    "Experiments": {
        "demo": ("desktop", "Open the app on a throwaway companion with a past."),
        "simulate": ("simulate", "Live a script on a simulated clock."),
        "appraise": ("appraise", "Appraise each line of standard input."),
        "probe": ("lab", "Run the health checks on a throwaway copy."),
        "lab": ("lab", "Rerun the published experiments."),
    },
}
_MODULES = {name: module for section in COMMANDS.values() for name, (module, _) in section.items()}


def _with_json(command: click.Command) -> click.Command:
    def remember(context: click.Context, _: click.Parameter, given: bool) -> None:
        context.meta[terminal.JSON] = given or context.meta.get(terminal.JSON, False)

    if not any("--json" in parameter.opts for parameter in command.params):
        about = "Print JSON, one object a line."
        command.params.append(click.Option(["--json"], is_flag=True, expose_value=False, callback=remember, help=about))
    for inner in getattr(command, "commands", {}).values():
        _with_json(inner)
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        members = vars(import_module(f"anima_desktop.cli.{_MODULES[cmd_name]}")).values()
        return _with_json(next(each for each in members if isinstance(each, click.Command) and each.name == cmd_name))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _MODULES))
        for title, section in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), summary) for name, (_, summary) in section.items()])


def _after_command(status: object, **_: object) -> object:
    if click.get_current_context().invoked_subcommand in BACKED_UP_AFTER:
        from anima_desktop.cli.keeping import back_up_daily

        back_up_daily()
    if click.get_current_context().invoked_subcommand == "forget":
        from anima_desktop.cli.training import offer_retraining

        offer_retraining()
    return status


@_with_json
@click.group(
    cls=_Commands,
    invoke_without_command=True,
    result_callback=_after_command,
    context_settings={"max_content_width": 100},
)
@click.option("--home", metavar="DIR", help="The companion's folder. ANIMA_HOME also sets it.")
@click.option("--hidden", is_flag=True, help="Start in the tray, without opening the window.")
@click.version_option(package_name="anima-desktop", message="Anima %(version)s")
@click.help_option("-h", "--help")
@click.pass_context
def anima(context: click.Context, home: str | None, hidden: bool) -> None:
    """A companion that exists between messages. With no command, it starts in the system tray."""
    from anima_desktop.system.logs import start_logging

    if home == "":
        raise AnimaError("--home is empty: give it a folder")
    start_logging()
    context.meta[terminal.HOME] = home
    if context.invoked_subcommand is None:
        from anima_desktop.cli.desktop import start_app

        context.exit(start_app(hidden))


def run(arguments: list[str]) -> int:
    """Run a command line, and return its exit status."""
    terminal.prepare()
    try:
        status = anima.main(arguments, "anima", standalone_mode=False, windows_expand_args=False)
    except click.Abort:
        return INTERRUPTED
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        terminal.complain(error.format_message() + (f" See `{context.command_path} --help`." if context else ""))
        return error.exit_code
    except Exception as error:
        import logging

        from anima_desktop.runtime.engine import cause_of

        if not isinstance(error, AnimaError):
            logging.getLogger(__name__).exception("A command failed")
        terminal.complain(cause_of(error))
        if sys.flags.dev_mode:
            raise
        return 1
    return status if isinstance(status, int) else 0
