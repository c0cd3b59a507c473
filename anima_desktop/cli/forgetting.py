"""The command that erases. It lists all that would go, and takes nothing else."""

from __future__ import annotations

from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

import click

from anima_desktop.cli import terminal
from anima_desktop.cli.memory import row
from anima_desktop.cli.reading import SEQ, parse_time
from anima_desktop.cli.stored import open_history
from anima_engine.errors import AnimaError

if TYPE_CHECKING:
    from anima_engine.views.forgetting import Preview

REFUSAL = "nothing was erased"


@click.command()
@click.argument("ids", nargs=-1, type=SEQ, metavar="[ID]...")
@click.option("--matching", metavar="TEXT", help="All that holds these whole words, in any letter case.")
@click.option("--inside-words", is_flag=True, help="With --matching: also inside longer words.")
@click.option("--from", "start", metavar="TIME", help="All said from this day or time on.")
@click.option("--until", "end", metavar="TIME", help="All said up to the end of this day, or before this time.")
@click.option("--everything", is_flag=True, help="Every message, fact, topic and name, and the persona.")
@click.option("--without-backup", is_flag=True, help="Even if the disk is too full for a clean backup.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
def forget(
    *,
    ids: tuple[int, ...],
    matching: str | None,
    inside_words: bool,
    start: str | None,
    end: str | None,
    everything: bool,
    without_backup: bool,
    yes: bool,
) -> None:
    """Erase messages or facts for good, and all that came of them. `recall` and `facts` show their IDs."""
    from anima_desktop.runtime import keeping, operations
    from anima_engine.keeping.forgetting import Choice
    from anima_engine.views.forgetting import preview

    between = _between(start, end)
    if sum((bool(ids), matching is not None, between is not None, everything)) != 1:
        raise click.UsageError("Choose one of: IDs, --matching, --from and --until, or --everything.")
    if inside_words and matching is None:
        raise click.UsageError("--inside-words needs --matching.")
    choice = Choice(ids=ids, matching=matching, inside_words=inside_words, between=between, everything=everything)
    while True:
        with open_history() as history:
            found = preview(history, choice)
        if unknown := set(ids) - set(found.plan.ids):
            raise AnimaError(f"nothing has the ID {min(unknown)}: `anima recall` and `anima facts` show IDs")
        _list(found, texts=not yes)
        if found.plan.no_room and not without_backup:
            _ask_about_room(yes)
        elif found.plan.losses and not yes:
            terminal.require_consent("forget all this for good", REFUSAL)
        carry_out = partial(keeping.forget, plan=found.plan, without_backup=without_backup or found.plan.no_room)
        if (count := operations.write(terminal.home(), carry_out)) is not None:
            return _report(found, count)
        terminal.note("More would go by now, so nothing was erased yet.")


def _list(found: Preview, *, texts: bool) -> None:
    """After --yes, the texts are not printed: the terminal would keep them."""
    for each in found.plan.doomed if texts else ():
        terminal.note(row(each.id, each.at, found.names.get(each.id, each.kind), each.text))
    for path, what in found.files.items():
        terminal.note(f"{what}: {path}")
    if found.plan.losses:
        terminal.note(" ".join((found.summary, *found.warnings)))
    if found.inside_words:
        terminal.note(f"It is inside a longer word in {found.inside_words:,} more, which stay without --inside-words.")


def _ask_about_room(yes: bool) -> None:
    if yes or not terminal.interactive():
        raise AnimaError(f"{REFUSAL}: make room on the disk for a clean backup, or add --without-backup")
    terminal.require_consent("forget all this for good, without a backup", REFUSAL)


def _report(found: Preview, count: int) -> None:
    from anima_engine.learning import ledger
    from anima_engine.views.story import counted

    trained = found.plan.trained_files
    nothing = "What its voice had learned is deleted. Nothing else matches." if trained else "Nothing matches."
    terminal.emit({"forgotten": count}, f"Forgot {counted(count, 'item')}." if count else nothing)
    with open_history() as history:
        if trained and ledger.read(history.events).lost_to_forgetting:
            terminal.note("What its voice had learned from forgotten words is deleted. `anima train` trains it again.")


def _between(start: str | None, end: str | None) -> tuple[datetime, datetime] | None:
    if start is None and end is None:
        return None
    first = datetime.min.replace(tzinfo=UTC) if start is None else parse_time(start)
    last = datetime.max.replace(tzinfo=UTC) if end is None else parse_time(_after_day(end))
    if last <= first:
        raise AnimaError("--until must be later than --from")
    return first, last


def _after_day(written: str) -> str:
    try:
        return (date.fromisoformat(written.strip()) + timedelta(days=1)).isoformat()
    except (ValueError, OverflowError):
        return written
