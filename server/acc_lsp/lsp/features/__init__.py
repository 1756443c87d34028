"""Registers handlers."""

from acc_lsp.lsp.server import Server


def register(server: Server) -> None:
    del server
