"""Forgetting: it shows all that will go, and takes exactly that."""

from datetime import datetime, timedelta
from typing import Any

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QDateEdit, QDialog, QStackedWidget, QWidget

from anima_desktop.ui.link import Link
from anima_desktop.ui.look.entries import EntryList
from anima_desktop.ui.look.widgets import Button, SearchField, Segments, card, column, holding, label, named, row
from anima_desktop.ui.memory.lines import line_entry
from anima_engine.companion import Companion
from anima_engine.keeping import backups
from anima_engine.memory.memory import Memory
from anima_engine.views.forgetting import Preview, preview

WHAT_STAYS = (
    "This cannot be undone. What stays: when you talked, how it affected its mood, anything said later in other "
    "words, and copies you exported."
)
EVERYTHING = "Every message, fact and name. Its nature and the shape of its timeline stay, without any words of yours."


class ForgetDialog(QDialog):
    def __init__(self, link: Link, parent: QWidget, item: int | None = None) -> None:
        """With no `item`, the user chooses by words, by dates or everything."""
        super().__init__(parent)
        self.setWindowTitle("Forget")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._link, self._item, self._preview = link, item, Preview()
        self.ways, self._fields = Segments(["By words", "By dates", "Everything"]), QStackedWidget()
        self.words = SearchField("The words to forget")
        self.first, self.last = (_day_field(name, link.now()) for name in ("First day", "Last day"))
        self.summary, self.doomed = label(role="strong"), EntryList("What will be forgotten")
        self.confirm = Button("Forget", self._forget, "primary")
        days = row(label("From", wrap=False), self.first, label("to", wrap=False), self.last, None)
        for field in (self.words, holding(days), label(EVERYTHING, "muted")):
            self._fields.addWidget(field)
        self._fields.setFixedHeight(38)
        self._chooser = holding(column(self.ways, self._fields))
        listed = card(self.doomed, margins=(6, 6, 4, 6))
        foot = row(None, Button("Cancel", self.reject), self.confirm)
        title = label("Forget" if item is None else "Forget this?", "title")
        parts = title, self._chooser, self.summary, listed, label(WHAT_STAYS, "small"), foot
        self.setLayout(column(*parts, gap=12, margins=(28, 22, 28, 20)))
        self.resize(580, 560 if item is None else 460)
        self._chooser.setVisible(item is None)
        self.ways.select(0)
        self.words.setFocus()
        self.ways.chosen.connect(self._fields.setCurrentIndex)
        self.words.textChanged.connect(lambda: self.confirm.setEnabled(False))
        for changed in (self.ways.chosen, self.words.searched, self.first.dateChanged, self.last.dateChanged):
            changed.connect(self._look)
        self._look()

    def _chosen(self) -> dict[str, Any]:
        if self._item is not None:
            return {"ids": [self._item]}
        if self._fields.currentIndex() == 0:
            return {"matching": self.words.text()} if self.words.text().strip() else {}
        if self._fields.currentIndex() == 1:
            first, last = sorted(datetime(*field.date().getDate()) for field in (self.first, self.last))  # noqa: DTZ001
            return {"between": (first.astimezone(), (last + timedelta(days=1)).astimezone())}
        return {"everything": True}

    def _look(self) -> None:
        choice = self._chosen()
        self.confirm.setEnabled(False)
        self.confirm.show_as("Erase everything" if "everything" in choice else "Forget")
        self._link.read(
            lambda history: (choice, preview(history, Memory(history.database, None).doomed(**choice))), self._show
        )

    def _show(self, answer: tuple[dict[str, Any], Preview]) -> None:
        choice, found = answer
        if choice == self._chosen():
            self._preview = found
            summary = f"{found.summary} {found.training}".strip()
            self.summary.setText(summary if choice else "You will see all that would go before anything does.")
            self.doomed.fill([line_entry(line, self._link.name) for line in found.shown])
            self.confirm.setEnabled(bool(choice and (found.ids or found.training)))

    def _forget(self) -> None:
        ids, words = list(self._preview.ids), self._chosen().get("matching")

        def forget(companion: Companion) -> None:
            home = companion.history.database.home
            if not companion.forget(ids) and words and (copies := backups.holding(home, words)):
                backups.delete(home, copies)

        self._link.command(forget)
        self.accept()


def _day_field(name: str, today: datetime) -> QDateEdit:
    field = named(QDateEdit(QDate(today.year, today.month, today.day)), name)
    field.setMinimumDate(QDate(1971, 1, 1))
    field.setMaximumDate(QDate(2999, 1, 1))
    field.setDisplayFormat("d MMM yyyy")
    field.setCalendarPopup(True)
    field.setMinimumWidth(140)
    return field
