"""Each snippet verifies, once its blanks name values that exist."""

import pytest

from acc_lsp.dialect.releases import ALL, OLDEST
from acc_lsp.dialect.tables.acc.attributes import ATTRIBUTES
from acc_lsp.dialect.tables.acc.ops import ACC_OPS
from acc_lsp.ide.completion.items import snippet
from acc_lsp.ide.completion.snippets import (
    attribute_snippet,
    clause_snippet,
    op_snippet,
)
from acc_lsp.ide.notation import spec_for
from acc_lsp.syntax.tokens import is_word
from tests.ide.support import filled_in
from tests.support.corpus import SEPARATOR
from tests.support.fixtures import diagnostics, errors, summary
from tests.support.llvm import opt

VARIABLES = "var x v srcVar destVar srcMemref destMemref memref"
INTEGERS = "lower upper step lowerbound upperbound deviceNum deviceType"
ARGUMENTS = [
    *(f"%{name}: memref<f32>" for name in VARIABLES.split()),
    *(f"%{name}: i32" for name in INTEGERS.split()),
    "%expr: f32, %value: f32, %condition: i1",
]
ENTRY_FOR = {"host_data": "use_device", "exit_data": "getdeviceptr", "update": "update_device"}
AROUND = {
    "acc.yield": "acc.parallel {\n%s\n}",
    "acc.terminator": "acc.kernels {\n%s\n}",
    "acc.predicate_region": "acc.compute_region {\n%s\nacc.yield\n} ORIGIN",
}


def template_of(name, release):
    return filled_in(snippet(op_snippet(spec_for(name, release), release)))


def program(name, release):
    """The op, among all that its blanks name."""
    spec, op = spec_for(name, release), template_of(name, release)
    op = AROUND.get(name, "%s") % (f"%result = {op}" if spec.result else op)
    if name == "acc.predicate_region":  # Its blank may not stay empty.
        op = op.replace("region {\n\t\n", "region {\n%one = arith.constant 1 : i32\n")
    origin = '{origin = "acc.serial"}'
    op = op.replace("ORIGIN", f"<{origin}>" if release == "main" else origin)
    top = "func.func private @func()\nfunc.func private @function()\n"
    if "@name" in op:
        return top + op + "\n"
    if "@recipe" in op:
        top += template_of(f"{name}.recipe", release).replace("@name", "@recipe") + "\n"
    entry = ENTRY_FOR.get(name.removeprefix("acc."), "copyin")
    arguments = [*ARGUMENTS]
    for handle in ("%privatized", "%handle"):
        arguments += [f"{handle}: !acc.private_type<memref<f32>>"] * (handle in op)
    return f"""{top}func.func @f({", ".join(arguments)}) {{
%dataClause = acc.{entry} varPtr(%var : memref<f32>) -> memref<f32>
%accVar = acc.copyin varPtr(%var : memref<f32>) -> memref<f32>
%bounds = acc.bounds extent(%upper : i32)
{op}
return
}}
"""


def names_in(release):
    return [name for name, specs in ACC_OPS.items() if any(release in s.releases for s in specs)]


@pytest.mark.parametrize("release", ALL)
def test_we_accept_each_op(release):
    found = {name: summary(errors(program(name, release), release)) for name in names_in(release)}
    assert not {name: problems for name, problems in found.items() if problems}


@pytest.mark.needs("mlir-opt-22")
def test_llvm_accepts_each_op():
    text = SEPARATOR.join(program(name, OLDEST) for name in names_in(OLDEST))
    verdict = opt(text, "--split-input-file")
    assert (verdict.accepted, verdict.errors) == (True, [])


@pytest.mark.parametrize("release", ALL)
def test_each_clause_and_attribute_can_be_read(release):
    texts = [
        f"a.b {{key = {attribute_snippet(f'acc.{name}', release)}}}"
        for name, attribute in ATTRIBUTES.items()
        if release in attribute.releases
    ]
    for name in names_in(release):
        spec = spec_for(name, release)
        clauses = [clause for clause in spec.clauses if release in clause.releases]
        for extra in (clause for clause in clauses if is_word(clause.keyword)):
            written = [clause for clause in clauses if clause.required or clause is extra]
            assert clause_snippet(spec, extra, release).startswith(extra.keyword)
            texts.append(" ".join([name, *(clause_snippet(spec, c, release) for c in written)]))
    unreadable = ("syntax", "unknown-name", "wrong-spelling", "not-in-release")
    for text in (filled_in(snippet(text)) for text in texts):
        assert not [one for one in diagnostics(text, release) if one.rule.code in unreadable], text


def test_equal_blanks_are_filled_in_together():
    assert snippet("«a» {«b» $«a» «»}") == "${1:a} {${2:b} \\$${1:a} $0\\}"
