"""What each of FileCheck's directives asks for, and the passes that a `RUN` line may name."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Final

from acc_lsp.ide.markdown import code, paragraphs
from acc_lsp.lit.vocabulary import PASSES, Name

if TYPE_CHECKING:
    from acc_lsp.toolchain.catalogue import BuildPass

Build = Mapping[str, "BuildPass"]
"""The passes of the user's build, by name."""

KIND_TEXTS: Final = {
    "": "The pattern occurs somewhere after the last match.",
    "LABEL": "The pattern cuts the output into blocks, which are checked on their own. It should "
    "occur once, and cannot hold a capture.",
    "NEXT": "The pattern occurs on the line after the last match.",
    "SAME": "The pattern occurs on the line of the last match, after it.",
    "NOT": "The pattern does not occur between the matches before and after it.",
    "DAG": "The pattern occurs after the last match, in any order with the `-DAG` lines around it.",
    "EMPTY": "The line after the last match is empty.",
    "COUNT": "The pattern occurs this many times, one after another. It may occur more often.",
}


def choices_for(name: Name, build: Build) -> dict[str, str]:
    """What may stand in a name's place, each with its Markdown."""
    choices = {choice: entry.text for choice, entry in name.choices.items()}
    if name.owner in build:
        return choices | {one.name: code(one.help) for one in build[name.owner].options}
    if not name.owner and PASSES.keys() <= choices.keys():
        choices |= {key: code(one.title) for key, one in build.items() if key not in choices}
    return choices


def about_name(name: Name, build: Build) -> str:
    written = name.word.text
    text = choices_for(name, build).get(written)
    options = PASSES[written].options if written in PASSES else ()
    if written in build:
        options = tuple([option.name for option in build[written].options])
    listed = f"Options: {', '.join(map(code, options))}." if options and not name.owner else ""
    return paragraphs(f"{code(written)}: {text}", listed) if text else ""
