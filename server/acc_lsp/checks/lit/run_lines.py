"""Whether a test's `RUN` lines do more than parse and verify it."""

import re
from functools import lru_cache
from typing import Final

_VERIFY: Final = "verify-diagnostics"
_SEPARATOR: Final = re.compile(r"&&|[|;]")
_READERS: Final = re.compile(r"(?:.*[/\\])?(?:mlir|fir|cir)-opt(?:-[0-9]+)?(?:\.exe)?")
_BYSTANDERS: Final = frozenset({"FileCheck", "acc-lsp", "cat", "count", "diff", "grep"})
_HARMLESS: Final = re.compile(
    r"""[^-%].* | - | %[stT]\S* | --?(?: o | mlir-.* | verify-.* | split-input-file.* | color
    | output-split-marker.* | allow-unregistered-dialect | no-implicit-module | emit-bytecode )""",
    re.VERBOSE,
)


@lru_cache(maxsize=64)
def runs_a_pass(run_lines: tuple[str, ...]) -> bool:
    """A tool or a substitution that we do not know counts as one."""
    script = ";".join(run_lines).replace("\\;", " ")
    commands = _SEPARATOR.split(script)
    verifying = [command for command in commands if _VERIFY in command]
    return not all(_only_verifies(command.split()) for command in verifying or commands)


def _only_verifies(words: list[str]) -> bool:
    words = [word for word in words if word != "not"]
    if not words or words[0] in _BYSTANDERS:
        return True
    options = (word.strip("'\"") for word in words[1:])
    return bool(_READERS.fullmatch(words[0])) and all(map(_HARMLESS.fullmatch, options))
