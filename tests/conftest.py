import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share fixtures, and two processes' windows would cover each other's drops."""
    for item in items:
        group = "windows" if item.nodeid.startswith("tests/ui/") else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))


def pytest_configure():
    """Tests read and write UTF-8 with plain line ends on any system. The app gets no such help."""
    read, write = Path.read_text, Path.write_text

    def for_tests(default):
        return default if sys._getframe(2).f_globals["__name__"].startswith("tests.") else None

    def read_text(path, encoding=None, *more, **options):
        return read(path, encoding or for_tests("utf-8"), *more, **options)

    def write_text(path, text, encoding=None, errors=None, newline=None):
        newline = for_tests("") if newline is None else newline
        return write(path, text, encoding or for_tests("utf-8"), errors, newline)

    Path.read_text, Path.write_text = read_text, write_text


@pytest.fixture(scope="session")
def awkward():
    return Path(__file__).parent / "data" / "inputs"


@pytest.fixture
def write(tmp_path):
    def write(content, name="data.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write
