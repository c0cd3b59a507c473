"""Typing through a real Fcitx is in ui/test_real_desktop.py."""

import os
import sys

import pytest

from anima_desktop.system import input_method

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it acts on Linux alone")


@pytest.mark.parametrize(
    ("environment", "modules", "portal"),
    [
        ({}, None, False),
        ({"QT_IM_MODULE": "fcitx5"}, "fcitx5;ibus", True),
        ({"XMODIFIERS": "@im=fcitx"}, "ibus", True),
        ({"QT_IM_MODULE": "xim", "XMODIFIERS": "@im=ibus"}, "xim;ibus", False),
        ({"WAYLAND_DISPLAY": "w", "XMODIFIERS": "@im=fcitx"}, None, False),
        ({"WAYLAND_DISPLAY": "w", "QT_IM_MODULES": "wayland;fcitx"}, "wayland;fcitx;ibus", True),
        ({"WAYLAND_DISPLAY": "w", "QT_IM_MODULE": "kime"}, "kime;wayland", False),
    ],
)
def test_an_input_method_that_qt_lacks_is_followed_by_one_that_reaches_it(monkeypatch, environment, modules, portal):
    monkeypatch.setattr(os, "environ", dict(environment))
    monkeypatch.setattr(input_method, "_fcitx_answers", lambda: True)
    input_method.choose()
    assert (os.environ.get("QT_IM_MODULES"), "IBUS_USE_PORTAL" in os.environ) == (modules, portal)


def test_with_no_fcitx_to_reach_qt_keeps_its_own_dead_keys(monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ, QT_IM_MODULE="fcitx"))
    input_method.choose()
    assert "QT_IM_MODULES" not in os.environ
