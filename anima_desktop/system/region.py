"""The user's country, for crisis lines."""

import os
import re
import subprocess
import sys
import zoneinfo
from contextlib import suppress
from pathlib import Path


def region() -> str:
    """An ISO 3166 code from the system's settings, or nothing if they name none.

    The time zone counts for more than the locale, which people everywhere leave at American English.
    """
    if sys.platform == "win32":  # it asks for the country, and its time zones span many
        import ctypes

        code = ctypes.create_unicode_buffer(8)
        ctypes.windll.kernel32.GetUserDefaultGeoName(code, len(code))
        return code.value if code.value.isalpha() else ""
    of_locale, zone = _locale_region(), _zone_name()
    if of_locale in _countries(zone, "zone1970.tab"):  # some systems know Oslo only as Berlin, whose clocks it shares
        return of_locale
    return next(iter(_countries(zone, "zone.tab")), of_locale)


def region_of(locale: str) -> str:
    """Of a name such as "en_GB.UTF-8", "zh-Hant_TW", or macOS's "en_US@rg=dezzzz"."""
    found = re.search(r"@.*rg=([a-z]{2})", locale) or re.search(r"[_-]([A-Z]{2})\b", locale)
    return found[1].upper() if found else ""


def _locale_region() -> str:
    if sys.platform == "darwin":
        found = subprocess.run(["defaults", "read", "-g", "AppleLocale"], capture_output=True, text=True)
        return region_of(found.stdout)
    # Many people keep an American English interface, and set only the formats to where they live.
    names = (os.environ.get(variable, "") for variable in ("LC_ALL", "LC_TELEPHONE", "LC_TIME", "LANG"))
    return next(filter(None, map(region_of, names)), "")


def _zone_name() -> str:
    import tzlocal

    with suppress(LookupError, ValueError):
        return str(tzlocal.reload_localzone())
    return ""


def _countries(zone: str, table: str) -> list[str]:
    """From a table of the time zone database, whose columns are the countries, a place and the zone."""
    for folder in zoneinfo.TZPATH:
        with suppress(OSError):
            rows = (line.split("\t") for line in Path(folder, table).read_text("utf-8").splitlines())
            return next((row[0].split(",") for row in rows if row[2:3] == [zone] and row[0][:1] != "#"), [])
    return []
