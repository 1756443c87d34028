"""The `llvm` ops that define functions and globals, call, and branch."""

from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import hooks, types
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.schema import Clause, OpSpec, custom
from acc_lsp.dialect.tables.llvm import type_table as k
from acc_lsp.dialect.tables.llvm.values import FASTMATH
from acc_lsp.dialect.verifying import Fault, View
from acc_lsp.syntax.cursor import function_type_text
from acc_lsp.syntax.parsed import Attribute, Kind, Signature
from acc_lsp.syntax.tokens import is_word

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

LINKAGES: Final = (
    "external available_externally linkonce linkonce_odr weak weak_odr appending internal private "
    "extern_weak common"
)
_NUMBERED: Final = {
    "hidden": ("visibility_", "1"),
    "protected": ("visibility_", "2"),
    "local_unnamed_addr": ("unnamed_addr", "1"),
    "unnamed_addr": ("unnamed_addr", "2"),
}
_FLAGS: Final = {"constant": "constant", "thread_local": "thread_local_"}
TAIL_CALLS: Final = "none notail musttail tail"
CONVENTIONS: Final = """ccc fastcc coldcc cc_10 cc_11 anyregcc preserve_mostcc preserve_allcc
    swiftcc cxx_fast_tlscc tailcc cfguard_checkcc swifttailcc hhvmcc hhvm_ccc intel_ocl_bicc win64cc
    x86_stdcallcc x86_fastcallcc x86_thiscallcc x86_64_sysvcc x86_vectorcallcc x86_intrcc
    x86_regcallcc arm_apcscc arm_aapcscc arm_aapcs_vfpcc aarch64_vectorcallcc
    aarch64_sve_vectorcallcc ptx_kernelcc ptx_devicecc spir_funccc spir_kernelcc amdgpu_vscc
    amdgpu_gscc amdgpu_cscc amdgpu_kernelcc amdgpu_hscc amdgpu_lscc amdgpu_escc amdgpu_gfxcc
    avr_intrcc avr_builtincc msp430_intrcc msp430_builtincc m68k_intrcc wasm_emscripten_invokecc"""
_ENUMS: Final = {"linkage": LINKAGES, "CConv": CONVENTIONS, "TailCallKind": TAIL_CALLS}
_ORDER: Final = (
    "linkage",
    "visibility_",
    "unnamed_addr",
    "thread_local_",
    "constant",
    "CConv",
    "TailCallKind",
)


def _read_qualifiers(reading: "Reading") -> None:
    """The words before a name, each of which sets an attribute that the op has."""
    cursor, rules = reading.cursor, reading.spec.attributes
    while is_word(word := cursor.token):
        enum = next((name for name, cases in _ENUMS.items() if word in cases.split()), "")
        name = enum or _FLAGS.get(word) or _NUMBERED.get(word, ("",))[0]
        if name not in rules or name in reading.model.attributes:
            break
        if enum:
            reading.set(name, cursor.one_case(rules[name].type))
            continue
        if word in _NUMBERED:
            reading.made(name, Kind.INTEGER, _NUMBERED[word][1], "i64")
        else:
            reading.flag(name)
        cursor.take()
    if reading.spec.name == "llvm.mlir.global" and "linkage" not in reading.model.attributes:
        linkage = reading.made("linkage", Kind.DIALECT, "external", "llvm.linkage")
        linkage.items = [Attribute(Kind.DIALECT, linkage.span, linkage.value, linkage.type)]


def _print_qualifiers(printing: "Printing") -> None:
    words = {meaning: word for word, meaning in _NUMBERED.items()}
    words |= {(name, ""): word for word, name in _FLAGS.items()}
    for name in _ORDER:
        if given := printing.attribute(name):
            printing.write(given.value if name in _ENUMS else words.get((name, given.value), ""))


def _qualifiers(shown: str) -> Clause:
    return custom(_read_qualifiers, _print_qualifiers, shown)


