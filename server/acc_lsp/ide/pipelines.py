"""Runs passes by name: ours where we have them, and the others with the user's own build."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.checks.pass_safety import run_safely
from acc_lsp.dialect.releases import AUTO
from acc_lsp.passes.base import PassError
from acc_lsp.passes.pipeline import ONLY_PREPARES, Call, steps_of
from acc_lsp.passes.registry import PASSES
from acc_lsp.toolchain.errors import NEEDS_BUILD, ToolError


class PassRun(NamedTuple):
    text: str
    file: str
    """For messages."""
    calls: Sequence[Call]
    tools: Path | None
    llvm: str
    device_type: str
    from_build: bool
    """Also where we have a pass of that name."""


def run_or_refusal(run: PassRun) -> tuple[str, list[str], str | None] | str:
    """For a worker process, which returns the failures that it expects."""
    try:
        return run_passes(run)
    except (PassError, ToolError) as error:
        return str(error)


def run_passes(run: PassRun) -> tuple[str, list[str], str | None]:
    """As `transforming.Transformed`. Raises `PassError` and `ToolError`."""
    if run.tools is None:
        if run.from_build:
            raise ToolError(NEEDS_BUILD)
        steps = steps_of(run.calls)
        return *run_safely(run.text, steps, run.llvm, run.device_type), None
    from acc_lsp.toolchain.catalogue import flags_of
    from acc_lsp.toolchain.driver import driver_for
    from acc_lsp.toolchain.transforming import transformed

    document = Document(run.text, run.llvm)
    driver = driver_for(run.tools, document.script, run.text, run.file)
    # Neighbours run together, because a pass may use an analysis that an earlier one made.
    by_owner = groupby(run.calls, key=lambda call: call.name in PASSES and not run.from_build)
    groups = [(is_ours, list(calls)) for is_ours, calls in by_owner]
    text, notes, plain_because = run.text, list[str](), None
    for is_ours, calls in groups:
        if is_ours:
            release = driver.release() if run.llvm == AUTO else run.llvm
            text, said = run_safely(text, steps_of(calls), release, run.device_type)
        elif len(groups) == 1 or any(call.name != ONLY_PREPARES for call in calls):
            document = document if text is run.text else Document(text)
            text, said, why = transformed(document, driver, flags_of(calls, driver))
            plain_because = plain_because or why
        else:
            continue
        notes += said
    return text, notes, plain_because
