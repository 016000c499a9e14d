"""Serving the dashboard on loopback."""

import secrets
import socket

import uvicorn

from eidos.core.errors import BadInput
from eidos.serve.dashboard.app import build_app
from eidos.serve.dashboard.view import Look

HOST = "127.0.0.1"
USUAL_PORT = 8437


class Dashboard:
    """The dashboard's server.

    It listens from the moment it is made, so `address` can be printed before `run` is called.
    """

    def __init__(self, look: Look, port: int | None = None) -> None:
        self._socket, token = _listen(port), secrets.token_urlsafe(24)
        self.address = f"http://{HOST}:{self._socket.getsockname()[1]}/{token}/"
        config = uvicorn.Config(
            build_app(look, token),
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until the process is interrupted."""
        with self._socket:
            self._server.run([self._socket])


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = (error.strerror or "").partition(" (")[0]
        raise BadInput(f"cannot listen on port {port}: {cause}", "Leave out --port to take a free one.") from error
