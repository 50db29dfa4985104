import pytest

from trajopt.studies import keep_workers


@pytest.fixture(scope="module", autouse=True)
def shared_workers():
    with keep_workers():
        yield
