"""The rules that `analysis.flow` finds faults against. Their codes are its kinds of fault."""

from typing import Final

from acc_lsp.checks.examples import ARRAY, construct, indented
from acc_lsp.checks.rule import Rule, Severity

_INDEPENDENT: Final = "independent = [#acc.device_type<none>]"
_LOAD: Final = f"%x = memref.load %a[%c0] : {ARRAY}\n"
_STORE: Final = f"memref.store %v, %a[%c0] : {ARRAY}\n"
_WAIT: Final = "acc.wait\n"


def _function(*ops: str, allocation: str = "alloca") -> str:
    numbers = "".join(f"%c{value} = arith.constant {value} : index\n" for value in (0, 1, 7))
    text = "".join(ops)
    used = "".join(line for line in numbers.splitlines(keepends=True) if line[:3] in text)
    body = f"{used}%a = memref.{allocation}() : {ARRAY}\n{text}return\n"
    return f"func.func @f(%v: f32) {{\n{indented(body)}}}\n"


def _clause(word: str, body: str, head: str = "serial", bounds: str = "", name: str = "d") -> str:
    """A construct with one data clause for `%a`."""
    entry = {"copy": "copyin", "copyout": "create"}.get(word, word)
    said = f" {{dataClause = #acc<data_clause acc_{word}>}}"
    queue = " async" if "async" in head else ""
    device = f"accPtr(%{name} : {ARRAY}){bounds}{queue}"
    copies = word in ("copy", "copyout")
    end = f"acc.copyout {device} to varPtr(%a : {ARRAY})" if copies else f"acc.delete {device}"
    return (
        f"%{name} = acc.{entry} varPtr(%a : {ARRAY}){bounds}{queue} -> {ARRAY}"
        f"{said if entry != word else ''}\n"
        + construct(f"{head} dataOperands(%{name} : {ARRAY})", body.replace("%a[", f"%{name}["))
        + f"{end}{said if word != 'copyout' else ''}\n"
    )


def _data(word: str, body: str) -> str:
    return _clause(word, "BODY\n", "data", name="outer").replace("  BODY\n", indented(body))


def _loop(body: str, level: str = "gang") -> str:
    control = "control(%i : index) = (%c0 : index) to (%c7 : index) step (%c1 : index)"
    mode = "seq = [#acc.device_type<none>]" if level == "seq" else _INDEPENDENT
    return construct(f"loop {'' if level == 'seq' else level + ' '}{control}", body, mode)


_UPDATE: Final = _LOAD + "%y = arith.addf %x, %v : f32\n" + _STORE.replace("%v", "%y")
_SHOW: Final = _LOAD.replace("%x", "%result")
_ENTER: Final = (
    f"%d = acc.create varPtr(%a : {ARRAY}) -> {ARRAY} {{structured = false}}\n"
    f"acc.enter_data dataOperands(%d : {ARRAY})\n"
)
_LEAVE: Final = (
    f"%e = acc.getdeviceptr varPtr(%a : {ARRAY}) -> {ARRAY} "
    "{dataClause = #acc<data_clause acc_delete>, structured = false}\n"
    f"acc.exit_data dataOperands(%e : {ARRAY})\n"
    f"acc.delete accPtr(%e : {ARRAY}) {{structured = false}}\n"
)
_FREE: Final = f"memref.dealloc %a : {ARRAY}\n"
_SHIFT: Final = (
    f"%j = arith.addi %i, %c1 : index\n%x = memref.load %a[%j] : {ARRAY}\n"
    f"memref.store %x, %a[%i] : {ARRAY}\n"
)
_SECTION: Final = "%b = acc.bounds lowerbound(%{} : index) upperbound(%c7 : index)\n"
_TIME_LOOP: Final = "scf.for %t = %c0 to %c7 step %c1 {{\n{}}}\n"


def _warning(code: str, summary: str, why: str, bad: str, good: str) -> Rule:
    # A test of one op or one pass is no whole program.
    return Rule(code, Severity.WARNING, summary, why, bad=bad, good=good, in_tests=False)


