"""Naming a server and its model, by hand or from those that run on this computer."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from anima_desktop.ui.link import Link
from anima_desktop.ui.look.widgets import Button, column, label, named, row, speak_aloud
from anima_desktop.ui.settings.fields import Choice
from anima_engine.errors import AnimaError

if TYPE_CHECKING:
    from anima_models.voice.remote.endpoint import Endpoint
    from anima_models.voice.remote.servers import Found

T = TypeVar("T")

ANY_WIDTH = 2**24 - 1


class ServerForm(QWidget):
    changed = Signal()

    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self.url = named(QLineEdit(placeholderText="http://localhost:11434/v1"), "The server's address")
        self.model = named(QLineEdit(placeholderText="Model"), "The model's name")
        self.key = named(QLineEdit(placeholderText="Key, if it needs one"), "Key")
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.search, self.remarks = Button("Look on this computer", self._search), label(role="small")
        self.found = named(Choice({}), "Models that were found")
        self.found.setMinimumWidth(1)
        self.found.setMaximumWidth(ANY_WIDTH)
        self.found.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        finding, fields = row(self.search, self.found, None), row(self.url, self.model, self.key)
        finding.setStretch(1, 1000)
        for place, share in enumerate((5, 4, 4)):
            fields.setStretch(place, share)
        self.setLayout(column(finding, self.remarks, fields))
        self.found.hide()
        self.remarks.hide()
        self.found.activated.connect(self._pick)
        for field in (self.url, self.model):
            field.textChanged.connect(self.changed)

    @property
    def endpoint(self) -> "Endpoint | None":
        from anima_models.voice.remote.endpoint import Endpoint

        try:
            return Endpoint(self.url.text(), self.model.text())
        except AnimaError:
            return None

    def fill(self, name: str) -> None:
        model, _, address = name.removeprefix("remote:").partition("@http")
        self.model.setText(model)
        self.url.setText(f"http{address}")

    def keep_key(self, then: Callable[[str], object]) -> None:
        """Put the key that was typed into the keyring, and pass the voice's name on."""
        if endpoint := self.endpoint:
            key = self.key.text()
            self.key.clear()
            self._aside(lambda: endpoint.set_key(key) if key else None, lambda _: then(endpoint.name))

    def _search(self) -> None:
        from anima_models.voice.remote import servers

        self.remarks.setText("Looking…")
        self.remarks.show()
        self._aside(lambda: servers.find(servers.USUAL_PLACES), self._list)

    def _list(self, found: "Found") -> None:
        self.found.clear()
        for offer in found.offers:
            self.found.addItem(f"{Path(offer.model).name}  ·  {offer.whereabouts}", offer.name)
        count = f"Found {len(found.offers)}: choose one"
        self.found.setPlaceholderText(count)
        self.found.choose(endpoint.name if (endpoint := self.endpoint) else "")
        self.found.setVisible(bool(found.offers))
        self.remarks.setText(" ".join(found.remarks))
        self.remarks.setVisible(bool(found.remarks))
        if found.offers and self.search.hasFocus():
            self.found.setFocus()
        speak_aloud(self, count if found.offers else self.remarks.text())

    def _pick(self) -> None:
        self.key.clear()  # it was meant for another server
        self.fill(self.found.currentData())

    def _aside(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """The keyring may wait for its password, and a server may be slow."""
        thread = ThreadPoolExecutor(1, "server form")
        self._link.courier.deliver(thread.submit(work), then)
        thread.shutdown(wait=False)
