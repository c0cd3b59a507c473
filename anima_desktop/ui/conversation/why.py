"""Why it said or did something: the chain of causes and, for an outreach, how the pressure rose."""

from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QDialog, QLabel, QWidget

from anima_desktop.ui.look import dates
from anima_desktop.ui.look.colours import colours, faded
from anima_desktop.ui.look.theme import font
from anima_desktop.ui.look.widgets import Button, column, holding, label, row, scrolling, smooth
from anima_desktop.ui.timeline.axis import local
from anima_engine.history import Told
from anima_engine.log.payloads import Payload
from anima_engine.views.causes import Rise, Why

THREAD_ROOM = 20
TALK_CHARACTERS = 160


class PressureChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("How the pressure to write rose")
        self.setFixedHeight(124)
        self.rise: Rise | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        if (rise := self.rise) is None:
            return
        c, area = colours(), QRectF(1, 22, self.width() - 8, self.height() - 42)
        start_s, length_s = rise.at_s[0], max(1.0, rise.at_s[-1] - rise.at_s[0])
        top = 1.15 * max(rise.threshold, rise.pressure.max())
        xs = area.left() + (rise.at_s - start_s) / length_s * area.width()
        line = list(map(QPointF, xs.tolist(), (area.bottom() - rise.pressure / top * area.height()).tolist()))
        enough_y = area.bottom() - rise.threshold / top * area.height()
        with smooth(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(c.accent, 0.14))
            painter.drawPolygon(QPolygonF([area.bottomLeft(), *line, QPointF(line[-1].x(), area.bottom())]))
            painter.setBrush(QColor(c.accent))
            painter.drawEllipse(line[-1], 4.5, 4.5)
            painter.setPen(QPen(QColor(c.accent), 2))
            painter.drawPolyline(QPolygonF(line))
            painter.setPen(QPen(QColor(c.muted), 1, Qt.PenStyle.DotLine))
            painter.drawLine(QLineF(area.left(), enough_y, area.right(), enough_y))
            painter.setFont(font(11))
            painter.drawText(QPointF(area.left(), enough_y - 5), "about enough to write")
            foot = QRectF(area.left(), area.bottom() + 4, area.width(), 16)
            painter.drawText(foot, Qt.AlignmentFlag.AlignLeft, f"{local(start_s):%a %H:%M}")
            painter.drawText(foot, Qt.AlignmentFlag.AlignRight, f"wrote on {local(rise.at_s[-1]):%a %H:%M}")
            painter.setFont(font(12, bold=True))
            painter.setPen(QColor(c.text))
            painter.drawText(QPointF(0, 12), rise.reason)


class _Steps(QWidget):
    """Sentences down a thread."""

    def __init__(self) -> None:
        super().__init__()
        self._column = column(gap=7, margins=(THREAD_ROOM, 0, 0, 0))
        self.setLayout(self._column)
        self.labels: list[QLabel] = []

    def fill(self, steps: tuple[Told, ...]) -> None:
        for old in self.findChildren(QLabel):
            old.hide()
            old.deleteLater()
        self.labels, shown = [], ""
        for step in steps:
            if (when := dates.moment(step.at)) != shown:
                self._column.addWidget(label(shown := when, "small"))
            self.labels.append(label(step.text, "strong" if step is steps[-1] else "body"))
            self._column.addWidget(self.labels[-1])
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        dots = [QPointF(5, step.y() + 9) for step in self.labels]
        with smooth(self) as painter:
            painter.setPen(QPen(QColor(colours().line), 2))
            painter.drawPolyline(QPolygonF(dots))
            painter.setPen(Qt.PenStyle.NoPen)
            for dot in dots:
                painter.setBrush(QColor(colours().accent if dot is dots[-1] else colours().muted))
                painter.drawEllipse(dot, 3.5, 3.5)


class WhyView(QWidget):
    def __init__(self, open_talk: Callable[[int], None] | None = None) -> None:
        """With `open_talk`, it also shows the conversation behind the event."""
        super().__init__()
        self._talk: tuple[Payload, ...] = ()
        self._offers_talk = open_talk is not None
        self.chart, self.steps, self._lines = PressureChart(), _Steps(), label(role="muted")
        self.open = Button("Open the conversation", lambda: open_talk and open_talk(self._talk[0].id), "link")
        self._head = holding(row(label("What led to this", "heading", wrap=False), None, self.open))
        self.setLayout(column(self._head, self.chart, self.steps, self._lines, gap=10))
        for part in (self._head, self.chart, self._lines):
            part.hide()

    def fill(self, why: Why) -> None:
        self._talk = why.talk if self._offers_talk else ()
        self.chart.rise = why.rise
        self.chart.setVisible(why.rise is not None)
        self.chart.update()
        self.steps.fill(why.steps)
        self._lines.setText("\n".join(map(_said, self._talk)))
        self._head.setVisible(self._offers_talk)
        for part in (self.open, self._lines):
            part.setVisible(bool(self._talk))


class WhyDialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.view = WhyView()
        source = label("This is read from its log, not made up afterwards.", "small")
        body = scrolling(holding(column(self.view, None, margins=(0, 0, 8, 0))))
        foot = row(source, Button("Close", self.accept))
        self.setLayout(column(label(title, "title"), body, foot, gap=14, margins=(28, 22, 24, 20)))
        self.resize(560, 520)


def _said(line: Payload) -> str:
    text = " ".join(line.text[:TALK_CHARACTERS].split()) + ("…" if len(line.text) > TALK_CHARACTERS else "")
    return f"{'You' if line.kind == 'user' else 'Me'}: {text}"
