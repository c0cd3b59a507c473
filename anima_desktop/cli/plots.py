"""Draws the lab's panels into a picture, without opening a window."""

import html
import math
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyqtgraph
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from anima_engine.errors import AnimaError
from anima_engine.lab.findings import Curve, Panel

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#555555")
"""Okabe and Ito's, which colour-blind readers can tell apart, and a grey."""
INK = "#222222"
PANEL_PIXELS = (700, 400)
MAP_HEIGHT_PIXELS = 620
COLUMNS = 2
LEGEND_COLUMNS = 3


def save_plot(panels: Sequence[Panel], path: Path) -> None:
    if sys.platform == "linux" and QApplication.instance() is None:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"  # so that it needs no display; elsewhere this one lacks fonts
    application = pyqtgraph.mkQApp()
    sheet = pyqtgraph.GraphicsLayoutWidget()
    sheet.setBackground("white")
    for place, panel in enumerate(panels):
        _draw(panel, sheet.addLayout(*divmod(place, COLUMNS)))
    for column in range(COLUMNS):
        sheet.ci.layout.setColumnFixedWidth(column, PANEL_PIXELS[0] - 20)
    sheet.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    height = MAP_HEIGHT_PIXELS if any(panel.to_scale for panel in panels) else PANEL_PIXELS[1]
    sheet.resize(PANEL_PIXELS[0] * COLUMNS, height * math.ceil(len(panels) / COLUMNS))
    sheet.show()
    sheet.grab()  # an axis learns its size only by being painted
    application.processEvents()
    saved = sheet.grab().save(str(path), "PNG")
    sheet.close()
    if not saved:
        raise AnimaError(f"the plot could not be written to {path}")


def _draw(panel: Panel, cell: Any) -> None:
    plot = cell.addPlot(0, 0)
    plot.setTitle(html.escape(panel.title[:70]), color=INK, size="11pt")
    for side, label in (("bottom", panel.x_label), ("left", panel.y_label)):
        axis = plot.getAxis(side)
        axis.enableAutoSIPrefix(False)
        axis.setTextPen(INK)
        axis.setLabel(html.escape(label))
    plot.hideButtons()
    plot.setLogMode(y=panel.log_y)
    plot.setAspectLocked(panel.to_scale)
    legend = pyqtgraph.LegendItem(labelTextColor=INK, colCount=LEGEND_COLUMNS, horSpacing=20)
    cell.addItem(legend, 1, 0)
    cell.layout.setRowFixedHeight(1, 26 * math.ceil(len(panel.curves) / LEGEND_COLUMNS))
    for place, curve in enumerate(panel.curves):
        x, y = np.asarray(curve.x, float), np.asarray(curve.y, float)
        legend.addItem(plot.plot(x, y, **_style(curve, COLOURS[place % len(COLOURS)])), html.escape(curve.name[:30]))


def _style(curve: Curve, colour: str) -> dict[str, Any]:
    if curve.style in ("dots", "marks"):
        symbol, size = ("o", 4) if curve.style == "dots" else ("star", 16)
        return {"pen": None, "symbol": symbol, "symbolSize": size, "symbolBrush": colour, "symbolPen": None}
    dashes = Qt.PenStyle.DashLine if curve.style == "dashes" else Qt.PenStyle.SolidLine
    return {"pen": pyqtgraph.mkPen(colour, style=dashes), "antialias": True}
