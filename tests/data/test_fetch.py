import hashlib
import lzma
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from lexprobe.data import catalogue
from lexprobe.data.catalogue import CATALOGUE, mismatch
from lexprobe.data.dataset import File
from lexprobe.data.fetch import fetch, fetch_if_absent
from lexprobe.runtime.errors import UserError

CONTENT = b"word,size\n" + b"cat,1\n" * 1000
PAGES = {
    "good": CONTENT,
    "first": CONTENT[:100],
    "rest": CONTENT[100:],
    "cut": CONTENT,
    "changed": CONTENT.replace(b"1", b"2"),
    "page": b"<!doctype html><title>Sign in</title>",
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path[1:]
        self.server.asked.append(name)
        if self.server.refusals.get(name):
            status, retry_after = self.server.refusals[name].pop(0)
            if status is None:  # the connection closes without an answer
                return
            self.send_response(status)
            if retry_after:
                self.send_header("Retry-After", retry_after)
            self.end_headers()
        elif name == "silent":
            self.server.closing.wait()
        elif name not in PAGES:
            self.send_error(404)
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(PAGES[name])))
            self.end_headers()
            self.wfile.write(PAGES[name][: len(CONTENT) // 2 if name == "cut" else None])

    def log_message(self, *args):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A loopback server, and a catalogue whose only entry, `toy`, is on it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:

        def offer(**files):
            def described(name, sources):
                root = f"http://127.0.0.1:{server.server_port}"
                urls = tuple(tuple(f"{root}/{page}" for page in one.split("+")) for one in sources)
                digest = hashlib.sha256(CONTENT).hexdigest()
                return File(name.replace("_", "."), len(CONTENT), digest, urls)

            listed = tuple(described(*item) for item in files.items())
            toy = replace(CATALOGUE["glasgow"], folder="toy", files=listed)
            monkeypatch.setattr(catalogue, "CATALOGUE", {"toy": toy})

        server.asked, server.closing, server.offer = [], threading.Event(), offer
        server.refusals, server.waits = {}, []
        monkeypatch.setattr("lexprobe.data.fetch.sleep", server.waits.append)
        monkeypatch.setattr(catalogue, "CATALOGUE", {})
        monkeypatch.setattr(catalogue, "_cache", lambda: tmp_path / "cache")
        monkeypatch.setenv("LEXPROBE_DATA", str(tmp_path / "own"))
        monkeypatch.setenv("LEXPROBE_OFFLINE", "0")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.closing.set()
        server.shutdown()


def files_in(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def test_a_file_is_downloaded_once(server):
    server.offer(a_csv=["good"])
    assert catalogue.find("toy") is None
    assert fetch("toy") == fetch("toy") == catalogue.find("toy") == catalogue.destination("toy")
    assert fetch("toy")[0].read_bytes() == CONTENT
    assert server.asked == ["good"]


def test_locating_downloads_nothing(server):
    server.offer(a_csv=["good"])
    assert catalogue.locate("toy", or_to_come=True) == catalogue.destination("toy")
    with pytest.raises(UserError, match=r"'toy' is missing\. Run `lexprobe data fetch toy`"):
        catalogue.locate("toy")
    assert not server.asked


def test_a_present_file_is_neither_fetched_again_nor_checked_unasked(server):
    server.offer(a_csv=["good"])
    fetch_if_absent("toy")
    (path,) = catalogue.locate("toy", checked=True)
    path.write_text("edited")
    fetch_if_absent("toy")
    assert (catalogue.locate("toy"), server.asked) == ([path], ["good"])
    with pytest.raises(UserError, match="has a wrong checksum"):
        catalogue.locate("toy", checked=True)


def test_parts_are_joined_and_packed(server):
    server.offer(a_xz=["first+rest"])
    assert lzma.decompress(fetch("toy")[0].read_bytes()) == CONTENT


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("cut", "cut failed"),
        ("changed", "wrong checksum"),
        ("page", "web page"),
        ("absent", "404"),
        ("silent", "timed out"),
        ("first+changed", "wrong checksum"),
    ],
)
def test_a_bad_source_leaves_nothing_and_the_next_is_tried(server, tmp_path, page, message):
    server.offer(a_csv=[page])
    with pytest.raises(UserError, match=message):
        fetch("toy", timeout=0.1 if page == "silent" else 30)
    assert files_in(tmp_path) == []
    server.offer(a_csv=[page.replace("silent", "absent"), "good"])
    assert fetch("toy")[0].read_bytes() == CONTENT


def test_a_busy_host_is_asked_again_after_as_long_as_it_says(server):
    server.offer(a_xz=["first+rest"])
    in_a_while = formatdate(time.time() + 300, usegmt=True)
    server.refusals["rest"] = [(None, ""), (503, ""), (429, "soon"), (429, "90"), (429, in_a_while)]
    assert lzma.decompress(fetch("toy")[0].read_bytes()) == CONTENT
    assert server.waits == [1, 2, 4, 90, pytest.approx(300, abs=30)]
    assert server.asked == ["first"] + ["rest"] * 6


@pytest.mark.parametrize(
    ("refusals", "waits", "message"),
    [
        ([(429, "")] * 8, [1, 2, 4, 8, 16, 32, 64], "429"),
        ([(429, "3600")], [], "Try again in 60 minutes"),
        ([(None, "")] * 3, [1, 2], "rest failed"),
        ([(404, "")], [], "404"),
    ],
)
def test_the_next_run_goes_on_from_the_finished_parts(server, tmp_path, refusals, waits, message):
    server.offer(a_xz=["first+rest"])
    server.refusals["rest"] = list(refusals)
    with pytest.raises(UserError, match=message):
        fetch("toy")
    assert (server.waits, catalogue.find("toy")) == (waits, None)
    server.asked.clear()
    assert lzma.decompress(fetch("toy")[0].read_bytes()) == CONTENT
    assert (server.asked, files_in(tmp_path)) == (["rest"], ["a.xz"])


def test_the_parts_of_a_failed_source_go_when_another_serves(server, tmp_path):
    server.offer(a_csv=["first+absent", "good"])
    assert fetch("toy")[0].read_bytes() == CONTENT
    assert files_in(tmp_path) == ["a.csv"]


def test_finished_files_are_kept_and_damaged_ones_replaced(server, tmp_path):
    server.offer(a_csv=["good"], b_csv=["cut"])
    with pytest.raises(UserError):
        fetch("toy")
    assert files_in(tmp_path) == ["a.csv"]
    assert catalogue.find("toy") is None
    catalogue.destination("toy")[1].write_text("damaged")
    server.offer(a_csv=["absent"], b_csv=["good"])
    assert [path.read_bytes() for path in fetch("toy")] == [CONTENT, CONTENT]


def test_two_fetches_at_once(server, tmp_path):
    server.offer(a_xz=["first+rest"])
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(fetch, ["toy", "toy"])
    assert first == second
    assert files_in(tmp_path) == ["a.xz"]
    assert lzma.decompress(first[0].read_bytes()) == CONTENT


def test_offline_asks_nobody(server, monkeypatch):
    server.offer(a_csv=["good"])
    monkeypatch.setenv("LEXPROBE_OFFLINE", "1")
    with pytest.raises(UserError, match="LEXPROBE_OFFLINE forbids"):
        fetch("toy")
    assert server.asked == []


def test_the_users_folder_comes_first_and_is_never_overwritten(server, tmp_path):
    server.offer(a_csv=["good"])
    fetch("toy")
    own = tmp_path / "own/toy/a.csv"
    own.parent.mkdir(parents=True)
    own.write_bytes(CONTENT)
    assert fetch("toy") == [own]
    own.write_text("edited")
    with pytest.raises(UserError, match="wrong checksum"):
        fetch("toy")
    assert own.read_text() == "edited"


def test_a_corpus_without_a_source_is_any_text_in_its_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXPROBE_DATA", str(tmp_path))
    monkeypatch.setattr(catalogue, "_cache", lambda: tmp_path)
    with pytest.raises(UserError, match=r"cannot be downloaded.*gutenberg\.org"):
        fetch("corpora/gutenberg")
    book = tmp_path / "corpora/gutenberg/emma.txt"
    book.parent.mkdir(parents=True)
    book.write_text("Emma Woodhouse")
    assert fetch("corpora/gutenberg") == [book]


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (dataset.kind == "corpus"))
        for name, dataset in CATALOGUE.items()
        if not dataset.package
    ],
)
def test_the_catalogue_describes_the_real_files(real_data, name):
    for file in CATALOGUE[name].files:
        path = real_data(f"{CATALOGUE[name].folder}/{file.name}")
        assert (path.stat().st_size, mismatch(path, file)) == (file.size, None)
