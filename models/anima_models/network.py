"""The way out of this machine: the user's proxy, the certificates that the system trusts, and servers' limits."""

import math
import os
import re
import ssl
import time
import urllib.request
from datetime import MAXYEAR
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path

import httpx
import truststore

from anima_engine.errors import AnimaError


def transport_to(url: str, *, direct: bool = False) -> httpx.HTTPTransport:
    """Raises AnimaError. httpx's own way fails on any SOCKS proxy in the environment, even an unused one."""
    address, proxies = httpx.URL(url), urllib.request.getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if direct or (proxy and urllib.request.proxy_bypass(address.netloc.decode())):
        proxy = None
    if proxy and "://" not in proxy:
        proxy = f"http://{proxy}"
    if proxy and not proxy.startswith(("http://", "https://")):
        raise AnimaError(f"Anima cannot use a SOCKS proxy. Set {address.scheme.upper()}_PROXY to an http:// one.")
    return httpx.HTTPTransport(verify=_trusted(), proxy=proxy)


def seconds_to_wait(refusal: httpx.Response) -> float | None:
    """As Retry-After names them, in seconds or as a date, or as the hub does: `RateLimit: "resolvers";r=0;t=55`."""
    after = refusal.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", after):
        return float(after)
    if (date := parsedate_tz(after)) and date[0] <= MAXYEAR:
        sent = parsedate_tz(refusal.headers.get("Date", ""))  # the server's clock, since ours may be wrong
        return max(0.0, mktime_tz(date) - (mktime_tz(sent) if sent and sent[0] <= MAXYEAR else time.time()))
    reset = re.search(r";\s*t=([0-9]{1,9})", refusal.headers.get("RateLimit", ""))
    return float(reset[1]) if reset and refusal.status_code == httpx.codes.TOO_MANY_REQUESTS else None


def wait_in_words(seconds: float) -> str:
    count, unit = (math.ceil(seconds), "second") if seconds < 90 else (math.ceil(seconds / 60), "minute")
    return f"{count} {unit}{'' if count == 1 else 's'}"


def _trusted() -> ssl.SSLContext:
    """An employer's or a virus scanner's certificate is only in the system's store, which on macOS is the Keychain."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if (own := Path(os.environ.get("SSL_CERT_FILE", ""))).is_file():
        context.load_verify_locations(own)  # truststore reads this variable on Linux alone
    return context
