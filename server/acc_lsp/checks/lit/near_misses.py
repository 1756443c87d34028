"""Comments that were meant as directives, told apart from prose that mentions a prefix."""

import re
from functools import lru_cache
from typing import Final, NamedTuple

from acc_lsp.checks.lit.rules import MISSING_COLON, MISSPELT_DIRECTIVE, UNUSED_PREFIX
from acc_lsp.checks.rule import Rule
from acc_lsp.dialect.typos import closest, is_only_match
from acc_lsp.lit.directives import KINDS
from acc_lsp.lit.filecheck import DEFAULT_PREFIX, Prefixes
from acc_lsp.lit.protection import code_of

_KIND: Final = "|".join(KINDS[:-1]) + "|COUNT-[0-9]+"
_COMMENT: Final = re.compile(r"[/#][/#\s]*+([A-Za-z][\w-]*+)(?:\{LITERAL\})?")
_SUFFIXED: Final = re.compile(rf"(.+?)(-(?:{_KIND}))?")
_DETACHED_KIND: Final = re.compile(rf"[ \t-]++({_KIND}):")
_WRONG_COLON: Final = re.compile(r"[ \t]++:|[ \t]*+;")
_IR: Final = re.compile(
    r"""\s*+(?: [%@^\#!{}\[<)] | -> | \([%\[{] | "\w+\. | (?:return|module)\s*$
    | (?!e\.g|i\.e)[a-z_]\w*+(?: \.\w | [(<]\S | \{\{ | \s[%@{=] | \s\([%\[{] ) )""",
    re.VERBOSE,
)
_PROSE_OR_OFF: Final = re.compile(
    r"TODO|FIXME|DISABLE|XFAIL|^(?:NOTE|NB|BUG|XXX|HACK|COM|RUN|REQUIRES|UNSUPPORTED)(?:-|$)"
    r"|^(?:DO|DOES|MUST|SHOULD|WILL|WHY)-NOT$|^(?:NON|NOT)-(?:EMPTY|SAME)$"
)
_ENGLISH_SUFFIXES: Final = ("-NOT", "-NEXT", "-SAME", "-EMPTY")
_WORDS: Final = re.compile(r"""(?:\s*+[("']?(?:[^\W_]++['/-]?|`[^`]*+`)++[)"'.,;:!?]*+(?!\S))++""")
_SENTENCE_END: Final = re.compile(r"\s[a-z]++ [a-z]++\.$")


class NearMiss(NamedTuple):
    rule: Rule
    start: int
    end: int
    prefix: str
    """The one that it seems to have."""
    meant: str | None
    """What should stand in those columns, if that is known."""


@lru_cache(maxsize=1 << 12)
def near_miss(line: str, prefixes: Prefixes) -> NearMiss | None:
    """For a line that holds no directive."""
    found = _COMMENT.match(line, 0 if line.startswith("# ") else len(code_of(line)))
    if not found:
        return None
    word, (start, end), rest = found[1], found.span(1), line[found.end() :].rstrip()
    prefix, suffix = _split(word)
    if word == "RUN" and not rest.startswith(":") and re.match(r"[\s:;]*\S+-opt\b.*%s", rest):
        return _without_colon(found, rest, "")
    bare = word.rstrip("-")
    if bare in prefixes.checks and (kind := _DETACHED_KIND.match(line, start + len(bare))):
        return NearMiss(MISSPELT_DIRECTIVE, start, kind.end(1), bare, f"{bare}-{kind[1]}")
    if prefix in prefixes.checks:
        is_meant = _WRONG_COLON.match(rest) or _IR.match(rest) or (suffix, rest) == ("-EMPTY", "")
        if _SENTENCE_END.search(rest) and not _WRONG_COLON.match(rest):
            return None
        return _without_colon(found, rest, prefix) if is_meant and rest[:1] != ":" else None
    if not rest.startswith(":") or _PROSE_OR_OFF.search(word):
        return None
    is_ir = bool(_IR.match(rest, 1))
    if meant := _meant(word, prefixes.checks, is_sure=is_ir or bool(suffix)):
        return NearMiss(MISSPELT_DIRECTIVE, start, end, _split(meant)[0], meant)
    has_captures = "[[" in rest or "{{" in rest
    is_like_check = prefix.startswith(DEFAULT_PREFIX)
    if suffix in _ENGLISH_SUFFIXES and not is_like_check and _is_prose(suffix, rest[1:]):
        return None
    is_directive = suffix or (is_ir and (has_captures or is_like_check))
    if (is_directive or prefix == DEFAULT_PREFIX) and word.upper() == word:
        return NearMiss(UNUSED_PREFIX, start, start + len(prefix), prefix, None)
    return None


def _is_prose(suffix: str, text: str) -> bool:
    """As after `NEVER-EMPTY:` or `UP-NEXT:`. Only an `-EMPTY` directive has no pattern."""
    if suffix == "-EMPTY" or not text:
        return (suffix == "-EMPTY") == bool(text)
    return bool(_SENTENCE_END.search(text) or (_WORDS.fullmatch(text) and not _IR.match(text)))


def _split(word: str) -> tuple[str, str]:
    """`CHECK` and `-NEXT`."""
    found = _SUFFIXED.fullmatch(word)
    return (found[1], found[2] or "") if found else (word, "")


def _without_colon(found: re.Match[str], rest: str, prefix: str) -> NearMiss:
    wrong = _WRONG_COLON.match(rest)
    meant = found.string[found.start(1) : found.end()] + ":"
    end = found.end() + (wrong.end() if wrong else 0)
    return NearMiss(MISSING_COLON, found.start(1), end, prefix, meant)


def _meant(word: str, prefixes: tuple[str, ...], *, is_sure: bool) -> str | None:
    """`is_sure`: more than its spelling says that the word is meant as a directive."""
    folded = word.upper().replace("_", "-")
    head, suffix = _split(folded)
    by_folded = {prefix.upper().replace("_", "-"): prefix for prefix in prefixes}
    if head in by_folded:
        return by_folded[head] + suffix if is_sure or suffix else None
    for known in sorted(by_folded, key=len, reverse=True):
        tail = folded.removeprefix(known).lstrip("-")
        if count := tail != folded and re.fullmatch(r"COUNT([0-9]+)", tail):
            return f"{by_folded[known]}-COUNT-{count[1]}"
        kinds = [kind for kind in KINDS[:-1] if tail != folded and is_only_match(tail, kind, KINDS)]
        if kinds:
            return f"{by_folded[known]}-{kinds[0]}"
    # `CHECK-2` beside `CHECK-3` is another prefix, and no slip.
    like = closest(head, by_folded) if is_sure and not head[-1].isdigit() else None
    return by_folded[like] + suffix if like and is_only_match(head, like, by_folded) else None
