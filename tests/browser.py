"""Headless Chromium, kept off the network, for tests and benchmarks of the report."""

import json
import os
import shutil

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

_FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--window-size=1400,1000"),
)


def is_installed():
    return bool(shutil.which("chromium") and shutil.which("chromedriver"))


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for flag in (*_FLAGS, *["--no-sandbox"] * is_root):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        service = webdriver.ChromeService(shutil.which("chromedriver"))
        self.driver = webdriver.Chrome(options, service)

    def open(self, path, view=""):
        self.driver.get("about:blank")
        self.requests()
        self.driver.get(path.resolve().as_uri() + (view and f"#{view}"))
        self.settle()

    def settle(self):
        """Wait until the page shows the view in its address."""
        is_shown = "return document.body.dataset.shown === location.hash"
        WebDriverWait(self.driver, 20, 0.02).until(lambda driver: driver.execute_script(is_shown))

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.driver.execute_script(script, selector)

    def click(self, selector, text=None):
        self.all(selector)[0 if text is None else self.texts(selector).index(text)].click()
        self.settle()

    def search(self, text):
        self.all("input[type=search]")[0].send_keys(text)

    def messages(self):
        """Those on the console since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def requests(self):
        """The addresses asked for since the last call."""
        log = self.driver.get_log("performance")
        events = (json.loads(entry["message"])["message"] for entry in log)
        sent = (
            event["params"] for event in events if event["method"] == "Network.requestWillBeSent"
        )
        return [each["request"]["url"] for each in sent]
