"""The list of backups, going back to one, and mending a damaged file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from anima_desktop.ui.keeping.keeper import Keeper, Report
from anima_desktop.ui.keeping.sheets import Sheet
from anima_desktop.ui.look import dates
from anima_desktop.ui.look.entries import Entry, EntryList
from anima_desktop.ui.look.widgets import card, label
from anima_engine.errors import AnimaError
from anima_engine.keeping import shelf
from anima_engine.keeping.shelf import Backup

if TYPE_CHECKING:
    from anima_engine.keeping.restoring import Restoration

LIST_HEIGHT = 280
OCCASIONS = {
    "daily": "Daily",
    "manual": "Made by you",
    "forgetting": "After something was forgotten",
    "before-restore": "Just before a restore or an import",
    "restored": "Just after a restore or an import",
    "before-migration": "Before an update",
}
CHOOSE_AGAIN = "Nothing is sent there unless you choose it again in Settings."
NOT_RESTORED = "Nothing was restored"


class BackupList(Sheet):
    def __init__(self, keeper: Keeper, chosen: Backup | None) -> None:
        backups = EntryList("Backups", "There is no backup yet.")
        backups.setFixedHeight(LIST_HEIGHT)
        about = "One is made and checked each day. They share this disk, so export now and then to another."
        parts = label(about, "muted"), card(backups, margins=(6, 6, 4, 6))
        super().__init__(keeper.desktop.open(), "Backups", *parts)
        self.backups = backups
        self.back_up = self.aside("Back up now", lambda: _back_up(keeper))
        self.restore = self.offer("Restore…", lambda: _ask(keeper, backups.current))
        backups.fill([_entry(backup) for backup in shelf.listed(keeper.home)])
        backups.selectionModel().selectionChanged.connect(self._follow)
        backups.select(chosen)
        self._follow()

    def _follow(self) -> None:
        self.restore.setEnabled(self.backups.current is not None)


def show_backups(keeper: Keeper, chosen: Backup | None = None) -> None:
    keeper.show(BackupList(keeper, chosen))


def offer_mending(keeper: Keeper) -> None:
    newest = shelf.listed(keeper.home)[:1]
    start = f"Anima can start from the backup of {dates.moment(newest[0].at)}, and add" if newest else ""
    sheet = keeper.sheet(
        "Its file is damaged",
        f"{start or 'There is no backup, but Anima can keep'} everything that can still be read.",
        label("The damaged file is kept, and nothing is changed until you choose.", "muted"),
        dismiss="Not now",
    )
    if newest:
        sheet.aside("Choose a backup…", lambda: show_backups(keeper))
    sheet.offer("Mend it", lambda: _restore(keeper, "Mending", None))
    keeper.show(sheet)


def _entry(backup: Backup) -> Entry:
    about = f"{OCCASIONS[backup.occasion]}  ·  {backup.size_bytes / 1e6:,.1f} MB"
    return Entry(backup, dates.moment(backup.at), note=about)


def _back_up(keeper: Keeper) -> None:
    def back_up(_: Report) -> Backup:
        from anima_engine.keeping import backups

        return backups.back_up(keeper.home)

    keeper.work("Backing up", back_up, lambda made: show_backups(keeper, made), "No backup was made")


def _ask(keeper: Keeper, backup: Backup) -> None:
    sheet = keeper.sheet(
        "Go back to this backup?",
        f"It will be as it was on {dates.moment(backup.at)}, without what was said since. Your settings stay.",
        label("Its present file is kept. Unless that is damaged, you can return to it from the backups.", "muted"),
        dismiss="Cancel",
    )
    sheet.offer("Go back", lambda: _restore(keeper, "Restoring", backup.number))
    keeper.show(sheet)


def _restore(keeper: Keeper, title: str, number: int | None) -> None:
    """With no number it mends."""

    def refuse(_: Backup) -> None:
        raise AnimaError("its file is whole, and needs no mending")

    def restore() -> Restoration:
        from anima_engine.keeping import restoring

        return restoring.restore(keeper.home, number, on_going_back=None if number else refuse)

    keeper.work_apart(title, restore, lambda done: _restored(keeper, done, mended=not number), NOT_RESTORED)


def _restored(keeper: Keeper, done: Restoration, *, mended: bool) -> None:
    from anima_engine.views.story import counted

    kept = label(f"The damaged file is in {done.damaged}.", "small")
    saved, lost = done.salvaged.messages, counted(done.salvaged.lost_events, "event")
    salvaged = counted(saved, "message") if saved else "no further message"
    keeper.tell(
        "Mended" if mended else "Restored",
        f"It goes on from the backup of {dates.moment(done.backup.at)}." if done.backup else "",
        f"From the damaged file, {salvaged} could be saved." if mended else "",
        f"At least {lost} of its life could not be read." if done.salvaged.lost_events else "",
        f"Its voice was {done.remote_voice}. {CHOOSE_AGAIN}" if done.remote_voice else "",
        f"For {shelf.UNDO_KEPT.days} days, the backup that was made just before undoes this." if done.undo else "",
        kept if done.damaged else "",
    )
