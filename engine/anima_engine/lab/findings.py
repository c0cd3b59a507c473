"""What an experiment hands back: rows for a table, and panels for a plot."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from numpy.typing import ArrayLike


class Finding(Struct, frozen=True):
    measure: str
    value: float
    published: float | None = None
    target: str = ""
    met: bool | None = None
    """None where there is no target."""


class Curve(Struct, frozen=True):
    name: str
    x: ArrayLike
    y: ArrayLike
    style: Literal["line", "dashes", "dots", "marks"] = "line"


class Panel(Struct, frozen=True):
    title: str
    x_label: str
    y_label: str
    curves: Sequence[Curve]
    log_y: bool = False
    to_scale: bool = False
    """Whether a unit is as long on one axis as on the other."""


class Report(Struct, frozen=True):
    findings: Sequence[Finding]
    panels: Sequence[Panel]


def at_least(measure: str, value: float, bar: float, published: float | None = None) -> Finding:
    return Finding(measure, float(value), published, f">= {bar:.4g}", bool(value >= bar))


def above(measure: str, value: float, bar: float, published: float | None = None) -> Finding:
    return Finding(measure, float(value), published, f"> {bar:.4g}", bool(value > bar))


def at_most(measure: str, value: float, bar: float, published: float | None = None) -> Finding:
    return Finding(measure, float(value), published, f"<= {bar:.4g}", bool(value <= bar))


def near(measure: str, value: float, aim: float, within: float, published: float | None = None) -> Finding:
    target = f"{aim - within:.4g} to {aim + within:.4g}"
    return Finding(measure, float(value), published, target, bool(abs(value - aim) <= within))


def joined(*reports: Report) -> Report:
    findings = [finding for report in reports for finding in report.findings]
    return Report(findings, [panel for report in reports for panel in report.panels])
