"""A real `eidos serve`, and a real Chromium to look at it."""

import http.client
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

ABSENT = "no Chromium is on PATH (on Debian: apt-get install chromium-headless-shell)"


class Served(NamedTuple):
    address: str  # as it was printed, with the token

    @property
    def host(self):
        return urlsplit(self.address).netloc

    @property
    def token(self):
        return urlsplit(self.address).path.strip("/")

    def url(self, path=""):
        return self.address + path

    def ask(self, path="", body=None, token=None, **headers):
        """The status, text and headers of a GET, or with a body of a POST."""
        connection = http.client.HTTPConnection(self.host, timeout=60)
        try:
            named = {name.replace("_", "-"): value for name, value in headers.items() if value is not None}
            start = f"/{self.token}" if token is None else token and f"/{token}"
            connection.request("GET" if body is None else "POST", f"{start}/{path}", body, named)
            response = connection.getresponse()
            return response.status, response.read().decode(), response.headers
        finally:
            connection.close()

    def change(self, body, **headers):
        return self.ask("change", body, **{"Origin": f"http://{self.host}", **headers})


@contextmanager
def serving(*arguments, **options):
    command = [Path(sys.executable).with_name("eidos"), "serve", "--port", "0", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://"), process.stderr.read()
            yield Served(address)
        finally:
            process.terminate()
        assert "Traceback" not in (errors := process.stderr.read()), errors


def find_chromium():
    """The headless shell comes first, since it starts and loads pages sooner."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium(), args=["--disable-gpu"]) as browser,
    ):
        yield browser
