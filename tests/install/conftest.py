import pytest
from places import BUILD, run


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """Installed in one place and then moved, to show that it is relocatable."""
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", BUILD, "--prefix", folder / "first", "--strip")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture
def library(prefix):
    return next(prefix.glob("lib*/libtblob.so.1"))
