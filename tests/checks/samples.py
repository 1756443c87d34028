"""Inputs that LLVM accepts, each with its warnings and hints as (code, underlined text)."""

from acc_lsp.checks.data.recipes import recipe_example
from acc_lsp.checks.examples import (
    ARRAY,
    COPYIN,
    COPYOUT,
    KERNEL,
    construct,
    loop,
    on_arrays,
    routine,
)

NUMBERS = "".join(f"%{n} = arith.constant {n} : i32\n" for n in range(5))
NUMBERS += "%star = arith.constant -1 : i32\n"
CALL = "func.call @g() : () -> ()\n"
NVIDIA, RADEON, HOST, STAR, NONE = (
    f"#acc.device_type<{name}>" for name in ("nvidia", "radeon", "host", "star", "none")
)
DEFAULT_NONE = "defaultAttr = #acc<defaultvalue none>"
DELETE = f"acc.delete accPtr(%d : {ARRAY})\n"
SAMPLES = {}


def sample(name, text, *expected):
    assert name not in SAMPLES
    SAMPLES[name] = text, list(expected)


def host(*ops):
    return on_arrays(NUMBERS, *ops)


def nest(*levels, body="", head="parallel"):
    for depth, level in enumerate(reversed(levels)):
        body = loop(level, body, f"i{depth}")
    return construct(head, body) if head else body


def with_loop_attributes(text, attributes):
    return text.replace(f"independent = [{NONE}]", f"independent = [{NONE}], {attributes}")


def function(name, attributes="", signature="()"):
    dictionary = f" attributes {{{attributes}}}" if attributes else ""
    return f"func.func private @{name}{signature}{dictionary}\n"


def info(*names):
    return f"acc.routine_info = #acc.routine_info<[{', '.join(names)}]>"


def copy_of(target, level, original):
    return f'acc.specialized_routine = #acc.specialized_routine<{target}, <{level}>, "{original}">'


def entry(name, rest="", variable="%a", result="%d", clauses=""):
    return f"{result} = acc.{name} varPtr({variable} : {ARRAY}) {clauses}-> {ARRAY} {rest}\n"


def clause(name):
    return f"dataClause = #acc<data_clause acc_{name}>"


def load(variable, result="%x"):
    index = f"{result}i = arith.constant 0 : index\n"
    return f"{index}{result} = memref.load {variable}[{result}i] : {ARRAY}\n"


GLOBAL = "memref.global @data : memref<8xf32>\n"
R_F = "acc.routine @r func(@f) seq\n"

