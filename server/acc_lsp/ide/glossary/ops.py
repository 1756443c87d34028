"""What each acc op and type is for. The first sentence stands alone in lists."""

from typing import Final

OPS: Final = {
    "acc.parallel": """The `parallel` construct: starts gangs on the device, and each runs the
        whole region. Only an `acc.loop` inside divides work among gangs, workers or lanes.""",
    "acc.serial": """The `serial` construct: runs the region on the device, on one thread. It is
        `acc.parallel` with one gang, one worker and a vector length of one.""",
    "acc.kernels": """The `kernels` construct: leaves it to the compiler to split the region into
        device kernels. They run in order, usually one for each loop nest.""",
    "acc.loop": """The `loop` construct: says how a loop's iterations may be divided among gangs,
        workers and vector lanes. It must be `seq`, `independent` or `auto_` by default, and its
        body ends with `acc.yield`.""",
    "acc.routine": """The `routine` directive: makes a function callable on the device. Its level
        is the coarsest parallelism that the function may use. The function points back with
        `acc.routine_info`.""",
    "acc.copyin": """Gives a variable device memory that starts with the host's value. If it is
        on the device already, nothing is copied. It opens `copyin` and `copy`, and its result is
        the device's variable.""",
    "acc.create": """Gives a variable device memory, without copying anything there. It opens
        `create` and `copyout`, and its result is the device's variable.""",
    "acc.present": """Finds a variable that must be on the device already. If it is not there,
        the program stops with an error.""",
    "acc.nocreate": """Finds a variable on the device if it is there, and else keeps the host's
        address. It opens `no_create`, and never allocates.""",
    "acc.attach": """Makes the device's copy of a pointer point to the device's copy of its
        target. `acc.detach` undoes it.""",
    "acc.deviceptr": "States that a pointer already holds a device address, so nothing is moved.",
    "acc.getdeviceptr": """Looks up a variable's device address for an exit op that has no entry
        op nearby. That is the case in `exit data` and `update self`, and `dataClause` tells which
        clause it serves.""",
    "acc.update_device": """Overwrites a variable's device copy with the host's value. It is the
        `device` clause of `acc.update`.""",
    "acc.use_device": """Gives host code a variable's device address, to pass to a library, say.
        It is the `use_device` clause of `acc.host_data`.""",
    "acc.private": """Gives each gang or loop thread its own, uninitialized copy of a variable.
        An `acc.private.recipe` says how to make one.""",
    "acc.firstprivate": """Gives each gang its own copy of a variable, starting with the host's
        value. An `acc.firstprivate.recipe` says how to make and fill one.""",
    "acc.firstprivate_map": """Carries a firstprivate variable's initial value to the device. It
        appears once the recipe has been expanded, and leaves the reference counts alone.""",
    "acc.reduction": """Gives each thread a partial result, and merges them into the variable at
        the end. An `acc.reduction.recipe` has the operator and the starting value.""",
    "acc.cache": """The `cache` directive: asks to keep array elements in the device's fastest
        memory for a loop's body.""",
    "acc.declare_device_resident": """Allocates a variable on the device only. It is the
        `device_resident` clause of `declare`.""",
    "acc.declare_link": """Reserves only a device pointer for a global, whose data follows when a
        data clause names it. It is the `link` clause of `declare`.""",
    "acc.copyout": """Releases a variable's device memory, and copies its value to the host if
        that was the last reference. It closes `copy` and `copyout`.""",
    "acc.update_host": """Overwrites a host variable with the value of its device copy. It is the
        `self` or `host` clause of `acc.update`.""",
    "acc.delete": """Releases a variable's device memory without copying it back. The memory is
        freed with the last reference. It closes `copyin`, `create`, `present` and `no_create`.""",
    "acc.detach": """Undoes `acc.attach`. With the last attachment, the device's copy of the
        pointer gets its host value back.""",
    "acc.bounds": """Describes one dimension of an array section, for a data op. Bounds count
        from zero in any language, and `upperbound` or `extent` is required.""",
    "acc.get_lowerbound": "Reads the lower bound out of an `acc.bounds`; 0 if it has none.",
    "acc.get_upperbound": "Reads the upper bound out of an `acc.bounds`, or derives it.",
    "acc.get_stride": "Reads the stride out of an `acc.bounds`; 1 if it has none.",
    "acc.get_extent": "Reads the number of elements out of an `acc.bounds`, or derives it.",
    "acc.private.recipe": """Says how to make, and perhaps to free, a private copy of a type.
        `acc.private` names it in `recipe(...)`.""",
    "acc.firstprivate.recipe": """Says how to make a private copy of a type and fill it from the
        original. `acc.firstprivate` names it in `recipe(...)`.""",
    "acc.reduction.recipe": """Says how to start a partial result of a type, and how to merge two.
        `acc.reduction` names it in `recipe(...)`.""",
    "acc.data": """The `data` construct: keeps variables on the device while its region runs. The
        region itself runs on the host, and ends with `acc.terminator`.""",
    "acc.host_data": """The `host_data` construct: lets the host code in its region see device
        addresses. Its operands come from `acc.use_device`.""",
    "acc.enter_data": """The `enter data` directive: puts variables on the device until an
        `acc.exit_data`. Its operands come from `acc.copyin`, `acc.create` or `acc.attach`.""",
    "acc.exit_data": """The `exit data` directive: ends what `acc.enter_data` began. Its operands
        come from `acc.getdeviceptr`, and the exit ops follow it.""",
    "acc.update": """The `update` directive: copies between the host and variables that are on
        the device already.""",
    "acc.wait": """The `wait` directive: waits for the given queues, or for all. With `async`,
        that queue waits instead of the host.""",
    "acc.init": "The `init` directive: starts the runtime for a device, ahead of its first use.",
    "acc.shutdown": "The `shutdown` directive: disconnects from a device and frees what it holds.",
    "acc.set": "The `set` directive: chooses the current device or the default queue.",
    "acc.declare": """The `declare` directive as a region: its variables are on the device for as
        long as the region runs.""",
    "acc.declare_enter": """Begins the device lifetime of the variables of a `declare` directive.
        Its token pairs it with an `acc.declare_exit`.""",
    "acc.declare_exit": "Ends the device lifetime that an `acc.declare_enter` began.",
    "acc.global_ctor": "Holds the ops that put a `declare`d global on the device at start-up.",
    "acc.global_dtor": "Holds the ops that take a `declare`d global off the device at exit.",
    "acc.atomic.read": "Reads the location on the right atomically, into the one on the left.",
    "acc.atomic.write": "Stores the value on the right atomically, in the location on the left.",
    "acc.atomic.update": """Changes a location in one indivisible step. The region takes the old
        value and yields the new one.""",
    "acc.atomic.capture": """Reads and changes one location in one indivisible step. It holds a
        read and an update, in either order, or a read and then a write.""",
    "acc.terminator": """Ends a region that gives no values, such as that of `acc.kernels`,
        `acc.data` or `acc.host_data`.""",
    "acc.yield": """Ends a region and hands values to the op that owns it. It ends loops, recipes,
        `acc.parallel`, `acc.serial` and `acc.atomic.update`.""",
    "acc.kernel_environment": """Keeps a compute construct's data, `async` and `wait` clauses
        around the kernel launch that it is lowered to.""",
    "acc.compute_region": """A compute construct or a routine's body on its way to being a GPU
        kernel. It sees only the values that `launch` and `ins` pass in, and `origin` says what it
        was.""",
    "acc.par_width": """The size of one GPU dimension, for the `launch` of an
        `acc.compute_region`. With no operand, the size is not known yet.""",
    "acc.predicate_region": """Code in an `acc.compute_region` that only some of the threads may
        run, because it stands outside their loop.""",
    "acc.reduction_init": """A reduction recipe's `init`, expanded in place. It yields the private
        storage, set to the operator's neutral value.""",
    "acc.reduction_combine_region": """A reduction recipe's `combiner`, expanded in place. It
        merges the first variable into the second.""",
    "acc.reduction_combine": "Merges one partial result into another, with a reduction operator.",
    "acc.reduction_accumulate": """Folds each thread's value into one location, across the given
        GPU dimensions.""",
    "acc.reduction_accumulate_array": """Folds the threads' private arrays together, element by
        element, across the given GPU dimensions.""",
    "acc.privatize": """Makes a handle to storage with one copy for each thread of the given GPU
        dimensions. Its operands are the dynamic sizes.""",
    "acc.private_local": "Gives the running thread its own copy behind an `acc.privatize` handle.",
    "acc.unwrap_private": "Gives all of the storage behind an `acc.privatize` handle.",
    "acc.gpu_shared_memory": """Reserves a buffer in the memory that the threads of one GPU block
        share. Its operands are the dynamic sizes.""",
    "acc.on_device": "Tells whether the code is running on a kind of device, as `acc_on_device`.",
    "acc.map_info": """Gathers what the runtime needs to map one variable: its address, size,
        descriptor and flags. It takes the place of a pair of entry and exit ops.""",
}

TYPES: Final = {
    "!acc.data_bounds_ty": "One dimension of an array section, as `acc.bounds` gives it.",
    "!acc.declare_token": "Pairs an `acc.declare_enter` with its `acc.declare_exit`.",
    "!acc.private_type": "A handle to per-thread storage of a type, as `acc.privatize` gives it.",
}
