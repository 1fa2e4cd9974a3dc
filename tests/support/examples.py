"""The examples, as modules."""

import importlib.util
import sys

from support.processes import ROOT


def imported(name):
    (path,) = (ROOT / "examples").rglob(f"{name}.py")
    spec = importlib.util.spec_from_file_location(name, path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
