"""What the user chose. Settings are events too, so they travel with the log."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from anima_engine.errors import AnimaError
from anima_engine.log.event import Event, Words

if TYPE_CHECKING:
    from anima_engine.state import State

UNTIL_RESUMED = 2**53
MINUTES_A_DAY = 24 * 60

_RANGES = {
    "daily_cap": (0, 24),
    "gap_minutes": (1, MINUTES_A_DAY),
    "quiet_from_minute": (0, MINUTES_A_DAY - 1),
    "quiet_until_minute": (0, MINUTES_A_DAY - 1),
    "grace_minutes": (0, MINUTES_A_DAY),
    "voice_idle_minutes": (1, MINUTES_A_DAY),
}


class Settings(Struct, frozen=True, kw_only=True):
    first_run_done: bool = False
    outreach: bool = True
    daily_cap: int = 3
    gap_minutes: int = 120
    quiet_from_minute: int = 22 * 60
    """Minutes after local midnight. When both ends are equal there are no quiet hours."""
    quiet_until_minute: int = 8 * 60
    grace_minutes: int = 10
    """No outreach for this long after start-up or waking."""
    paused_until_s: int = 0
    """A wall time, or UNTIL_RESUMED."""
    notification_text: bool = False
    voice: str = ""
    """Empty for the default that suits this machine."""
    coming_voice: str = ""
    """A catalogue voice that takes the place of `voice` once its download is whole."""
    answered_offer: str = ""
    """The stronger voice that is not to be offered again."""
    agreed_voices: tuple[str, ...] = ()
    """The remote voices whose notice the user has accepted. A chosen one that is not among them is sent nothing."""
    voice_idle_minutes: int = 10
    night_training: bool = False
    region: str = ""
    """ISO 3166 country code for crisis lines. Empty to go by the system's settings."""
    theme: Literal["system", "light", "dark"] = "system"

    def __post_init__(self) -> None:
        for name, (low, high) in _RANGES.items():
            if not low <= getattr(self, name) <= high:
                raise AnimaError(f"{name} must be from {low} to {high}")

    def agreeing_to(self, voice: str) -> Settings:
        needed = is_remote(voice) and voice not in self.agreed_voices
        return replace(self, agreed_voices=(*self.agreed_voices, voice)) if needed else self


def is_remote(voice: str) -> bool:
    return voice.startswith("remote:")


class SettingsChanged(Event, frozen=True):
    settings: Settings

    def apply(self, state: State) -> None:
        state.settings = self.settings

    def describe(self, words: Words) -> str:
        return "You changed the settings."


class VoiceChanged(Event, frozen=True):
    milestone = "voice"
    voice: str
    leaves_versions: bool = False
    """Whether another voice has a trained version in use."""

    @classmethod
    def to(cls, setting: str, *, leaves_versions: bool = False) -> VoiceChanged:
        """Without a folder or an address, which may hold the user's name."""
        return cls(Path(setting.partition("@")[0]).name, leaves_versions)

    def describe(self, words: Words) -> str:
        left = " The versions trained for an earlier voice stay with that one." if self.leaves_versions else ""
        return f"I was given a new voice: {self.voice or 'the default'}.{left}"


class VoiceOffered(Event, frozen=True):
    """In a terminal that could not ask."""

    voice: str

    def describe(self, words: Words) -> str:
        return f"You were told of a better voice for me: {self.voice}."


class ProfileChanged(Event, frozen=True):
    """A name or the persona. They are the user's text, so they are payloads."""

    field: str
    payload: int

    def apply(self, state: State) -> None:
        state.profile = state.profile | {self.field: self.payload}

    def describe(self, words: Words) -> str:
        return f"You set the {self.field.replace('_', ' ')} to {words.quote(self.payload)}."
