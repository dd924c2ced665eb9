"""The web app's files, and the probes."""

import gzip
from contextlib import suppress

import pytest

from handforhand.gateway.http.files import WEB, pages_in


async def test_every_file_of_the_app_is_served(curl):
    files = [file for file in WEB.rglob("*") if file.suffix in (".html", ".js", ".css", ".svg")]
    assert len(files) > 10
    served = pages_in(WEB)
    for file in files:
        path = f"/{file.relative_to(WEB)}"
        assert curl.get(path).body == (await served[path]({})).body
    assert curl.get("/icon.svg").body == (WEB / "icon.svg").read_bytes()
    page = curl.get("/")
    assert page.body == (WEB / "index.html").read_bytes()
    assert page.headers["content-type"] == "text/html; charset=utf-8"
    zipped = curl.request("GET", "/", headers={"accept-encoding": "gzip, br"})
    assert gzip.decompress(zipped.body) == page.body
    head = curl.request("HEAD", "/")
    assert (head.body, int(head.headers["content-length"])) == (b"", len(page.body))


@pytest.mark.parametrize("path", ["/", "/absent", "/healthz", "/handforhand.v1.Absent/Call"])
def test_every_response_has_the_safe_headers(curl, path):
    headers = curl.get(path).headers
    policy = headers["content-security-policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy and "*" not in policy
    assert headers["x-content-type-options"] == "nosniff"
    assert headers["referrer-policy"] == "no-referrer"
    assert "server" not in headers


def test_a_browser_must_ask_whether_its_copy_is_current(curl):
    headers = curl.get("/").headers
    assert headers["cache-control"] == "no-cache"
    assert curl.request("GET", "/", headers={"if-none-match": headers["etag"]}).status == 304


async def test_a_changed_file_is_sent_again(tmp_path):
    (tmp_path / "app.css").write_text("one")
    copy = {"if-none-match": (await pages_in(tmp_path)["/app.css"]({})).headers["etag"]}
    assert (await pages_in(tmp_path)["/app.css"](copy)).status == 304
    (tmp_path / "app.css").write_text("two")
    assert (await pages_in(tmp_path)["/app.css"](copy)).body == b"two"


@pytest.mark.parametrize(
    "path", ["/../gateway/security/door.py", "/%2e%2e/gateway/security/door.py", "/ui/", "/%00"]
)
def test_nothing_else_is_served(curl, path):
    assert curl.get(path).status == 404


def test_pages_are_only_for_reading(curl):
    assert curl.request("POST", "/", b"x").status == 405


def test_the_probes_need_no_token(curl):
    for path in "/healthz", "/readyz":
        assert curl.with_token("").get(path).body == b"ok\n"


def test_what_is_not_http_is_refused(curl):
    with curl.socket() as connection:
        connection.sendall(b"hello\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 400")


def test_headers_cannot_go_on_for_ever(curl):
    with curl.socket() as connection, suppress(ConnectionError):
        connection.sendall(b"GET / HTTP/1.1\r\nx-long: " + b"x" * 100_000)
        assert connection.recv(100).startswith(b"HTTP/1.1 400")
    assert curl.get("/healthz").status == 200
