"""Choosing a voice. Nothing is downloaded, and no server is used, until the user presses the button that says so."""

from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from anima_desktop.runtime.voices import PLAIN, is_absent
from anima_desktop.ui.link import Link
from anima_desktop.ui.look.widgets import Button, column, holding, label, named, row
from anima_desktop.ui.settings.fields import Choice
from anima_desktop.ui.settings.rows import setting
from anima_desktop.ui.settings.voice_names import size, voice_state, voice_title
from anima_engine.errors import AnimaError
from anima_models import hub

FILE, SERVER = "file", "server"
_ABOUT = {
    PLAIN: "Short sentences put together without a language model. Nothing to download.",
    FILE: "Any chat model in GGUF format on this computer.",
    SERVER: "An OpenAI-compatible server, such as Ollama or LM Studio.",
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


class VoicePicker(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link, self._followed = link, ""
        self.choice = Choice(catalogue_options() | {FILE: "A file of your own", SERVER: "A server"})
        self.about, self.state = label(role="muted"), label(role="small")
        self.use, self.cancel = (
            Button("", self._use, "primary"),
            Button("Stop the download", link.runtime.cancel_download),
        )
        self.url = named(QLineEdit(placeholderText="http://localhost:11434/v1"), "The server's address")
        self.model = named(QLineEdit(placeholderText="Model"), "The model's name")
        self.key = named(QLineEdit(placeholderText="Key, if it needs one"), "Key")
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self._server = holding(row(self.url, self.model, self.key))
        chooser = setting("Language model", "It only finds the words. Who it is stays the same.", self.choice)
        foot = row(self.state, self.cancel, self.use)
        foot.setStretch(0, 1)
        self.setLayout(column(chooser, self._server, self.about, foot, gap=12))
        for changed in (self.choice.currentIndexChanged, self.url.textChanged, self.model.textChanged):
            changed.connect(self._describe)
        link.voice_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        if (voice := self._link.voice) and voice.name != self._followed:
            self._followed, remote = voice.name, voice.name.startswith("remote:")
            self.choice.choose(voice.name if self.choice.findData(voice.name) >= 0 else SERVER if remote else FILE)
            if remote:
                model, _, address = voice.name.removeprefix("remote:").partition("@http")
                self.model.setText(model)
                self.url.setText(f"http{address}")
        self._describe()

    def _describe(self) -> None:
        name, voice = self.choice.currentData(), self._link.voice
        in_use = voice is not None and voice.name == name and voice.state != "absent"
        self._server.setVisible(name == SERVER)
        self.use.setEnabled(name != SERVER)
        self.about.setText(self._server_notice() if name == SERVER else about_voice(name))
        self.state.setText(voice_state(voice, self._link.download) if voice else "")
        self.cancel.setVisible(voice is not None and voice.state == "downloading")
        self.use.setVisible(not in_use)
        self.use.show_as(
            "Choose a file…" if name == FILE else "Download and use" if is_absent(name) else "Use this voice"
        )

    def _server_notice(self) -> str:
        from anima_models.voice import RemoteVoice

        try:
            notice = RemoteVoice(self.url.text(), self.model.text()).notice
        except AnimaError:
            return f"{_ABOUT[SERVER]} Give its address, without a key in it, and the name of a model."
        self.use.setEnabled(True)
        return notice

    def _use(self) -> None:
        if (name := self.choice.currentData()) == FILE:
            dialog = QFileDialog(self, "Choose a voice", "", "GGUF models (*.gguf)")
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.fileSelected.connect(self._link.use_voice)
            dialog.open()
        elif name == SERVER:
            self._use_server()
        else:
            self._link.use_voice(name, download=True)

    def _use_server(self) -> None:
        from anima_models.voice import RemoteVoice

        voice, key = RemoteVoice(self.url.text(), self.model.text()), self.key.text()
        self.key.clear()
        keyring_thread = ThreadPoolExecutor(1, "keyring")  # the keyring may wait for its password
        stored = keyring_thread.submit(lambda: voice.set_key(key) if key else None)
        keyring_thread.shutdown(wait=False)
        self._link.courier.deliver(stored, lambda _: self._link.use_voice(voice.name))
