"""Choosing a voice. Nothing is downloaded, and no server is used, until the user presses the button that says so."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from anima_desktop.runtime.voices import PLAIN, is_absent
from anima_desktop.ui.link import Link
from anima_desktop.ui.look.widgets import Button, column, label, row
from anima_desktop.ui.settings.fields import Choice
from anima_desktop.ui.settings.rows import setting
from anima_desktop.ui.settings.server import ServerForm
from anima_desktop.ui.settings.trial import TrialRow
from anima_desktop.ui.settings.voice_names import size, voice_state, voice_title
from anima_engine.settings import is_remote
from anima_models import hub

FILE, SERVER = "file", "server"
_ABOUT = {
    PLAIN: "Short sentences put together without a language model. Nothing to download.",
    FILE: "Any chat model in GGUF format on this computer.",
    SERVER: "Ollama, LM Studio, llama-server or any OpenAI-compatible service. Look for one that is running here, or "
    "give its address, without a key in it, and the name of a model.",
}


def catalogue_options() -> dict[str, str]:
    return {entry.name: f"{voice_title(entry.name)}  ·  {size(entry.size_mb * 1e6)}" for entry in hub.catalogue()} | {
        PLAIN: "Plain voice  ·  no download"
    }


def about_voice(name: str) -> str:
    if entry := hub.find(name):
        cost = f"It needs a download of {size(entry.size_mb * 1e6)}" + (
            ", or about three times that if it has to be converted here." if entry.weights else "."
        )
        return f"{entry.summary} {cost if is_absent(name) else 'It is already on this computer.'}"
    return _ABOUT[name]


class VoiceChooser(QWidget):
    """The list of voices, with what must be read or filled in before the one on show is used."""

    changed = Signal()

    def __init__(self, link: Link, explanation: str = "") -> None:
        super().__init__()
        self._link = link
        self.choice = Choice(catalogue_options() | {FILE: "A file of your own", SERVER: "A server"})
        self.server, self.about = ServerForm(link), label(role="muted")
        self.setLayout(column(setting("Language model", explanation, self.choice), self.server, self.about, gap=12))
        for changed in (self.choice.currentIndexChanged, self.server.changed):
            changed.connect(self._describe)
        self._describe()

    @property
    def name(self) -> str:
        """The voice on show. FILE until one is picked, and empty for a server that is not filled in."""
        if (name := self.choice.currentData()) != SERVER:
            return str(name)
        return endpoint.name if (endpoint := self.server.endpoint) else ""

    def show_voice(self, name: str) -> None:
        if is_remote(name):
            self.server.fill(name)
        self.choice.choose(name if self.choice.findData(name) >= 0 else SERVER if is_remote(name) else FILE)

    def use(self, then: Callable[[], object] = lambda: None) -> None:
        """`then` is not called for a file or a key that is refused."""

        def use(name: str) -> None:
            self._link.courier.deliver(self._link.runtime.use_voice(name), lambda _: then())

        if self.name == FILE:
            dialog = QFileDialog(self, "Choose a voice", "", "GGUF models (*.gguf)")
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.fileSelected.connect(use)
            dialog.open()
        elif is_remote(self.name):
            self.server.keep_key(use)
        else:
            self._link.use_voice(self.name, download=True)
            then()

    def _describe(self) -> None:
        kind = self.choice.currentData()
        self.server.setVisible(kind == SERVER)
        self.about.setText(
            endpoint.notice if kind == SERVER and (endpoint := self.server.endpoint) else about_voice(kind)
        )
        self.changed.emit()


class VoicePicker(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._followed = link, ""
        self.chooser = VoiceChooser(link, "It only finds the words. Who it is stays the same.")
        self.state, self.use = label(role="small"), Button("", self.chooser.use, "primary")
        self.cancel = Button("Stop the download", link.runtime.cancel_download)
        foot = row(self.state, self.cancel, self.use)
        foot.setStretch(0, 1)
        self.trial = TrialRow(link)
        self.setLayout(column(self.chooser, foot, self.trial, gap=12))
        for changed in (self.chooser.changed, self.chooser.server.key.textChanged):
            changed.connect(self._describe)
        link.voice_changed.connect(self._follow)
        self.trial.follow()
        self._follow()

    def _follow(self) -> None:
        if (voice := self._link.voice) and (name := voice.coming or voice.name) != self._followed:
            self._followed = name
            self.chooser.show_voice(name)
        self._describe()

    def _describe(self) -> None:
        name, voice = self.chooser.name, self._link.voice
        in_use = voice is not None and name == (voice.coming or voice.name) and voice.state in ("ready", "downloading")
        has_key = is_remote(name) and bool(self.chooser.server.key.text())
        self.state.setText(voice_state(voice, self._link.download) if voice else "")
        self.cancel.setVisible(voice is not None and voice.is_downloading)
        self.use.setEnabled(bool(name))
        self.use.setVisible(has_key or not in_use)
        if name == FILE:
            self.use.show_as("Choose a file…")
        elif self.chooser.choice.currentData() == SERVER:
            self.use.show_as("Keep the key" if in_use else "Agree and use")
        else:
            self.use.show_as("Download and use" if is_absent(name) else "Use this voice")
