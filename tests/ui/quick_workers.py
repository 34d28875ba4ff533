"""Workers forked from one warm process, as importing the libraries afresh costs seconds a test."""

import multiprocessing
import os

LIBRARIES = ["chardet", "pandas", "pydantic", "scipy.stats", "sklearn.svm", "sklearn.tree"]


def get_context(_method):
    return _Context()


class _Context:
    def Process(self, target, args, **options):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(LIBRARIES)
        return context.Process(target=_run, args=(dict(os.environ), target, args), **options)


def _run(environment, target, args):
    """The warm process still has the first test's environment."""
    os.environ.clear()
    os.environ.update(environment)
    target(*args)
