"""Commands that back up, restore and export a companion, and the imports that are not chats."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from anima_desktop.cli import terminal

if TYPE_CHECKING:
    from anima_engine.keeping.shelf import Backup

CHOOSE_AGAIN = "Nothing is sent there unless you choose it again: `anima voice use`."


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("-f", "--force", is_flag=True, help="Replace FILE if it exists.")
def export(file: Path, force: bool) -> None:
    """Write the whole companion (FILE.anima), a readable transcript (FILE.md) or a SillyTavern chat (FILE.jsonl)."""
    from anima_engine.keeping import exporting
    from anima_engine.views.story import counted

    count = exporting.export(terminal.home(), file, overwrite=force)
    terminal.emit({"messages": count, "file": str(file)}, f"Exported {counted(count, 'message')} to {file}.")


@click.group(invoke_without_command=True)
@click.pass_context
def backup(context: click.Context) -> None:
    """Make a verified backup now. One is also made by itself each day."""
    if context.invoked_subcommand is None:
        from anima_engine.keeping.backups import back_up

        made = back_up(terminal.home())
        terminal.emit(_fields(made), f"Made and verified backup {made.number} in {made.folder}.")


@backup.command("list")
def list_backups() -> None:
    """The backups, newest first."""
    from anima_engine.keeping import shelf

    backups = shelf.listed(terminal.home())
    for each in backups:
        row = f"{each.number:>6}  {terminal.when(each.at)}  {each.size_bytes / 1e6:>7,.1f} MB  {each.occasion}"
        terminal.emit(_fields(each), row)
    if not backups:
        terminal.note("There is no backup yet.")


@click.command()
@click.argument("number", type=click.IntRange(1), required=False)
@click.option("-y", "--yes", is_flag=True, help="Do not ask before going back.")
def restore(number: int | None, yes: bool) -> None:
    """Mend a damaged companion from its newest backup and all that can still be read, or go back to backup NUMBER."""
    from anima_engine.keeping import restoring, shelf
    from anima_engine.views.story import counted

    done = restoring.restore(terminal.home(), number, on_going_back=None if yes else _confirm)
    salvaged = done.salvaged
    told = [f"Restored {_named(done.backup)}." if done.backup else "There was no whole backup."]
    if done.damaged and number is None:
        read = f"{counted(salvaged.messages, 'message')} and {counted(salvaged.events, 'event')}"
        told.append(f"Salvaged {read} from the damaged file.")
    if salvaged.lost_events:
        told.append(f"At least {counted(salvaged.lost_events, 'event')} could not be read.")
    if done.damaged:
        told.append(f"The damaged file is kept in {done.damaged}.")
    if done.remote_voice:
        told.append(f"Its voice was {done.remote_voice}. {CHOOSE_AGAIN}")
    if done.undo:
        told.append(f"For {shelf.UNDO_KEPT.days} days, `anima restore {done.undo.number}` undoes this.")
    fields = {
        "backup": done.backup.number if done.backup else None,
        "undo": done.undo.number if done.undo else None,
        "damaged": str(done.damaged) if done.damaged else None,
    }
    terminal.emit(fields | salvaged._asdict(), "\n".join(told))


def import_companion(file: Path) -> None:
    from anima_engine.keeping import archive
    from anima_engine.views.story import counted

    arrival = archive.import_companion(file, terminal.home())
    arrived = f"Imported {arrival.name}, with {counted(arrival.messages, 'message')}."
    terminal.emit({"messages": arrival.messages}, f"{arrival.name} is here already." if arrival.known else arrived)
    if remote := arrival.remote_voice:
        terminal.note(f"Its voice was {remote}. {CHOOSE_AGAIN}")


def back_up_daily() -> None:
    """After a command has printed its result. A running app sees to it by itself."""
    from anima_desktop.runtime import channel, keeping

    if not channel.is_served(terminal.home()) and (trouble := keeping.back_up_if_due(terminal.home())):
        terminal.complain(trouble)


def _confirm(chosen: Backup) -> None:
    terminal.require_consent(f"take the undamaged companion back to {_named(chosen)}", "nothing was changed")


def _named(chosen: Backup) -> str:
    return f"backup {chosen.number} of {terminal.when(chosen.at)}"


def _fields(each: Backup) -> dict[str, object]:
    return each._asdict() | {"folder": str(each.folder)}
