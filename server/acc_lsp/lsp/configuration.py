"""Registers handlers."""

from acc_lsp.lsp.server import Server


def register(server: Server) -> None:
    del server


def initialize(server: Server, params: object) -> None:
    del server, params
