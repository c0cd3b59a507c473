"""Listing, downloading and choosing voices."""

import sys
from functools import partial

import click

from anima_desktop.cli import terminal
from anima_desktop.cli.progress import Meter
from anima_desktop.cli.stored import chosen_voice, stored_settings
from anima_engine.errors import AnimaError

voice_option = click.option(
    "--voice",
    metavar="V",
    help="plain, a GGUF file, remote:MODEL@URL, or a name from `anima voice list`, which is downloaded if need be.",
)


def obtained(name: str | None) -> str | None:
    """The full name of a voice that the user has named, once it is on this machine."""
    if name is None:
        return None
    from anima_desktop.runtime.voices import checked_name, is_absent
    from anima_models import hub

    name = checked_name(name)
    if is_absent(name):
        with Meter(name) as meter:
            hub.fetch(name, meter.follow)
    return name


def to_speak(name: str | None) -> str | None:
    """As `obtained`. Naming a remote voice is consent to it, so its notice comes first."""
    name = obtained(name)
    if name and name.startswith("remote:"):
        from anima_models.voice import RemoteVoice

        terminal.note(RemoteVoice.named(name).notice)
    return name


@click.group(invoke_without_command=True)
@click.pass_context
def voice(context: click.Context) -> None:
    """List, download and choose voices. The voice only words what the companion has decided to say."""
    if context.invoked_subcommand is None:
        context.invoke(list_)


@voice.command("list")
def list_() -> None:
    """The voices. A star marks the chosen one."""
    from anima_models import hub

    chosen = chosen_voice()
    rows = [("plain", 0, True, "Composed from phrases, with no model.", "")]
    rows += [(e.name, e.size_mb, hub.is_ready(e.name), e.summary, e.licence) for e in hub.catalogue()]
    if chosen not in [row[0] for row in rows]:
        ready = chosen in stored_settings().agreed_voices or hub.is_ready(chosen)
        rows.append((chosen, 0, ready, "Your own.", ""))
    for name, size_mb, ready, summary, licence in rows:
        state = "ready" if ready else "not agreed" if name.startswith("remote:") else "not here"
        size = f"{size_mb:,} MB" if size_mb else ""
        fields = {"name": name, "size_mb": size_mb, "ready": ready, "chosen": name == chosen}
        terminal.emit(
            fields | {"summary": summary, "licence": licence},
            f"{'*' if name == chosen else ' '} {name:<15} {size:>8}  {state:<8}  {summary}",
        )


@voice.command()
@click.argument("name", metavar="V")
def get(name: str) -> None:
    """Download a voice. An interrupted download resumes."""
    ready = obtained(name)
    terminal.emit({"name": ready, "ready": True}, f"{ready} is ready. `anima voice use {ready}` chooses it.")


@voice.command()
@click.argument("name", metavar="V")
def use(name: str) -> None:
    """Choose plain, a voice of the list, a GGUF file, or an OpenAI-compatible endpoint as remote:MODEL@URL."""
    from anima_desktop.runtime import operations
    from anima_desktop.runtime.voices import checked_name, is_absent
    from anima_models.voice import open_voice

    name = checked_name(name)
    if is_absent(name) and terminal.offer(f"Download {name} now?"):
        obtained(name)
    operations.perform(terminal.home(), partial(operations.use_voice, name=name))
    terminal.emit({"name": name, "ready": not is_absent(name)}, f"The voice is now {name}.")
    if is_absent(name):
        terminal.note(f"The plain voice speaks until you run `anima voice get {name}`.")
    elif (opened := open_voice(name)) and opened.notice:
        terminal.note(opened.notice)


@voice.command()
@click.pass_context
def servers(context: click.Context) -> None:
    """Look for Ollama, LM Studio and llama-server at their usual ports on this machine, and list their models."""
    from anima_models.voice.remote import servers

    found = servers.find(servers.USUAL_PLACES)
    for number, offer in enumerate(found.offers, 1):
        terminal.emit(offer, f"{number:>2}  {offer.name}  ({offer.whereabouts})")
    for remark in found.remarks:
        terminal.note(remark)
    if not found.offers or terminal.wants_json():
        return
    if not terminal.interactive():
        terminal.note("`anima voice use` with one of these names chooses it.")
        return
    among = click.IntRange(0, len(found.offers))
    if number := click.prompt("Which should speak? 0 changes nothing", default=0, type=among, err=True):
        context.invoke(use, name=found.offers[number - 1].name)


@voice.command()
@click.argument("name", metavar="V")
def remove(name: str) -> None:
    """Delete a downloaded voice, for every companion of yours."""
    from anima_models import hub

    hub.remove(name)
    terminal.emit({"name": name, "ready": False}, f"{name} is no longer on this machine.")


@voice.command()
@click.argument("endpoint", required=False)
@click.option("--delete", is_flag=True, help="Delete the key instead.")
def key(endpoint: str | None, delete: bool) -> None:
    """Keep a key in the system's keyring, for the chosen endpoint or for remote:MODEL@URL.

    It is asked for, or read from standard input, so that it stays out of the shell's history.
    """
    from anima_models.voice import RemoteVoice

    remote = RemoteVoice.named(endpoint or chosen_voice())
    secret = ""
    if not delete:
        secret = click.prompt("Key", hide_input=True, err=True) if terminal.interactive() else sys.stdin.readline()
        if not secret.strip():
            raise AnimaError("the key is empty; --delete deletes the stored one")
    remote.set_key(secret)
    terminal.emit(
        {"url": remote.url, "stored": not delete}, f"The key for {remote.url} is {'deleted' if delete else 'stored'}."
    )
