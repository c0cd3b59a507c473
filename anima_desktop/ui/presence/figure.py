"""The living figure. Its colour is its feeling and its pulse is its heartbeat. It is still while unseen."""

import math

from PySide6.QtCore import QElapsedTimer, QPointF, QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from anima_desktop.ui.look.colours import mix, mood_colour
from anima_desktop.ui.look.widgets import smooth
from anima_desktop.ui.presence.drawing import draw_body, draw_face, draw_halo
from anima_desktop.ui.presence.sight import WhileSeen

FRAME_MS = 42
COLOUR_EASES_S = 0.6
BLINK_EVERY_S, BLINK_S = 5.3, 0.14
SWAY_PER_S = 0.45


class Figure(QWidget):
    def __init__(self, size: int, *, alive: bool = True) -> None:
        """One that is not `alive` is a picture of a past moment."""
        super().__init__()
        self.setAccessibleName("The companion")
        self.setFixedSize(size, size)
        self._emotion, self._pulse_bpm = "calm", 60.0
        self._colour = self._wanted = mood_colour(0.2)
        self._age_s, self._beats = 1.0, 0.6
        self._watch = QElapsedTimer()
        self._watch.start()
        self.frames = QTimer(self, interval=FRAME_MS)
        self.frames.timeout.connect(self._advance)
        if alive:
            WhileSeen(self, self.frames)

    def feel(self, emotion: str, valence: float, arousal: float, pulse_bpm: float = 60.0) -> None:
        self._emotion, self._pulse_bpm, self._wanted = emotion, pulse_bpm, mood_colour(valence, arousal)
        if not self.frames.isActive():
            self._colour = self._wanted
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        beat, phase = _heartbeat(self._beats % 1), SWAY_PER_S * self._age_s
        centre, radius = QPointF(self.width(), self.height()) / 2, 0.3 * self.width()
        with smooth(self) as painter:
            draw_halo(painter, centre, radius, self._colour, phase, beat)
            draw_body(painter, centre, radius * (1 + 0.025 * beat), self._colour, phase)
            gaze = QPointF(0.05 * math.sin(0.6 * phase), 0.03 * math.sin(phase)) * radius
            draw_face(painter, centre + gaze, radius, self._emotion, blinking=self._age_s % BLINK_EVERY_S < BLINK_S)

    def _advance(self) -> None:
        passed_s = self._watch.restart() / 1000
        self._age_s += passed_s
        self._beats += passed_s * self._pulse_bpm / 60
        self._colour = mix(self._colour, self._wanted, 1 - math.exp(-passed_s / COLOUR_EASES_S))
        self.update()


def _heartbeat(part: float) -> float:
    """A strong beat and a weaker one, over one cycle from 0 to 1."""
    return math.exp(-(((part - 0.16) / 0.08) ** 2)) + 0.5 * math.exp(-(((part - 0.42) / 0.09) ** 2))
