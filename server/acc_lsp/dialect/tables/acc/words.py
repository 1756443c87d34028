"""What the keywords and inherent attributes that acc ops share mean, as Markdown.

A row's own `words` go before these. An attribute that only stores a clause needs no text.
"""

from typing import Final

WORDS: Final = {
    "accPtr": """The device's variable: the result of a data entry op. This
        spelling is for pointer-like types.""",
    "accVar": """The device's variable: the result of a data entry op. This
        spelling is for mappable types, such as a Fortran descriptor.""",
    "async": """Puts the work on a queue, and lets the host go on. With no
        operand, it is the default queue.""",
    "auto_": "The compiler must find out whether the iterations are independent (`auto`).",
    "bind": """The function that the device calls in place of this one: a
        symbol, or a name for the linker as a string.""",
    "bindStrName": "The targets of `bind` that are strings: names for the linker.",
    "bindStrNameDeviceType": "The device type of each entry of `bindStrName`.",
    "bounds": "The array section: one `acc.bounds` for each dimension, innermost first.",
    "cache": "The `acc.cache` results that hold for this loop's body.",
    "collapse": "How many nested loops are run as one iteration space.",
    "collapseDeviceType": "The device type of each entry of `collapse`.",
    "combined": """The user wrote one directive, such as `parallel loop`, for this
        op and its pair.""",
    "combiner": "The region that merges its second argument into its first, and yields that.",
    "control": """The induction variables, with the start, end and step of each.
        The end is left out unless `inclusiveUpperbound` says otherwise.""",
    "copy": "The region that fills the private copy, its second argument, from the original.",
    "dataClause": """The clause that the user wrote. One clause may become two ops:
        `copy` is an `acc.copyin` and an `acc.copyout`.""",
    "dataOperands": "The variables of the data clauses, each the result of a data entry op.",
    "default_async": "The queue that a bare `async` means from now on.",
    "defaultAttr": "The `default` clause: what happens to variables that no data clause names.",
    "desc": "The descriptor that goes to the device with the data.",
    "descKind": "Which kinds of descriptor tell the runtime the data's shape.",
    "destroy": "The region that frees a private copy. It takes the original and the copy.",
    "device_num": "Which device of its type, by number.",
    "device_type": "The type of device to use from now on.",
    "device_types": "The types of device that it applies to.",
    "dynamic_shared_memory_fixed_bytes": "The part of a dynamic size that is always needed.",
    "dynamic_shared_memory_scaling_bytes": "The part of a dynamic size that grows with the launch.",
    "element_type": "The type of the value that is read.",
    "elementSize": "The size of one element, in bytes.",
    "exitLoc": "The source location at which the mapping ends.",
    "extent": "The number of elements in this dimension.",
    "finalize": "Drops all references from `enter data` at once, not just one.",
    "firstprivate": "The `acc.firstprivate` results: private copies that start with a value.",
    "func": "The function that it describes. After `acc-routine-lowering`, its specialized copy.",
    "gang": """Divides the iterations among gangs, the coarsest level. `num` is
        how many, `dim` which of three dimensions, and `static` the size
        of each gang's chunks.""",
    "gangDim": "The dimensions given in `gang(dim: ...)`.",
    "gangDimDeviceType": "The device type of each entry of `gangDim`.",
    "gangOperandsArgType": "For each gang operand, whether it is `num`, `dim` or `static`.",
    "hasWaitDevnum": "For each group of `wait`, whether its first operand is a device's number.",
    "if": "If the condition is false, the directive has no effect, and any region runs as it is.",
    "ifPresent": "Skips variables that are not on the device, which would else be an error.",
    "implicit": "The compiler added this; the user wrote no such clause.",
    "inclusiveUpperbound": "For each induction variable, whether it takes the end value too.",
    "independent": "The iterations do not depend on each other, so they may run in parallel.",
    "init": "The region that takes the original, and yields a new private copy.",
    "ins": "The outer values that the region uses, each with its name inside.",
    "into": "The variable that receives the merged result.",
    "kernel_func_name": "The name of the GPU function that the region is to become.",
    "kernel_module_name": "The GPU module that is to hold the kernel.",
    "launch": "The `acc.par_width` results that size the kernel, each with its name inside.",
    "lowerbound": "The section's first index, counted from zero.",
    "mapFlags": "What the runtime does on mapping and unmapping the variable.",
    "modifiers": "The modifiers of the user's clause, such as the `zero` of `create(zero: a)`.",
    "name": "The variable as the source spells it, for messages.",
    "nohost": "No host version of the function is needed.",
    "num_copies": "How many private copies the buffer holds.",
    "num_gangs": "How many gangs to start, in up to three dimensions.",
    "num_workers": "How many workers each gang has.",
    "operandSegmentSizes": "How many of the operands belong to each of the op's operand groups.",
    "origin": "The name of the op that the region was made from.",
    "par_dim": "The GPU dimension whose size this is.",
    "par_dims": "The GPU dimensions whose threads take part.",
    "private": "The `acc.private` results: variables of which each gang or thread has its own.",
    "recipe": "The recipe that says how to make a private copy of this variable.",
    "reduction": "The `acc.reduction` results: variables whose partial results are merged.",
    "reduction_operator": "The operator that merges two partial results.",
    "reductionOperator": "The operator that merges two partial results.",
    "self": "If the condition is true, the region runs on the device that meets it: the host.",
    "selfAttr": "A bare `self`: the region runs on the device that meets it, usually the host.",
    "seq": "The iterations run in order, on one thread. It rules out `gang`, `worker`, `vector`.",
    "size": "The size of the data in bytes; -1 if it is not known before the program runs.",
    "sourceExtent": "The number of elements that the whole array has in this dimension.",
    "startIdx": """The index of the array's first element in the source: 0 in C,
        often 1 in Fortran.""",
    "static_upper_bound_bytes": "The most bytes that the buffer can need.",
    "stream": "The GPU stream on which the kernel is launched.",
    "stride": "The distance between neighbours: in elements, or with `strideInBytes` in bytes.",
    "strideInBytes": "Whether `stride` counts bytes rather than elements.",
    "structured": """True, the default, if the lifetime is that of a region. False
        for `enter data`, `exit data` and `update`, whose references are
        counted apart.""",
    "sym_name": "The name by which other ops refer to it.",
    "synthetic": "The variable is the compiler's own bookkeeping, not one of the user's.",
    "tile": "Splits each loop of the nest into tiles of these sizes, innermost loop first.",
    "to": "Where the value goes.",
    "token": "The result of the `acc.declare_enter` that this op ends.",
    "type": "The type of the variables that the recipe is for.",
    "unstructured": "The loop's control flow is written as branches in its region.",
    "upperbound": "The section's last index, counted from zero.",
    "var": """The host's variable. This spelling is for mappable types, such
        as a Fortran descriptor.""",
    "varPtr": "The host's variable. This spelling is for pointer-like types.",
    "varPtrPtr": """The address of the pointer to the variable, so that the pointer
        is attached too.""",
    "varType": """The type of the data itself, from which its size follows. It may
        be left out where the variable's type implies it.""",
    "vector": """Divides the iterations among vector lanes, the finest level. An
        operand: how many.""",
    "vector_length": "How many vector lanes each worker has.",
    "wait": "Starts only when these queues have finished. With no operand, when all have.",
    "wait_devnum": "The device whose queues are waited for.",
    "worker": "Divides the iterations among a gang's workers. An operand: how many.",
}

INNER_WORDS: Final = {
    "varType": """The type of the data itself, from which its size follows. It may be left
        out where the variable's type implies it.""",
    "num": "How many gangs share the iterations.",
    "dim": "Which gang dimension, from 1 to 3. A higher one goes outside a lower one.",
    "static": "Deals the iterations to the gangs in turn, in chunks of this size.",
    "devnum": "The device whose queues the other operands name.",
    "to": "The end value of each induction variable.",
    "step": "What is added to each induction variable after an iteration.",
}
"""Words inside a clause."""
