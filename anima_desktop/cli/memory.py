"""Commands that search, correct and add to what it remembers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from operator import methodcaller
from typing import TYPE_CHECKING

import click

from anima_desktop.cli import terminal
from anima_desktop.cli.progress import Meter, fetched_embedder
from anima_desktop.cli.reading import SEQ
from anima_desktop.cli.stored import lived_home
from anima_engine.errors import AnimaError

if TYPE_CHECKING:
    from anima_engine.memory.facts import Fact
    from anima_engine.memory.memory import Memory
    from anima_engine.ports import Embedder

SHOWN_CHARACTERS = 200
WHOSE = {"user": "you", "companion": "it"}


@click.command(cls=terminal.TextCommand)
@click.option("-k", "count", type=click.IntRange(1, 10_000), default=5, metavar="N", help="How many hits (5).")
@click.argument("words", nargs=-1, metavar="[QUERY]")
def recall(count: int, words: tuple[str, ...]) -> None:
    """Search its memory by meaning, words and dates. With no QUERY, search once for each line of standard input."""
    with _reading() as memory:
        behind = memory.is_behind()
    embedder = fetched_embedder()
    if behind and embedder:
        try:
            _index_all()
        except AnimaError as error:
            terminal.note(f"Some lines are found by their words alone: {error}")
    with _reading(embedder) as memory:
        typed = " ".join(words).encode(errors="replace").decode()  # an argument may hold bytes that are not text
        for query in [typed] if words else terminal.lines():
            hits = memory.recall(query, count, datetime.now().astimezone())
            rows = [row(hit.id, hit.at, hit.speaker, hit.text) for hit in hits] or ["Nothing found."]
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


def row(payload: int, at: datetime, kind: str, text: str) -> str:
    line = terminal.one_line(text)
    short = line if len(line) <= SHOWN_CHARACTERS else f"{line[:SHOWN_CHARACTERS]}… ({len(text):,} characters)"
    return f"{payload:>6}  {terminal.when(at)}  {WHOSE.get(kind, kind):<5}  {short}"
