"""Headless Chromium and Firefox, kept off the network, for tests and benchmarks of the report."""

import base64
import json
import os
import shutil
import tempfile
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

PROGRAMS = {"chromium": ("chromium", "chromedriver"), "firefox": ("firefox-esr", "geckodriver")}

_FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
)
# geckodriver itself turns off updates, telemetry and safe browsing.
_PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "browser.region.network.url": "",
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "browser.download.viewableInternally.enabledTypes": "",
}


def is_installed(name="chromium"):
    return all(map(shutil.which, PROGRAMS[name]))


def _chromium(binary, driver, downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in (*_FLAGS, *["--no-sandbox"] * is_root):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    started = webdriver.Chrome(options, webdriver.ChromeService(driver))
    allowed = {"behavior": "allow", "downloadPath": downloads}
    started.execute_cdp_cmd("Browser.setDownloadBehavior", allowed)
    return started


def _firefox(binary, driver, downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("-headless")
    for name, value in (_PREFERENCES | {"browser.download.dir": downloads}).items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


class Browser:
    def __init__(self, name="chromium"):
        self.name, self._folder = name, tempfile.TemporaryDirectory()
        self.downloads = Path(self._folder.name) / "downloads"
        self.downloads.mkdir()
        start = _chromium if name == "chromium" else _firefox
        self.driver = start(*map(shutil.which, PROGRAMS[name]), str(self.downloads))
        self.driver.set_window_size(1400, 1000)
        self.run = self.driver.execute_script

    def quit(self):
        self.driver.quit()
        self._folder.cleanup()

    def open(self, path, view="", width=None):
        """With a width, in a frame, since no window is as narrow as a phone."""
        address = path.resolve().as_uri() + (view and f"#{view.removeprefix('#')}")
        self.driver.get("about:blank")
        if width:
            frame = Path(self._folder.name) / "report.html"
            frame.write_text(f'<iframe src="{address}" width="{width}" height="800"></iframe>')
            self.driver.get(frame.as_uri())
            self.driver.switch_to.frame(0)
        else:
            self.driver.get(address)
        self.run("addEventListener('error', e => document.body.dataset.error = e.message)")
        self.settle()

    def wait(self, condition):
        return WebDriverWait(self.driver, 20, 0.02).until(lambda _: condition())

    def settle(self):
        """Wait until the page shows the view in its address."""
        state = (
            "const {shown, error} = document.body.dataset; return error ?? shown === location.hash"
        )
        found = self.wait(lambda: self.run(state))
        assert found is True, found

    @property
    def view(self):
        return self.run("return location.hash")

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.run(script, selector)

    def one(self, selector, text=None):
        script = """return [...document.querySelectorAll(arguments[0])]
            .find(e => arguments[1] === null || e.textContent === arguments[1])"""
        found = self.run(script, selector, text)
        assert found, (selector, text, self.texts(selector))
        return found

    def click(self, selector, text=None):
        element = self.one(selector, text)
        if element.tag_name == "g":  # which geckodriver cannot click by itself
            self.run("arguments[0].scrollIntoView({block: 'center'})", element)
            webdriver.ActionChains(self.driver, 0).click(element).perform()
        else:
            element.click()
        self.settle()

    def press(self, *keys):
        """On whatever has the focus, which is then returned."""
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()
        self.settle()
        return self.driver.switch_to.active_element

    def type(self, text, box=0):
        """In place of what a search box holds."""
        element = self.all("input[type=search]")[box]
        self.run("arguments[0].value = ''", element)
        element.send_keys(text.replace("\n", webdriver.Keys.ENTER))
        self.settle()

    def back(self):
        self.driver.back()
        self.settle()

    def saved(self, label, within="main"):
        """Press a button that saves a file, and return its name and content."""

        def finished():
            files = list(self.downloads.iterdir())
            is_whole = len(files) == 1 and files[0].suffix in (
                ".csv",
                ".xlsx",
                ".svg",
                ".png",
                ".nwk",
            )
            return is_whole and files[0].stat().st_size and files[0]

        self.click(f"{within} .saving button", label)
        path = self.wait(finished)
        content = path.read_bytes()
        path.unlink()
        return path.name, content

    def printed(self):
        """The page as a PDF."""
        return base64.b64decode(self.driver.print_page())

    def messages(self):
        """Those on the console since the last call. Only Chromium tells."""
        log = self.driver.get_log("browser") if self.name == "chromium" else []
        return [entry["message"] for entry in log]

    def requests(self):
        """The addresses asked for since the last call. Only Chromium tells."""
        log = self.driver.get_log("performance") if self.name == "chromium" else []
        events = (json.loads(entry["message"])["message"] for entry in log)
        sent = (x["params"] for x in events if x["method"] == "Network.requestWillBeSent")
        return [each["request"]["url"] for each in sent]
