"""What `check` asks of the user's own LLVM build. Imported only when one is named."""

from pathlib import Path

from acc_lsp.checks.review import Review
from acc_lsp.checks.verdict import ask_build
from acc_lsp.dialect.releases import AUTO
from acc_lsp.toolchain.driver import driver_for
from acc_lsp.toolchain.errors import ToolError


def consult_build(review: Review, tools: Path, path: Path | None) -> str | None:
    """Gives a new review the build's release and verdict. Returns why not, if it cannot."""
    document = review.document
    try:
        driver = driver_for(tools, document.script, document.buffer.text, str(path or "-"))
        if document.release == AUTO:
            document.set_release(driver.release())
        review.verdict = ask_build(driver, document)
    except ToolError as error:
        return str(error)
    return None