sample("func dangles", R_F, ("dangling-link", "@f"))
sample("func is misspelt", R_F + function("ff", info("@r")), ("dangling-link", "@f"))
sample("func names data", GLOBAL + R_F.replace("@f", "@data"), ("wrong-link-kind", "@data"))
sample("info dangles", function("f", info("@r")), ("dangling-link", "@r"))
sample("info is misspelt", R_F + function("f", info("@rr")), ("dangling-link", "@rr"))
sample("one item dangles", R_F + function("f", info("@r", "@s")), ("dangling-link", "@s"))
sample("info names a function", function("f", info("@f")), ("wrong-link-kind", "@f"))
sample(
    "info is a plain list",
    R_F + function("f", "acc.routine_info = [@r]"),
    ("wrong-link-kind", "acc.routine_info = [@r]"),
)
sample("no link back", R_F + function("f"), ("missing-link-back", "@f"))
sample(
    "no link back to two of three",
    R_F
    + "acc.routine @s func(@f) gang\nacc.routine @t func(@f) vector\n"
    + function("f", info("@r")),
    ("missing-link-back", "@f"),
    ("missing-link-back", "@f"),
)
sample(
    "quoted names",
    'acc.routine @"a r" func(@"a f") seq\nfunc.func @"a f"() {\n  return\n}\n',
    ("missing-link-back", '@"a f"'),
)
sample(
    "info of another function",
    routine("f", "seq") + function("g", info("@f_routine")),
    ("contradictory-link", "@f_routine"),
)
sample("bind target has the link", routine("f", "bind(@g)") + function("g", info("@f_routine")))
sample("modules do not share links", f"module {{\n{routine('f', 'seq')}}}\n" * 2)
sample("copy dangles", function("f", copy_of("@r", "seq", "f")), ("dangling-link", "@r"))
sample("routine names the copy", R_F + function("f", copy_of("@r", "seq", "gone")))
sample(
    "after routine lowering",
    function("f", info("@r"))
    + R_F.replace("@f", "@f_0")
    + function("f_0", copy_of("@r", "seq", "f")),
)
sample(
    "copy in a gpu module",
    f"{R_F}gpu.module @device {{\n{function('f', copy_of('@r', 'seq', 'f'))}}}\n",
)
sample(
    "copy has another gang dimension",
    routine("f", "gang(dim: 2 : i64)") + function("g", copy_of("@f_routine", "gang_dim1", "f")),
    ("contradictory-link", "gang_dim1"),
)
sample(
    "copy for one device",
    routine("f", f"worker([{RADEON}]) vector([{NVIDIA}])")
    + function("g", copy_of("@f_routine", "vector", "f")),
)
sample(
    "copy of another name",
    routine("f", "seq") + function("g", copy_of("@f_routine", "seq", "h")),
    ("contradictory-link", '"h"'),
)
sample(
    "declare actions",
    GLOBAL
    + function("hook")
    + '"some.op"() {acc.declare_action = #acc.declare_action<preAlloc = @hook, '
    + "postAlloc = @gone, preDealloc = @data>} : () -> ()\n",
    ("dangling-link", "@gone"),
    ("wrong-link-kind", "@data"),
)
sample("bind names data", GLOBAL + routine("f", "bind(@data)"), ("wrong-link-kind", "@data"))
sample("bind outside the file", routine("f", f'bind(@g, "h" [{NVIDIA}])'))
sample("bind twice", routine("f", 'bind("x", @y) seq'), ("duplicate-bind", "@y"))
sample(
    "same bind twice for a device",
    routine("f", f'bind("x" [{NVIDIA}], "y", "x" [{NVIDIA}]) seq'),
    ("duplicate-bind", '"x"'),
)
sample(
    "binds of two routines",
    'acc.routine @r func(@f) bind("x") seq\nacc.routine @s func(@f) bind("y") seq\n'
    + 'acc.routine @t func(@f) bind("z") gang\n'
    + function("f", info("@r", "@s", "@t")),
    ("duplicate-bind", '"y"'),
)
sample(
    "bind signatures",
    f'acc.routine @r func(@f) bind(@g, @h [{RADEON}], "i" [{NVIDIA}])\n'
    + function("f", info("@r"), "(i32) -> i32")
    + function("g", signature="(i32) -> i32")
    + function("h", signature="(i64) -> i32")
    + function("i", signature="(i32)"),
    ("bind-signature", "@h"),
    ("bind-signature", '"i"'),
)

