"""Rows of a name, a bar and a few words."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from anima_desktop.ui.look.colours import colours, faded
from anima_desktop.ui.look.widgets import label, smooth, tip

END_ROOM = 6


@dataclass(frozen=True)
class Reading:
    name: str
    share: float
    words: str
    meaning: str = ""
    before: float | None = None
    """With it, the bar shows a move from there."""


class _Bar(QWidget):
    def __init__(self, series: int) -> None:
        super().__init__()
        self.setMinimumSize(40, 16)
        self.reading, self._series = Reading("", 0.0, ""), series

    def paintEvent(self, event: QPaintEvent) -> None:
        c, reading = colours(), self.reading
        colour = QColor(c.series[self._series])

        def at(share: float) -> QPointF:
            return QPointF(END_ROOM + (self.width() - 2 * END_ROOM) * min(1, max(0, share)), self.height() / 2)

        with smooth(self) as painter:
            painter.setPen(QPen(faded(c.line, 0.8), 6, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(at(0), at(1))
            painter.setPen(QPen(faded(colour, 0.8 if reading.before is None else 0.4), 6, c=Qt.PenCapStyle.RoundCap))
            if reading.share > 0 or reading.before:
                painter.drawLine(at(reading.before or 0), at(reading.share))
            if reading.before is not None:
                painter.setPen(QPen(colour, 1.6))
                for share, fill in ((reading.before, QColor(c.card)), (reading.share, colour)):
                    painter.setBrush(fill)
                    painter.drawEllipse(at(share), 4.5, 4.5)


class Gauges(QWidget):
    def __init__(self, series: int = 0, words_width: int = 70) -> None:
        super().__init__()
        self._series = series
        self.rows: list[tuple[QLabel, _Bar, QLabel]] = []
        self._grid = QGridLayout(self)
        self._grid.setVerticalSpacing(7)
        self._grid.setHorizontalSpacing(10)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setColumnStretch(1, 1)
        self._grid.setColumnMinimumWidth(2, words_width)

    def fill(self, readings: Sequence[Reading]) -> None:
        while len(self.rows) < len(readings):
            parts = label(wrap=False), _Bar(self._series), label(role="muted", wrap=False)
            for place, part in enumerate(parts):
                self._grid.addWidget(part, len(self.rows), place)
            self.rows.append(parts)
        for place, (name, bar, words) in enumerate(self.rows):
            for part in (name, bar, words):
                part.setVisible(place < len(readings))
            if place < len(readings) and bar.reading != (reading := readings[place]):
                bar.reading = reading
                bar.update()
                name.setText(reading.name)
                words.setText(reading.words)
                name.setAccessibleDescription(reading.meaning)
                for part in (name, bar, words):
                    part.setToolTip(reading.meaning and tip(reading.meaning))
