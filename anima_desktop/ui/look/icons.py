"""Line icons, in any colour and sharp at any scale."""

from functools import cache
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

import anima_resources

FOLDER = Path(anima_resources.__file__).parent / "icons"
ICON_PX = 18
DRAWN_IN = "#8d8178"
SCALES = (1, 2, 3)


@cache
def icon(name: str, colour: str) -> QIcon:
    """A button asks again each time that it joins a layout."""
    drawing = (FOLDER / f"{name}.svg").read_text("utf-8")
    renderer, result = QSvgRenderer(drawing.replace(DRAWN_IN, colour).encode()), QIcon()
    for scale in SCALES:
        pixmap = QPixmap(ICON_PX * scale, ICON_PX * scale)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        result.addPixmap(pixmap)
    return result
