import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from engine import InputError
from engine.data import downloads
from engine.data.downloads import Download

BOOK = b"Once upon a time"
DIGEST = hashlib.sha256(BOOK).hexdigest()


class Site(BaseHTTPRequestHandler):
    """The path says how the answer goes wrong."""

    def do_GET(self):
        if self.path == "/silent":
            return self.server.closing.wait()
        if self.path == "/missing":
            return self.send_error(404)
        self.send_response(200)
        if self.path != "/short-with-no-length":
            self.send_header("Content-Length", len(BOOK))
        self.end_headers()
        self.wfile.write({"/book": BOOK, "/other": BOOK.upper()}.get(self.path, BOOK[:5]))
        return self.server.closing.wait() if self.path == "/stalled" else None


@pytest.fixture
def site(monkeypatch):
    monkeypatch.delenv("SEQLAB_DATA_DIR", raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        server.closing = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.closing.set()
        server.shutdown()


def test_a_download_is_fetched_once(site):
    assert Download("b.txt", f"{site}/book", DIGEST).fetch().read_bytes() == BOOK
    assert Download("b.txt", f"{site}/missing", DIGEST).fetch().read_bytes() == BOOK


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("missing", "failed"),
        ("silent", "failed"),
        ("stalled", "failed"),
        ("short", "failed"),
        ("short-with-no-length", "damaged"),
        ("other", "damaged"),
    ],
)
def test_a_bad_download_leaves_nothing_and_says_where_to_put_the_file(fault, cause, site, cache, monkeypatch):
    with monkeypatch.context() as impatient, pytest.raises(InputError, match=cause) as refusal:
        if fault in ("silent", "stalled"):
            impatient.setattr(downloads, "PATIENCE", 0.2)
        Download("b.txt", f"{site}/{fault}", DIGEST).fetch()
    assert refusal.value.message.params["path"] == str(cache / "downloads" / "b.txt")
    assert list(cache.glob("downloads/*")) == []
    assert Download("b.txt", f"{site}/book", DIGEST).fetch().read_bytes() == BOOK


def test_the_data_folder_comes_first_and_is_checked(site, saved, monkeypatch):
    book = saved(BOOK, "book.txt")
    monkeypatch.setenv("SEQLAB_DATA_DIR", str(book.parent))
    assert Download("book.txt", f"{site}/missing", DIGEST).fetch() == book
    with pytest.raises(InputError, match="damaged"):
        Download("book.txt", f"{site}/book", "0" * 64).fetch()
