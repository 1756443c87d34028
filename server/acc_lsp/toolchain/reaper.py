"""Ends the process groups that acc-lsp started, if acc-lsp is killed before it can.

This file runs as a script. Its input has `+N` when group N starts and `-N` when it is over, and
closes when acc-lsp ends, in whatever way.
"""

import os
import sys


def main() -> None:
    groups: set[int] = set()
    for line in sys.stdin.buffer:
        if line.startswith(b"+"):
            groups.add(int(line[1:]))
        else:
            groups.discard(int(line[1:]))
    for group in groups:
        try:
            os.killpg(group, 9)  # SIGKILL; importing `signal` would double the start-up
        except OSError:
            continue


if __name__ == "__main__":
    main()
