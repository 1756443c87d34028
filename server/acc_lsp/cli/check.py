"""`acc-lsp check`."""

import argparse
import sys
from pathlib import Path

from acc_lsp.analysis.document import Document
from acc_lsp.checks.diagnostics import Checker
from acc_lsp.project.source import read_source


def check(options: argparse.Namespace) -> int:
    status = 0
    for path in options.paths:
        for found in Checker(Document(read_source(Path(path)).text, options.llvm)).diagnostics():
            line, column = found.range.start
            severity = found.rule.severity.name.lower()
            sys.stdout.write(
                f"{path}:{line + 1}:{column + 1}: {severity}: {found.message} [{found.rule.code}]\n"
            )
            status |= severity == "error"
    return status
