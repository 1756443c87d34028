"""Calls a function in a process of its own, which is ended as any program is.

Mapping a pass back reads several trees in one go. The server could not answer meanwhile, and the
reader's memory cannot be shared with a thread.
"""

import gc
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Final, TypeVar, cast

from acc_lsp.passes.base import PassError
from acc_lsp.toolchain.errors import ToolError
from acc_lsp.toolchain.messages import gist
from acc_lsp.toolchain.runner import Cancellation, run, time_limit

Argument = TypeVar("Argument")
Result = TypeVar("Result")

_MAX_RUNS: Final = 20
"""Each has its own time limit. This many limits stop the process itself."""


def call_apart(
    function: Callable[[Argument], Result], argument: Argument, cancellation: Cancellation
) -> Result:
    """Blocks. It raises the function's `PassError` or `ToolError`."""
    paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    finished = run(
        # Without -P, Python would import from the working folder, which may be anyone's clone.
        [sys.executable, "-P", "-m", __name__],
        pickle.dumps((function, argument)),
        cancellation=cancellation,
        seconds=_MAX_RUNS * time_limit(),
        environment={"PYTHONPATH": os.pathsep.join(paths)},
    )
    if not finished.succeeded:
        reason = finished.problem or gist(finished.stderr.strip().rpartition(b"\n")[2])
        raise ToolError(f"acc-lsp could not finish the run: {reason}")
    result = pickle.loads(finished.stdout)
    if isinstance(result, Exception):
        raise result
    return cast("Result", result)


def _main() -> None:
    gc.disable()
    function, argument = pickle.load(sys.stdin.buffer)
    try:
        result = function(argument)
    except PassError as error:
        result = PassError(str(error))
    except ToolError as error:
        result = error
    sys.stdout.buffer.write(pickle.dumps(result))


if __name__ == "__main__":
    _main()
