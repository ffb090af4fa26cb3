"""A site on a local server, and a browser that can reach nothing else."""

from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

from harness.browser import PATIENCE

DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 360, "height": 740}


class _Files(SimpleHTTPRequestHandler):
    def __init__(self, *args, intercept, **options):
        self.intercept = intercept
        super().__init__(*args, **options)

    def do_GET(self):
        if not (self.intercept and self.intercept(self)):
            super().do_GET()

    def answer(self, body, kind, status=200, cache="no-store"):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Cache-Control", cache)
        self.end_headers()
        self.wfile.write(body)
        return True

    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")  # as a CDN does
        super().end_headers()

    def log_message(self, *args):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *args):
        pass  # a page that moves on drops its connections


@contextmanager
def _listening(handler):
    with _Server(("127.0.0.1", 0), handler) as server:
        # It looks this often, in seconds, whether it should stop.
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def served(folder, intercept=None):
    """`intercept(request)` sees each request first, and returns True if it has dealt with it."""
    return _listening(partial(_Files, directory=folder, intercept=intercept))


@dataclass
class Trouble:
    outside: list = field(default_factory=list)
    failed: list = field(default_factory=list)
    scripts: list = field(default_factory=list)


@contextmanager
def fenced_page(browser, address, viewport=DESKTOP, also=(), **options):
    """Yields a page and its Trouble. Only `address`, those in `also` and the disk can be reached.

    Any other request goes to a proxy that notes it and refuses it. Unlike Playwright's routes, a
    proxy also holds back what workers and service workers ask for.
    """
    trouble = Trouble()

    class Refuse(BaseHTTPRequestHandler):
        def refuse(self):
            # Chromium asks this host about any page with an input, unprompted by the page.
            if not self.path.startswith("content-autofill."):
                trouble.outside.append(self.path)
            self.send_error(403)

        do_CONNECT = do_GET = do_HEAD = do_POST = refuse
        log_message = _Files.log_message

    def failed(request):
        if request.failure != "net::ERR_ABORTED":  # a picture that the slider has moved past
            trouble.failed.append(request.url)

    with _listening(Refuse) as proxy:
        hosts = ",".join(urlsplit(allowed).netloc for allowed in (address, *also))
        fence = {"server": proxy, "bypass": f"<-loopback>,{hosts}"}
        with browser.new_context(proxy=fence, viewport=viewport, **options) as context:
            context.set_default_timeout(PATIENCE)
            context.on("requestfailed", failed)
            context.on("response", lambda r: r.status >= 400 and trouble.failed.append(r.url))
            context.on("weberror", lambda error: trouble.scripts.append(str(error.error)))
            yield context.new_page(), trouble