def _read_function_type(reading: "Reading") -> None:
    cursor = reading.cursor
    first = cursor.index
    signature, is_variadic = hooks.read_signature(reading, may_be_variadic=True)
    span = cursor.since(first)
    if len(signature.results) > 1:
        reading.fail(
            "failed to construct function type: expected zero or one function result", span
        )
    for what, written in (("arguments", signature.inputs), ("results", signature.results)):
        if not all(map(k.COMPATIBLE.accepts, written)):
            message = f"failed to construct function type: expected LLVM type for function {what}"
            reading.fail(message, span)
    inputs = ", ".join([*signature.inputs, *["..."] * is_variadic])
    text = f"{k.FUNCTION}<{''.join(signature.results) or 'void'} ({inputs})>"
    short = k.FUNCTION + text.removeprefix(k.FUNCTION).replace("!llvm.", "")
    reading.set("function_type", Attribute(Kind.TYPE, span, short))
    if cursor.accept("vscale_range"):
        cursor.skip_group()


def _print_function_type(printing: "Printing") -> None:
    type_ = types.parse(printing.text("function_type"))
    signature = Signature(tuple(map(str, type_.inputs)), tuple(map(str, type_.results)))
    has_body, is_variadic = printing.has("body"), bool(type_["variadic"])
    hooks.print_signature(printing, signature, has_body=has_body, is_variadic=is_variadic)


def _print_global_type(printing: "Printing") -> None:
    printing.syntax("`:` $global_type ($initializer^)?")


def _read_global_type(reading: "Reading") -> None:
    value = reading.model.attributes.get("value")
    if value and value.kind is Kind.STRING and reading.cursor.token != ":":
        # Its size is that of the string, which may have been taken out of the text as a name.
        reading.made("global_type", Kind.TYPE, f'{k.ARRAY}<"" x i8>')
    else:
        reading.syntax("`:` $global_type ($initializer^)?")


def _global(view: View) -> str | None:
    type_, end = view.type("global_type"), view.terminator("initializer")
    if not k.SIZED.test(type_):
        return "expects type to be a valid element type for an LLVM global"
    if end is None or end.name != "llvm.return":
        return None
    if not end.has("arg"):
        return "initializer region cannot return void"
    if types.differ(end.type("arg"), type_):
        return f"initializer region type '{end.type('arg')}' does not match global type '{type_}'"
    return "cannot have both initializer value and region" if view.has("value") else None


def _read_callee(reading: "Reading") -> None:
    cursor = reading.cursor
    if cursor.token.startswith("%"):
        reading.add("callee_operands", [cursor.use()])
    else:
        reading.syntax("$callee")
    reading.syntax("`(` $callee_operands `)` (`vararg` `(` $var_callee_type^ `)`)?")
    first, tags, sizes = cursor.index, [], []
    for _ in cursor.until("]") if cursor.accept("[") else ():
        tags.append(cursor.string())
        cursor.expect("(")
        bundle = cursor.typed_uses() if cursor.token != ")" else []
        cursor.expect(")")
        reading.add("op_bundle_operands", bundle)
        sizes.append(len(bundle))
    reading.dense("op_bundle_sizes", sizes, "i32")
    if tags:
        reading.set("op_bundle_tags", cursor.array(cursor.since(first), tags))


def _print_callee(printing: "Printing") -> None:
    names = [operand.name for operand in printing.operands("callee_operands")]
    callee = names.pop(0) if names and not printing.has("callee") else printing.text("callee")
    printing.write(f"{callee}({', '.join(names)})")
    printing.syntax("(`vararg` `(` $var_callee_type^ `)`)?")
    printing.attribute("op_bundle_sizes")


def _print_call_type(printing: "Printing") -> None:
    inputs = printing.types("callee_operands")
    if not printing.has("callee"):
        printing.write(f"{inputs.pop(0)},")
    printing.write(function_type_text(Signature(tuple(inputs), tuple(printing.types("result")))))


