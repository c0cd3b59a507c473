"""What the user sees of an error that nobody foresaw."""

import logging
import traceback

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from anima_desktop.system.logs import log_file
from anima_desktop.ui.keeping.sheets import Sheet
from anima_desktop.ui.look.widgets import label
from anima_desktop.ui.reader import Courier

log = logging.getLogger(__name__)


class Faults(QObject):
    """Logs every fault, and tells of each place in the code once, so that one in a repaint cannot trap the user."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.shown: Sheet | None = None
        self._courier = Courier(self)
        self._told: set[object] = set()

    def report(self, error: BaseException | None) -> None:
        """From any thread."""
        log.error("The app met a fault", exc_info=error)
        places = traceback.walk_tb(error.__traceback__ if error else None)
        place = tuple((frame.f_code, line) for frame, line in places)[-1:]
        if place not in self._told:
            self._told.add(place)
            self._courier.post(self._show)

    def _show(self) -> None:
        if self.shown:
            return
        self.shown = sheet = Sheet(
            None,
            "Something went wrong",
            "The fault is Anima's, and not yours. Your conversation is saved as it goes, so you can carry on. If "
            "anything looks wrong, quit and start it again.",
            label(f"The details are in {log_file()}, which holds nothing that you said.", "small"),
            dismiss="Carry on",
        )
        sheet.aside("Show the log", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log_file().parent)))
        sheet.offer("Quit", QApplication.exit, "plain")
        sheet.finished.connect(self._closed)
        sheet.show()

    def _closed(self) -> None:
        self.shown = None
