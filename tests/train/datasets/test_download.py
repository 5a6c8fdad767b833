import hashlib
import io
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from rowtell.errors import TableError
from rowtell.models.folder import sha256
from rowtell.train.datasets.download import Download, RemoteFile, downloads, fetch


@pytest.fixture
def served(monkeypatch):
    """Serves a file from this machine, and counts the requests."""
    contents, requests = {}, []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(200 if contents[self.path] else 404)
            self.end_headers()
            self.wfile.write(contents[self.path])

        def log_message(self, *arguments):
            pass

    def serve(name, content, keep=(), expected=None):
        contents[f"/{name}"] = content
        digest = hashlib.sha256(expected or content).hexdigest()
        return Download("", (RemoteFile(f"http://127.0.0.1:{server.server_port}/{name}", digest, keep),))

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield serve, requests
        server.shutdown()


def test_a_file_is_fetched_once_and_again_if_it_is_changed(served, tmp_path):
    serve, requests = served
    download = serve("rows.txt?dl=1", b"rows")
    fetch(download, tmp_path)
    fetch(download, tmp_path)
    assert len(requests) == 1
    (tmp_path / "rows.txt").write_bytes(b"other")
    fetch(download, tmp_path)
    assert (tmp_path / "rows.txt").read_bytes() == b"rows"


@pytest.mark.parametrize(("content", "message"), [(b"ro", "hash differs"), (b"", "Not Found")])
def test_a_bad_download_leaves_nothing(served, tmp_path, content, message):
    with pytest.raises(TableError, match=message):
        fetch(served[0]("rows.txt", content, expected=b"rows"), tmp_path)
    assert not list(tmp_path.iterdir())


def test_only_the_wanted_files_leave_an_archive(served, tmp_path):
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive, tarfile.open(fileobj=tarred, mode="w:gz") as other:
        for name in ("../set/train.box", "set/README"):
            archive.writestr(name, "")
            other.addfile(tarfile.TarInfo(name), io.BytesIO())
    for name, content in (("set.zip", zipped), ("set.tgz", tarred)):
        fetch(served[0](name, content.getvalue(), ("train.box",)), tmp_path / name)
        assert [path.name for path in (tmp_path / name).iterdir()] == ["train.box"]
    assert len(list(tmp_path.iterdir())) == 2


def test_the_listed_hashes_are_those_of_wikitabletext(public_data):
    for file in downloads()["wikitabletext"].files:
        assert sha256(public_data / "wikitabletext" / file.name) == file.sha256
