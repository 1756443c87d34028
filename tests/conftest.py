import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from tests.support.corpus import CORPUS
from tests.support.llvm import flang_outputs

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        for thing in marker.args:
            if not (CORPUS.is_dir() if thing == "corpus" else shutil.which(thing)):
                # Not `CI`, which is also set on machines that have none of this.
                is_required = os.environ.get("ACC_LSP_NO_SKIPS")
                (pytest.fail if is_required else pytest.skip)(f"needs {thing}")


@pytest.fixture(scope="session")
def flang():
    """`flang(program, form)` gives flang's output. Mark the test with `needs("flang-22")`."""
    return flang_outputs


@pytest.fixture(autouse=True)
def no_check_fails(caplog):
    """A fault in a check is only logged, which would let a test pass unnoticed."""
    yield
    faults = [record for record in caplog.get_records("call") if record.exc_info]
    assert not [record for record in faults if record.name.startswith("acc_lsp")]
