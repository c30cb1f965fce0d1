"""Fetching data from the data path, from a loopback server, and from a fake conda."""

import hashlib
import http.server
import shutil
import sys
import threading
import zipfile
from pathlib import Path

import pytest
import tiny

from polysemy import PolysemyError
from polysemy.downloads import fetch, packages


@pytest.fixture
def corpora_directory(tmp_path, monkeypatch):
    """An empty data path, with no conda on PATH."""
    directory = tmp_path / "nltk_data"
    for module in (packages, fetch):
        monkeypatch.setattr(module, "list_data_directories", lambda: [directory])
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.delenv("POLYSEMY_DATA_SOURCE", raising=False)
    return directory / "corpora"


@pytest.fixture
def server(tmp_path, monkeypatch):
    """NLTK's index and one package. Set `truncates_response` to drop the connection halfway."""
    import nltk

    tiny.write_wordnet(tmp_path / "served" / "wordnet")
    archive = Path(shutil.make_archive("served", "zip", tmp_path / "served", "wordnet"))
    data = archive.read_bytes()
    unzipped_size = sum(member.file_size for member in zipfile.ZipFile(archive).infolist())

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            http_server.requests.append(self.path)
            body = index.encode() if self.path == "/index.xml" else data
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(
                body[: len(body) // 2] if http_server.truncates_response and body is data else body
            )

        def log_message(self, *_):
            pass

    http_server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
    http_server.requests, http_server.truncates_response = [], False
    url = f"http://127.0.0.1:{http_server.server_port}"
    index = (
        f'<nltk_data><packages><package id="wordnet" url="{url}/corpora/wordnet.zip" '
        f'subdir="corpora" size="{len(data)}" unzipped_size="{unzipped_size}" unzip="1" '
        f'checksum="{hashlib.md5(data).hexdigest()}" '
        f'sha256_checksum="{hashlib.sha256(data).hexdigest()}"/></packages></nltk_data>'
    )
    monkeypatch.setattr(nltk.downloader.Downloader, "DEFAULT_URL", f"{url}/index.xml")
    # NLTK rejects loopback addresses by default, so allow the address of this test's server.
    is_forbidden = nltk.pathsec._ip_is_forbidden
    monkeypatch.setattr(
        nltk.pathsec, "_ip_is_forbidden", lambda ip: str(ip) != "127.0.0.1" and is_forbidden(ip)
    )
    threading.Thread(target=http_server.serve_forever, args=[0.01], daemon=True).start()
    yield http_server
    http_server.shutdown()
    http_server.server_close()


@pytest.fixture
def conda(tmp_path):
    """A program that unpacks group-writable corpora into the prefix, as the real package does."""
    package = tmp_path / "package" / "lib" / "nltk_data" / "corpora"
    for name in ("wordnet", "wordnet31", "brown"):
        (tiny.write_wordnet(package / name) / "data.noun").chmod(0o664)
    program = tmp_path / "bin" / "mamba"
    program.parent.mkdir()
    program.write_text(
        f"#!{sys.executable}\nimport shutil, sys\nassert '--no-deps' in sys.argv\n"
        f"shutil.copytree({str(tmp_path / 'package')!r}, sys.argv[sys.argv.index('--prefix') + 1])"
    )
    program.chmod(0o755)


@pytest.mark.slow
def test_data_path_matches_nltk():
    import nltk

    assert set(packages.list_data_directories()) <= set(map(Path, nltk.data.path))
    assert packages.list_data_directories()[:4] == [
        Path(directory) for directory in nltk.data.path[:4]
    ]


def test_package_is_downloaded_once(corpora_directory, server):
    assert fetch.require_package("wordnet").parent == corpora_directory
    first_requests = list(server.requests)
    assert "/corpora/wordnet.zip" in first_requests
    fetch.require_package("wordnet")
    assert server.requests == first_requests


def test_interrupted_download_is_discarded(corpora_directory, server):
    server.truncates_response = True
    with pytest.raises(
        PolysemyError, match=f"(?s)nltk: .*conda: .*wordnet.zip.*{corpora_directory}"
    ):
        fetch.require_package("wordnet")
    assert list(corpora_directory.parent.rglob("*")) == [corpora_directory]


def test_partially_extracted_package_is_ignored(corpora_directory, tmp_path):
    directory = tiny.write_wordnet(corpora_directory / "wordnet")
    archive = Path(shutil.make_archive(directory, "zip", corpora_directory, "wordnet"))
    assert packages.find_package("wordnet") == directory
    (directory / "data.verb").write_text("")
    assert packages.find_package("wordnet") == archive
    shutil.rmtree(directory)
    archive.write_bytes(archive.read_bytes()[:500])
    assert packages.find_package("wordnet") is None


def test_conda_is_the_fallback(corpora_directory, server, conda):
    server.truncates_response = True
    assert fetch.require_package("wordnet") == corpora_directory / "wordnet"
    assert sorted(path.name for path in corpora_directory.iterdir()) == ["wordnet", "wordnet31"]
    assert (corpora_directory / "wordnet" / "data.noun").stat().st_mode & 0o022 == 0
    assert list(corpora_directory.parent.iterdir()) == [corpora_directory]


def test_environment_selects_the_source(corpora_directory, server, conda, monkeypatch):
    monkeypatch.setenv("POLYSEMY_DATA_SOURCE", "pip")
    with pytest.raises(PolysemyError, match="`nltk` or `conda`"):
        fetch.require_package("wordnet")
    monkeypatch.setenv("POLYSEMY_DATA_SOURCE", "conda")
    fetch.require_package("wordnet")
    assert server.requests == []
