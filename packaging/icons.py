"""Draw the app's icon, which is the tray's figure, as SIZE.png and anima.ico in the given folder."""

import sys
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter

from anima_desktop.ui.look.colours import mood_colour
from anima_desktop.ui.presence.drawing import draw_body, draw_face

SIZES = (16, 24, 32, 48, 64, 128, 256, 512, 1024)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for size in SIZES:
        image, centre = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied), QPointF(size, size) / 2
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_body(painter, centre, 0.46 * size, mood_colour(0.25))
            draw_face(painter, centre, 0.55 * size, "calm")
        image.save(str(folder / f"{size}.png"))
    with Image.open(folder / "256.png") as picture:
        picture.save(folder / "anima.ico")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