sample("levels in order", host(nest("gang({dim=%3 : i32})", "gang", "", "worker", "vector")))
sample("level twice", host(nest("worker", "", "worker")), ("loop-level-nesting", "worker"))
sample("finest outer", host(nest("gang vector", "worker")), ("loop-level-nesting", "worker"))
sample("coarsest inner", host(nest("gang", "gang vector")), ("loop-level-nesting", "gang"))
sample("orphaned nest", host(nest("vector", "gang", head="")), ("loop-level-nesting", "gang"))
sample(
    "gang dimensions",
    host(nest("gang({dim=%2 : i32})", "gang({dim=%3 : i32})")),
    ("loop-level-nesting", "gang({dim=%3 : i32})"),
)
sample("nested compute region", host(nest("vector", body=construct("parallel", loop("gang")))))
sample(
    "conflict on one device",
    host(nest(f"gang([{NONE}]) vector(%1 : i32 [{NVIDIA}])", "worker", head="kernels")),
    ("loop-level-nesting", "worker"),
)
sample("other devices", host(nest(f"gang([{NVIDIA}])", f"gang([{RADEON}])")))
sample(
    "star covers the devices not named",
    host(nest(f"gang([{STAR}])", f"gang([{RADEON}])")),
    ("loop-level-nesting", f"gang([{RADEON}])"),
)
sample(
    "seq on the device replaces the level",
    host(construct("parallel", loop("gang", loop(f"gang([{HOST}])", variable="j")))).replace(
        f"[{NONE}]}}\n    acc.yield\n  }}\n", f"[{NONE}], seq = [{HOST}]}}\n    acc.yield\n  }}\n"
    ),
)
sample("loop fits routine", routine("f", "worker", NUMBERS + nest("worker", "vector", head="")))
sample("routine has no level", routine("f", "", NUMBERS + loop("gang")))
sample("compute in routine", routine("f", "seq", NUMBERS + nest("gang")))
sample(
    "loop in seq routine",
    routine("f", "seq", NUMBERS + loop("vector")),
    ("loop-level-in-routine", "vector"),
)
sample(
    "loop in routine on one device",
    routine("f", f"worker([{RADEON}]) vector([{NVIDIA}])", NUMBERS + loop("worker")),
    ("loop-level-in-routine", "worker"),
)
sample(
    "loop above the routine's dimension",
    routine("f", "gang", NUMBERS + loop("gang({dim=%2 : i32})")),
    ("loop-level-in-routine", "gang({dim=%2 : i32})"),
)
sample(
    "loop in a copy",
    f"acc.routine @r func(@f) vector\nfunc.func @f() attributes {{{copy_of('@r', 'vector', 'f')}}}"
    f" {{\n{NUMBERS}{loop('worker')}return\n}}\n",
    ("loop-level-in-routine", "worker"),
)
sample("call fits", routine("g", "vector") + host(nest("gang worker", body=CALL)))
sample("seq call", routine("g", "seq") + host(nest("vector", body=CALL)))
sample("call on the host", routine("g", "gang") + host(CALL))
sample("recursion", routine("g", "gang", CALL))
sample(
    "call at the loop's level",
    routine("g", "vector") + host(nest("vector", "", body=CALL)),
    ("call-level", "@g"),
)
sample(
    "call too coarse on one device",
    routine("g", f"worker([{RADEON}]) seq([{NVIDIA}])") + routine("f", "vector", CALL),
    ("call-level", "@g"),
)
sample(
    "one of the callee's routines fits",
    "acc.routine @r func(@g) gang\nacc.routine @s func(@g) seq\n"
    + function("g", info("@r", "@s"))
    + routine("f", "seq", CALL),
)
NOHOST = routine("g", "seq nohost")
sample("nohost on the device", NOHOST + host(construct("serial", CALL)))
sample(
    "nohost in a data region",
    NOHOST + host(construct("data", CALL, DEFAULT_NONE)),
    ("nohost-call", "@g"),
)
sample("nohost in a routine", NOHOST + routine("f", "seq", CALL), ("nohost-call-in-routine", "@g"))
sample(
    "nohost in an implicit routine",
    NOHOST
    + f"func.func @h() {{\n{CALL}return\n}}\n"
    + f"func.func @i() {{\n{CALL.replace('@g', '@h')}return\n}}\n"
    + host(construct("serial", CALL.replace("@g", "@i"))),
)
sample(
    "dimensions that do not exist",
    routine("g", f"gang(dim: 0 : i64 [{NVIDIA}], dim: 3 : i64 [{RADEON}])")
    + host("%n = arith.addi %1, %1 : i32\n", nest("gang({dim=%n : i32})", "gang")),
    ("gang-dim", "0 : i64"),
    ("gang-dim", "%n"),
)
sample(
    "dimension of an unknown op",
    host('%n = "some.constant"() : () -> i32\n', nest("gang({dim=%n : i32})")),
)
sample(
    "counts",
    host(
        "%z = arith.index_cast %0 : i32 to index\n",
        construct(
            f"parallel num_gangs({{%1 : i32, %z : index}} [{NVIDIA}]) vector_length(%star : i32)"
        ),
        nest("gang({static=%star : i32}) tile({%star : i32, %0 : i32})"),
        nest("").replace("step (%1", "step (%star"),
        nest("").replace("step (%1", "step (%0"),
        with_loop_attributes(nest(""), f"collapse = [1, 0], collapseDeviceType = [{NONE}, {HOST}]"),
    ),
    *(("invalid-count", text) for text in ("%z", "%star", "%0", "%0", "0")),
)
sample(
    "same value twice",
    host(construct(f"kernels async(%1 : i32 [{NVIDIA}], %2 : i32, %1 : i32 [{NVIDIA}])")),
    ("duplicate-clause", "%1"),
)
sample(
    "group twice",
    host(construct("parallel num_gangs({%1 : i32}, {%2 : i32, %3 : i32}) num_workers(%1 : i32)")),
    ("duplicate-clause", "%2 : i32, %3"),
)
sample(
    "loop clauses twice",
    host(
        nest("tile({%1 : i32}, {%2 : i32})"),
        nest("gang({static=%1 : i32, static=%2 : i32})"),
    ),
    *(("duplicate-clause", text) for text in ("%2", "%2")),
)
sample("wait twice", host(construct("serial wait({%1 : i32}, {%2 : i32})")))
sample(
    "routine clauses twice",
    routine("f", f"vector([{NVIDIA}, {NVIDIA}])")
    + routine("g", "gang(dim: 1 : i64, dim: 2 : i64)")
    + routine("h", f"worker([{RADEON}]) seq([{RADEON}])"),
    *(("duplicate-clause", text) for text in (NVIDIA, "2 : i64", RADEON)),
)
sample(
    "combined",
    host(
        nest("combined(serial)", head="kernels combined(loop)"),
        nest("combined(parallel)"),
        nest("gang", head="serial combined(loop)"),
        nest("combined(parallel)", "combined(parallel)", head="parallel combined(loop)"),
        nest("combined(kernels)", head=""),
    ),
    *(
        ("combined-mismatch", f"combined({kind})")
        for kind in ("serial", "parallel", "loop", "parallel", "kernels")
    ),
)
SIZES = "num_gangs({%1 : i32}) num_workers(%1 : i32) vector_length(%1 : i32)"
sample("legalized serial", host(nest("combined(serial)", head=f"parallel combined(loop) {SIZES}")))
sample(
    "data directives in compute",
    host(
        entry("create", "{structured = false}"),
        nest("", body=f"acc.enter_data dataOperands(%d : {ARRAY})\n"),
        construct("kernels", construct("data", attributes=DEFAULT_NONE)),
    ),
    ("data-directive-in-compute", "acc.enter_data"),
    ("data-directive-in-compute", "acc.data"),
)
sample(
    "sized levels",
    host(
        nest("gang({num=%1 : i32})", "vector(%1 : i32)"), nest("worker(%1 : i32)", head="kernels")
    ),
    ("sized-level-outside-kernels", "gang({num=%1 : i32})"),
    ("sized-level-outside-kernels", "vector(%1 : i32)"),
)

