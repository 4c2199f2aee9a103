import asyncio
import gc
import os
import shutil
from contextvars import ContextVar
from pathlib import Path

import pytest
from django.contrib.contenttypes.management import create_contenttypes
from django.db import connections
from django.db.models.signals import post_migrate
from django.test import Client
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright

from tests import servers
from tests.addresses import invented_addresses_reach_us  # noqa: F401
from tests.forking import QuickInstallation
from tests.installation import SHARED_DATA
from tests.migrated import migrated_database
from tests.standins.fixtures import mturk, prolific  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")
# Only a hang should reach it: a job that takes seconds alone can take over 20 beside the other tests.
PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)

running_test = ContextVar("running_test")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported stays, so looking through it for garbage is time lost."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_runtest_setup(item):
    running_test.set(item)


def missing(what):
    """A user's machine may lack a part. CI may not."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing")


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings, django_db_keepdb):
    """On SQLite each worker starts from a copy of the migrated database, which Django is told to keep."""
    database = connections["default"]
    if database.vendor != "sqlite":
        return django_db_keepdb
    Path(database.settings_dict["TEST"]["NAME"]).write_bytes(migrated_database())
    return True


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    """After each test with real transactions, Django would store its permissions again. Goldsmith reads none."""
    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
    post_migrate.disconnect(create_contenttypes)
    if (database := connections["default"]).vendor == "postgresql":
        type(database.ops).sql_flush = _delete_every_row


def _delete_every_row(operations, style, tables, **options):
    """TRUNCATE makes new files for every table and index, however few rows a test has left."""
    return [f"DELETE FROM {operations.quote_name(table)}" for table in tables]


@pytest.fixture(scope="session")
def shared_data():
    def find(name):
        if not (SHARED_DATA / name).exists():
            missing(f"the public data file {name} (set GOLDSMITH_TEST_DATA)")
        return SHARED_DATA / name

    return find


@pytest.fixture
def goldsmith(tmp_path):
    return QuickInstallation(tmp_path / "home")


@pytest.fixture(scope="session")
def chromium_options():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    return {"executable_path": path or missing("Chromium"), "args": ["--disable-quic", "--disable-gpu"]}


def _own(server):
    try:
        with server() as running:
            yield running
    except servers.Missing as absent:
        missing(absent)


@pytest.fixture(scope="session")
def postgres():
    """`postgres.new_database()` gives the URL of an empty database."""
    yield from _own(servers.postgres_server)


@pytest.fixture
def redis():
    yield from _own(servers.redis_server)


@pytest.fixture(scope="session")
def _shared_browser(chromium_options):
    # The headless shell is Chromium without its windows and settings, and opens a page much sooner.
    path = shutil.which("chromium-headless-shell") or chromium_options["executable_path"]
    options = chromium_options | {"executable_path": path}
    with sync_playwright() as playwright:
        browser, loop = playwright.chromium.launch(**options), asyncio.get_running_loop()
        asyncio._set_running_loop(None)
        yield browser, loop
        asyncio._set_running_loop(loop)


@pytest.fixture
def browser(_shared_browser):
    """One Chromium serves all tests, and each test's profiles end with it.

    Django keeps other connections while an event loop runs, so Playwright's is put aside between tests.
    """
    browser, loop = _shared_browser
    asyncio._set_running_loop(loop)
    try:
        yield browser
        for context in browser.contexts:
            context.close()
    finally:
        connections.close_all()
        asyncio._set_running_loop(None)


@pytest.fixture
def open_page(browser):
    """Opens a page in a browser profile of its own. A script error or a breach of our policy fails the test."""
    errors = []

    def open_page(**options):
        page = browser.new_context(**options).new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda said: "Content Security Policy" in said.text and errors.append(said.text))
        return page

    yield open_page
    assert not errors


@pytest.fixture
def page_of(live_server, open_page):
    """Opens a page of the live server, signed in as a member."""

    def page_of(member, **options):
        client = Client()
        client.force_login(member.person)
        page = open_page(base_url=live_server.url, **options)
        cookies = [
            {"name": name, "value": each.value, "url": live_server.url}
            for name, each in client.cookies.items()
        ]
        page.context.add_cookies(cookies)
        return page

    return page_of