_warning(
    "stale-read",
    "One side reads its copy of a variable, while the other side has a newer value.",
    """Nothing between the write and the read copies the value across: the clause is `copyin`, an
    `update` is missing, or a transfer went the wrong way and replaced it.""",
    _function(_clause("copyin", _UPDATE), _SHOW),
    _function(_clause("copy", _UPDATE), _SHOW),
)
_warning(
    "uninitialized-read",
    "Memory on the device is read, or copied back and read, before anything has written it.",
    "`create` and `copyout` allocate it, and leave it undefined.",
    _function(_STORE, _clause("create", _LOAD)),
    _function(_STORE, _clause("copyin", _LOAD)),
)
_SCALAR: Final = """
func.func @f(%v: f32) -> f32 {{
  %s = memref.alloca() : memref<f32>
  acc.{} {{
    memref.store %v, %s[] : memref<f32>
    acc.{}
  }}
  %result = memref.load %s[] : memref<f32>
  return %result : f32
}}
"""
_warning(
    "lost-private-write",
    "A scalar is read after a construct that wrote only an implicit private copy of it.",
    """In `parallel` and `serial`, a scalar with no clause is `firstprivate`. Name it in `copy`, or
    in `reduction` if iterations add to it.""",
    _SCALAR.format("serial", "yield"),
    _SCALAR.format("kernels", "terminator"),
)
_warning(
    "skipped-copyout",
    "A result is not copied back, because its variable stays present.",
    """`copy` and `copyout` copy only when the last reference to the data ends. Under an enclosing
    `data` region, or after another `enter data`, they only lower a count. Use `update`.""",
    _function(_data("copy", _clause("copy", _UPDATE) + _SHOW)),
    _function(_data("copy", _clause("present", _UPDATE)), _SHOW),
)
_warning(
    "not-present",
    "`present` or `update` names a variable that cannot be on the device.",
    """The program stops there. An argument or a global may have been mapped by a caller, so this is
    only said of a variable whose whole life is in sight.""",
    _function(_clause("present", _STORE)),
    _function(_data("create", _clause("present", _STORE))),
)
_GRID: Final = "!fir.type<grid{u:!fir.box<!fir.heap<f32>>}>"
_COMPONENT: Final = f"""
!grid = !fir.ref<{_GRID}>
!box = !fir.box<!fir.heap<f32>>
func.func @f(%g: !grid, %v: f32) {{
  %u = fir.coordinate_of %g, u : (!fir.ref<{_GRID}>) -> !fir.ref<!box>
  %memory = fir.allocmem f32
  %box = fir.embox %memory : (!fir.heap<f32>) -> !box
  fir.store %box to %u : !fir.ref<!box>
  %d = acc.create varPtr(%g : !grid) -> !grid {{name = "g", structured = false}}
  acc.enter_data dataOperands(%d : !grid)
MORE  acc.serial {{
    %field = fir.coordinate_of %g, u : (!fir.ref<{_GRID}>) -> !fir.ref<!box>
    %descriptor = fir.load %field : !fir.ref<!box>
    %data = fir.box_addr %descriptor : (!box) -> !fir.heap<f32>
    fir.store %v to %data : !fir.heap<f32>
    acc.yield
  }}
  return
}}
"""
_warning(
    "unmapped-component",
    "Device code uses an allocatable component, of which only the parent is mapped.",
    "Copying a derived type copies its descriptors, which still hold the host's addresses.",
    _COMPONENT.replace("MORE", ""),
    _COMPONENT.replace(
        "MORE",
        "  %e = acc.create varPtr(%u : !fir.ref<!box>) -> !fir.ref<!box> {structured = false}\n"
        "  acc.enter_data dataOperands(%e : !fir.ref<!box>)\n",
    ),
)
_warning(
    "outside-mapped-bounds",
    "Device code uses elements outside the section that is mapped.",
    "There is no memory for them on the device.",
    _function(_SECTION.format("c1"), _clause("copyin", _LOAD, bounds=" bounds(%b)")),
    _function(_SECTION.format("c0"), _clause("copyin", _LOAD, bounds=" bounds(%b)")),
)
_warning(
    "freed-while-mapped",
    "Memory is freed, or goes out of scope, while it is mapped.",
    "The runtime then takes whatever comes to lie at that address to be present.",
    _function(_ENTER, _FREE, _LEAVE, allocation="alloc"),
    _function(_ENTER, _LEAVE, _FREE, allocation="alloc"),
)
_warning(
    "missing-wait",
    "Data is used, copied or freed while async work may still use it.",
    "Only a `wait` orders a queue with the host, or with another queue.",
    _function(_clause("copy", _UPDATE, "serial async"), _SHOW),
    _function(_clause("copy", _UPDATE, "serial async"), _WAIT, _SHOW),
)
_warning(
    "loop-race",
    "The iterations of a parallel loop write one scalar, or the same elements.",
    """A sum needs `reduction` or an atomic, and scratch space needs `private`. Iterations that all
    write one constant, as to a flag, are left alone.""",
    _function(_clause("copy", _loop(_UPDATE), "parallel")),
    _function(_clause("copy", _loop(_UPDATE.replace("%c0", "%i")), "parallel")),
)
_warning(
    "loop-dependence",
    "An iteration of a parallel loop uses an element that another writes, at a constant distance.",
    "The result depends on which of them runs first. Make the loop `seq`, or use a second array.",
    _function(_clause("copy", _loop(_SHIFT), "parallel")),
    _function(_clause("copy", _loop(_SHIFT, "seq"), "serial")),
)
_GLOBAL: Final = """
memref.global @scale : memref<f32> = dense<1.0>{}
acc.routine @r func(@f) seq
func.func @f() -> f32 attributes {{acc.routine_info = #acc.routine_info<[@r]>}} {{
  %g = memref.get_global @scale : memref<f32>
  %x = memref.load %g[] : memref<f32>
  return %x : f32
}}
"""
_warning(
    "undeclared-global",
    "A routine uses a global that has no `declare`.",
    """A routine has no data clauses, so only a `declare` gives the global a place on the device.
    `acc-implicit-declare` adds one, but then nothing copies a later value there.""",
    _GLOBAL.format(""),
    _GLOBAL.format(" {acc.declare = #acc.declare<dataClause = acc_copyin>}"),
)
Rule(
    "needless-transfer",
    Severity.HINT,
    "A transfer moves data that is not needed, or is already there.",
    """The device never writes what is copied back, overwrites or never uses what is copied in, or
    neither side has changed what an `update` copies.""",
    bad=_function(_clause("copy", _LOAD)),
    good=_function(_clause("copyin", _LOAD)),
)
Rule(
    "transfer-in-loop",
    Severity.HINT,
    "A host loop copies an array in each iteration, and does not touch it on the host.",
    "One `data` region around the loop would copy it once.",
    bad=_function(_TIME_LOOP.format(indented(_clause("copy", _UPDATE)))),
    good=_function(_data("copy", _TIME_LOOP.format(indented(_clause("present", _UPDATE))))),
)
