"""Programs that stand in for a build's, and misbehave."""

import os
import shutil
import sys
import time
from pathlib import Path
from textwrap import dedent

CRASH = "os.kill(os.getpid(), signal.SIGSEGV)"
HANG = "time.sleep(600)"
FLOOD = "while True: os.write(2, b'x' * 65536)"
WITH_CHILD = """
child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(600)"])
with open(sys.argv[0] + ".pids", "a") as pids:
    print(os.getpid(), child.pid, file=pids)
"""
_HEAD = """\
#!{python} -S
import os, resource, signal, subprocess, sys, time
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
with open(sys.argv[0] + ".log", "a") as log:
    print(*sys.argv[1:], file=log)
if "--version" in sys.argv:
    print("LLVM (http://llvm.org/):\\n  LLVM version {version}")
    sys.exit()
"""


def debian_tools():
    """Mark the test with `needs("mlir-opt-22")`."""
    return Path(shutil.which("mlir-opt-22")).resolve().parent


def stand_in(folder, body="", name="mlir-opt", version="22.1.0"):
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / name
    path.write_text(_HEAD.format(python=sys.executable, version=version) + dedent(body))
    path.chmod(0o755)
    return path


def calls(program):
    """The arguments of each run so far."""
    log = Path(f"{program}.log")
    return log.read_text().splitlines() if log.exists() else []


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def started(program):
    """The processes of a program with `WITH_CHILD`, once there are any."""
    pids = Path(f"{program}.pids")
    return eventually(lambda: pids.exists() and [int(pid) for pid in pids.read_text().split()])


def is_gone(pid):
    try:
        os.kill(pid, 0)
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True


def all_end(pids):
    return eventually(lambda: all(map(is_gone, pids)))
