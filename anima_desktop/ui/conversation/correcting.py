"""Putting the user's own wording in the place of a reply."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from anima_desktop.ui.conversation.composer import TextBox
from anima_desktop.ui.link import Link
from anima_desktop.ui.look.widgets import Button, column, label, named, row
from anima_engine.log.payloads import Payload

ABOUT = "Write it as you would have liked it. The conversation goes on from your wording, and training favours it."


class CorrectDialog(QDialog):
    def __init__(self, link: Link, parent: QWidget, reply: Payload) -> None:
        super().__init__(parent)
        self.setWindowTitle("Edit this reply")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._link, self._seq = link, reply.seq
        self.text, self.problem = named(TextBox(), "The reply"), label(role="danger")
        self.text.setPlainText(reply.text)
        self.text.selectAll()
        self.save = Button("Save", self._save, "primary")
        foot = row(self.problem, Button("Cancel", self.reject), self.save)
        parts = label("Edit this reply", "title"), label(ABOUT, "muted"), self.text, foot
        self.setLayout(column(*parts, gap=12, margins=(28, 22, 28, 20)))
        self.resize(560, 320)
        self.text.entered.connect(self._save)
        link.forgot.connect(self.close)

    def _save(self) -> None:
        """It stays open until the correction is in the log, so that a refusal loses nothing typed."""
        seq, text = self._seq, self.text.toPlainText()
        self._link.command(lambda companion: companion.edit(seq, text), self._saved, self._refused)

    def _saved(self, _: None) -> None:
        self.accept()

    def _refused(self, cause: str) -> None:
        self.problem.setText(f"{cause[:1].upper()}{cause[1:]}.")
