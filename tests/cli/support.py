"""Runs the real command, and reviews texts in this process."""

import json
import subprocess
from textwrap import dedent

from acc_lsp.analysis.document import Document
from acc_lsp.checks.review import Review
from acc_lsp.checks.selection import Selection
from tests.support.corpus import CASES, ROOT
from tests.support.lsp import COMMAND, ENVIRONMENT

PLAIN = {key: value for key, value in ENVIRONMENT.items() if "COLOR" not in key} | {"TERM": "xterm"}

CLEAN = "acc.init\n"
ERROR = "acc.init if(%ready)\n"
UNDECLARED = "use of undeclared SSA value name"
WARNING = (CASES / "warning" / "loop-collapse0.mlir").read_text()
TYPO = "acc.paralel {\n  acc.yield\n}\n"
MENDED = TYPO.replace("paralel", "parallel")


def acc_lsp(*arguments, cwd, stdin=b"", env=None):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd,
        input=stdin if isinstance(stdin, bytes) else stdin.encode(),
        capture_output=True,
        env=PLAIN | (env or {}),
        timeout=120,
        check=False,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr
    return done


def findings(*arguments, cwd):
    """(path, code) of each."""
    report = json.loads(acc_lsp("check", "--format=json", *arguments, cwd=cwd).stdout)
    return [(one["path"], one["code"]) for one in report]


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def review(text, release="auto", *, verify=False):
    return Review(Document(dedent(text).lstrip("\n"), release), Selection(), verify=verify)


def shown(text, **options):
    """(line from 1, code) of each."""
    found = review(text, **options).diagnostics()
    return [(one.range.start.line + 1, one.rule.code) for one in found]


def schema(name):
    return json.loads((ROOT / "schemas" / name).read_text())
