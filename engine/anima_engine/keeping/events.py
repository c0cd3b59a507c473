"""What a restore or a character card leaves in the log."""

from __future__ import annotations

from typing import TYPE_CHECKING

from anima_engine.log.event import Event, Words

if TYPE_CHECKING:
    from anima_engine.state import State


class EventLost(Event, frozen=True):
    """Holds the place of an event that damage made unreadable, so that those after it keep their numbers."""

    def describe(self, words: Words) -> str:
        return "What happened here was lost when my file was damaged."


class FileMended(Event, frozen=True):
    milestone = "restore"
    missing: tuple[int, ...] = ()
    """Payloads that the salvaged events may name, and that could not be read."""

    def apply(self, state: State) -> None:
        state.drop(set(self.missing))

    def describe(self, words: Words) -> str:
        return "My file was damaged, and you had it mended."


class BackupRestored(Event, frozen=True):
    milestone = "restore"

    def describe(self, words: Words) -> str:
        return "Later, you brought me back to this moment from a backup."


class LoreImported(Event, frozen=True):
    milestone = "import"
    entries: int

    def describe(self, words: Words) -> str:
        return f"You gave me {self.entries:,} {'piece' if self.entries == 1 else 'pieces'} of lore from a card."


class PictureChanged(Event, frozen=True):
    payload: int | None

    def describe(self, words: Words) -> str:
        return "You gave me a picture." if self.payload else "You removed my picture."
