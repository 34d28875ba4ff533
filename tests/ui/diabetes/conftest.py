import pytest

from blanket_desktop.api.patients import evaluate_diabetes
from blanket_desktop.diabetes.pima import EXAMPLE
from blanket_desktop.storage.analysis import save_diabetes_analysis


@pytest.fixture
def tab(window):
    return window.show_tab("diabetes")


@pytest.fixture
def wait(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)


@pytest.fixture(scope="session")
def saved_pima(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "pima.blanket"
    save_diabetes_analysis(evaluate_diabetes(EXAMPLE, compare=False), path)
    return path


@pytest.fixture
def analysed(window, saved_pima, qtbot):
    """The tab with a finished analysis, reopened rather than computed."""
    window.open_file(saved_pima)
    qtbot.waitUntil(window.tab.can_save, timeout=60_000)
    return window.tab
