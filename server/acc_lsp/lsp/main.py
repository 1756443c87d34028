"""Builds the server and runs it."""

import gc
import logging
import os
from typing import NoReturn

from acc_lsp.lsp.server import Server
from acc_lsp.lsp.transport import run_on_stdio


def create_server() -> Server:
    return Server()


def serve(client_process_id: int | None = None) -> NoReturn:
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    server = create_server()
    gc.freeze()
    status = run_on_stdio(server, client_process_id)
    # A normal exit would free every tree first, and then trip over the thread that reads input.
    os._exit(status)
