import importlib
import shutil
import ssl
import subprocess
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import httpx
import pytest

from anima_models.network import transport_to

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="needs `sudo apt install openssl`")


@pytest.fixture
def secure_server(tmp_path):
    """Its address, and the certificate that it signed itself."""
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext"
    command = [*make.split(), "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with HTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}", certificate
        server.shutdown()


def reaches(url):
    with httpx.Client(transport=transport_to(url, direct=True)) as client:
        try:
            return client.head(url).is_success
        except httpx.ConnectError:
            return False


def test_only_a_trusted_certificate_is_accepted(secure_server, monkeypatch):
    url, certificate = secure_server
    assert not reaches(url)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert reaches(url)


def test_the_systems_own_check_has_the_last_word(secure_server, monkeypatch):
    """A stub stands where truststore calls the Keychain on macOS, and CryptoAPI on Windows."""

    def distrust(*_, **__):
        raise ssl.SSLCertVerificationError("the system does not trust it")

    url, certificate = secure_server
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.setattr(importlib.import_module("truststore._api"), "_verify_peercerts_impl", distrust)
    assert not reaches(url)
