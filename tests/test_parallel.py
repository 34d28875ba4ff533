import subprocess
import sys

SCRIPT = """
from threadpoolctl import threadpool_info
from blanket_desktop.parallel import one_blas_thread

def threads():
    return [each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"]

with one_blas_thread:
    import scipy.linalg
    with one_blas_thread:
        assert set(threads()) == {1}, threads()
assert len(set(threads())) == 1, threads()
"""


def test_a_blas_that_is_loaded_late_is_also_held_to_one_thread_and_let_go():
    ended = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, check=False)
    assert ended.returncode == 0, ended.stderr
