"""The same ops in the spelling of LLVM 22 and 23, and in main's."""

NONE, NVIDIA = "#acc.device_type<none>", "#acc.device_type<nvidia>"
COPYIN = "%d = acc.copyin varPtr(%a : memref<f32>)"


DELETE = "acc.delete accPtr(%d : memref<f32>)"


LOOP = "acc.loop {\n  acc.yield\n}"


PRIVATE = ": () -> !acc.private_type<memref<f32>>"


PAIRS = [
    (
        f"{COPYIN} async -> memref<f32> "
        '{dataClause = #acc<data_clause acc_copy>, implicit = true, name = "é😀"} loc(#loc3)',
        f'{COPYIN} async dataClause(acc_copy) implicit(true) name("é😀") -> memref<f32> loc(#loc3)',
    ),
    (
        f'{DELETE} {{modifiers = #acc<data_clause_modifier zero,capture>, my.flag, name = "a"}}',
        f'{DELETE} name("a") <{{modifiers = #acc.data_clause_modifier<zero,capture>}}> {{my.flag}}',
    ),
    (
        f'{COPYIN} -> memref<f32> // why\n    {{structured = false, // and why\n     name = "a"}}',
        f'{COPYIN} // why\n    structured(false) // and why\n     name("a") -> memref<f32>',
    ),
    (
        f"{LOOP} attributes {{collapse = [2], collapseDeviceType = [{NONE}], "
        f"independent = [{NONE}], seq = [{NVIDIA}], unstructured}} // end",
        f"{LOOP} collapse([2]) collapseDeviceType([{NONE}]) "
        f"independent seq([{NVIDIA}]) unstructured // end",
    ),
    (
        "acc.serial {\n} attributes {defaultAttr = #acc<defaultvalue none>, mine = 1, selfAttr}",
        "acc.serial {\n} defaultAttr(none) selfAttr attributes {mine = 1}",
    ),
    (
        f"acc.parallel {{\n}} attributes {{asyncOnly = [{NVIDIA}]}}",
        f"acc.parallel async([{NVIDIA}]) {{\n}}",
    ),
    (f"acc.set attributes {{device_type = {NVIDIA}}}", f"acc.set device_type({NVIDIA})"),
    (
        f"%h = acc.privatize [#acc<par_dims[thread_x]>] {PRIVATE}",
        f"%h = acc.privatize par_dims(#acc<par_dims[thread_x]>) {PRIVATE}",
    ),
    (
        'acc.compute_region {\n} {mine, origin = "acc.serial"}',
        'acc.compute_region {\n} <{origin = "acc.serial"}> {mine}',
    ),
    ("#copy = #acc<data_clause acc_copy>", "#copy = #acc.data_clause<acc_copy>"),
    (
        '"acc.serial"() <{defaultAttr = #acc<defaultvalue none>}> ({\n}) : () -> ()',
        '"acc.serial"() <{defaultAttr = #acc.defaultvalue<none>}> ({\n}) : () -> ()',
    ),
    (
        'my.op {a = #acc<construct acc_construct_loop>, b = "#acc<construct x>"}',
        'my.op {a = #acc.construct<acc_construct_loop>, b = "#acc<construct x>"}',
    ),
]
