import hashlib
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from anima_models.hub import transfer

LARGE_BYTES = 10_000


class Handler(BaseHTTPRequestHandler):
    """As the real hub: a large file redirects to a store with another ETag, and a small one has git's blob hash."""

    def answer(self):
        hub = self.server.hub
        hub.requests.append(SimpleNamespace(method=self.command, path=self.path, headers=dict(self.headers)))
        content = hub.files.get(self.path.rpartition("/")[2])
        if content is None:
            return self.send_error(403)
        large = len(content) > LARGE_BYTES
        if large and "/store" not in self.path:
            self.send_response(302)
            self.send_header("Location", f"/store{self.path}")
            self.send_header("X-Linked-ETag", f'"{hashlib.sha256(content).hexdigest()}"')
            return self.end_headers()
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.resumes else 0
        self.send_response(206 if start else 200)
        blob_hash = hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
        self.send_header("ETag", f'"{"f" * 64 if large else blob_hash}"')
        self.send_header("Content-Length", str(len(content) - start))
        self.end_headers()
        if self.command == "GET":
            body = (hub.faults.pop(0)(content) if hub.faults else content)[start:]
            hub.bytes_sent += len(body)
            with suppress(ConnectionError):
                self.wfile.write(body)
        return None

    do_HEAD = do_GET = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def mock_hub(tmp_path, monkeypatch):
    """Serves `files` by name. Each of `faults` changes what one download delivers."""
    hub = SimpleNamespace(files={}, faults=[], requests=[], bytes_sent=0, resumes=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.hub = hub
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        monkeypatch.setenv("ANIMA_MODELS", str(tmp_path / "Абв 田中　Jérôme"))
        monkeypatch.setattr(transfer, "RETRY_PAUSES_S", (0, 0))
        yield hub
        server.shutdown()
