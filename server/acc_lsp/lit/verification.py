"""What a test's `RUN` lines do with its `expected-*` comments."""

import re
from functools import lru_cache
from typing import Final

from acc_lsp.lit.commands import Command
from acc_lsp.lit.script import Script, is_foreign_substitution

VERIFY: Final = "verify-diagnostics"
ALL: Final = "all"
ONLY_EXPECTED: Final = "only-expected"

_READERS: Final = frozenset({"mlir-opt", "fir-opt", "cir-opt"})
_BYSTANDERS: Final = frozenset(
    {"FileCheck", "acc-lsp", "cat", "count", "diff", "grep", "mkdir", "rm", "split-file"}
)
_HARMLESS: Final = re.compile(
    r"""o | mlir-.* | verify-.* | split-input-file | color | output-split-marker
    | allow-unregistered-dialect | no-implicit-module | emit-bytecode""",
    re.VERBOSE,
)


@lru_cache(maxsize=32)
def runs_a_pass(script: Script) -> bool:
    """A tool or a substitution that we do not know counts as one."""
    verifying = [command for command in script.commands if command.option(VERIFY)]
    return not all(map(_only_verifies, verifying or script.commands))


def verified_after_a_pass(script: Script) -> Command | None:
    """A command under which a pass's messages decide whether the test passes."""
    verifying = (command for command in script.commands if command.option(VERIFY))
    return next((command for command in verifying if not _only_verifies(command)), None)


@lru_cache(maxsize=32)
def must_expect_all(script: Script) -> bool:
    """Whether a message that no comment expects fails the test."""
    options = filter(None, (command.option(VERIFY) for command in script.commands))
    return any(not value or value.text != ONLY_EXPECTED for _, value in options)


def _only_verifies(command: Command) -> bool:
    return command.program in _BYSTANDERS or (
        command.program in _READERS
        and all(_HARMLESS.fullmatch(name.text) for name, _ in command.options)
        and not any(map(is_foreign_substitution, command.files))
    )
