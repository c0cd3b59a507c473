"""The rows and sections of a form."""

from PySide6.QtWidgets import QBoxLayout, QFrame, QLineEdit, QWidget

from anima_desktop.ui.look.widgets import Part, card, column, label, row

FIELD_WIDTH = 240
LONGEST_NAME = 60


def setting(name: str, explanation: str, *controls: QWidget) -> QBoxLayout:
    words = column(label(name), *([label(explanation, "small")] if explanation else []), gap=2)
    for control in controls:
        control.setAccessibleName(control.accessibleName() or name)
        control.setAccessibleDescription(explanation)
    layout = row(words, 16, *controls)
    layout.setStretch(0, 1)
    return layout


def section(title: str, *parts: Part) -> QFrame:
    return card(label(title, "heading"), *parts, gap=14, margins=(22, 18, 22, 20))


def name_field(text: str = "", placeholder: str = "") -> QLineEdit:
    field = QLineEdit(placeholderText=placeholder, maxLength=LONGEST_NAME)
    field.setText(text)
    field.setFixedWidth(FIELD_WIDTH)
    return field
