"""What the commands' parsers share."""

import argparse
from functools import partial

from acc_lsp.dialect.releases import ALL, AUTO


def new_parser(command: str, description: str, epilog: str) -> argparse.ArgumentParser:
    # Asking the terminal for its width would import shutil and three compression libraries.
    layout = partial(argparse.RawDescriptionHelpFormatter, width=100, max_help_position=32)
    return argparse.ArgumentParser(
        f"acc-lsp {command}".rstrip(),
        description=description,
        epilog=epilog,
        formatter_class=layout,
    )


def add_release(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument("--llvm", choices=(AUTO, *ALL), help=f"{meaning} (default: auto)")


def add_tools(parser: argparse.ArgumentParser, purpose: str) -> None:
    text = f"a folder of LLVM's programs, {purpose} (default: $ACC_LSP_TOOLS)"
    parser.add_argument("--tools", metavar="DIR", help=text)


def add_exclusions(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--exclude", metavar="PATTERN", action="append", help="pass over these files in folders")
    add("--force-exclude", action="store_true", help="also pass over excluded files that are named")


def positive(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"expected a number from 1 up, but got {text!r}")
    return int(text)


def split_at_dashes(arguments: list[str]) -> tuple[list[str], list[str]]:
    """What comes before `--`, and the paths after it."""
    stop = arguments.index("--") if "--" in arguments else len(arguments)
    return arguments[:stop], arguments[stop + 1 :]


def parse_with_paths(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    """For a parser with `paths`. argparse forgets `--` when options and paths may be mixed."""
    mixed, paths = split_at_dashes(arguments)
    options = parser.parse_intermixed_args(mixed)
    options.paths += paths
    return options
