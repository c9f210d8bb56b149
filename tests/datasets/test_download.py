import hashlib
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from mdabench import Dataset, InputError, load_dataset
from mdabench.data import RemoteFile, fetch
from mdabench_datasets import Hmdd2, sources

CONTENT = b"1\t2\r\n"
FILE = RemoteFile("owner/repo/0123abc/a folder/pairs.txt", hashlib.sha256(CONTENT).hexdigest())
ABSENT = RemoteFile("owner/repo/0123abc/absent.txt", FILE.sha256)


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    waited = []
    monkeypatch.setattr("mdabench.data.download.time", SimpleNamespace(sleep=waited.append))
    return waited


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MDABENCH_DATA", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Serves FILE on loopback, and records what it is asked for. Its `answers` come first."""
    asked, answers = [], []

    class Handler(SimpleHTTPRequestHandler):
        def send_head(self):
            if not answers:
                return super().send_head()
            status, retry_after = answers.pop(0)
            self.send_response(status)
            if retry_after:
                self.send_header("Retry-After", retry_after)
            return self.end_headers()

        def log_request(self, *_):
            asked.append(self.path)

        def log_message(self, *_):
            pass

    served = tmp_path / "served" / FILE.path
    served.parent.mkdir(parents=True)
    served.write_bytes(CONTENT)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "served")) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("MDABENCH_DATA_URL", f"http://127.0.0.1:{http.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        http.asked, http.answers, http.file = asked, answers, served
        yield http
        http.shutdown()


def test_downloads_once_into_the_layout_of_the_address(server, cache):
    assert fetch(FILE) == fetch(FILE) == [cache / FILE.path]
    assert (cache / FILE.path).read_bytes() == CONTENT
    assert server.asked == ["/owner/repo/0123abc/a%20folder/pairs.txt"]


def test_a_filled_cache_is_neither_written_to_nor_checked_online(server, cache):
    (cache / FILE.path).parent.mkdir(parents=True)
    (cache / FILE.path).write_bytes(CONTENT)

    def state():
        return {path: path.stat().st_mtime_ns for path in [cache, *cache.rglob("*")]}

    before = state()
    assert fetch(FILE) == [cache / FILE.path]
    assert state() == before
    assert not server.asked


def test_a_damaged_copy_is_replaced(server, cache):
    fetch(FILE)[0].write_bytes(b"cut short")
    assert fetch(FILE)[0].read_bytes() == CONTENT


def test_a_wrong_checksum_is_refused_and_nothing_is_kept(server, cache):
    server.file.write_bytes(b"something else")
    with pytest.raises(InputError, match="wrong checksum"):
        fetch(FILE)
    assert not [path for path in cache.rglob("*") if path.is_file()]


def test_the_error_lists_only_what_is_still_missing(server, cache):
    with pytest.raises(InputError, match="answered 404") as error:
        fetch(FILE, ABSENT)
    assert ABSENT.url in str(error.value)
    assert str(cache / ABSENT.path) in str(error.value)
    assert "pairs.txt" not in str(error.value)


def test_a_connection_that_breaks_is_told(server, cache, monkeypatch):
    monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", lambda _: None)
    with pytest.raises(InputError, match="the connection failed"):
        fetch(FILE)


def test_a_cache_that_cannot_be_written_to_is_named(server, cache):
    cache.write_text("a file, not a folder")
    with pytest.raises(InputError, match="cannot be written to"):
        fetch(FILE)


def test_one_error_lists_all_the_files_of_a_dataset(server, cache):
    with pytest.raises(InputError, match="MDABENCH_DATA") as error:
        Hmdd2().load()
    for file in (sources.HMDD2_PAIRS, sources.HMDD2_SKF, sources.MIRBASE_FAMILIES):
        assert str(cache / file.path) in str(error.value)
    assert len(server.asked) == 1


@pytest.mark.parametrize(
    ("answers", "waits"),
    [([(503, None), (502, None)], [0.5, 1]), ([(429, "7")], [7]), ([(503, "soon")], [0.5])],
)
def test_a_passing_fault_is_waited_out(answers, waits, server, cache, pauses):
    server.answers += answers
    assert fetch(FILE)[0].read_bytes() == CONTENT
    assert pauses == waits


@pytest.mark.parametrize(
    ("answers", "message"), [([(503, None)] * 5, "503, at the last of 5"), ([(429, "3600")], "wait of 3,600")]
)
def test_a_lasting_fault_stops_with_its_cause(answers, message, server, cache):
    server.answers += answers
    with pytest.raises(InputError, match=message):
        fetch(FILE)


@pytest.mark.skipif(os.name != "posix", reason="needs a umask")
def test_cached_files_follow_the_umask(server, cache):
    before = os.umask(0o002)
    try:
        (path,) = fetch(FILE)
    finally:
        os.umask(before)
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o664, 0o775)


def test_a_failed_download_never_changes_the_method(server, cache, tmp_path):
    path = tmp_path / "pairs.csv"
    path.write_text("hsa-mir-21,Asthma\nhsa-mir-155,Glioma\n")
    with pytest.raises(InputError, match=r"(?s)answered 404.*miFam\.dat.*--offline"):
        load_dataset(path)
    with pytest.raises(InputError, match=r"(?s)answered 404.*Vocabulary\(\)"):
        load_dataset(dataset=Dataset([[1, 0]], ["hsa-mir-21"], ["Asthma", "Glioma"]))
    server.asked.clear()
    assert load_dataset(data={"path": str(path), "offline": True}).default_similarity == "gip"
    path.write_text("1,7\n2,9\n")
    assert load_dataset(path).pairs == 2
    assert not server.asked


def test_every_source_is_pinned_to_a_commit(monkeypatch):
    monkeypatch.delenv("MDABENCH_DATA_URL", raising=False)
    files = [file for file in vars(sources).values() if isinstance(file, RemoteFile)]
    assert files
    for file in files:
        assert file.url.startswith("https://raw.githubusercontent.com/")
        assert len(bytes.fromhex(file.path.split("/")[2])) == 20
        assert len(bytes.fromhex(file.sha256)) == 32
