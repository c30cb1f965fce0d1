"""The optional dependencies of the studies."""

import functools
import http.server
import subprocess
import sys
import threading
import zipfile

import pytest

from polysemy.downloads import fetch, packages, spacy_model


@pytest.mark.slow
def test_missing_extra_error_names_install_command():
    code = (
        "import sys; sys.modules['spacy'] = None; from polysemy.cli import main; "
        "sys.argv[1:] = ['study', 'allwords']; main()"
    )
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert process.returncode == 1 and "pip install '.[studies]'" in process.stderr


def test_spacy_model_downloads_from_upstream(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "model.whl", "w") as wheel:
        wheel.writestr("en_core_web_sm/en_core_web_sm-3.8.0/config.cfg", "invented")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    for module in (packages, fetch):
        monkeypatch.setattr(module, "list_data_directories", lambda: [tmp_path / "data"])
    monkeypatch.setitem(sys.modules, spacy_model.NAME, None)
    monkeypatch.setenv("POLYSEMY_DATA_SOURCE", "nltk")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        monkeypatch.setattr(spacy_model, "URL", f"http://127.0.0.1:{server.server_port}/model.whl")
        threading.Thread(target=server.handle_request, daemon=True).start()
        assert (spacy_model.require_model() / "config.cfg").read_text() == "invented"
    assert spacy_model.require_model().parent == tmp_path / "data" / "models"
