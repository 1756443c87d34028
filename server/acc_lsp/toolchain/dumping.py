"""Has the user's build dump the IR after each pass: of a pipeline, or of a crash reproducer."""

import re
from collections.abc import Sequence
from typing import Final

from acc_lsp.toolchain.batch import Batch
from acc_lsp.toolchain.driver import Driver
from acc_lsp.toolchain.runner import Ending
from acc_lsp.toolchain.verifier import WITHOUT_OPS_IN_NOTES

RUN_REPRODUCER: Final = "--run-reproducer"
_DUMPING: Final = ("--mlir-print-ir-after-all", "--mlir-disable-threading")
_INPUT_HEADER: Final = "// -----// IR Dump Before Input (the pipeline) //----- //\n"
_HEADER: Final = re.compile(r"^// -----// IR Dump ", re.MULTILINE)


def dump_of(driver: Driver, texts: Sequence[str], flags: Sequence[str]) -> tuple[str, str | None]:
    """The dump, and what cut it short. Each text's begins with the input as the program prints it.

    A crash is what the user may be looking for, so the dump up to there is kept. Raises
    `ToolError` if there is nothing to show.
    """
    dumps: list[str] = []
    for text in texts:
        may_fail, text = "expected-error" in text, Batch([text]).text
        before = driver.run((), text, [WITHOUT_OPS_IN_NOTES])
        if before.status and may_fail:
            continue
        if before.status:
            raise driver.error(before, ())
        finished = driver.attempt([*flags, *_DUMPING, WITHOUT_OPS_IN_NOTES], text)
        said = finished.stderr.decode(errors="replace")
        is_cut_short = finished.ending is not Ending.EXITED
        is_refused = (
            finished.ending is Ending.EXITED and finished.status and not _HEADER.search(said)
        )
        if is_refused or finished.ending is Ending.FLOODED:
            raise driver.error(finished, [*flags, *_DUMPING])
        dumps += _INPUT_HEADER, before.stdout.decode(errors="replace"), said
        if is_cut_short:
            return "".join(dumps), str(driver.error(finished, [*flags, *_DUMPING]))
    return "".join(dumps), None
