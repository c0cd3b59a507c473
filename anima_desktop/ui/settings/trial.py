"""The trial of an untested model that is in use: its progress, or its result."""

from PySide6.QtWidgets import QProgressBar, QWidget

from anima_desktop.ui.link import Link
from anima_desktop.ui.look.widgets import Button, column, label, named, row
from anima_models import hub

RUNNING = "Trying its speed, and putting it to the care probes. You can talk meanwhile."
UNTRIED = "It is untested. A short trial tells its speed here, and whether it passes the care probes."


class TrialRow(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._name, self._earlier = link, "", ""
        self.text, self.progress = label(role="muted"), named(QProgressBar(textVisible=False), "The voice's trial")
        self.start = Button("", lambda: link.runtime.checks.try_voice(self._name))
        self.cancel = Button("Stop the trial", link.runtime.checks.cancel_trial)
        layout = row(column(self.text, self.progress, gap=6), 16, self.start, self.cancel)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        for changed in (link.voice_changed, link.tried):
            changed.connect(self.follow)
        self.hide()

    def follow(self) -> None:
        voice, trial = self._link.voice, self._link.trial
        name = voice.name if voice and voice.state == "ready" and hub.is_untested(voice.name) else ""
        if name and name != self._name:
            self._earlier = ""
            self._link.read(lambda _: _remembered(name), lambda words: self._recall(name, words))
        self._name = name
        share, outcome = (trial.share, trial.outcome) if trial and trial.name == name else (None, "")
        self._earlier = outcome or self._earlier
        self.text.setText(self._earlier or UNTRIED if share is None else RUNNING)
        self.progress.setValue(round(100 * (share or 0)))
        self.start.show_as("Try it again" if self._earlier else "Try it")
        self.start.setVisible(share is None)
        for part in (self.progress, self.cancel):
            part.setVisible(share is not None)
        self.setVisible(bool(name))

    def _recall(self, name: str, words: str) -> None:
        if name == self._name:
            self._earlier = self._earlier or words
            self.follow()


def _remembered(name: str) -> str:
    from anima_models.training import trial

    return result.in_words if (result := trial.remembered(name)) else ""
