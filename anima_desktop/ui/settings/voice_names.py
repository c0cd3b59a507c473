"""Voices as a person reads them."""

from pathlib import Path

from anima_desktop.runtime import notices
from anima_desktop.runtime.voices import PLAIN
from anima_models import hub


def voice_title(name: str) -> str:
    if entry := hub.find(name):
        return entry.short_title
    return "Plain voice" if name == PLAIN else Path(name.removeprefix("remote:").partition("@http")[0]).name


def size(count: float) -> str:
    """Of a number of bytes."""
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"


def voice_state(voice: notices.VoiceState, download: notices.Downloading | None) -> str:
    title = voice_title(voice.name)
    if voice.coming:
        return f"Speaks with {title}. {_progress(voice_title(voice.coming), download)}"
    if voice.state == "ready":
        return "Speaks in the plain voice" if voice.name == PLAIN else f"Speaks with {title}"
    if voice.state == "unagreed":
        return f"Speaks in the plain voice until you agree to {title} in Settings"
    if voice.state == "absent":
        return f"Speaks in the plain voice until you download {title} in Settings"
    return _progress(title, download)


def _progress(title: str, download: notices.Downloading | None) -> str:
    if download and download.stage == "downloading":
        return f"Downloading {title}: {size(download.done)} of {size(download.total)}"
    if download and download.stage == "limited":
        minutes, seconds = divmod(download.total - download.done, 60)
        return f"The model hub is busy. Asking again for {title} in {minutes}:{seconds:02}"
    return f"Preparing {title}"
