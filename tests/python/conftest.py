import pytest
from cases import UNUSABLE


@pytest.fixture(scope="session", autouse=True)
def module_is_usable():
    """Each test skips by itself, since pytest fails a file that skips as a whole."""
    if UNUSABLE:
        pytest.skip(UNUSABLE)
