"""How the figure is drawn: a soft body in the colour of its mood, with a small face."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap, QRadialGradient

from anima_desktop.ui.look.colours import faded, mix

INK = "#3d2a35"
BLUSH = "#e0566a"
BADGE = "#e5484d"
ICON_SIZES = (16, 22, 32, 48, 64, 128)
OUTLINE_POINTS = 10

SMILING = frozenset({"joy", "tender", "content"})
RESTING = frozenset({"quiet", "wistful"})
"""Missing the user never shows as a sad face: that would be a reproach."""
DOWNCAST = frozenset({"sadness", "hurt", "shame", "distress", "concern"})
WIDE = frozenset({"surprise", "interest", "fear"})
CROSS = frozenset({"anger", "disgust", "fear"})


def outline(centre: QPointF, radius: float, phase: float, wobble: float) -> QPainterPath:
    """A circle that sways a little, as a smooth curve through its points."""
    points = []
    for place in range(OUTLINE_POINTS):
        angle = math.tau * place / OUTLINE_POINTS
        reach = radius * (1.035 + wobble * (math.sin(2 * angle + phase) + 0.7 * math.sin(3 * angle - 1.3 * phase)))
        points.append(centre + QPointF(math.cos(angle), math.sin(angle)) * reach)
    path = QPainterPath((points[-1] + points[0]) / 2)
    for point, following in zip(points, [*points[1:], points[0]], strict=True):
        path.quadTo(point, (point + following) / 2)
    return path


def draw_halo(painter: QPainter, centre: QPointF, radius: float, colour: QColor, phase: float, beat: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    for layer, (reach, alpha) in enumerate(((1.42, 0.12), (1.2, 0.22))):
        painter.setBrush(faded(colour, alpha * (1 + 0.5 * beat)))
        painter.drawPath(outline(centre, radius * reach * (1 + 0.03 * beat), 2 * layer + 1 - 0.7 * phase, 0.035))


def draw_body(painter: QPainter, centre: QPointF, radius: float, colour: QColor, phase: float = 0.0) -> None:
    light = QRadialGradient(centre - QPointF(0.35, 0.5) * radius, 1.7 * radius)
    light.setColorAt(0.0, mix(colour, "#fff3d6", 0.55))
    light.setColorAt(0.55, colour)
    light.setColorAt(1.0, mix(colour, "#c0607e", 0.3))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(light)
    painter.drawPath(outline(centre, radius, phase, 0.018))


def draw_face(painter: QPainter, centre: QPointF, radius: float, emotion: str, *, blinking: bool = False) -> None:
    size = radius * (0.1 if emotion in WIDE else 0.085)
    pen = QPen(QColor(INK), max(1.0, 0.052 * radius), c=Qt.PenCapStyle.RoundCap)
    for side in (-1, 1):
        eye = centre + QPointF(0.38 * side, 0.08 if emotion in DOWNCAST else -0.02) * radius
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(BLUSH, 0.3 if emotion in SMILING else 0.14))
        painter.drawEllipse(eye + QPointF(0.16 * side, 0.24) * radius, 0.15 * radius, 0.09 * radius)
        if blinking or emotion in SMILING | RESTING:
            painter.strokePath(_arc(eye, 1.35 * size, (-2 if emotion in SMILING else 1.3) * size), pen)
        else:
            painter.setBrush(QColor(INK))
            painter.drawEllipse(eye, size, size * (0.85 if emotion in DOWNCAST else 1.15))
    smile = 0.15 if emotion in SMILING else -0.04 if emotion in DOWNCAST | CROSS else 0.085
    smile *= emotion != "concern"  # someone in trouble should meet a steady face
    painter.strokePath(_arc(centre + QPointF(0, 0.24 * radius), (0.09 + 0.3 * smile) * radius, smile * radius), pen)


def _arc(middle: QPointF, reach: float, sag: float) -> QPainterPath:
    path = QPainterPath(middle + QPointF(-reach, -sag / 4))
    path.quadTo(middle + QPointF(0, sag), middle + QPointF(reach, -sag / 4))
    return path


def figure_icon(colour: QColor, emotion: str = "calm", *, badge: bool = False) -> QIcon:
    result = QIcon()
    for size in ICON_SIZES:
        pixmap, centre = QPixmap(size, size), QPointF(size, size) / 2
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_body(painter, centre, 0.46 * size, colour)
            draw_face(painter, centre, 0.55 * size, emotion)
            if badge:
                painter.setPen(QPen(QColor("white"), size / 18))
                painter.setBrush(QColor(BADGE))
                painter.drawEllipse(QRectF(0.57 * size, 0.04 * size, 0.39 * size, 0.39 * size))
        result.addPixmap(pixmap)
    return result