SECTION = "%s = acc.bounds upperbound(%1 : i32)\n"
sample("copy and delete", host(COPYIN, KERNEL, DELETE), ("copy-ended-by-delete", "acc.delete"))
sample(
    "copyout and delete",
    host(
        SECTION,
        entry("create", f'{{{clause("copyout_zero")}, name = "a"}}', clauses="bounds(%s) "),
        KERNEL,
        DELETE.replace("\n", f" bounds(%s) async(%1 : i32 [{NVIDIA}])\n"),
    ),
    ("copy-ended-by-delete", "acc.delete"),
)
TWIN = entry("create", f"{{{clause('copyout')}}}", result="%e")
TWINS = entry("copyin") + TWIN + construct(f"serial dataOperands(%d, %e : {ARRAY}, {ARRAY})")
sample("a twin copies back", host(TWINS, DELETE.replace("%d", "%e"), COPYOUT))
sample(
    "a twin copies back too early",
    host(TWINS, COPYOUT, DELETE.replace("%d", "%e")),
    ("copy-ended-by-delete", "acc.delete"),
)
sample("copyin and delete", host(entry("copyin"), KERNEL, DELETE))
sample("copyin and copyout", host(entry("copyin"), KERNEL, COPYOUT))
sample("exit twice", host(COPYIN, KERNEL, COPYOUT, COPYOUT), ("duplicate-exit", "acc.copyout"))
CONDITION = "%c = arith.constant true\n"
sample(
    "exit in each branch",
    host(CONDITION, COPYIN, KERNEL, f"scf.if %c {{\n{COPYOUT}}} else {{\n{COPYOUT}}}\n"),
)
BRANCH = "cf.cond_br %c, ^left, ^right\n^left:\n"
sample(
    "exit in each block",
    host(CONDITION, COPYIN, KERNEL, BRANCH, COPYOUT, "return\n^right:\n", COPYOUT),
)
sample(
    "exit again in a later block",
    host(CONDITION, COPYIN, KERNEL, COPYOUT, BRANCH, "return\n^right:\n", DELETE),
    ("duplicate-exit", "acc.delete"),
)
sample("exit first", host(COPYIN, COPYOUT, KERNEL), ("exit-before-region", "acc.copyout"))
sample(
    "exit first and last",
    host(COPYIN, COPYOUT, KERNEL, COPYOUT),
    ("exit-before-region", "acc.copyout"),
)
DATA = f"data dataOperands(%d : {ARRAY})"
sample("exit inside", host(COPYIN, construct(DATA, COPYOUT)), ("exit-before-region", "acc.copyout"))
sample(
    "exit to another variable",
    host(COPYIN, KERNEL, COPYOUT.replace("%a", "%b")),
    ("exit-for-other-variable", "%b"),
)
VIEW = f"%v = memref.cast %a : {ARRAY} to {ARRAY}\n"
sample("exit to a view", host(VIEW, COPYIN, KERNEL, COPYOUT.replace("%a", "%v")))
sample("exit on the host", host(VIEW, COPYOUT.replace("%d", "%v")), ("host-pointer", "%v"))
sample(
    "exit on the host after an entry",
    host(COPYIN, KERNEL, COPYOUT.replace("%d", "%a")),
    ("missing-exit", "acc.copyin"),
    ("host-pointer", "%a"),
)
sample(
    "exit data on the host",
    host(f"acc.exit_data async(%1 : i32) dataOperands(%a, %b : {ARRAY}, {ARRAY})\n"),
    ("host-pointer", "%a"),
    ("host-pointer", "%b"),
)
sample(
    "exit on a block's argument",
    host(
        COPYIN,
        KERNEL,
        f"cf.br ^next(%d : {ARRAY})\n^next(%e: {ARRAY}):\n",
        DELETE.replace("%d", "%e"),
    ),
    ("missing-exit", "acc.copyin"),
)
for name, rest in {
    "copyin": f"{{{clause('reduction')}, implicit = true}}",
    "create": f"{{{clause('copyout')}, modifiers = #acc<data_clause_modifier zero>}}",
    "present": '{name = "a"}',
    "nocreate": "",
    "attach": "",
}.items():
    sample(
        f"no exit for {name}",
        host(SECTION, entry(name, rest, clauses="bounds(%s) async(%2 : i32) "), KERNEL),
        ("missing-exit", f"acc.{name}"),
    )
