"""Brings in whatever file is chosen or dropped: chats, a character card or a whole companion."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from anima_desktop.runtime import notices
from anima_desktop.runtime.engine import cause_of
from anima_desktop.ui.keeping.keeper import Keeper, Report
from anima_desktop.ui.keeping.sheets import sentence
from anima_desktop.ui.look.widgets import label
from anima_engine.errors import AnimaError

if TYPE_CHECKING:
    from anima_engine.companion import Companion
    from anima_engine.keeping.archive import Arrival

KINDS = "Companions, chats and cards (*.anima *.jsonl *.json *.zip *.png *.charx);;All files (*)"
NOT_IMPORTED = "Nothing was imported"


def ask_for_files(keeper: Keeper) -> None:
    dialog = keeper.file_dialog("Import", KINDS)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(lambda chosen: bring(keeper, [Path(each) for each in chosen]))
    keeper.show(dialog)


def bring(keeper: Keeper, paths: list[Path]) -> None:
    link = keeper.desktop.link

    def look(_: Report) -> Callable[[], None]:
        """Returns the next step, for the main thread."""
        from anima_desktop.ui.keeping.cards import show_card
        from anima_engine.keeping import archive, cards, persona
        from anima_engine.keeping.kinds import kind_of

        kinds = {kind_of(path) for path in paths}
        if kinds == {"chats"}:
            return partial(_import_chats, keeper, paths)
        if len(paths) > 1:
            raise AnimaError("several chats can come at once, but a card or a companion must come alone")
        if kinds == {"card"}:
            card = cards.read_card(paths[0])
            return partial(show_card, keeper, card, link.runtime.submit(lambda c: persona.preview(c, card)).result())
        archive.check(paths[0])
        talked = link.failure or link.runtime.submit(lambda c: archive.messages_in(c.history)).result()
        return partial(_ask_to_replace if talked else _move_in, keeper, paths[0])

    keeper.work("Reading", look, lambda step: step(), NOT_IMPORTED)


def _import_chats(keeper: Keeper, paths: list[Path]) -> None:
    runtime = keeper.desktop.link.runtime

    def take_in(companion: Companion, *, place: int, report: Report) -> int:
        companion.catch_up()
        return companion.memory.import_chats(
            companion.journal, paths[place], lambda done, total: report((place + done / max(1, total)) / len(paths))
        )

    def import_all(report: Report) -> tuple[int, str]:
        """Each file is all or nothing. Returns the count of new messages, and why it went no further."""
        added = 0
        try:
            for place in range(len(paths)):
                added += runtime.submit(partial(take_in, place=place, report=report)).result()
        except AnimaError as error:
            if not added:
                raise
            return added, cause_of(error)
        finally:
            runtime.tell(notices.ChangedByCommand())
            runtime.tidy()
        return added, ""

    def imported(outcome: tuple[int, str]) -> None:
        from anima_engine.views.story import counted

        added, cause = outcome
        facts = "What you said of yourself in them is taken as fact, role-play too. You can correct that under Memory."
        keeper.tell(
            "Imported" if added else "Nothing new",
            f"It now remembers {counted(added, 'more message')}." if added else "It has all these messages already.",
            label(sentence(f"the rest was not imported: {cause}"), "danger") if cause else "",
            label(facts, "muted") if added else "",
        )

    keeper.work("Importing", import_all, imported, NOT_IMPORTED, stop=True)


def _ask_to_replace(keeper: Keeper, path: Path) -> None:
    kept = (
        "Your settings stay. The present companion is kept among the backups for 30 days. "
        "To keep it for good, cancel and export it first."
    )
    sheet = keeper.sheet(
        "Replace your companion?",
        f"{path.name} holds a whole companion. It would take the place of {keeper.desktop.link.name}.",
        label(kept, "muted") if not keeper.desktop.link.failure else "",
        dismiss="Cancel",
    )
    sheet.offer("Replace", lambda: _move_in(keeper, path, replacing=True), "danger")
    keeper.show(sheet)


def _move_in(keeper: Keeper, path: Path, *, replacing: bool = False) -> None:
    def move_in() -> Arrival:
        from anima_engine.keeping.archive import import_companion

        return import_companion(path, keeper.home, replacing=replacing)

    def arrived(arrival: Arrival) -> None:
        from anima_engine.views.story import counted

        remote = f"Its voice was {arrival.remote_voice}. Nothing is sent there unless you choose it again in Settings."
        here = "is here already, so nothing was changed"
        if not arrival.known:
            here = f"is here, with {counted(arrival.messages, 'message')}"
        keeper.tell(
            "Nothing new" if arrival.known else "Moved in",
            f"{arrival.name} {here}.",
            label(remote, "muted") if arrival.remote_voice else "",
        )

    keeper.work_apart("Moving in", move_in, arrived, NOT_IMPORTED)
