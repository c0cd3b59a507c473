"""The user's country, for crisis lines."""

import os
import re
import subprocess
import sys
from functools import cache


@cache
def region() -> str:
    """An ISO 3166 code from the system's settings, or nothing if they name none."""
    if sys.platform == "win32":
        import ctypes

        code = ctypes.create_unicode_buffer(8)
        ctypes.windll.kernel32.GetUserDefaultGeoName(code, len(code))
        return code.value if code.value.isalpha() else ""
    if sys.platform == "darwin":
        found = subprocess.run(["defaults", "read", "-g", "AppleLocale"], capture_output=True, text=True)
        return region_of(found.stdout)
    # Many people keep an American English interface, and set only the formats to where they live.
    names = (os.environ.get(variable, "") for variable in ("LC_ALL", "LC_TELEPHONE", "LC_TIME", "LANG"))
    return next(filter(None, map(region_of, names)), "")


def region_of(locale: str) -> str:
    """Of a name such as "en_GB.UTF-8", "zh-Hant_TW", or macOS's "en_US@rg=dezzzz"."""
    found = re.search(r"@.*rg=([a-z]{2})", locale) or re.search(r"[_-]([A-Z]{2})\b", locale)
    return found[1].upper() if found else ""