sample(
    "no exit needed",
    host(entry("deviceptr"), KERNEL, entry("copyin", "{structured = false}", result="%e")),
)
sample(
    "var types",
    host(
        *(
            entry("deviceptr", result=f"%d{n}", clauses=f"varType({type_}) ")
            for n, type_ in enumerate(
                ("f32", "tensor<8xf32>", "tensor<2x4xf32>", "tensor<?xf32>", "i32", "tensor<9xf32>")
            )
        )
    ),
    ("var-type-mismatch", "i32"),
    ("var-type-mismatch", "tensor<9xf32>"),
)
sample(
    "bounds",
    host(
        "%7 = arith.constant 7 : i32\n%8 = arith.constant 8 : i32\n",
        *(
            f"%s{n} = acc.bounds {limits}\n"
            + entry("deviceptr", result=f"%d{n}", clauses=f"bounds(%s{n}) ")
            for n, limits in enumerate(
                (
                    "lowerbound(%1 : i32) upperbound(%7 : i32) extent(%8 : i32)",
                    "lowerbound(%1 : i32) extent(%7 : i32)",
                    "lowerbound(%1 : i32) extent(%8 : i32)",
                    "upperbound(%8 : i32)",
                    "lowerbound(%star : i32) upperbound(%1 : i32)",
                    "lowerbound(%1 : i32) upperbound(%8 : i32) startIdx(%1 : i32)",
                    "lowerbound(%0 : i32) upperbound(%8 : i32) startIdx(%1 : i32)",
                )
            )
        ),
    ),
    *(("bounds-out-of-range", f"%s{n}") for n in (2, 3, 4, 6)),
)
RECIPE = recipe_example(ARRAY).replace("memref<f32>", ARRAY)
BOTH = f"private(%d, %e : {ARRAY}, {ARRAY})"


def private(result, variable="%a", bounds=""):
    return entry("private", variable=variable, result=result, clauses=f"{bounds} recipe(@p) ")


