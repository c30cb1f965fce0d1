"""The guards of the site, and the life cycle of its process."""

import signal
import socket

import httpx2
import pytest
from helpers import run_command

from polysemy.web import security


@pytest.mark.parametrize(
    ("host", "status"), [("localhost:8737", 200), ("site.invalid", 400), ("127.0.0.1.invalid", 400)]
)
def test_host_header_is_checked(client, host, status):
    assert client.get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://127.0.0.1:8737", "Sec-Fetch-Site": "same-origin"}, 303),
        ({"Origin": "http://site.invalid"}, 403),
        ({"Origin": "http://127.0.0.1:8738"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_cross_origin_write_is_refused(client, headers, status):
    response = client.post("/score", data={"pasted": "a"}, headers=headers, follow_redirects=False)
    assert response.status_code == status
    assert "default-src 'self'" in response.headers["content-security-policy"]
    assert any(client.app.state.site.directory.iterdir()) == (status == 303)


def test_oversized_request_states_the_limit(client, monkeypatch):
    monkeypatch.setattr(security, "MAX_REQUEST_BYTES", 10)
    response = client.post("/text", data={"pasted": "x" * 10})
    assert response.status_code == 413 and "The limit is 50 MB" in response.text


def test_busy_port(tiny_database):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        result = run_command("serve", "--port", port, "--db", tiny_database, ok=False)
    assert f"Port {port} is in use" in result.stderr and "another --port" in result.stderr


def test_missing_database():
    assert "polysemy build" in run_command("serve", "--no-browser", ok=False).stderr


@pytest.mark.slow
@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_signal_deletes_uploads(start_server, tiny_database, tmp_path, signal_number):
    with start_server(tiny_database, TMPDIR=str(tmp_path)) as (process, url):
        assert url.startswith("http://127.0.0.1:")
        httpx2.post(f"{url}/score", files={"file": ("a.txt", "lamb")}, trust_env=False, timeout=60)
        assert [*tmp_path.rglob("a.txt")]
        process.send_signal(signal_number)
        assert process.wait(timeout=60) == 0
    assert not [*tmp_path.iterdir()]
