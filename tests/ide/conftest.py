import pytest_asyncio

from tests.ide.support import running_session


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def session():
    """One server for a module's tests, which mark themselves with the module's loop."""
    async with running_session() as running:
        yield running
