"""Debian's Firefox and WebKitGTK, under Selenium. Playwright needs its own builds of both."""

import json
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.remote.command import Command
from selenium.webdriver.support.wait import WebDriverWait

from harness.browser import PATIENCE
from harness.serving import DESKTOP, served

PROGRAMS = {"firefox": ["firefox-esr"], "webkit": ["WebKitWebDriver", "Xvfb"]}
SECONDS = PATIENCE / 1000


class _Marionette:
    """Carries Selenium's commands to Firefox, in place of geckodriver, which Debian lacks."""

    NAMES = {
        Command.NEW_SESSION: "WebDriver:NewSession",
        Command.SET_TIMEOUTS: "WebDriver:SetTimeouts",
        Command.SET_WINDOW_RECT: "WebDriver:SetWindowRect",
        Command.GET: "WebDriver:Navigate",
        Command.W3C_EXECUTE_SCRIPT: "WebDriver:ExecuteScript",
        Command.W3C_ACTIONS: "WebDriver:PerformActions",
        Command.SCREENSHOT: "WebDriver:TakeScreenshot",
        Command.QUIT: "Marionette:Quit",
    }

    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=2 * SECONDS)
        self.stream = self.socket.makefile("rb")
        self.receive()  # a greeting

    def receive(self):
        length = b""
        while (character := self.stream.read(1)).isdigit():
            length += character
        if not length:
            raise ConnectionError("Firefox has gone")
        return json.loads(self.stream.read(int(length)))

    def execute(self, command, parameters):
        parameters.pop("sessionId", None)
        if command == Command.SCREENSHOT:
            parameters["full"] = False
        message = json.dumps([0, 0, self.NAMES[command], parameters]).encode()
        self.socket.sendall(b"%d:%b" % (len(message), message))
        _, _, error, result = self.receive()
        if error:
            return {"status": 500, "value": json.dumps({"value": error})}
        return result if "value" in result else {"value": result}

    def close(self):
        self.stream.close()
        self.socket.close()


@contextmanager
def _running(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def _firefox(home, environment, proxy):
    preferences = {
        "marionette.port": 0,  # any free one, which it writes in the profile
        "network.proxy.type": 1,
        "network.proxy.http": proxy.hostname,
        "network.proxy.http_port": proxy.port,
        "network.proxy.ssl": proxy.hostname,
        "network.proxy.ssl_port": proxy.port,
        # Or Firefox's own requests, once refused, would go round the proxy.
        "network.proxy.allow_bypass": False,
        "network.proxy.failover_direct": False,
        "network.dns.disabled": True,
        "layout.frame_rate": 10,  # drawing is slow with no GPU
    }
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items()]
    (home / "user.js").write_text("".join(lines))
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", home]
    with _running(command, env=environment, stdout=subprocess.DEVNULL):
        port = WebDriverWait(home / "MarionetteActivePort", SECONDS, 0.1, [FileNotFoundError])
        connection = _Marionette(int(port.until(Path.read_text)))
        with webdriver.Remote(connection, options=webdriver.FirefoxOptions()) as driver:
            yield driver


@contextmanager
def _webkit(home, environment, proxy):
    options = webdriver.WebKitGTKOptions()
    fence = {"httpProxy": proxy.netloc, "sslProxy": proxy.netloc, "noProxy": ["127.0.0.1"]}
    options.set_capability("proxy", {"proxyType": "manual", **fence})
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"]
    with _running(screen, stdout=subprocess.PIPE, text=True) as xvfb:
        display = f":{xvfb.stdout.readline().strip()}"
        environment = environment | {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
        with webdriver.WebKitGTK(options, service) as driver:
            yield driver


@contextmanager
def launched(name):
    """With a new profile, and a proxy that refuses whatever is not on this machine."""

    def refuse(request):
        return request.answer(b"", "text/plain", 403)

    start = {"firefox": _firefox, "webkit": _webkit}[name]
    with TemporaryDirectory(ignore_cleanup_errors=True) as home, served(home, refuse) as proxy:
        environment = {"PATH": os.environ["PATH"], "HOME": home, "LANG": "C.UTF-8"}
        with start(Path(home), environment, urlsplit(proxy)) as driver:
            driver.set_script_timeout(SECONDS)
            driver.set_window_size(**DESKTOP)
            yield driver


class Tab:
    """Waits for what it is asked about, and works it with the mouse and the keyboard."""

    def __init__(self, driver):
        self.driver = driver
        self.run = driver.execute_script

    def wait(self, expression, *arguments):
        """Returns its first true value."""
        return WebDriverWait(self.driver, SECONDS, 0.2).until(
            lambda _: self.run(f"return {expression}", *arguments), expression
        )

    def find(self, selector, text=""):
        """The first such element that holds the text."""
        return self.wait(
            "[...document.querySelectorAll(arguments[0])]"
            ".find((element) => element.textContent.includes(arguments[1]))",
            selector,
            text,
        )

    def texts(self, selector):
        found = "[...document.querySelectorAll(arguments[0])]"
        return self.run(f"return {found}.map((element) => element.textContent)", selector)

    def point_at(self, element):
        self.run("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", element)
        return ActionChains(self.driver, duration=0).move_to_element(element)

    def click(self, selector, text=""):
        self.point_at(self.find(selector, text)).click().perform()

    def drag(self, element, start, end):
        """Both places are in pixels from the element's centre."""
        actions = self.point_at(element).move_to_element_with_offset(element, *start)
        actions.click_and_hold().move_to_element_with_offset(element, *end).release().perform()

    def type(self, keys, into=None):
        if into:
            self.run("arguments[0].focus()", self.find(into))
        ActionChains(self.driver).send_keys(keys).perform()

    def paste(self):
        """What the clipboard holds, as a paste into a new box shows it."""
        box = self.run("return document.body.appendChild(document.createElement('textarea'))")
        self.run("arguments[0].focus()", box)
        keys = ActionChains(self.driver).key_down(Keys.CONTROL).send_keys("v")
        keys.key_up(Keys.CONTROL).perform()
        return self.wait("arguments[0].value", box)
