"""The feeling as a point in Lövheim's cube."""

from itertools import combinations

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from anima_desktop.ui.look.colours import colours, faded, mix
from anima_desktop.ui.look.theme import font
from anima_desktop.ui.look.widgets import smooth
from anima_desktop.ui.presence.drawing import draw_body, draw_halo
from anima_engine.views.inner import CORNERS

SIDE = 104
DEPTH = QPointF(58, -38)
_BITS = [(place >> 2, place >> 1 & 1, place & 1) for place in range(len(CORNERS))]
_INNER = (1, 1, 0)
"""It is labelled inward, since an edge runs where its label would be."""


class Cube(QWidget):
    """Ease runs to the right, drive upward and alarm into the distance."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The feeling as a point between eight basic emotions")
        self.setFixedSize(270, 176)
        self._point, self._colour = (0.5, 0.5, 0.5), QColor(colours().accent)

    def place(self, ease: float, drive: float, alarm: float, colour: QColor) -> None:
        self._point, self._colour = (ease, drive, alarm), colour
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        c, (ease, drive, alarm) = colours(), self._point
        with smooth(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(c.line, 0.4))
            painter.drawPolygon(QPolygonF([self._at(*_BITS[corner]) for corner in (0, 4, 5, 1)]))
            for one, other in combinations(range(len(CORNERS)), 2):
                if (one ^ other).bit_count() == 1:
                    hidden = 1 in (one, other)
                    painter.setPen(QPen(mix(c.line, c.muted, 0.1 if hidden else 0.4), 1.2))
                    painter.drawLine(self._at(*_BITS[one]), self._at(*_BITS[other]))
            painter.setFont(font(11))
            painter.setPen(QColor(c.muted))
            for name, bits in zip(CORNERS, _BITS, strict=True):
                corner, inner = self._at(*bits), bits == _INNER
                right, below = bool(bits[0]) != inner, inner or bits[1:] == (0, 0)
                box = QRectF(corner.x() + (6 if right else -66), corner.y() + (0 if below else -15), 60, 16)
                painter.drawText(box, Qt.AlignmentFlag.AlignLeft if right else Qt.AlignmentFlag.AlignRight, name)
            point, floor = self._at(ease, drive, alarm), self._at(ease, 0, alarm)
            painter.setPen(QPen(QColor(c.muted), 1, Qt.PenStyle.DotLine))
            painter.drawLine(point, floor)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(self._colour, 0.55))
            painter.drawEllipse(floor, 8, 3)
            draw_halo(painter, point, 10, self._colour, 0, 0)
            draw_body(painter, point, 10, self._colour)

    def _at(self, ease: float, drive: float, alarm: float) -> QPointF:
        return QPointF(48 + SIDE * ease, self.height() - 16 - SIDE * drive) + DEPTH * alarm
