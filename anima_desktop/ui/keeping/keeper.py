"""Runs one piece of upkeep at a time, away from the main thread, and shows its progress and its outcome."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDialog, QFileDialog

from anima_desktop.runtime.engine import Worker
from anima_desktop.ui.keeping.sheets import Sheet, Working, sentence
from anima_desktop.ui.look.widgets import Part
from anima_desktop.ui.reader import Courier
from anima_engine.errors import AnimaError
from anima_engine.log import WAY_TO_MEND

if TYPE_CHECKING:
    from anima_desktop.ui.desktop import Desktop

T = TypeVar("T")
Report = Callable[[float], None]
"""Takes the share that is done. It raises AnimaError once the user has asked to stop."""


class Keeper(QObject):
    def __init__(self, desktop: Desktop) -> None:
        super().__init__(desktop)
        self.desktop, self.home = desktop, desktop.home
        self.shown: QDialog | None = None
        self._worker, self._courier = Worker("keeper"), Courier(self)

    @property
    def busy(self) -> bool:
        return isinstance(self.shown, Working)

    def close(self) -> None:
        """Work that cannot be stopped is finished first."""
        self._courier.close()
        if isinstance(self.shown, Working):
            self.shown.stopped.set()
        self._dismiss()
        self._worker.close()

    def sheet(self, title: str, *parts: Part | str, dismiss: str = "Close") -> Sheet:
        """Make one for `show`."""
        return Sheet(self.desktop.open(), title, *parts, dismiss=dismiss)

    def tell(self, title: str, *parts: Part | str) -> None:
        self.show(self.sheet(title, *parts))

    def show(self, dialog: QDialog) -> None:
        """In place of the one before."""
        self._dismiss()
        self.shown = dialog
        dialog.finished.connect(lambda: self._let_go(dialog))
        dialog.open()

    def file_dialog(self, title: str, kinds: str) -> QFileDialog:
        dialog = QFileDialog(self.desktop.open(), title, "", kinds)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return dialog

    def work(
        self, title: str, job: Callable[[Report], T], then: Callable[[T], object], failed: str, *, stop: bool = False
    ) -> None:
        """Beside the running companion. `failed` is the title over the cause of a failure."""
        working, shown = Working(self.desktop.open(), title, stoppable=stop), -1

        def report(share: float) -> None:
            nonlocal shown
            if working.stopped.is_set():
                raise AnimaError("you stopped it")
            if (percent := int(100 * share)) != shown:
                shown = percent
                self._courier.post(lambda: working.advance(percent))

        self._run(working, lambda: job(report), then, failed, lambda: None)

    def work_apart(self, title: str, job: Callable[[], T], then: Callable[[T], object], failed: str) -> None:
        """For work that replaces the companion's file. It is closed before, and woken again whatever the outcome."""
        self._dismiss()
        close = self.desktop.retire()

        def apart() -> T:
            close()
            return job()

        self._run(Working(None, title), apart, then, failed, self.desktop.wake)

    def _run(
        self,
        working: Working,
        job: Callable[[], T],
        then: Callable[[T], object],
        failed: str,
        after: Callable[[], None],
    ) -> None:
        def end() -> None:
            self._dismiss()
            after()

        def succeed(result: T) -> None:
            end()
            then(result)

        def fail(cause: str) -> None:
            end()
            self.tell(failed, sentence(cause.removesuffix(WAY_TO_MEND)))
            if cause.endswith(WAY_TO_MEND):
                self.desktop.window.banners.trouble(cause)

        self.show(working)
        self._courier.deliver(self._worker.submit(job), succeed, fail)

    def _dismiss(self) -> None:
        if self.shown:
            self.shown.done(QDialog.DialogCode.Rejected)

    def _let_go(self, dialog: QDialog) -> None:
        if self.shown is dialog:  # a file dialog reports its choice before it finishes
            self.shown = None
