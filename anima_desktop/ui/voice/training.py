"""The card that starts a training and follows it."""

import math

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from anima_desktop.ui.link import Link
from anima_desktop.ui.look.widgets import Button, Switch, column, label, named, row
from anima_desktop.ui.settings.voice_names import size, voice_title
from anima_desktop.ui.voice.curve import CurveChart
from anima_desktop.ui.voice.overview import Activity, Overview, activity
from anima_engine.learning.lessons import ENOUGH
from anima_engine.views.story import counted
from anima_engine.views.training import AFTER_A_LAPSE
from anima_models import hub
from anima_models.training.job import why_untrainable
from anima_models.training.record import STAGES, Curve

FOLLOW_EVERY_MS = 500
PROMISE = "It all stays on this computer, you can keep chatting, and the new voice is used only if it is no worse."
AT_NIGHT = f"Train at night, on mains power, whenever there are {ENOUGH} new replies"


class Training(QWidget):
    changed = Signal()
    """A run has begun or ended, so the overview is out of date."""

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._runner = link, link.runtime.training
        self._overview: Overview | None = None
        self._activity = Activity()
        self.heading, self.about, self.chart = label(role="heading"), label(role="muted"), CurveChart()
        self.progress = named(QProgressBar(textVisible=False), "Training")
        self.start, self.cancel = Button("Train", self._start, "primary"), Button("Cancel", self._runner.cancel)
        self.night = Switch(AT_NIGHT)
        foot = row(self.start, self.cancel, None)
        both = row(gap=28)
        both.addLayout(column(self.heading, self.about, self.progress, None, 4, foot), 3)
        both.addWidget(self.chart, 2)
        self.setLayout(both)
        for part in (self.progress, self.start, self.cancel, self.chart):
            part.hide()
        self._timer = QTimer(self, interval=FOLLOW_EVERY_MS)
        self._timer.timeout.connect(self._look)
        self.night.clicked.connect(lambda on: link.configure(night_training=on))

    def fill(self, overview: Overview) -> None:
        self._overview, self._activity = overview, overview.activity
        self.night.setChecked(self._link.latest is not None and self._link.latest.settings.night_training)
        self._draw()

    def _start(self) -> None:
        self._runner.start(install=self._overview is not None and self._overview.missing_mb is not None)
        self._draw()

    def _look(self) -> None:
        if self.isVisible() and self._overview:
            run = self._overview.ledger.unfinished
            self._link.read(lambda history: activity(history.database.home, run), self._follow)

    def _follow(self, now: Activity) -> None:
        if now.running != self._activity.running:
            self.changed.emit()
        self._activity = now
        self._draw()

    def _draw(self) -> None:
        if (overview := self._overview) is None:
            return
        ahead, unfinished = overview.ahead, overview.ledger.unfinished is not None
        working = self._runner.busy or self._activity.running
        heading, about, share = self._while_working() if working else self._while_idle(overview)
        self.heading.setText(heading)
        self.about.setText(about)
        self.progress.setVisible(share is not None)
        self.progress.setValue(round(100 * (share or 0)))
        self.chart.fill(self._activity.advance.curve if unfinished else Curve())
        self.start.setVisible(not working and not ahead.obstacle)
        self.start.show_as("Install and train" if overview.missing_mb else "Resume" if ahead.resumes else "Train")
        self.cancel.setVisible(working or unfinished)
        self.cancel.show_as("Cancel" if working else "Discard the unfinished training")
        if working or unfinished:
            self._timer.start()
        else:
            self._timer.stop()

    def _while_working(self) -> tuple[str, str, float]:
        if fetched := self._runner.installing:
            about = f"{size(fetched.done)} of {size(fetched.total)}. " if fetched.total else ""
            return "Installing what training needs", f"{about}Training follows.", fetched.done / (fetched.total or 1)
        now = self._activity.advance
        left = f"About {counted(math.ceil(now.seconds_left / 60), 'minute')} left. " if now.seconds_left else ""
        return STAGES[now.stage], f"{left}You can keep chatting. If you quit, it can be resumed.", now.share

    def _while_idle(self, overview: Overview) -> tuple[str, str, float | None]:
        ahead, stock = overview.ahead, overview.ahead.stock
        if why_untrainable(ahead.voice):
            able = ", ".join(voice_title(entry.name) for entry in hub.catalogue() if not why_untrainable(entry.name))
            return "This voice cannot be trained", f"Choose one that can in Settings: {able}.", None
        if stock.lacking:
            return "Not enough to learn from yet", ahead.obstacle, len(stock.lessons) / ENOUGH
        if ahead.obstacle:
            return "It cannot train now", ahead.obstacle, None
        if ahead.resumes:
            return "The training was interrupted", "It goes on from where it was.", self._activity.advance.share
        about = [f"Training takes {ahead.cost_in_words}.", f"{PROMISE} {ahead.advice}".rstrip()]
        if overview.missing_mb:
            download, room = (size(megabytes * 1e6) for megabytes in overview.missing_mb)
            about.insert(0, f"The first time, it downloads up to {download} of software, which takes {room} of disk.")
        current = overview.ledger.current(ahead.voice)
        if overview.ledger.lost_to_forgetting:
            return "Train it again, without the forgotten words", " ".join(about), None
        if current and current.lapse:
            return "Train it again: its version no longer passes the checks", " ".join([AFTER_A_LAPSE, *about]), None
        if current:
            new = f"{ahead.new or 'No'} new {'reply' if ahead.new == 1 else 'replies'}"
            return f"{new} since the last training", " ".join(about), None
        return f"Ready to learn from {len(stock.lessons)} replies", " ".join(about), None