sample(
    "recipe type",
    recipe_example("memref<f32>") + host(private("%d")),
    ("recipe-type-mismatch", "@p"),
)
sample(
    "private twice",
    RECIPE + host(private("%d"), private("%e"), nest(BOTH, body=load("%e"))),
    ("privatized-twice", "%e"),
)
sample(
    "private and firstprivate",
    RECIPE
    + RECIPE.replace("acc.private.recipe @p", "acc.firstprivate.recipe @q").rstrip()
    + f" copy {{\n^bb0(%from: {ARRAY}, %to: {ARRAY}):\n  acc.terminator\n}}\n"
    + host(
        private("%d"),
        entry("firstprivate", result="%e", clauses="recipe(@q) "),
        construct(f"serial firstprivate(%e : {ARRAY}) private(%d : {ARRAY})"),
    ),
    ("privatized-twice", "%d"),
)
sample(
    "one operand twice on kernels",
    RECIPE + host(private("%d"), construct(f"kernels {BOTH.replace('%e', '%d')}")),
    ("privatized-twice", "%d"),
)
sample(
    "private sections",
    RECIPE
    + host(
        SECTION,
        "%t = acc.bounds lowerbound(%2 : i32) upperbound(%3 : i32)\n",
        private("%d", bounds="bounds(%s)"),
        private("%e", bounds="bounds(%t)"),
        construct(f"serial {BOTH}"),
    ),
)
USES = load("%a") + load("%b", "%y") + load("%b", "%z")
sample(
    "one of two is unmapped",
    host(
        COPYIN,
        construct(f"serial dataOperands(%d : {ARRAY}) async(%1 : i32)", USES, DEFAULT_NONE),
        COPYOUT,
    ),
    ("unmapped-variable", "%b"),
)
sample(
    "default of a data region",
    host(COPYIN, construct(DATA, construct("kernels", USES), DEFAULT_NONE), COPYOUT),
    ("unmapped-variable", "%b"),
)
sample(
    "nearer default wins",
    host(
        construct(
            "data", construct("serial", USES, DEFAULT_NONE.replace("none", "present")), DEFAULT_NONE
        )
    ),
)
sample(
    "mapped in other ways",
    RECIPE
    + GLOBAL.replace("\n", " {acc.declare = #acc.declare<dataClause = acc_create>}\n")
    + host(
        VIEW,
        f"%g = memref.get_global @data : {ARRAY}\n",
        entry("deviceptr"),
        f"%token = acc.declare_enter dataOperands(%d : {ARRAY})\n",
        construct(
            "serial",
            f"%own = memref.alloca() : {ARRAY}\n"
            + private("%p", "%b")
            + "".join(load(name, f"{name}x") for name in ("%v", "%g", "%own", "%p")),
            DEFAULT_NONE,
        ),
    ),
)
sample(
    "a Cray pointer needs no clause",
    host(
        '%p = "fir.alloca"() <{in_type = i64, bindc_name = "p", '
        "operandSegmentSizes = array<i32: 0, 0>}> : () -> !fir.ref<i64>\n",
        '%v = "fir.declare"(%p) <{fortran_attrs = #fir.var_attrs<cray_pointer>, uniq_name = "p", '
        "operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>}> : (!fir.ref<i64>) -> !fir.ref<i64>\n",
        construct("serial", '%w = "fir.load"(%v) : (!fir.ref<i64>) -> i64\n', DEFAULT_NONE),
    ),
)
sample(
    "near misses",
    host(
        with_loop_attributes(nest(""), "inclusiveUpperBound = array<i1: true>, my.seq, note = 1"),
        entry("deviceptr", '{nmae = "a", explicit = true}'),
        construct("serial", attributes="default = #acc<defaultvalue present>, self"),
        construct("parallel", attributes="async"),
    ),
    *(
        ("misspelt-attribute", name)
        for name in ("inclusiveUpperBound", "nmae", "default", "self", "async")
    ),
)
sample(
    "link back is misspelt",
    R_F + function("f", "acc.routineInfo = #acc.routine_info<[@r]>"),
    ("missing-link-back", "@f"),
    ("misspelt-attribute", "acc.routineInfo"),
)
sample(
    "near misses that would be errors",
    host(with_loop_attributes(nest("gang"), f"Seq = [{NONE}], colapse = [2]")),
    ("misspelt-attribute", "Seq"),
    ("misspelt-attribute", "colapse"),
)
sample(
    "a hook that is not defined",
    '%0 = "fir.undefined"() {acc.declare_action = #acc.declare_action<\n'
    "  preDealloc = @b_acc_declare_pre_dealloc>} : () -> i32\n"
    "func.func private @b_acc_declare_post_alloc() {\n  return\n}\n",
    ("missing-hook", "@b_acc_declare_pre_dealloc"),
)
