"""The time zone and the country. Windows is a stub."""

import ctypes
import sys
import time
from datetime import timedelta
from types import SimpleNamespace

import pytest

from anima_desktop.system.region import region
from anima_engine.wall_clock import system_clock

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it sets the zone and the locale as Linux does")


@pytest.fixture
def system(monkeypatch):
    with monkeypatch.context() as patch:
        yield patch
    time.tzset()


def test_the_clock_takes_the_name_of_each_new_zone_even_at_the_same_offset(system):
    for zone in ("Asia/Tokyo", "Europe/London", "Europe/Lisbon", "America/Phoenix", "America/Denver"):
        system.setenv("TZ", zone)
        assert str(system_clock().tzinfo) == zone


def test_on_windows_the_c_library_is_told_to_read_the_zone_again(system):
    system.setattr(ctypes, "cdll", SimpleNamespace(ucrtbase=SimpleNamespace(_tzset=time.tzset)))
    system.delattr(time, "tzset")
    system.setattr(sys, "platform", "win32")
    system.setenv("TZ", "Asia/Kathmandu")
    assert system_clock().utcoffset() == timedelta(hours=5, minutes=45)


@pytest.mark.parametrize(
    ("zone", "locale", "country"),
    [
        ("Europe/London", "en_US.UTF-8", "GB"),
        ("Asia/Kolkata", "en_GB.UTF-8", "IN"),
        ("America/Bogota", "es_ES.UTF-8", "CO"),
        ("Europe/Oslo", "C.UTF-8", "NO"),
        ("Europe/Berlin", "nb_NO.UTF-8", "NO"),
        ("Europe/Berlin", "en_US.UTF-8", "DE"),
        ("UTC", "en_AU.UTF-8", "AU"),
        ("UTC", "C.UTF-8", ""),
    ],
)
def test_crisis_lines_are_those_of_where_the_computer_is_whatever_it_speaks(system, zone, locale, country):
    system.setenv("TZ", zone)
    system.setenv("LC_ALL", locale)
    assert region() == country