def _read_call_type(reading: "Reading") -> None:
    cursor, callee = reading.cursor, []
    first = cursor.index
    if "callee" not in reading.model.attributes:
        callee.append(cursor.type())
        cursor.expect(",")
    signature, _ = hooks.read_signature(reading)
    if len(signature.results) > 1:
        reading.fail("expected function with 0 or 1 result", cursor.since(first))
    reading.set_types("callee_operands", [*callee, *signature.inputs], cursor.since(first))
    reading.set_types("result", signature.results)


def _call(view: View) -> str | None:
    if not view.has("callee"):
        return None
    callee, name = view.symbol("callee"), view.string("callee")
    if callee is None:
        return f"'{name}' does not reference a symbol in the current scope"
    if callee.name != "llvm.func":
        is_other = callee.name in ("llvm.mlir.ifunc", "llvm.mlir.alias")
        return None if is_other else f"'{name}' does not reference a valid LLVM function"
    type_, given = callee.type("function_type"), view.types("callee_operands")
    count = len(type_.inputs)
    if len(given) < count if type_["variadic"] else len(given) != count:
        expecting = (
            "varargs callee (expecting at least" if type_["variadic"] else "callee (expecting"
        )
        return f"incorrect number of operands ({len(given)}) for {expecting}: {count})"
    for number, (one, other) in enumerate(zip(given, type_.inputs, strict=False)):
        if types.differ(one, other):
            return f"operand type mismatch for operand {number}: '{one}' != '{other}'"
    return _call_result(view.result_types, list(type_.results))


def _call_result(given: list[types.Type], wanted: list[types.Type]) -> str | None:
    if wanted and not given:
        return "expected function call to produce a value"
    if given and not wanted:
        return "calling function with void result must not produce values"
    if given and types.differ(given[0], wanted[0]):
        return f"result type mismatch: '{given[0]}' != '{wanted[0]}'"
    return None


def _return(view: View) -> Fault | None:
    function = view.parent
    if function is None or function.name != "llvm.func":
        return None
    given, wanted = view.operand_types, function.type("function_type").results
    note = (function, "when returning from function")
    if len(given) != len(wanted):
        return Fault("expected 1 operand" if wanted else "expected no operands", note=note)
    is_other = given and types.differ(given[0], wanted[0])
    return Fault("mismatching result types", note=note) if is_other else None


_CONVENTION: Final = "LLVM Calling Convention specification"
_LINKAGE: Final = c.enum("llvm.linkage", "LLVM Linkage specification")
_SYMBOL: Final = {
    "sym_name": c.SYMBOL_NAME,
    "visibility_? unnamed_addr?": c.I64._replace(default="0"),
    "alignment?": c.I64,
    "comdat?": c.SYMBOL,
}
_CALLED: Final = {
    "CConv?": c.enum("llvm.cconv", _CONVENTION)._replace(default="ccc"),
    "arg_attrs? res_attrs?": c.DICTIONARIES,
}
_COMDAT: Final = "(`comdat` `(` $comdat^ `)`)?"
_LOOP: Final = {"loop_annotation?": c.enum("llvm.loop_annotation", "")}

