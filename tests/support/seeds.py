"""Seeds of the random tests. The environment may ask for more of them, or for others."""

import os

ROUNDS = int(os.environ.get("ACC_LSP_ROUNDS", "1"))


FIRST_SEED = int(os.environ.get("ACC_LSP_SEED", "0"))


def seeds(count):
    return range(FIRST_SEED, FIRST_SEED + count * ROUNDS)
