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
_FIRST_MESSAGES: Final = tuple(
    f"textDocument/{name}" for name in ("didOpen", "didChange", "hover", "definition")
)
_USUAL_DIALECTS: Final = ("builtin", "func", "arith", "acc", "fir", "hlfir", "llvm", "dlti")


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


def _warm_ups(server: "Server") -> Iterator[Callable[[], object]]:
    """What would otherwise come between opening a large file and its first answers."""
    from acc_lsp.checks.pool import START_METHOD
    from acc_lsp.dialect.registry import dialect_of

    for method in _FIRST_MESSAGES:  # cattrs writes the code that reads each on its first use.
        kind = server.protocol.get_message_type(method)
        yield partial(server.protocol.converter.get_structure_hook, kind)
    yield from (partial(dialect_of, name) for name in _USUAL_DIALECTS)
    yield partial(import_module, "acc_lsp.checks.sharing")
    yield partial(import_module, "multiprocessing.connection")
    if START_METHOD == "fork":
        yield partial(import_module, "multiprocessing.popen_fork")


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
                for warm_up in _warm_ups(self._server):
                    self._server.loop.when_idle(warm_up)

        self._server.loop.when_idle(load)

    def _load_next(self) -> bool:
        register = next(self._remaining, None)
        try:
            if register:
                register()
        except Exception:
            logger.exception("a feature could not be loaded")
        return register is not None
