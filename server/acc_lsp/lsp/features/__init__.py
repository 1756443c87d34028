"""The handlers of editor features. Each turns a query of the `ide` layer into JSON."""

from acc_lsp.lsp.server import Server


def refresh(server: Server) -> None:
    """For when a setting has changed: lenses and hints show the device type's levels."""
    if server.supports("workspace.code_lens.refresh_support"):
        server.workspace_code_lens_refresh(None)
    if server.supports("workspace.inlay_hint.refresh_support"):
        server.workspace_inlay_hint_refresh(None)
