"""Asks where to export to, and exports."""

import re
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog

from anima_desktop.ui.keeping.keeper import Keeper, Report
from anima_desktop.ui.look.widgets import label

KINDS = {".anima": "Whole companion", ".md": "Transcript", ".jsonl": "SillyTavern chat"}
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]+')


def ask_where(keeper: Keeper, suffix: str) -> None:
    link, dialog = keeper.desktop.link, keeper.file_dialog("Export", f"{KINDS[suffix]} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix[1:])
    dialog.setDirectory(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    dialog.selectFile(f"{_NOT_IN_A_NAME.sub(' ', link.name)[:40]} {link.now():%Y-%m-%d}{suffix}".lstrip(". "))
    dialog.fileSelected.connect(lambda chosen: _export(keeper, Path(chosen), suffix))
    keeper.show(dialog)


def _export(keeper: Keeper, chosen: Path, suffix: str) -> None:
    path = chosen if chosen.suffix.lower() == suffix else chosen.with_name(chosen.name + suffix)

    def export(_: Report) -> str:
        from anima_engine.keeping import exporting
        from anima_engine.views.story import counted

        # The dialog has asked about replacing that very name, and no other.
        return counted(exporting.export(keeper.home, path, overwrite=path == chosen), "message")

    def exported(messages: str) -> None:
        warning = "It is not encrypted, and what you later have forgotten stays in it."
        keeper.tell("Exported", f"{path.name} holds {messages}.", label(f"It is in {path.parent}. {warning}", "muted"))

    keeper.work("Exporting", export, exported, "Nothing was exported")
