"""What `check` and `opt` ask of the user's own LLVM build. Imported only when one is named."""

from pathlib import Path

from acc_lsp.checks.review import Review
from acc_lsp.checks.verdict import ask_build
from acc_lsp.dialect.releases import AUTO
from acc_lsp.lit.script import script_of
from acc_lsp.project.source import SourceError, read_source
from acc_lsp.text.buffer import split_lines
from acc_lsp.toolchain.driver import driver_for
from acc_lsp.toolchain.errors import ToolError


def consult_build(review: Review, tools: Path, path: Path | None) -> str | None:
    """Gives a new review the build's release and verdict. Returns what went wrong, if anything."""
    document = review.document
    try:
        driver = driver_for(tools, document.script, document.buffer.text, str(path or "-"))
        if document.release == AUTO:
            document.set_release(driver.release())
        review.verdict = verdict = ask_build(driver, document)
    except ToolError as error:
        return str(error)
    return verdict.crash


def pass_list(tools: Path, path: Path | None) -> str:
    """Those of the program for a file, or else of `mlir-opt`. Raises `ToolError`."""
    from acc_lsp.toolchain.catalogue import catalogue

    try:
        text = read_source(path, tools).text if path else ""
    except SourceError as error:
        raise ToolError(f"{path}: {error}") from None
    driver = driver_for(tools, script_of(split_lines(text)), text, str(path))
    lines = [f"passes of {driver.program.path}:"]
    for name, title, options in catalogue(driver).values():
        lines.append(f"  --{name:27} {title}")
        for option in options:
            lines.append(f"      {option.name:25} {option.help}")
            lines += [f"{'':32}{'|'.join(option.choices)}"] * bool(option.choices)
    return "".join([f"{line}\n" for line in lines])
