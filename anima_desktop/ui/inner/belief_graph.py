"""Its beliefs as a graph: the inborn ones on the left, and on the right the learned ones that hold them up."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from anima_desktop.ui.look.colours import colours, faded
from anima_desktop.ui.look.theme import font
from anima_desktop.ui.look.widgets import smooth
from anima_engine.views.inner import BeliefNode

ROW = 32
ARC_ROOM = 34
RING = 7.0
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class BeliefGraph(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Beliefs")
        self.beliefs: tuple[BeliefNode, ...] = ()

    def fill(self, beliefs: tuple[BeliefNode, ...]) -> None:
        order = [belief.key for belief in beliefs]
        self.beliefs = tuple(sorted(beliefs, key=lambda b: order.index(b.supports[0] if b.learned else b.key)))
        learned = sum(belief.learned for belief in beliefs)
        self.setFixedHeight(ROW * max(learned, len(beliefs) - learned))
        self.setAccessibleDescription(". ".join(f"{b.words}, {b.confidence:.0%} sure" for b in beliefs))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        c, middle = colours(), 0.56 * self.width()
        boxes = self._boxes(False, ARC_ROOM, middle - 70) | self._boxes(True, middle, self.width())
        with smooth(self) as painter:
            painter.setFont(font(13))
            for belief in self.beliefs:
                for supported in belief.supports:
                    colour = faded(c.series[1 if belief.learned else 3], 0.45)
                    painter.strokePath(_edge(boxes[belief.key], boxes[supported], belief.learned), QPen(colour, 1.3))
            for belief in self.beliefs:
                _draw_node(painter, belief, boxes[belief.key])
            if not any(belief.learned for belief in self.beliefs):
                painter.setPen(QColor(c.muted))
                room = QRectF(middle, 0, self.width() - middle, self.height())
                painter.drawText(
                    room, _LEFT | Qt.TextFlag.TextWordWrap, "Beliefs of its own will form here, overnight."
                )

    def _boxes(self, learned: bool, left: float, right: float) -> dict[str, QRectF]:
        beliefs = [belief for belief in self.beliefs if belief.learned == learned]
        pitch = self.height() / max(1, len(beliefs))
        return {b.key: QRectF(left, pitch * (n + 0.5) - 13, right - left - 1, 26) for n, b in enumerate(beliefs)}


def _edge(start: QRectF, end: QRectF, across: bool) -> QPainterPath:
    a = QPointF(start.left(), start.center().y())
    b = QPointF(end.right() if across else end.left(), end.center().y())
    path, bend = QPainterPath(a), QPointF(40 if across else min(ARC_ROOM + 8, 12 + abs(a.y() - b.y()) / 4), 0)
    path.cubicTo(a - bend, b + bend if across else b - bend, b)
    return path


def _draw_node(painter: QPainter, belief: BeliefNode, box: QRectF) -> None:
    c = colours()
    colour = QColor(c.series[1 if belief.learned else 3])
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(colour, 0.12))
    painter.drawRoundedRect(box, 13, 13)
    ring = QRectF(box.left() + 13 - RING, box.center().y() - RING, 2 * RING, 2 * RING)
    painter.setBrush(faded(colour, 0.2))
    painter.drawEllipse(ring)
    painter.setBrush(colour)
    painter.drawPie(ring, 90 * 16, -int(360 * 16 * belief.confidence))
    painter.setPen(QColor(c.text))
    words = painter.fontMetrics().elidedText(belief.words, Qt.TextElideMode.ElideRight, int(box.width() - 36))
    painter.drawText(box.adjusted(28, 0, 0, 0), _LEFT, words)
