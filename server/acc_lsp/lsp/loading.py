"""Imports the features once `initialize` is answered, one at a time, in the order of need.

A message waits only until its own handler is there. Idle moments load the rest.
"""

import logging
import pkgutil
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from acc_lsp.lsp.server import Server

logger: Final = logging.getLogger(__name__)

_PACKAGE: Final = "acc_lsp.lsp"
_FIRST_FEATURES: Final = ("hover", "navigation", "structure", "highlighting")
_QUIET_SECONDS: Final = 0.3
"""Before an import that is long enough to be felt while typing."""


def _register(name: str, server: "Server") -> None:
    module = import_module(f"{_PACKAGE}.{name}")
    if hasattr(module, "register"):
        module.register(server)


def _register_documents(server: "Server") -> None:
    from acc_lsp.lsp import configuration, diagnostics, sync

    configuration.initialize(server, server.initialize_params)
    sync.register(server)
    diagnostics.offer_pull(server)


def _other_modules() -> Iterator[str]:
    yield from (f"features.{name}" for name in _FIRST_FEATURES)
    yield from ("lenses", "commands", "actions")
    for found in pkgutil.iter_modules(import_module(f"{_PACKAGE}.features").__path__):
        if found.name not in _FIRST_FEATURES:
            yield f"features.{found.name}"


def _load_xdsl() -> None:
    from acc_lsp.dialect import xdsl_bridge

    xdsl_bridge.load()


class Loader:
    def __init__(self, server: "Server") -> None:
        self._server = server
        self._remaining = self._registrations()

    def _registrations(self) -> Iterator[Callable[[], None]]:
        yield partial(_register_documents, self._server)
        for name in _other_modules():
            yield partial(_register, name, self._server)

    def load_until(self, is_enough: Callable[[], bool]) -> None:
        while not is_enough() and self._load_next():
            pass

    def load_when_idle(self) -> None:
        def load() -> None:
            if self._load_next():
                self.load_when_idle()
            else:
                self._server.loop.when_idle(_load_xdsl, _QUIET_SECONDS)

        self._server.loop.when_idle(load)

    def _load_next(self) -> bool:
        register = next(self._remaining, None)
        try:
            if register:
                register()
        except Exception:
            logger.exception("a feature could not be loaded")
        return register is not None
