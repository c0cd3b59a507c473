"""Training the voice, choosing among its trained versions, and correcting its replies."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import partial
from operator import methodcaller
from typing import TYPE_CHECKING, Any

import click

from anima_desktop.cli import terminal
from anima_desktop.cli.progress import Meter
from anima_desktop.cli.reading import open_history
from anima_desktop.cli.settings import stored_settings
from anima_desktop.cli.voices import obtained, voice_option
from anima_engine.errors import AnimaError

if TYPE_CHECKING:
    from anima_engine.learning.ledger import Adapter, Ledger
    from anima_models.training.prospect import Prospect
    from anima_models.training.record import Advance

ORIGINAL = ("0", "original", "starter", "none")
REPORTS = 20


@click.command(context_settings=terminal.TAKES_TEXT)
@click.argument("seq", type=click.IntRange(1, 2**62))
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
def edit(seq: int, words: tuple[str, ...]) -> None:
    """Put your own wording in the place of a reply. SEQ is the reply's event, which `say` and `log` show.

    The conversation goes on from the correction, and training favours it.
    """
    from anima_desktop.runtime import operations

    open_history().close()
    text = " ".join(words).strip()
    operations.write(terminal.home(), methodcaller("edit", seq, text))
    terminal.emit({"seq": seq, "reply": text}, f"Reply {seq} is corrected.")


@click.command()
@voice_option
@click.option("--install", is_flag=True, help="Download the training libraries if they are missing, without asking.")
@click.option("--dry-run", is_flag=True, help="Only say what it would learn from, and what that would take.")
@click.option("--cancel", is_flag=True, help="End the training that is under way or interrupted, and delete its work.")
@click.option("--remove-libraries", is_flag=True, help="Delete the downloaded training libraries. The versions stay.")
def train(voice: str | None, install: bool, dry_run: bool, cancel: bool, remove_libraries: bool) -> None:
    """Let the voice learn from your conversations, on this machine. The result is used only if it is no worse.

    Chat goes on meanwhile. After Ctrl-C or a crash, the same command resumes.
    """
    from anima_desktop.runtime import operations
    from anima_engine.learning import commands
    from anima_models.training import job, run
    from anima_models.training.prospect import prospect

    if remove_libraries:
        return _remove_libraries()
    home = terminal.home()
    open_history().close()
    if cancel:
        ended = operations.write(home, commands.stop)
        return terminal.emit({"cancelled": ended}, "The training is cancelled." if ended else "Nothing was training.")
    name = _named(voice)
    if voice and not dry_run and not job.why_untrainable(name):
        obtained(name)
    with open_history() as history:
        ahead = prospect(history, name)
    if dry_run:
        return _show_prospect(ahead)
    if install or not ahead.obstacle:
        _get_libraries(agreed=install)
    if ahead.obstacle:
        raise AnimaError(ahead.obstacle)
    terminal.note(_plan_in_words(ahead))
    try:
        adapter = run.train(home, name, partial(operations.write, home), _Narrator())
    except KeyboardInterrupt:
        terminal.note("Paused. `anima train` resumes, and `anima train --cancel` deletes the work.")
        raise
    return _show_result(adapter)


@click.group(invoke_without_command=True)
@click.pass_context
def adapters(context: click.Context) -> None:
    """List the trained versions of the voice, switch among them, or roll back. A running app follows at once."""
    if context.invoked_subcommand is None:
        context.invoke(list_)


@adapters.command("list")
def list_() -> None:
    """Every version, with what became of it. A star marks those in use."""
    from anima_engine.views.training import outcome

    known = _ledger()
    for adapter in known.adapters.values():
        in_use = adapter.number in known.in_use.values()
        row = f"{'*' if in_use else ' '} {terminal.when(adapter.at)}  {adapter.run.begun.voice:<13} {outcome(adapter)}"
        terminal.emit(_fields(adapter) | {"in_use": in_use}, row)
    if not known.adapters:
        terminal.note("The voice has not been trained yet. `anima train` does that.")


@adapters.command()
@click.argument("version")
@voice_option
def use(version: str, voice: str | None) -> None:
    """Speak with a version, by its number, or with `original`."""
    from anima_desktop.runtime import operations
    from anima_engine.learning import commands

    if version.lower() not in ORIGINAL and not (version.isdecimal() and len(version) < 10):
        raise click.UsageError("VERSION is a number from `anima adapters`, or `original`.")
    number, known = 0 if version.lower() in ORIGINAL else int(version), _ledger()
    adapter = known.adapters.get(number)
    name = adapter.run.begun.voice if adapter and not voice else _trained_voice(voice, known)
    _show_switch(name, operations.write(terminal.home(), partial(commands.switch, voice=name, number=number)))


@adapters.command()
@voice_option
def rollback(voice: str | None) -> None:
    """Go back to the version that was in use before this one was adopted."""
    from anima_desktop.runtime import operations
    from anima_engine.learning import commands

    name = _trained_voice(voice, _ledger())
    _show_switch(name, operations.write(terminal.home(), partial(commands.roll_back, voice=name)))


@adapters.command()
def examples() -> None:
    """The replies that the next training would learn from, the most favoured first, and those that you struck."""
    from anima_engine.learning.lessons import stock
    from anima_engine.views.training import left_out

    with open_history() as history:
        found = stock(history)
    for struck, lessons in ((False, found.lessons), (True, found.struck)):
        for lesson in lessons:
            message, reply = lesson.brief.message, lesson.reply.text
            fields = {"seq": lesson.seq, "message": message, "reply": reply, "merit": lesson.merit, "struck": struck}
            exchange = terminal.one_line(f"{message or '(it wrote first)'} → {reply}")
            terminal.emit(fields, f"{lesson.seq:>7}  {'struck' if struck else lesson.merit:<9}  {exchange}")
    if counts := left_out(found):
        terminal.note(counts)


@adapters.command()
@click.argument("seq", type=click.IntRange(1, 2**62))
@click.option("--undo", is_flag=True, help="Put it back.")
def strike(seq: int, undo: bool) -> None:
    """Keep a reply out of all later training. It stays in the conversation."""
    from anima_desktop.runtime import operations
    from anima_engine.learning import commands

    open_history().close()
    operations.write(terminal.home(), partial(commands.strike, seq=seq, struck=not undo))
    terminal.emit({"seq": seq, "struck": not undo}, f"Reply {seq} is {'put back' if undo else 'struck'}.")


def offer_retraining() -> None:
    """After `forget`."""
    with suppress(AnimaError):
        if _ledger().lost_to_forgetting:
            terminal.note("What its voice had learned from forgotten words is deleted. `anima train` trains it again.")


class _Narrator:
    def __init__(self) -> None:
        self._last: tuple[str, int] | None = None

    def __call__(self, now: Advance) -> None:
        from anima_models.training.record import STAGES

        before, self._last = self._last, (now.stage, int(now.share * REPORTS))
        if before != self._last:
            loss = f", loss {now.curve.taught[-1][1]:.2f}" if now.stage == "learning" and now.curve.taught else ""
            terminal.note(f"{now.share:4.0%}  {STAGES[now.stage]}{loss}, {math.ceil(now.seconds_left / 60)} min left")


def _ledger() -> Ledger:
    from anima_engine.learning import ledger

    with open_history() as history:
        return ledger.read(history.events)


def _named(voice: str | None) -> str:
    from anima_desktop.runtime.voices import checked_name
    from anima_models import hub

    return checked_name(voice) if voice else stored_settings().voice or hub.default_voice()


def _trained_voice(voice: str | None, known: Ledger) -> str:
    """Unnamed, it is the chosen voice, unless that has no adapter in use and just one other has."""
    name, adapted = _named(voice), [each for each in known.in_use if known.current(each)]
    return adapted[0] if not voice and len(adapted) == 1 else name


def _get_libraries(*, agreed: bool) -> None:
    from anima_models.training import libraries

    if libraries.installed():
        return
    need = (
        f"Training needs libraries that are not installed: a download of up to {libraries.DOWNLOAD_MB:,} MB, "
        f"which takes up to {libraries.DISK_MB:,} MB in a folder of their own."
    )
    if not agreed and not terminal.interactive():
        raise AnimaError(f"{need} `anima train --install` gets them.")
    terminal.note(need)
    if not agreed:
        click.confirm("Install them now?", default=True, abort=True, err=True)
    with Meter("the training libraries") as meter:
        libraries.install(lambda progress: meter.show(progress.stage, progress.done, progress.total))


def _remove_libraries() -> None:
    from anima_models.training import libraries, record

    if terminal.home().is_dir() and record.is_running(terminal.home()):
        raise AnimaError("a training is using the libraries: `anima train --cancel` ends it")
    removed = libraries.remove()
    terminal.emit({"removed": removed}, "The training libraries are removed." if removed else "None were downloaded.")


def _plan_in_words(ahead: Prospect) -> str:
    if ahead.resumes:
        return f"The interrupted training of {ahead.voice} resumes. In all it takes {ahead.cost_in_words}."
    return (
        f"{ahead.voice} learns from {len(ahead.taught)} replies, and is tested on {len(ahead.held_out)} others. "
        f"That takes {ahead.cost_in_words}."
    )


def _show_prospect(ahead: Prospect) -> None:
    from anima_engine.views.training import left_out

    cost = ahead.cost
    fields = {
        "voice": ahead.voice,
        "usable": len(ahead.stock.lessons),
        "lacking": ahead.stock.lacking,
        "left_out": ahead.stock.left_out,
        "obstacle": ahead.obstacle,
        "seconds": cost and round(cost.seconds + ahead.gate_s),
        "memory_bytes": cost and cost.memory_bytes,
        "disk_bytes": cost and cost.disk_bytes,
    }
    terminal.emit(fields, f"{ahead.obstacle or _plan_in_words(ahead)} {left_out(ahead.stock)}".strip())


def _fields(adapter: Adapter) -> dict[str, Any]:
    from anima_engine.views.training import outcome

    return {
        "number": adapter.number,
        "seq": adapter.seq,
        "at": adapter.at,
        "voice": adapter.run.begun.voice,
        "adopted": not adapter.fault,
        "loss_before": adapter.checks[0].before,
        "loss_after": adapter.checks[0].after,
        "examples": len(adapter.run.begun.taught),
        "checks": adapter.checks,
        "retired": adapter.retired,
        "why": outcome(adapter),
    }


def _show_result(adapter: Adapter) -> None:
    from anima_engine.views.training import CHECKS, figures, outcome

    rows = [f"{'ok' if c.passed else 'WORSE':<6} {CHECKS[c.name]:<47} {figures(c)}" for c in adapter.checks]
    now = "The voice stays as it was." if adapter.fault else "It is now in use. `anima adapters rollback` undoes that."
    terminal.emit(_fields(adapter), "\n".join([*rows, f"{outcome(adapter)} {now}"]))
    if not adapter.fault and (voice := adapter.run.begun.voice) != _named(None):
        terminal.note(f"{voice} is not the chosen voice. `anima voice use {voice}` chooses it.")


def _show_switch(voice: str, number: int) -> None:
    from anima_engine.learning.events import version_name

    terminal.emit({"voice": voice, "number": number}, f"{voice} now speaks with {version_name(number)}.")
