"""The handlers of editor features. Each turns a query of the `ide` layer into JSON."""

from acc_lsp.lsp.features import hover, lenses, navigation, rename, sources
from acc_lsp.lsp.server import Server


def register(server: Server) -> None:
    for feature in (hover, lenses, navigation, rename, sources):
        feature.register(server)
