"""Commands that search, correct, erase and add to what it remembers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime, timedelta
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import TYPE_CHECKING

import click

from anima_desktop.cli import keeping, terminal
from anima_desktop.cli.progress import Meter, fetched_embedder
from anima_desktop.cli.reading import SEQ, parse_time
from anima_desktop.cli.stored import lived_home, open_history
from anima_engine.errors import AnimaError

if TYPE_CHECKING:
    from anima_engine.log.payloads import Payload
    from anima_engine.memory.facts import Fact
    from anima_engine.memory.memory import Memory
    from anima_engine.ports import Embedder

PREVIEWED = 20
SHOWN_CHARACTERS = 200
SLOW_CHECK_BYTES = 20_000_000
WHOSE = {"user": "you", "companion": "it", "topic": "topic", "fact": "fact", "profile": "name"}


@click.command(cls=terminal.TextCommand)
@click.option("-k", "count", type=click.IntRange(1, 10_000), default=5, metavar="N", help="How many hits (5).")
@click.argument("words", nargs=-1, metavar="[QUERY]")
def recall(count: int, words: tuple[str, ...]) -> None:
    """Search its memory by meaning, words and dates. With no QUERY, search once for each line of standard input."""
    with _reading() as memory:
        behind = memory.is_behind()
    embedder = fetched_embedder()
    if behind and embedder:
        _index_all()
    with _reading(embedder) as memory:
        typed = " ".join(words).encode(errors="replace").decode()  # an argument may hold bytes that are not text
        for query in [typed] if words else terminal.lines():
            hits = memory.recall(query, count, datetime.now().astimezone())
            rows = [_row(hit.id, hit.at, hit.speaker, hit.text) for hit in hits] or ["Nothing found."]
            terminal.emit({"hits": hits}, "\n".join(rows if words else [query, *rows, ""]))


@click.group(invoke_without_command=True)
@click.option("--all", "include_replaced", is_flag=True, help="Also those that have been replaced.")
@click.pass_context
def facts(context: click.Context, include_replaced: bool) -> None:
    """What it believes about you, each with your words behind it. `anima forget ID` deletes one."""
    if context.invoked_subcommand is None:
        with _reading() as memory:
            known = memory.facts(include_replaced)
        for fact in known:
            _show_fact(fact)
        if not known:
            terminal.note("It knows no facts about you yet.")


@facts.command(cls=terminal.TextCommand)
@click.argument("fact", type=SEQ, metavar="ID")
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
def edit(fact: int, words: tuple[str, ...]) -> None:
    """Correct a fact."""
    from anima_desktop.runtime import operations

    _show_fact(operations.write(lived_home(), methodcaller("edit_fact", fact, " ".join(words))))


@facts.command()
@click.argument("fact", type=SEQ, metavar="ID")
def pin(fact: int) -> None:
    """Keep a fact at hand in every turn."""
    _pin(fact, pinned=True)


@facts.command()
@click.argument("fact", type=SEQ, metavar="ID")
def unpin(fact: int) -> None:
    """Let a fact come up only when it bears on the talk."""
    _pin(fact, pinned=False)


@click.command()
@click.argument("ids", nargs=-1, type=SEQ, metavar="[ID]...")
@click.option("--matching", metavar="TEXT", help="All that holds this text, in any letter case.")
@click.option("--from", "start", metavar="TIME", help="All said from this day or time on.")
@click.option("--until", "end", metavar="TIME", help="All said up to the end of this day, or before this time.")
@click.option("--everything", is_flag=True, help="Every message, fact, topic and name.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
def forget(
    ids: tuple[int, ...], matching: str | None, start: str | None, end: str | None, everything: bool, yes: bool
) -> None:
    """Erase messages or facts for good, and all that came of them. `recall` and `facts` show their IDs."""
    from anima_desktop.runtime import operations
    from anima_engine.learning import ledger
    from anima_engine.views.forgetting import UNSEARCHABLE, preview
    from anima_engine.views.story import counted

    between = _between(start, end)
    if sum((bool(ids), matching is not None, between is not None, everything)) != 1:
        raise click.UsageError("Choose one of: IDs, --matching, --from and --until, or --everything.")
    with _reading() as memory:
        doomed = memory.doomed(ids=ids, matching=matching, between=between, everything=everything)
    going = [payload.id for payload in doomed]
    if unknown := set(ids) - set(going):
        raise AnimaError(f"nothing has the ID {min(unknown)}: `anima recall` and `anima facts` show IDs")
    with open_history() as history:
        training = preview(history, doomed).training
    if training:
        terminal.note(training if doomed else f"{UNSEARCHABLE} {training}")
    if (doomed or training) and not yes:
        _confirm(doomed)
    count = operations.write(terminal.home(), methodcaller("forget", going))
    if matching and not doomed:
        count = keeping.forget_in_copies(matching, agreed=yes)
    nothing = "What its voice had learned is deleted. Nothing else matches." if training else "Nothing matches."
    terminal.emit({"forgotten": count}, f"Forgot {counted(count, 'item')}." if count else nothing)
    with open_history() as history:
        if training and ledger.read(history.events).lost_to_forgetting:
            terminal.note("What its voice had learned from forgotten words is deleted. `anima train` trains it again.")


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
def import_(file: Path) -> None:
    """Bring in a file, whose kind is told from its content.

    A SillyTavern chat (.jsonl) or a ChatGPT export (.zip or conversations.json) becomes memories. A character card
    (.png, .json or .charx) becomes the persona. An exported companion (.anima) moves into an empty home.
    """
    from anima_desktop.runtime import operations, remembering
    from anima_engine.keeping.kinds import kind_of
    from anima_engine.memory.importing.files import read_messages
    from anima_engine.views.story import counted

    if (kind := kind_of(file)) != "chats":
        (keeping.import_card if kind == "card" else keeping.import_companion)(file)
        return
    # Read it through first, so that a bad file neither creates a companion nor holds up a running one.
    with Meter(file.name) as meter:

        def checked(done: int, total: int) -> None:
            if total > SLOW_CHECK_BYTES:
                meter.show("checking", done, total)

        found = sum(1 for _ in read_messages(file, checked))
    fetched_embedder()
    with Meter(file.name) as meter:
        operation = partial(remembering.import_chats, path=file.absolute())
        added = operations.perform(terminal.home(), operation, lambda told: meter.show(*told))
    known = f" {found - added:,} had been imported before." if found > added else ""
    terminal.emit({"messages": added}, f"Imported {counted(added, 'message')}.{known}")


@contextmanager
def _reading(embedder: Embedder | None = None) -> Iterator[Memory]:
    from anima_engine.log.database import Database
    from anima_engine.memory.memory import Memory

    with closing(Database(terminal.home(), write=False)) as database:
        yield Memory(database, embedder)


def _index_all() -> None:
    from anima_desktop.runtime import operations, remembering

    with Meter("memories") as meter:
        operations.perform(terminal.home(), remembering.index_all, lambda told: meter.show(*told))


def _pin(fact: int, *, pinned: bool) -> None:
    from anima_desktop.runtime import operations

    _show_fact(operations.write(lived_home(), methodcaller("pin_fact", fact, pinned)))


def _show_fact(fact: Fact) -> None:
    status = f" (replaced {fact.replaced_at:%Y-%m-%d})" if fact.replaced_at else " (pinned)" * fact.pinned
    source = "your correction" if fact.edited else f"“{terminal.one_line(fact.source)}”"
    terminal.emit(fact, f"{fact.id:>6}  {fact.text}{status}\n{'':8}from {source}, {terminal.when(fact.at)}")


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


def _confirm(doomed: list[Payload]) -> None:
    from anima_engine.views.story import counted

    for payload in doomed[:PREVIEWED]:
        terminal.note(_row(payload.id, payload.at, payload.kind, payload.text))
    if len(doomed) > PREVIEWED:
        terminal.note(f"and {len(doomed) - PREVIEWED:,} more")
    things = counted(len(doomed), "item") if doomed else "what its voice learned"
    terminal.require_consent(f"forget {things} for good", "nothing was erased")


def _row(payload: int, at: datetime, kind: str, text: str) -> str:
    line = terminal.one_line(text)
    short = line if len(line) <= SHOWN_CHARACTERS else f"{line[:SHOWN_CHARACTERS]}…"
    return f"{payload:>6}  {terminal.when(at)}  {WHOSE.get(kind, kind):<5}  {short}"
