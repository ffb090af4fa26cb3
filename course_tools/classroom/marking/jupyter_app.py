"""The marking screen as routes on Jupyter's server, in the way that Formgrader is.

Jupyter checks the token and the host. No kernel, file or terminal is served.
"""

import asyncio
import secrets
from collections.abc import Callable
from typing import Any

from jupyter_server.auth.decorator import allow_unauthenticated
from jupyter_server.auth.identity import IdentityProvider
from jupyter_server.base.handlers import APIHandler, JupyterHandler
from jupyter_server.serverapp import ServerApp
from sqlalchemy.exc import DatabaseError
from tornado import web
from traitlets.config import Config

from course_tools.classroom.folder.gradebook import GRADEBOOK
from course_tools.classroom.marking import edits, pages
from course_tools.classroom.marking.desk import Desk
from course_tools.errors import CourseError


class _TokenOnly(IdentityProvider):
    """A browser would send a cookie to every port of this machine, and so to other users."""

    def get_user_cookie(self, handler: web.RequestHandler) -> None:
        return None

    def set_login_cookie(self, handler: web.RequestHandler, user: object) -> None:
        pass

    def get_handlers(self) -> list[Any]:
        return []


class MarkingApp(ServerApp):
    default_services = ()  # type: ignore[assignment]

    def load_config_file(self, *args: Any, **options: Any) -> None:
        """The teacher's own settings may turn the token off, or listen on every address."""

    def init_signal(self) -> None:
        """Ctrl-C ends the command, with no question asked."""


class _Screen(JupyterHandler):
    @allow_unauthenticated
    def get(self) -> None:
        if self.current_user:
            self.finish(pages.screen(self.settings["desk"]))
        else:
            self.set_status(403)
            self.finish("Open the whole address that `course mark` printed, with its token.")


class _Data(APIHandler):
    @web.authenticated
    async def get(self, what: str) -> None:
        desk = self.settings["desk"]
        if what == "marks":
            await self._reply(desk.state)
        elif what == "names":
            await self._reply(desk.names)
        else:
            await self._reply(lambda: {"html": pages.answer(desk, what)})

    @web.authenticated
    async def post(self, what: str) -> None:
        desk = self.settings["desk"]
        steps = (self.get_json_body() or {})["edits"]
        await self._reply(lambda: {"refusals": edits.save(desk, steps)} | desk.state())

    async def _reply(self, work: Callable[[], dict[str, Any]]) -> None:
        """In a thread, so that answers can still be read while a mark waits for the gradebook."""
        try:
            reply = await asyncio.to_thread(work)
        except CourseError as error:
            reply = {"error": str(error)}
        except DatabaseError as error:
            reply = {"error": f"{GRADEBOOK} cannot be used: {error.orig}."}
        await self.finish(reply)


def listening(desk: Desk, port: int | None, private_folder: str) -> MarkingApp:
    """It answers once its loop is started. Jupyter may write the token in `private_folder`."""
    config = Config()
    config.IdentityProvider.token = secrets.token_hex(24)
    app = MarkingApp(
        config=config,
        identity_provider_class=_TokenOnly,
        ip="127.0.0.1",
        port=port or 0,
        port_retries=0,
        runtime_dir=private_folder,
        allow_unauthenticated_access=False,
        cookie_secret=secrets.token_bytes(32),
        default_url="/mark",
        log_level="ERROR",
        tornado_settings={
            "desk": desk,
            "headers": {"Referrer-Policy": "no-referrer", "Cache-Control": "no-store"},
        },
    )
    app.initialize([], find_extensions=False)
    app.web_app.add_handlers(".*", [("/mark", _Screen), (r"/mark/(\w+)", _Data)])
    return app
