"""Clients of the site: in process, and of a server process."""

import os
import re
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urljoin

import pytest
from bs4 import BeautifulSoup
from helpers import PROGRAM
from starlette.testclient import TestClient

from polysemy.web.app import create_app
from polysemy.web.site import Site


def join_preload_threads():
    for thread in threading.enumerate():
        if thread.name == "polysemy-preload":
            thread.join()


class Page(BeautifulSoup):
    def get_texts(self, selector):
        """Return the text of each element that matches `selector`, with whitespace collapsed."""
        return [" ".join(element.get_text().split()) for element in self.select(selector)]

    def get_link(self, selector):
        return urljoin(self.url, self.select_one(selector)["href"])

    def get_errors(self):
        """Return the message of each field that has an error."""
        names = (element["id"].removesuffix("-error") for element in self.select(".error"))
        return dict(zip(names, self.get_texts(".error"), strict=True))


class SiteClient(TestClient):
    """Follows links and submits forms as a browser without JavaScript does."""

    wait_until_preloaded = staticmethod(join_preload_threads)

    def open_page(self, url, status=200):
        return self._parse_response(self.get(url), status)

    def submit_form(self, page, values=(), files=None, status=200):
        """Submit the last form of `page` with its current values, updated by `values`."""
        form, data = page.select("main form")[-1], {}
        for control in form.select("input:not([type=file]), select, textarea"):
            if control.name == "select":
                value = (control.select_one("[selected]") or control.option)["value"]
            elif control.name == "textarea":
                value = control.get_text().removeprefix("\n")
            elif control["type"] in ("checkbox", "radio") and not control.has_attr("checked"):
                continue
            else:
                value = control["value"]
            data.setdefault(control["name"], []).append(value)
        url, data = urljoin(page.url, form.get("action", "")), data | dict(values)
        if form.get("method") == "post":
            return self._parse_response(self.post(url, data=data, files=files), status)
        return self._parse_response(self.get(url, params=data), status)

    def _parse_response(self, response, status):
        while response.status_code == 202:
            response = self.get(response.url)
        page = Page(response.text, "lxml")
        page.url = str(response.url)
        assert response.status_code == status, page.get_texts("main")
        return page


@pytest.fixture
def create_client(tmp_path_factory):
    """A function `(database) -> SiteClient`. Unless `preload` is true, words are not preloaded."""

    def create(database, preload=False):
        site = Site(Path(database), tmp_path_factory.mktemp("site"))
        if not preload:
            site.start_preload = lambda: None
        return stack.enter_context(SiteClient(create_app(site), base_url="http://127.0.0.1:8737"))

    with ExitStack() as stack:
        yield create
    join_preload_threads()


@pytest.fixture
def client(create_client, tiny_database):
    """A client of the invented wordnet, which must not be modified."""
    return create_client(tiny_database)


@pytest.fixture(scope="session")
def start_server():
    """A context manager `(database, **environment)` that yields the process and its URL."""

    @contextmanager
    def start(database, **environment):
        command = [PROGRAM, "serve", "--no-browser", "--port", "0", "--db", database]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=os.environ | environment
        ) as process:
            try:
                yield process, re.search(r"http://\S+(?=/)", process.stdout.readline())[0]
            finally:
                process.terminate()

    return start
