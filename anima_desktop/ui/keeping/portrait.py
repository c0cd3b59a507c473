"""A character card's picture, cut round."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QBrush, QImage, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from anima_desktop.ui.link import Link
from anima_desktop.ui.look.widgets import row, smooth

if TYPE_CHECKING:
    from anima_engine.history import History

FACE_SHARE = 0.54
"""Of the figure's width, which leaves a ring of its body to show the colour of its feeling."""
ABOVE_SHARE = 0.15
"""Of what is cut from a tall picture, since a face is near the top."""


class Portrait(QWidget):
    """Hidden while it has no picture. Give it one only once it has a parent."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.setAccessibleName("Its picture")
        self.setFixedSize(size, size)
        self._image, self._scaled = QImage(), QImage()
        self.hide()

    def show_image(self, image: QImage) -> None:
        side = min(image.width(), image.height())
        left, top = (image.width() - side) // 2, round((image.height() - side) * ABOVE_SHARE)
        self._image, self._scaled = image.copy(left, top, side, side), QImage()
        self.setHidden(image.isNull())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if self._scaled.width() != (side := round(self.width() * ratio)):
            self._scaled = self._image.scaledToWidth(side, Qt.TransformationMode.SmoothTransformation)
        brush = QBrush(self._scaled)
        brush.setTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
        with smooth(self) as painter:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(brush)
            painter.drawEllipse(self.rect())


class Picture(QObject):
    """Follows the picture in the log."""

    changed = Signal(QImage)

    def __init__(self, link: Link, parent: QObject) -> None:
        super().__init__(parent)
        self._link = link
        self._id: int | None = None
        link.lived.connect(self._ask)
        self._ask()

    def _ask(self) -> None:
        if self._link.ready:
            self._link.read(self._read, self._take)

    def _read(self, history: History) -> tuple[int | None, QImage | None]:
        from anima_engine.keeping.pictures import picture, picture_id

        found = picture_id(history.database)
        return found, None if found == self._id else QImage.fromData(picture(history.database))

    def _take(self, found: tuple[int | None, QImage | None]) -> None:
        if found[1] is not None:
            self._id = found[0]
            self.changed.emit(found[1])


def as_face_of(figure: QWidget, link: Link) -> Portrait:
    portrait = Portrait(round(FACE_SHARE * figure.width() / 2) * 2)
    figure.setLayout(row(portrait))
    Picture(link, portrait).changed.connect(portrait.show_image)
    return portrait
