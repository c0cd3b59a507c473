"""What only the demo shows: its past being lived, and the speed of its clock."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QFrame, QProgressBar, QWidget

from anima_desktop.runtime import AdjustableClock
from anima_desktop.ui.link import Link
from anima_desktop.ui.look import dates
from anima_desktop.ui.look.widgets import Segments, column, label, named, row
from anima_desktop.ui.presence.figure import Figure

SPEEDS = {"Real time": 1, "10 minutes a second": 600, "3 hours a second": 10_800}


class Growing(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Anima (demo)")
        self.progress = named(QProgressBar(textVisible=False, value=0), "Its past")
        title = label("Living three months", "title")
        about = label("A throwaway AI companion is talking with an invented user. Your own is not touched.", "muted")
        for text in (title, about):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(row(Figure(170)), title, about, 12, self.progress, None, margins=(48, 24, 48, 24)))
        self.setFixedSize(480, 370)

    def closeEvent(self, event: QCloseEvent) -> None:
        QApplication.exit()


class Speed(QFrame):
    """The clock drops to real time when either of them writes, so that there is time to read and answer."""

    def __init__(self, link: Link, clock: AdjustableClock) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._clock, self.speeds, self._time = clock, Segments(SPEEDS), label(wrap=False)
        self.setLayout(row(label("Demo", "strong", wrap=False), self._time, None, self.speeds, margins=(14, 3, 3, 3)))
        self.speeds.chosen.connect(self.run_at)
        link.changed.connect(self._tell_time)
        link.reached_out.connect(lambda: self.run_at(0))
        link.streamed.connect(lambda: self.run_at(0))

    def run_at(self, place: int) -> None:
        self.speeds.select(place)
        self._clock.speed = list(SPEEDS.values())[place]
        self._tell_time()

    def _tell_time(self) -> None:
        self._time.setText(f"Its clock says {dates.moment(self._clock())}")