OPS: Final = [
    OpSpec(
        "llvm.func",
        [
            _qualifiers("[linkage] [visibility] [convention]"),
            "$sym_name",
            custom(_read_function_type, _print_function_type, "(%a: T, ...) [-> U]"),
            f"{_COMDAT} attr-dict-with-keyword ($body^)?",
        ],
        "A function of LLVM IR or, without a body, its declaration.",
        attributes={
            **_SYMBOL,
            **_CALLED,
            "linkage?": _LINKAGE._replace(default="external"),
            "function_type": c.type_attribute(
                "type attribute of LLVM function type", c.named("", k.FUNCTION)
            ),
        },
        regions={"body": c.ANY_REGION},
        traits=t.ISOLATED | t.SYMBOL | t.FUNCTION | t.ORDERED | t.NEEDS_TERMINATOR,
        example="llvm.func @«name»() {\n\t«»\n\tllvm.return\n}",
    ),
    OpSpec(
        "llvm.mlir.global",
        [
            _qualifiers("[linkage] [visibility] [thread_local] [constant]"),
            f"$sym_name `(` ($value^)? `)` {_COMDAT} attr-dict",
            custom(_read_global_type, _print_global_type, ": T [{...}]"),
        ],
        "A global of LLVM IR. Its first value is in the parentheses, or its region returns it.",
        attributes={
            **_SYMBOL,
            "linkage": _LINKAGE,
            "global_type": c.TYPE,
            "constant? thread_local_? dso_local?": c.UNIT,
            "value?": c.ANY_ATTRIBUTE,
            "addr_space?": c.I32._replace(
                summary=f"{c.I32.summary} whose value is non-negative",
                test=lambda space: (space.integer or 0) >= 0,
            ),
        },
        regions={"initializer": c.ANY_REGION},
        traits=t.ISOLATED | t.SYMBOL | t.ORDERED | t.NEEDS_TERMINATOR,
        verify_around=_global,
    ),
    OpSpec(
        "llvm.call",
        [
            _qualifiers("[convention] [tail]"),
            custom(_read_callee, _print_callee, "@callee(%a, ...) | %callee(%a, ...) [vararg(T)]"),
            "attr-dict `:`",
            custom(_read_call_type, _print_call_type, "[!llvm.ptr,] (T, ...) -> U"),
        ],
        "Calls an `llvm.func` by its name, or a function by its address.",
        operands={"callee_operands* op_bundle_operands*": k.COMPATIBLE},
        results={"result?": k.COMPATIBLE},
        attributes={
            "callee?": c.FLAT_SYMBOL,
            "var_callee_type?": c.TYPE,
            "op_bundle_sizes": c.SEGMENTS,
            "op_bundle_tags?": c.ARRAY,
            "TailCallKind?": c.enum("llvm.tailcallkind", _CONVENTION)._replace(default="none"),
            **_CALLED,
            **FASTMATH,
        },
        traits=t.CALL,
        effects=Effects(calls="callee", arguments="callee_operands"),
        verify_around=_call,
        example="llvm.call @«callee»() : () -> ()",
    ),
    OpSpec(
        "llvm.return",
        "attr-dict ($arg^ `:` type($arg))?",
        "Returns from an `llvm.func`, or gives a global its first value.",
        operands={"arg?": k.COMPATIBLE},
        traits=t.TERMINATOR,
        effects=PURE,
        verify_around=_return,
    ),
    OpSpec(
        "llvm.br",
        f"{hooks.successor_with('dest', 'destOperands')} attr-dict",
        "Goes on in another block.",
        operands={"destOperands*": k.COMPATIBLE},
        attributes=_LOOP,
        successors="dest",
        traits=t.TERMINATOR,
        effects=Effects(branches=("destOperands",)),
    ),
    OpSpec(
        "llvm.cond_br",
        [
            "$condition (`weights` `(` $branch_weights^ `)`)? `,`",
            f"{hooks.successor_with('trueDest', 'trueDestOperands')} `,`",
            f"{hooks.successor_with('falseDest', 'falseDestOperands')} attr-dict",
        ],
        "Goes on in the first block if the condition holds, and otherwise in the second.",
        operands={"condition": c.BOOLEAN, "trueDestOperands* falseDestOperands*": k.COMPATIBLE},
        attributes={"branch_weights?": c.SEGMENTS, **_LOOP},
        successors="trueDest falseDest",
        traits=t.TERMINATOR,
        effects=Effects(branches=("trueDestOperands", "falseDestOperands"), condition="condition"),
    ),
    OpSpec(
        "llvm.unreachable",
        "attr-dict",
        "Ends a block that is never left.",
        traits=t.TERMINATOR,
        effects=PURE,
    ),
]
