"""Attributes that LLVM keeps without a word, though they are nearly one that it would act on."""

from collections import Counter
from collections.abc import Callable, Collection
from typing import Final

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.index import Index
from acc_lsp.checks.loops.verifier import INDEPENDENT, loop_example
from acc_lsp.checks.routines.links import LINK_ATTRIBUTES
from acc_lsp.checks.rule import Findings, Fix, Reads, Rule, Severity, check, checks_for
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import SEGMENT_SIZES, model_of
from acc_lsp.dialect.releases import Feature, has
from acc_lsp.dialect.typos import closest, is_only_match
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.changes import rewriting
from acc_lsp.rewrite.layout import replace
from acc_lsp.syntax.parsed import ALIAS, Attribute, ParsedOp
from acc_lsp.syntax.tree import Op, in_text_order
from acc_lsp.text.buffer import Buffer, apply_edits
from acc_lsp.text.positions import TextEdit

NEAR_MISS: Final = Rule(
    "misspelt-attribute",
    Severity.WARNING,
    "An attribute's name is nearly that of an inherent attribute, or of one of the dialect's.",
    "LLVM takes any unknown name for a discardable attribute, which has no effect.",
    bad=loop_example("gang", f"{INDEPENDENT}, inclusiveUpperBound = array<i1: true>"),
    good=loop_example("gang", f"{INDEPENDENT}, inclusiveUpperbound = array<i1: true>"),
)

_DIALECT_ATTRIBUTES: Final = (*LINK_ATTRIBUTES, "acc.var_name")
_KNOWN: Final = frozenset({*_DIALECT_ATTRIBUTES, SEGMENT_SIZES})
# Below this, `explicit` would pass for `implicit`.
_SIMILARITY: Final = 0.82


def _folded(name: str) -> str:
    return name.lower().replace("_", "").replace(".", "").removesuffix("attr")


def _is_slip(name: str, meant: str) -> bool:
    return is_only_match(_folded(name), _folded(meant), [_folded(meant)])


def _meant(name: str, known: Collection[str]) -> str | None:
    slips = [other for other in known if _is_slip(name, other)]
    return slips[0] if len(slips) == 1 else closest(name, known, _SIMILARITY)


def _may_have_misses(parsed: ParsedOp) -> bool:
    is_written = (parsed.dictionary or parsed.properties) and not parsed.broken
    return bool(is_written) and bool(parsed.traits & t.ACC or "acc" in parsed.template.text)


@check(when=_may_have_misses, reads=Reads.OWN_TEXT, only_warns=True)
def attributes_are_spelt_right(op: Op, index: Index) -> Findings:
    model = model_of(op.parsed)
    inherent = model.spec.attributes if model else {}
    for holder in filter(None, (op.parsed.properties, op.parsed.dictionary)):
        for name, value in holder.entries.items():
            if name in inherent or name in _KNOWN:
                continue
            if name.startswith("acc") and not name.startswith("access"):
                meant = _meant(name, _DIALECT_ATTRIBUTES)
            elif value.type in _DIALECT_ATTRIBUTES:
                meant = _meant(f"acc.{name}", [value.type]) if "." not in name else None
            elif model and name in ("async", "wait") and f"{name}Only" in inherent:
                meant = f"{name}Only"
            else:
                meant = _meant(name, inherent) if model and "." not in name else None
            if meant and not _is_old_spelling(name, value):
                message = f"`{name}` has no effect; did you mean `{meant}`?"
                yield NEAR_MISS.at(op, value.key, message, fixes=_fixes(op, name, meant, index))


def _is_old_spelling(name: str, value: Attribute) -> bool:
    """The unit attribute `auto` has an error of its own."""
    return name == "auto" and value.span == value.key


def _fixes(op: Op, name: str, meant: str, index: Index) -> list[Fix]:
    def rename(buffer: Buffer, target: Op = op) -> list[TextEdit]:
        return _renaming(buffer, target, name, meant, index)

    if meant in op.parsed.attributes:
        return []
    if _adds_an_error(op, rename, index):
        return []
    return [Fix(f"Change to `{meant}`", rename, is_only_answer=_is_slip(name, meant))]


def _renaming(buffer: Buffer, op: Op, name: str, meant: str, index: Index) -> list[TextEdit]:
    """In main's spelling, an inherent attribute also leaves the dictionary for a clause."""

    def change(builder: Builder) -> None:
        node = builder.edit(op)
        attributes = node.attributes.items()
        node.attributes = {meant if key == name else key: text for key, text in attributes}

    in_place = [replace(op, op.parsed.attributes[name].key, meant)]
    if not has(index.release, Feature.CLAUSES) or op.parsed.generic:
        return in_place
    return rewriting(change, index)(buffer) or in_place


def _adds_an_error(op: Op, edits: Callable[[Buffer, Op], list[TextEdit]], index: Index) -> bool:
    """Tries the edits on the op's own text, since the attribute has not been verified so far."""
    release = index.release
    texts = (one.text(one.parsed.span) for one in (*_aliases_of(op, index), op))
    before = Document("\n".join(texts), release)
    ops = [one for one in before.sections[0].root.ops if one.name != ALIAS]
    if len(ops) != 1 or ops[0].parsed.attributes.keys() != op.parsed.attributes.keys():
        return True
    after = Document(apply_edits(before.buffer, edits(before.buffer, ops[0])), release)
    return bool(_errors(after) - _errors(before))


def _aliases_of(op: Op, index: Index) -> list[Op]:
    """The definitions that an op needs, directly or not, in the order of the text."""
    users, found = [op], set[Op]()
    for user in users:
        named = {index.aliases.named(user.text(span)) for span in user.parsed.aliases}
        new = {alias for alias in named if alias} - found
        users += new
        found |= new
    return in_text_order(found)


def _errors(document: Document) -> Counter[str]:
    index = document.sections[0].index
    return Counter(
        finding.rule.code
        for op in index.root.ops
        for other in checks_for(op.name)
        if other.run is not attributes_are_spelt_right and other.applies(op.parsed)
        for finding in other.run(op, index)
        if finding.rule.severity is Severity.ERROR
    )
