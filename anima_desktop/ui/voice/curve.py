"""The loss curve, for someone who has never heard of loss."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from anima_desktop.ui.look.colours import colours, faded
from anima_desktop.ui.look.theme import font
from anima_desktop.ui.look.widgets import smooth
from anima_models.training.record import Curve, Points

TITLE = "Distance from your replies (lower is closer)"


class CurveChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(TITLE)
        self.setMinimumSize(290, 128)
        self.curve = Curve()

    def fill(self, curve: Curve) -> None:
        self.curve = curve
        self.setAccessibleDescription(", then ".join(f"{loss:.2f}" for _, loss in curve.held_out))
        self.setVisible(bool(curve.held_out))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.curve.held_out:
            return
        c, area = colours(), QRectF(34, 28, self.width() - 42, self.height() - 54)
        losses = [loss for _, loss in (*self.curve.taught, *self.curve.held_out)]
        low, high = min(losses), max(max(losses), min(losses) + 0.1)

        def line(points: Points) -> list[QPointF]:
            return [
                QPointF(area.left() + share * area.width(), area.bottom() - (loss - low) / (high - low) * area.height())
                for share, loss in points
            ]

        with smooth(self) as painter:
            painter.setFont(font(11))
            for y, loss in ((area.top(), high), (area.bottom(), low)):
                painter.setPen(QColor(c.line))
                painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
                painter.setPen(QColor(c.muted))
                painter.drawText(QPointF(0, y + 4), f"{loss:.1f}")
            painter.setPen(QPen(faded(c.muted, 0.6), 1.2))
            painter.drawPolyline(QPolygonF(line(self.curve.taught)))
            painter.setPen(QPen(QColor(c.accent), 2))
            painter.setBrush(QColor(c.accent))
            painter.drawPolyline(QPolygonF(tested := line(self.curve.held_out)))
            for point in tested:
                painter.drawEllipse(point, 2.5, 2.5)
            foot = QRectF(area.left(), area.bottom() + 8, area.width(), 16)
            painter.drawText(foot, Qt.AlignmentFlag.AlignRight, "● kept back to test it")
            painter.setPen(QColor(c.muted))
            painter.drawText(foot, Qt.AlignmentFlag.AlignLeft, "— being learned")
            painter.setFont(font(12, bold=True))
            painter.setPen(QColor(c.text))
            painter.drawText(QPointF(0, 13), TITLE)
