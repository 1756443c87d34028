"""Builds the server and runs it."""

import gc
import logging
import os
from typing import NoReturn

from lsprotocol import types

from acc_lsp.dialect import xdsl_bridge
from acc_lsp.lsp import actions, commands, configuration, diagnostics, features, sync
from acc_lsp.lsp.server import Server
from acc_lsp.lsp.transport import run_on_stdio


def create_server() -> Server:
    server = Server()
    for adapter in (sync, commands, actions, features):
        adapter.register(server)

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        configuration.initialize(server, params)
        diagnostics.offer_pull(server)

    return server


def serve() -> NoReturn:
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    server = create_server()
    gc.freeze()
    status = run_on_stdio(server, xdsl_bridge.load)
    # A normal exit would free every tree first, and then trip over the thread that reads input.
    os._exit(status)
