"""Joins the two adapters, so that neither has to know the other."""

import sys

from acc_lsp.cli.main import run


def _serve(client_process: int | None) -> int:
    from acc_lsp.lsp.main import serve

    return serve(client_process)


def main() -> int:
    return run(sys.argv[1:], _serve)


if __name__ == "__main__":
    sys.exit(main())
