"""Branches between blocks."""

from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.hooks import successor_with
from acc_lsp.dialect.schema import Dialect, OpSpec, custom
from acc_lsp.dialect.verifying import Fault, View
from acc_lsp.syntax.parsed import Kind

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

_DEFAULT: Final = f"`default` `` `:` {successor_with('defaultDestination', 'defaultOperands')}"


def _read_cases(r: "Reading") -> None:
    cursor = r.cursor
    r.syntax("$flag `:`")
    flag = r.uses("flag")[0].type = cursor.type()
    r.syntax(f"`,` `[` {_DEFAULT}")
    values, sizes = [], []
    while cursor.accept(","):
        if not (cursor.token == "-" or cursor.token.isdigit() or cursor.token[:2] == "0x"):
            r.fail("expected integer value")
        values.append(cursor.number("i128").value)
        cursor.expect(":")
        r.successor("caseDestinations")
        passed = []
        if cursor.accept("("):
            passed = cursor.typed_uses()
            cursor.expect(")")
        r.add("caseOperands", passed)
        sizes.append(len(passed))
    cursor.expect("]")
    if values:
        listed = f"dense<[{', '.join(values)}]>"
        r.made("case_values", Kind.OTHER, listed, f"vector<{len(values)}x{flag}>")
    r.dense("case_operand_segments", sizes, "i32")


def _print_cases(p: "Printing") -> None:
    p.syntax(f"$flag `:` type($flag) `,` `[` {_DEFAULT}")
    targets, operands = p.successors("caseDestinations"), p.operands("caseOperands")
    listed = p.text("case_values").partition("<")[2].partition(">")[0] if targets else ""
    values = listed.strip("[]").split(",")
    end = 0
    for value, target, size in zip(values, targets, p.items("case_operand_segments"), strict=False):
        start, end = end, end + (size.integer or 0)
        passed = operands[start:end]
        p.literal(",")
        p.write(f"{value.strip()}: {target}" + (f"({p.typed(passed)})" if passed else ""))
    p.literal("]")


def _switch(v: View) -> str | None:
    targets = v.count("caseDestinations")
    if sum(v.integers("case_operand_segments")) != v.count("caseOperands"):
        return "operand count does not match with the sizes in 'case_operand_segments'"
    count = (v.type("case_values").shape or (0,))[0] if v.has("case_values") else 0
    if count != targets:
        return (
            f"number of case values ({count}) should match number of case destinations ({targets})"
        )
    return None


def _weights(v: View) -> Fault | None:
    count = len(v.integers("branch_weights"))
    if count not in (0, 2):
        message = f"expects number of branch weights to match number of successors: {count} vs 2"
        return Fault(message, plain=True, at="branch_weights")
    return None


DIALECT: Final = Dialect(
    "cf",
    "Jumps from one block of a region to another, with values for the target's arguments.",
    ops=[
        OpSpec(
            "cf.br",
            f"{successor_with('dest', 'destOperands')} attr-dict",
            "Goes on at another block.",
            operands={"destOperands*": c.ANY_TYPE},
            successors="dest",
            traits=t.TERMINATOR,
            effects=Effects(branches=("destOperands",)),
        ),
        OpSpec(
            "cf.cond_br",
            "$condition (`weights` `(` $branch_weights^ `)`)? `,`"
            f"{successor_with('trueDest', 'trueDestOperands')} `,`"
            f"{successor_with('falseDest', 'falseDestOperands')} attr-dict",
            "Goes on at the first block if the condition holds, and else at the second.",
            operands={"condition": c.BOOLEAN, "trueDestOperands* falseDestOperands*": c.ANY_TYPE},
            attributes={"branch_weights?": c.SEGMENTS},
            successors="trueDest falseDest",
            traits=t.TERMINATOR,
            effects=Effects(
                branches=("trueDestOperands", "falseDestOperands"), condition="condition"
            ),
            verify=_weights,
            words={"weights": "How likely each way is, as a share of the sum."},
        ),
        OpSpec(
            "cf.switch",
            [
                custom(
                    _read_cases,
                    _print_cases,
                    "%flag : T, [default: ^block, N: ^block(%a : U), ...]",
                ),
                "attr-dict",
            ],
            "Goes on at the block whose case equals an integer, or else at the default.",
            operands={"flag": c.ANY_INTEGER, "defaultOperands* caseOperands*": c.ANY_TYPE},
            attributes={"case_values?": c.ANY_ATTRIBUTE, "case_operand_segments": c.SEGMENTS},
            successors="defaultDestination caseDestinations*",
            traits=t.TERMINATOR,
            effects=Effects(
                branches=("defaultOperands", "caseOperands/case_operand_segments"), condition="flag"
            ),
            verify=_switch,
        ),
        OpSpec(
            "cf.assert",
            "$arg `,` $msg attr-dict",
            "Stops the program with a message unless the condition holds.",
            operands={"arg": c.BOOLEAN},
            attributes={"msg": c.STRING},
            effects=PURE,
        ),
    ],
)
