"""Listing, downloading and choosing voices."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from anima_desktop.cli import terminal
from anima_desktop.cli.progress import Meter
from anima_desktop.cli.stored import chosen_voice, lived_home, stored_settings
from anima_engine.errors import AnimaError

if TYPE_CHECKING:
    from anima_desktop.runtime.upgrade import Offer
    from anima_models.training.trial import Result

HOW_TO_ANSWER = "`anima voice upgrade --yes` takes it, and `anima voice upgrade --no` declines it for good."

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


def tell_of(offer: "Offer") -> None:
    terminal.note(f"A better voice is available. {offer.text} {HOW_TO_ANSWER}")


def ask_about(offer: "Offer") -> bool:
    """A no is recorded here. It lasts, so Enter alone is no answer."""
    from anima_desktop.runtime import operations, upgrade

    terminal.note(f"A better voice is available. {offer.text}")
    verb = "Download and use" if offer.download_mb else "Use"
    if not (yes := click.confirm(f"{verb} {offer.voice}? You will not be asked again", default=None, err=True)):
        operations.write(terminal.home(), upgrade.decline)
    return yes


@click.group(invoke_without_command=True)
@click.pass_context
def voice(context: click.Context) -> None:
    """List, download and choose voices. The voice only words what the companion has decided to say."""
    if context.invoked_subcommand is None:
        context.invoke(list_)


@voice.command("list")
def list_() -> None:
    """The voices. A star marks the chosen one."""
    from anima_desktop.runtime.upgrade import offer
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
    if standing := offer(stored_settings(), chosen):
        terminal.note(f"This computer is fast enough for {standing.voice}: see `anima voice upgrade`.")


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
    from anima_models import hub
    from anima_models.voice import open_voice

    name = checked_name(name)
    if is_absent(name) and terminal.offer(f"Download {name} now?"):
        obtained(name)
    in_an_app = operations.perform(terminal.home(), partial(operations.use_voice, name=name))
    terminal.emit({"name": name, "ready": not is_absent(name)}, f"The voice is now {name}.")
    if is_absent(name):
        terminal.note(f"The plain voice speaks until you run `anima voice get {name}`.")
    elif (opened := open_voice(name)) and opened.notice:
        terminal.note(opened.notice)
    if hub.is_untested(name) and not is_absent(name):
        _try_chosen(name, in_an_app=in_an_app)


def _try_chosen(name: str, *, in_an_app: bool) -> None:
    """The choice is made by now, and stands whatever becomes of the trial. No script is kept waiting for one."""
    from anima_models.training import trial

    if result := trial.remembered(name):
        terminal.note(result.in_words)
    elif in_an_app:
        terminal.note("It is untested, so the app is giving it a short trial. `anima voice try` shows the result.")
    elif not terminal.interactive():
        terminal.note("It is untested. `anima voice try` reports its speed, and whether it passes the care probes.")
    else:
        terminal.note("It is untested, so here is a short trial. You can talk meanwhile, and Ctrl-C skips it.")
        try:
            terminal.note(_tried(name).in_words)
        except KeyboardInterrupt:
            terminal.note("Skipped. `anima voice try` runs it.")
        except AnimaError as error:
            terminal.note(str(error))


def _tried(name: str) -> "Result":
    from anima_models.training import trial

    with Meter(Path(name).name, step_percent=25) as meter:
        return trial.run(name, lambda share: meter.show("trying", round(100 * share), 100), awaited=True)


@voice.command("try")
@click.argument("name", metavar="[V]", required=False)
def try_(name: str | None) -> None:
    """Measure a local model's speed on this machine, and put it to the care probes. Nothing is chosen.

    With no V, it is the chosen voice. Ctrl-C stops it.
    """
    from anima_desktop.runtime.voices import checked_name, is_absent
    from anima_engine.views.training import CHECKS
    from anima_models.training.trial import REPLY_TOKENS, SENTENCE_TOKENS

    name = checked_name(name or chosen_voice())
    if is_absent(name) and terminal.offer(f"Download {name} now?"):
        obtained(name)
    result = _tried(name)
    fields = {
        "name": name,
        "reads": round(result.reads, 1),
        "writes": round(result.writes, 1),
        "first_sentence_s": round(result.wait_s(SENTENCE_TOKENS), 2),
        "reply_s": round(result.wait_s(REPLY_TOKENS), 2),
        "busy": result.busy,
        "passed": result.passed,
        "probes": [terminal.fields_of(score) | {"passed": score.passed} for score in result.scores],
    }
    rows = [f"  {CHECKS[score.name]:<32} {score.good:>2} of {score.asked}" for score in result.scores]
    terminal.emit(fields, "\n".join([result.speed_in_words, *rows, result.care_in_words]))


@voice.command("upgrade")
@click.option("--yes/--no", "answer", default=None, help="Take it, or decline it for good, without being asked.")
def upgrade_(answer: bool | None) -> None:
    """Answer the offer of a better voice. The present one speaks until the download is whole."""
    from anima_desktop.runtime import operations, upgrade

    home, chosen = lived_home(), chosen_voice()
    if (offer := upgrade.offer(stored_settings(), chosen)) is None:
        text = "No voice is on offer. `anima voice list` shows them all."
        return terminal.emit({"name": chosen, "offered": None}, text)
    if answer is None and not terminal.interactive():
        fields = {"name": chosen, "offered": offer.voice, "download_mb": offer.download_mb}
        return terminal.emit(fields, f"{offer.text} {HOW_TO_ANSWER}")
    if answer or (answer is None and ask_about(offer)):
        obtained(offer.voice)
        operations.perform(home, partial(operations.use_voice, name=offer.voice))
        return terminal.emit({"name": offer.voice, "offered": None}, f"The voice is now {offer.voice}.")
    operations.write(home, upgrade.decline)
    return terminal.emit(
        {"name": chosen, "offered": None}, f"The voice stays {chosen}, and you will not be asked again."
    )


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
