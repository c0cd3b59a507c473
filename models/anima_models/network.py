"""The way out of this machine: the user's proxy, and the certificates that the system trusts."""

import urllib.request

import httpx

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
    trusted = httpx.create_ssl_context()
    trusted.load_default_certs()  # an employer's or a virus scanner's certificate is only in the system's store
    return httpx.HTTPTransport(verify=trusted, proxy=proxy)
