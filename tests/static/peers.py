"""SciPy and scikit-learn for tests under Pyodide, which has neither.

Their stand-ins pass each call to the real ones, in the Python that started Node.js. So the
answers that the tests compare with are still theirs. A test of how our objects work inside those
libraries, or theirs inside ours, is skipped.
"""

import importlib
import importlib.util
import io
import operator
import os
import pickle
import sys
import types

import numpy as np
import pytest

ASKED, ABSENT = ("scipy", "sklearn"), ("pandas", "pyarrow")


def is_plain(value):
    if type(value) in (tuple, list):
        return all(map(is_plain, value))
    return value is None or isinstance(value, np.ndarray | np.generic | int | float | str)


def serve(questions, answers):
    """Where the real libraries are. Objects stay here, and the other side gets their numbers."""
    kept = [importlib.import_module, getattr, operator.getitem, tuple]
    while line := questions.readline():
        reader = pickle.Unpickler(io.BytesIO(bytes.fromhex(line)))
        reader.persistent_load = kept.__getitem__
        try:
            function, arguments, options = reader.load()
            kept.append(function(*arguments, **options))
            answer = ("plain", kept.pop()) if is_plain(kept[-1]) else ("kept", len(kept) - 1)
        except Exception as error:
            answer = ("error", repr(error))
        print(pickle.dumps(answer, 4).hex(), file=answers, flush=True)


class Remote:
    def __init__(self, number):
        self.number = number

    def __call__(self, *arguments, **options):
        question = io.BytesIO()
        writer = pickle.Pickler(question, 4)
        writer.persistent_id = _number_of
        writer.dump((self, arguments, options))
        print(question.getvalue().hex(), file=sys.__stderr__, flush=True)
        kind, value = pickle.loads(bytes.fromhex(sys.__stdin__.readline()))
        if kind == "error":
            raise RuntimeError(value)
        return Remote(value) if kind == "kept" else value

    def __getattr__(self, name):
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return Remote(1)(self, name)

    def __getitem__(self, key):
        return Remote(2)(self, key)

    def __iter__(self):
        pytest.skip("it hands another library's objects to ours")


def _number_of(value):
    if type(value).__module__.startswith("knn_core"):
        pytest.skip("it hands our objects to another library")
    return value.number if isinstance(value, Remote) else None


class Absent:
    """It can stand in a list of parameters, but a test cannot use it."""

    def _use(self, *arguments, **options):
        if os.environ.get("PYTEST_CURRENT_TEST", "").endswith("(call)"):
            pytest.skip("it needs a data frame")
        return self

    __call__ = __getitem__ = __iter__ = __len__ = _use

    def __getattr__(self, name):
        if self._use() is self and name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return self


class StandIns:
    """A finder and loader for `sys.meta_path`."""

    def find_spec(self, name, path, target=None):
        if name.partition(".")[0] in ASKED + ABSENT:
            return importlib.util.spec_from_loader(name, self, is_package=True)
        return None

    def create_module(self, spec):
        module = types.ModuleType(spec.name)
        real = Absent() if spec.name.startswith(ABSENT) else Remote(0)(spec.name)
        module.__getattr__ = lambda name: getattr(real, name)
        return module

    def exec_module(self, module):
        pass


if __name__ == "__main__":
    assert np.dtype(np.intp).itemsize == 4
    sys.meta_path.insert(0, StandIns())  # the folder of scikit-learn's data is no package
    sys.exit(int(pytest.main(sys.argv[1:])))
