import httpx
import pytest
from playwright.sync_api import Error

from goldsmith.addresses import check_public_url
from goldsmith.middleware import POLICY
from tasks.errors import UserError
from tests.installation import Visitor
from tests.servers import free_port
from tests.team_server import web_process

PUBLIC = "https://gold.example"
PROXIED = {"Host": "gold.example", "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.7"}


def test_a_team_servers_settings_pass_djangos_deployment_check(goldsmith):
    goldsmith.env["GOLDSMITH_PUBLIC_URL"] = PUBLIC
    del goldsmith.env["DJANGO_ALLOW_ASYNC_UNSAFE"]  # Playwright needs it in this process alone.
    result = goldsmith.run("check", "--deploy")
    assert "no issues (0 silenced)" in result.stdout, result.stderr


def test_a_team_server_speaks_https_through_its_proxy_and_health_on_loopback(goldsmith):
    goldsmith.env["GOLDSMITH_PUBLIC_URL"] = PUBLIC
    link = goldsmith.json("create", "words", "--type", "best-worst") and goldsmith.json("sign-in")["link"]
    with web_process(goldsmith) as web, httpx.Client(base_url=web.url, trust_env=False, timeout=60) as http:
        path = link.removeprefix(PUBLIC)
        assert http.get(path).headers["Location"] == link
        assert http.get("/healthz").status_code == http.get("/readyz").status_code == 200
        assert http.get(path, headers=PROXIED | {"Host": "other.example"}).status_code == 400

        page = http.get(path, headers=PROXIED)
        assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
        token = page.headers["Set-Cookie"].partition(";")[0].partition("=")[2]
        posted = PROXIED | {"Cookie": f"goldsmith_csrf={token}", "X-CSRFToken": token}
        assert http.post(path, headers=posted | {"Origin": "https://other.example"}).status_code == 403
        signed_in = http.post(path, headers=posted | {"Origin": PUBLIC})
        assert signed_in.status_code == 302
        assert all("Secure" in cookie for cookie in signed_in.headers.get_list("Set-Cookie"))


def test_serve_answers_plain_http_beside_an_https_tunnel(goldsmith):
    goldsmith.env["GOLDSMITH_PUBLIC_URL"] = PUBLIC
    port = free_port()
    with goldsmith.serve("--port", port) as server:
        visitor = Visitor(server.link.replace(PUBLIC, f"http://127.0.0.1:{port}"))
        assert visitor.http.get("/").status_code == 200
        tunnelled = visitor.http.get("/sign-in/", headers=PROXIED)
        assert tunnelled.status_code == 200 and "Secure" in tunnelled.headers["Set-Cookie"]


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        (" HTTPS://Gold.Example:443/ ", PUBLIC),
        ("https://gold.example:8443", f"{PUBLIC}:8443"),
        ("http://[::1]:8000", "http://[::1]:8000"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_a_public_url_is_written_as_browsers_write_it(given, origin):
    assert check_public_url(given) == origin


@pytest.mark.parametrize("url", ["https://", "https://[", "https://a:b", "https://me@a.example", "https://*"])
def test_what_is_no_origin_is_refused(url):
    with pytest.raises(UserError, match="bare address"):
        check_public_url(url)


def test_every_reply_has_the_policy(db, client):
    for path in ("/sign-in/", "/", "/nowhere", "/sign-in/?next=%00", "/static/tasks/icon.svg"):
        assert client.get(path).headers["Content-Security-Policy"] == POLICY, path
    framed = client.get("/enter/none/").headers["Content-Security-Policy"]
    assert "default-src 'self'" in framed and "frame-ancestors" not in framed and "form-action" not in framed


def test_chromium_runs_no_inline_script_and_says_what_the_other_tests_listen_for(live_server, browser):
    page = browser.new_page()
    page.goto(f"{live_server.url}/sign-in/")
    with (
        page.expect_console_message(lambda said: "Content Security Policy" in said.text),
        pytest.raises(Error),
    ):
        page.add_script_tag(content="window.ran = true")
    assert page.evaluate("window.ran") is None
