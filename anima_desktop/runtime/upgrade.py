"""The one offer of a stronger voice, and the change to a voice whose download is whole."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from anima_models import hub

if TYPE_CHECKING:
    from anima_engine.companion import Companion
    from anima_engine.settings import Settings


class Offer(Struct, frozen=True):
    voice: str
    instead_of: str
    download_mb: int
    """0 if it is here already."""
    text: str


def offer(settings: Settings, chosen: str) -> Offer | None:
    """It stands until it is declined or the voice changes. The first call may measure the machine."""
    if settings.answered_offer == hub.STRONGEST:
        return None
    new, old = hub.find(hub.better_voice(chosen)), hub.find(chosen)
    if not (new and old):
        return None
    download_mb = 0 if hub.is_ready(new.name) else new.size_mb
    meanwhile = f" {old.short_title} goes on speaking meanwhile." if hub.is_ready(old.name) else ""
    cost = f"It is a download of {new.size_mb / 1000:.1f} GB, or about three times that if it has to be converted here."
    here = f"Its {new.size_mb / 1000:.1f} GB are on this computer already."
    text = (
        f"{new.short_title} talks better than {old.short_title}, and makes better use of what it knows of you. "
        f"It is slower, but this computer is fast enough. {cost + meanwhile if download_mb else here} "
        f"Your companion stays who it is. Versions that you trained for {old.short_title} stay with that "
        "voice, and you can go back to it."
    )
    return Offer(new.name, old.name, download_mb, text)


def decline(companion: Companion) -> None:
    settings = companion.state.settings
    coming = "" if settings.coming_voice == hub.STRONGEST else settings.coming_voice
    companion.configure(replace(settings, answered_offer=hub.STRONGEST, coming_voice=coming))


def mention(companion: Companion, chosen: str) -> Offer | None:
    """The offer, only the first time. This is for commands that cannot ask."""
    from anima_engine.settings import VoiceOffered

    settings = companion.state.settings
    told = (entry.event for entry in companion.history.events.read(types=[VoiceOffered]))
    if settings.coming_voice or VoiceOffered(hub.STRONGEST) in told or not (standing := offer(settings, chosen)):
        return None
    companion.journal.append(VoiceOffered(standing.voice))
    return standing


def with_voice(settings: Settings, chosen: str, name: str, *, download: bool) -> Settings:
    """The settings once the user has picked `name`. A model that can speak goes on until the download is whole."""
    if download and hub.find(name) and not hub.is_ready(name) and hub.is_ready(chosen):
        return replace(settings, coming_voice=name)
    answered = settings.answered_offer if name == chosen else hub.STRONGEST
    return replace(settings.agreeing_to(name), voice=name, coming_voice="", answered_offer=answered)


def take_up_coming_voice(companion: Companion) -> None:
    settings = companion.state.settings
    if settings.coming_voice and hub.is_ready(settings.coming_voice):
        companion.configure(with_voice(settings, settings.voice, settings.coming_voice, download=False))
